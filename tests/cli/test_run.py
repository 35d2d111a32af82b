"""`throng run`, `check` and `examples`: results, flags and bad input."""

import os
import pty
import signal
import subprocess
import unittest

from support.program import FLOCK, THRONG, ProgramTest


class Run(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("flock.yaml", FLOCK)

    def test_json_has_the_promised_fields_and_nothing_is_written(self):
        summary = self.summary("flock.yaml", "--threads", 1)
        self.assertEqual([summary[key] for key in ("steps", "time", "seed", "agents", "threads", "status")],
                         [20, 20, 1, 30, 1, "complete"])
        self.assertRegex(summary["digest"], "^[0-9a-f]{16}$")
        self.assertEqual(list(summary["measures"]), ["birds.polarization", "birds.neighbors"])
        self.assertAlmostEqual(summary["agent_steps_per_second"] * summary["step_seconds"], 600)
        self.assertGreater(summary["setup_seconds"], 0)
        self.assertEqual(self.files(), ["flock.yaml"])

    def test_people_get_the_same_results_unless_quiet(self):
        summary, text = self.summary("flock.yaml"), self.throng("run", "flock.yaml").stdout
        self.assertIn(summary["digest"], text)
        self.assertRegex(text, f"birds.polarization +{summary['measures']['birds.polarization']:.6g}")
        self.assertEqual(self.throng("run", "flock.yaml", "--quiet").stdout, "")

    def test_flags_do_what_editing_the_file_does(self):
        self.write("edited.yaml", "seed: 5\n" + FLOCK.replace("steps: 20", "steps: 10").replace("0.03", "0.2"))
        flags = self.summary("--steps=1e1", "flock.yaml", "--seed", 5, "--set",
                             "groups.birds.behaviors.cohesion.weight=0.2")
        self.assertEqual(flags["digest"], self.summary("edited.yaml")["digest"])
        self.assertNotEqual(flags["digest"], self.summary("flock.yaml", "--steps", 10)["digest"])

    def test_a_value_that_starts_with_a_hash_is_no_comment(self):
        self.assertIn(
            "#ff8000",
            self.throng(
                "check",
                "flock",
                "--print",
                "--set",
                "groups.birds.look.color=#ff8000").stdout)
        self.refused("check", "flock", "--set", "dt=#DIV/0!", says="#DIV/0!")

    def test_agents_keeps_the_density(self):
        self.write("large.yaml", FLOCK.replace("[40, 30]", "[80, 60]").replace("count: 30", "count: 120"))
        self.assertEqual(self.summary("flock.yaml", "--agents", 120)["digest"], self.summary("large.yaml")["digest"])

    def test_the_simd_path_can_be_forced(self):
        scalar = self.summary("flock.yaml", env={"THRONG_SIMD": "scalar"})
        self.assertEqual((scalar["simd"], scalar["digest"]), ("scalar", self.summary("flock.yaml")["digest"]))
        absent = "avx2" if os.uname().machine == "aarch64" else "neon"
        self.refused("run", "flock.yaml", "--out", "out", env={"THRONG_SIMD": absent}, says=absent)

    def test_where_scripts_lines_go(self):
        self.write(
            "hello.bzz",
            'function init() { log("hello") }\nfunction step() {}\nfunction destroy() { log("bye") }\n')
        words, lines = ("run", "hello.bzz", "--agents", 1, "--steps", 2), r"^\[0\] 0: hello\n\[2\] 0: bye\n$"
        self.assertRegex(self.throng(*words, "--quiet").stdout, lines)
        self.assertRegex(self.throng(*words, "--json").stderr, lines)
        self.assertEqual(self.throng(*words, "--quiet", "--out", "out").stdout, "")
        self.assertRegex(self.read("out/log.txt"), lines)

    def test_a_script_can_write_in_the_run_directory_from_its_start(self):
        self.write("writer.bzz", 'io.fwrite(io.fopen("mine.txt", "w"), "early")\nfunction step() {}\n')
        self.throng("run", "writer.bzz", "--agents", 1, "--steps", 1, "--out", "out")
        self.assertEqual(self.read("out/mine.txt"), "early\n")

    def test_stop_when_is_reported(self):
        summary = self.summary("flock.yaml", "--set", "stop_when=step >= 7")
        self.assertEqual((summary["steps"], summary["status"]), (7, "stopped"))

    def test_a_run_that_turns_non_finite_fails_and_keeps_its_record(self):
        result = self.throng("run", "flock.yaml", "--set", "groups.birds.body={kind: inertial}", "--out", "out",
                             "--set", "groups.birds.behaviors.cohesion.weight=3e38", status=1)
        self.assertRegex(result.stderr, r"(?s)(?=.*step \d+)(?=.*agent \d+)(?=.*cohesion)")
        self.assertIn('"status": "failed"', self.read("out/summary.json"))
        self.assertEqual(self.rows("out/measures.csv")[0]["step"], "0")

    def test_a_signal_ends_the_run_with_its_own_status(self):
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start("run", "flock.yaml", "--steps", 10**12, "--out", number.name)
            self.wait_for((self.folder / number.name / "trajectory.h5").exists)
            process.send_signal(number)
            self.assertEqual(process.wait(60), 128 + number)
            self.assertIn('"status": "interrupted"', self.read(f"{number.name}/summary.json"))

    def test_progress_shows_on_a_terminal_only(self):
        self.assertEqual(self.throng("run", "flock.yaml").stderr, "")
        ours, theirs = pty.openpty()
        with subprocess.Popen([THRONG, "run", "flock.yaml", "--steps", "1e12"], cwd=self.folder, stderr=theirs) as run:
            os.close(theirs)
            shown = b""
            while b"left" not in shown:
                shown += os.read(ours, 100)
            run.kill()
        os.close(ours)
        self.assertIn(b"of 1000000000000 steps", shown)

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            result = subprocess.run([THRONG, "run", "flock.yaml"], cwd=self.folder, stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"standard output", result.stderr)


class BadInput(ProgramTest):
    def test_a_bad_scenario_is_located_and_writes_nothing(self):
        cases = {
            "unknown key": ("sight: 6", "sihgt: 6", "bad.yaml:7:5:", "sight"),
            "wrong type": ("count: 30", "count: many", "bad.yaml:5:12:", "many"),
            "negative count": ("count: 30", "count: -3", "bad.yaml:5:12:", "-3"),
            "NaN": ("sight: 6", "sight: .nan", "bad.yaml:7:12:", "nan"),
            "duplicate key": ("sight: 6", "sight: 6\n    sight: 7", "bad.yaml:8:5:", "sight"),
            "missing file": ("count: 30", "start: {file: absent.csv}", "bad.yaml:5:19:", "absent.csv"),
            "broken YAML": ("[40, 30]", "[40, 30", "bad.yaml:2:", ""),
        }
        for name, (old, new, *says) in cases.items():
            with self.subTest(name):
                self.write("bad.yaml", FLOCK.replace(old, new))
                self.refused("run", "bad.yaml", "--out", "out", says=says)
                self.refused("check", "bad.yaml", says=says)

    def test_more_agents_than_memory(self):
        if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > 80e9:
            self.skipTest("this machine has room for as many agents as there are ids")
        self.write("bad.yaml", FLOCK.replace("count: 30", "count: 2000000000"))
        self.refused("run", "bad.yaml", "--out", "out", says=["bad.yaml:5:", "memory"])

    def test_bad_input_spares_the_run_that_force_would_replace(self):
        self.write("flock.yaml", FLOCK)
        self.throng("run", "flock.yaml", "--out", "out")
        self.refused("run", "flock.yaml", "--out", "out", "--force", "--set", "groups.birds.count=-1")
        self.write("broken.bzz", 'io.fopen("mine.txt", "w"\n')
        self.refused("run", "broken.bzz", "--out", "out", "--force", says="broken.bzz:")

    def test_bad_usage(self):
        self.write("flock.yaml", FLOCK)
        for words, says in {
            "rnu flock.yaml": "did you mean `run`",
            "run": "needs SCENARIO",
            "run flock.yaml other.yaml": "other.yaml",
            "run absent.yaml": "absent.yaml",
            "run vicsec": "did you mean `vicsek`",
            "run .": "is a folder",
            "run flock.yaml --step 5": "did you mean `--steps`",
            "run flock.yaml --steps": "needs a value",
            "run flock.yaml --out --json": "needs a value",
            "run flock.yaml --steps 2.5": "whole number",
            "run flock.yaml --steps -1": "at least 0",
            "run flock.yaml --steps 1 --steps 2": "twice",
            "run flock.yaml --threads 0": "at least 1",
            "run flock.yaml --json=yes": "takes no value",
            "run flock.yaml --set sight": "PATH=VALUE",
            "run flock.yaml --set groups.birds.sihgt=1": "sight",
            "run flock.yaml --out flock.yaml": "is a file",
        }.items():
            with self.subTest(words):
                self.refused(*words.split(), says=says)


class Check(ProgramTest):
    def test_every_file_is_judged(self):
        self.write("good.yaml", FLOCK)
        self.write("bad.yaml", FLOCK + "stpes: 3\n")
        result = self.throng("check", "bad.yaml", "good.yaml", "absent.yaml", status=2)
        self.assertEqual(result.stdout, "good.yaml: ok\n")
        self.assertRegex(result.stderr, r"(?s)bad.yaml:13:1.*absent.yaml.*2 of 3")

    def test_what_it_prints_gives_the_same_run(self):
        self.write("flock.yaml", FLOCK)
        self.write("full.yaml", self.throng("check", "flock.yaml", "--print", "--agents", 50).stdout)
        self.assertEqual(self.summary("full.yaml")["digest"], self.summary("flock.yaml", "--agents", 50)["digest"])


class Examples(ProgramTest):
    def test_each_is_described_and_valid(self):
        lines = [line.split(None, 1) for line in self.throng("examples").stdout.splitlines()]
        self.assertEqual([line for line in lines if len(line) < 2], [])
        self.assertEqual(self.throng("check", *[name for name, _ in lines]).stdout.count(": ok"), len(lines))

    def test_a_printed_example_is_the_same_run(self):
        self.write("mine.yaml", self.throng("examples", "vicsek").stdout)
        self.assertEqual(
            self.summary(
                "mine.yaml",
                "--steps",
                5)["digest"],
            self.summary(
                "vicsek",
                "--steps",
                5)["digest"])

    def test_a_file_hides_an_example_but_a_folder_does_not(self):
        self.throng("run", "vicsek", "--steps", 1, "--out", "vicsek")
        self.throng("check", "vicsek")
        self.write("murmuration", FLOCK)
        self.assertEqual(self.summary("murmuration")["agents"], 30)


if __name__ == "__main__":
    unittest.main()
