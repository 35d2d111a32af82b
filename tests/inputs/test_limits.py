"""Each limit of docs/limits.md is refused as bad input, by a program that may have only 1 GB."""

import resource
import struct
import unittest
import zlib
from pathlib import Path

from support.program import THRONG, ProgramTest

# AddressSanitizer reserves terabytes, so under it there is no cap.
CAPPED = b"__asan_init" not in Path(THRONG).read_bytes()
MAP = "world: {size: [9, 9], obstacles: {map: {file: map}}}"
LISTED = "groups: {a: {start: {file: table.csv}}}"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", width, height, 1, 0, 0, 0, 0)) + chunk(b"IDAT")


class Limits(ProgramTest):
    def over(self, text, says, name="a.yaml"):
        with self.subTest(says):
            self.refused("run", name if text is None else self.write(name, text), "--threads", 1, says=says,
                         preexec_fn=cap if CAPPED else None)

    def within(self, text, name="a.yaml"):
        self.throng("check", self.write(name, text), preexec_fn=cap if CAPPED else None)

    def hollow(self, name, mebibytes):
        with open(self.folder / name, "wb") as file:
            file.truncate((mebibytes << 20) + 1)

    def test_file_sizes(self):
        for name, limit in ("a.yaml", 64), ("a.argos", 64):
            self.hollow(name, limit)
            self.over(None, f"limit of {limit} MiB", name)
        for name, limit, user in ("table.csv", 1024, LISTED), ("map", 300, MAP), (
                "a.bzz", 4, "groups: {a: {count: 1, start: {ball: 1}, behaviors: {script: a.bzz}}}"):
            self.hollow(name, limit)
            self.over(user, f"limit of {limit} MiB")

    @unittest.skipUnless(CAPPED, "it is about memory")
    def test_values_in_a_file(self):
        self.over("a: [" + "1," * 30_000_000 + "]", "more than 5000000 values")
        self.over("<a>" + "<b/>" * 15_000_000, "more than 2000000 elements", "a.argos")

    def test_nesting(self):
        self.over("a: " + "[" * 100_000, "nested more than 256 deep")
        self.over("stop_when: " + "(" * 100_000, "too many operations")
        self.over("stop_when: t" + "+1" * 100_000, "too many operations")
        self.within("stop_when: " + "(" * 190 + "t" + ")" * 190)
        self.over("<a>" * 100_000, "nested over 64 deep", "a.argos")
        self.over("x = " + "(" * 100_000, "1000", "a.bzz")
        self.within("x = " + "(" * 900 + "1" + ")" * 900, "a.bzz")

    def test_aliases(self):
        laughs = "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(20))
        self.over("a0: &a0 ha\n" + laughs, "aliases expand to more than 128 MiB")
        self.over("a: [" + "&a 1," * 10_001 + "]", "more than 10000 anchors")
        self.over("a: &a [*a]", "no finished anchor")

    def test_includes(self):
        for i in range(101):
            self.write(f"{i}.bzz", f'include "{i + 1}.bzz"')
        self.write("101.bzz", "x = 1")
        self.over('include "0.bzz"', "100 deep", "a.bzz")
        self.within('include "10.bzz"', "a.bzz")

    def test_pictures_and_tables(self):
        for picture in png_header(16385, 1), png_header(900_000, 900_000), b"P5 1 16385 255 ", b"." * 16385:
            self.write("map", picture)
            self.over(MAP, "16384")
        self.write("table.csv", "x,y\n" + "1," * 1025)
        self.over(LISTED, "more than 1024 columns")

    def test_counts(self):
        self.over("groups: {a: {count: 3e9}}", "at most 2000000000")
        self.over("targets: {a: {count: 2e7}}", "at most 10000000")
        self.over("formation: {parts: {a: {count: 1.5e7}, b: {count: 1.5e7}}}", "at most 20000000")
        self.over("{world: {size: [1e5, 1e5]}, medium: {}}", "4e9 in all")

    @unittest.skipUnless(CAPPED, "it is about memory")
    def test_what_would_not_fit_is_refused_before_it_is_tried(self):
        for text in ["groups: {a: {count: 2e7, start: {density: 1}}}",
                     "groups: {a: {count: 1e7, start: {density: 1}}, b: {count: 1e7, start: {density: 1}}}",
                     "{world: {size: [9, 9]}, groups: {a: {count: 1}}, events: [{step: 9, add: {count: 1e9}}]}",
                     "targets: {a: {count: 1e7}, b: {count: 1e7}, c: {count: 1e7}}",
                     "formation: {parts: {a: {count: 2e7}}}",
                     "{world: {size: [6e4, 6e4]}, medium: {}}"]:
            self.over(text, ["a.yaml:1:", "GB of memory, and there is 1.0 GB"])


if __name__ == "__main__":
    unittest.main()
