"""`throng buzz`, and `throng check` on scripts."""

import re
import unittest

from support.program import ROOT, ProgramTest


class Errors(ProgramTest):
    def test_each_error_is_reported_on_its_line(self):
        scripts = sorted((ROOT / "tests/buzz/errors").glob("*.bzz"))
        self.assertTrue(scripts)
        for script in scripts:
            with self.subTest(script.name):
                lines = script.read_text().splitlines()
                line = int(re.search(r"line (\d+)", lines[0])[1])
                message = self.throng("buzz", script, status=2 if script.name.startswith("syntax") else 1).stderr
                self.assertTrue(message.startswith(f"error: {script}:{line}:"), message)
                self.assertIn(lines[line - 1], message)

    def test_limits_can_be_set(self):
        self.write("a.bzz", "function f(n) { if(n) return f(n - 1) } f(50) t = {}\n"
                            "for(i = 0, i < 99999, i = i + 1) t[i] = ((((i)))) log(id)")
        self.assertEqual(self.throng("buzz", "a.bzz").stdout, "1\n")
        for flag, value, status in [("instructions", 9999, 1), ("call-depth", 20, 1), ("nesting", 5, 2),
                                    ("memory", 99999, 1)]:
            result = self.throng("buzz", "a.bzz", f"--max-{flag}", value, status=status)
            self.assertIn(f"limit of {value}", result.stderr)

    def test_files_as_people_save_them(self):
        source = "# é\nlog('a\nb')\n\nlog(nil + 1)\n"
        for content in [source.replace("\n", "\r\n").encode("utf-8-sig"), source.encode("utf-16")]:
            result = self.throng("buzz", self.write("my script é.bzz", content), status=1)
            self.assertEqual(result.stdout, "a\nb\n")
            self.assertIn("my script é.bzz:5:", result.stderr)


class Includes(ProgramTest):
    def test_the_search_order(self):
        self.write("project/main/a.bzz", "include 'sub/b.bzz'")
        self.write("project/main/sub/b.bzz", "include 'vec2.bzz' log(found)")
        places = ["project/main/sub", ".", "flag", "variable", "project/main", "project/main/include", "project"]
        for place in places:
            self.write(f"{place}/vec2.bzz", f"found = '{place}'")
        for place in places + ["[nil]"]:
            result = self.throng("buzz", "project/main/a.bzz", "-I", "flag", env={"BUZZ_INCLUDE_PATH": "none:variable"})
            self.assertEqual(result.stdout, f"{place}\n")
            (self.folder / place / "vec2.bzz").unlink(missing_ok=True)

    def test_a_script_may_have_a_librarys_name(self):
        self.write("vec2.bzz", "include 'vec2.bzz' log(math.vec2.new(1, 2).y)")
        self.assertEqual(self.throng("buzz", "vec2.bzz").stdout, "2\n")

    def test_check_shows_includes_and_undefined_calls(self):
        self.write("include/mine.bzz", "function helper() {}")
        self.write("a.bzz", "include 'mine.bzz'\ninclude 'include/vec2.bzz'\nfunction step() { helpr() }")
        result = self.throng("check", "a.bzz")
        self.assertIn('a.bzz:1: "mine.bzz" is include/mine.bzz', result.stdout)
        self.assertIn('a.bzz:2: "include/vec2.bzz" is built in', result.stdout)
        self.assertIn("a.bzz:3:19: `helpr` is called but nothing defines it; did you mean `helper`?", result.stderr)


class Files(ProgramTest):
    def run_in_work(self, source, *flags, status=0):
        """Runs scripts/a.bzz from work/, so that the scratch folder itself is out of bounds."""
        self.write("scripts/a.bzz", source)
        (self.folder / "work").mkdir(exist_ok=True)
        return self.throng("buzz", "../scripts/a.bzz", *flags, launcher=("env", "-C", "work"), status=status)

    def test_writing_and_reading(self):
        self.write("scripts/data.txt", "\ufeffone\r\n\r\ntwo")
        result = self.run_in_work("""
            log(io.errno, io.error_message)
            f = io.fopen("out.txt", "w") io.fwrite(f, "a", 1.5) io.fwrite(f, nil) log(io.fsize(f)) io.fclose(f)
            f = io.fopen("out.txt", "a") io.fwrite(f, 3) io.fclose(f)
            io.fforeach(io.fopen("data.txt", "r"), function(line) { log("<", line, ">") })
            log(io.fopen("none.txt", "r"), io.errno)
            io.fclose(f)""", status=1)
        self.assertEqual(result.stdout, "0No error\n16\n<one>\n<>\n<two>\n[nil]2\n")
        self.assertIn("already closed", result.stderr)
        self.assertEqual(self.read("work/out.txt"), "a1.500000\n[nil]\n3\n")

    def test_other_folders_need_permission(self):
        self.write("outside.txt", "kept\n")
        self.write("work/keep", "")
        (self.folder / "work/link").symlink_to("../outside.txt")
        (self.folder / "work/dangling").symlink_to("../new.txt")
        for name, mode in [("../outside.txt", "r"), (self.folder / "outside.txt", "w"), ("link", "r"), ("link", "a"),
                           ("dangling", "w"), ("../scripts/new.txt", "w"), ("../work2", "w")]:
            self.assertEqual(self.run_in_work(f"log(io.fopen('{name}', '{mode}'))").stdout, "[nil]\n", name)
        self.assertEqual(self.files(), ["outside.txt", "scripts", "scripts/a.bzz", "work", "work/dangling", "work/keep",
                                        "work/link"])
        source = "f = io.fopen('../outside.txt', 'r') if(f) io.fforeach(f, log)"
        self.assertIn("--allow-io", self.run_in_work(source).stderr)
        self.assertEqual(self.run_in_work(source, "--allow-io").stdout, "kept\n")


if __name__ == "__main__":
    unittest.main()
