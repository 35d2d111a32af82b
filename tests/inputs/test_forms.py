"""Files as people save them give the same run as clean ones, and an ambiguous form is refused with its cause."""

import json
import unittest

from support.program import FLOCK, ROOT, ProgramTest

SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}

PROJECT = {
    "scène 1.yaml": """\
steps: 4
world: {size: [9, 9], obstacles: {map: {file: données/mon plan.txt}}}
formation:
  parts: {équipe: {shape: path, points: {file: données/départ.csv}}}
  pins: [{part: équipe, end: centroid, target: pointer}]
groups:
  petits robots:
    body: foot-bot
    start: {file: données/départ.csv}
    behaviors:
      follow: 1
      script: contrôleur.bzz
stop_when: "`petits robots.count` > 2"
""",
    "essai 1.argos": (ROOT / "tests/argos/parity/touch.argos").read_text().replace("touch.", "contrôleur."),
    "données/mon plan.txt": "#..\n...\n...\n",
    "données/départ.csv": "x,y\n0.5,1\n2,-1.25\n",
    "contrôleur.bzz": 'include "données/à part.bzz"\n# café\nfunction step() { goto(size_of("é\né"), 1) }\n',
    "données/à part.bzz": "function size_of(text) {\n  return string.length(text)\n}\n",
}

# Each has the columns A and B, and the rows (0.5, 1200) and (1.125, 2).
TABLES = [
    "A;B\n0,5;1200\n1,125;2\n",
    "A\tB\n0.5\t1200\n1.125\t2\n",
    "A\tB\n0,5\t1200\n1,125\t2\n",
    '"A","B"\n"0.5","1200"\n"1.125","2"\n',
    "B,A\n1.2e3,.5\n2,1.125\n",
    "A, B\n\n0.5, 1_200\n,\n1.125, 2\n\n",
    "Run of 3.4.2024\npoints\nseed,5\n\nA,B\n0.5,1200\n1.125,2\n",
    "sep=;\nA;B;\n0.5;1200;\n1.125;2;\n",
]

AMBIGUOUS = {
    "A;B\n0,5;1.200\n": "`1.200` could be a fraction or thousands",
    "A\tB\n0.5\t1,200\n": "`1,200` could be a fraction or thousands",
    "A;B\n0,5;1.200,5\n": "marks between thousands",
    "A,B\n0,5,1200\n": "decimals take a point",
}


class Forms(ProgramTest):
    def digest(self, *words):
        return self.summary(*words, "--threads", 1)["digest"]

    def test_encodings_line_ends_and_names(self):
        def digests(folder, save):
            for name, text in PROJECT.items():
                self.write(f"{folder}/{name}", save(text))
            return [self.digest(f"{folder}/{name}") for name in ("scène 1.yaml", "essai 1.argos")]

        clean = digests("clean", str.encode)
        for name, save in SAVINGS.items():
            with self.subTest(name):
                self.assertEqual(digests(f"Über {name}", save), clean)
        self.throng("run", "Über UTF-16/scène 1.yaml", "--out", "résultat 1")
        self.assertEqual(self.digest("résultat 1/scenario.yaml"), clean[0])

    def test_spellings(self):
        text = FLOCK + "targets: {tour: {waypoints: [[0, 0], [1, 0]], loop: true}}\nseed: 1000000\n"
        text = text.replace("      cohesion", "      seek: {target: tour}\n      cohesion")
        clean = self.summary(self.write("a.yaml", text))
        for old, new in [("1000000", "1e6"), ("1000000", "1_000_000"), ("true", "yes"), ("true", "True"),
                         ("behaviors", "behaviours"), ("neighbors", "neighbours"), ("wrap", "Wrap")]:
            with self.subTest(new):
                found = self.summary(self.write("a.yaml", text.replace(old, new)))
                self.assertEqual(found["digest"], clean["digest"])
                self.assertEqual(list(found["measures"].values()), list(clean["measures"].values()))

    def test_json_escapes_an_emoji_as_two(self):
        scenario = {"groups": {"🐟 \\ud83d\\udc1f": {"count": 1, "start": {"ball": 1}}}}
        measures = self.summary(self.write("a.json", json.dumps(scenario, indent="\t")), "--steps", 0)["measures"]
        self.assertIn("🐟 \\ud83d\\udc1f.speed", measures)

    def test_long_maps_merge_and_refuse_twins(self):
        targets = "".join(f"  t{i}: [{i}, 0]\n" for i in range(40))
        text = f"targets:\n  <<: {{t3: [0, 0], more: {{count: 2}}}}\n{targets}measures: [more.count, t3.count]\n"
        self.throng("run", self.write("a.yaml", text), "--steps", 0, "--out", "out")
        self.assertRegex(self.read("out/scenario.yaml"), r"t3:\s+at: \[3, 0\]")
        self.write("a.yaml", text.replace("t39", "t2"))
        self.refused("check", "a.yaml", says="42:3: duplicate key `t2`: it is also on line 5")

    def test_causes_are_named(self):
        for text, cause in {f"```yaml\n{FLOCK}```\n": "Markdown",
                            "groups: {a: {start: {file: data\\a.csv}}}": "separate folders with `/`",
                            "dt: 0,5": "decimals take a point"}.items():
            self.refused("check", self.write("a.yaml", text), says=cause)
        self.refused("check", self.write("a.yaml", ("# café\n" + FLOCK).encode("latin-1")), says=["a.yaml:1", "UTF-8"])
        self.write("a.argos", '<a>\n<b id="café"/></a>'.encode("latin-1"))
        self.refused("check", "a.argos", says=["a.argos:2", "UTF-8"])

    def test_a_map_says_when_it_leaves_out_empty_cells(self):
        self.write("a.yaml", "world: {size: [4, 4], obstacles: {map: {file: map.csv}}}")
        self.write("map.csv", "1,0,\n0,1,\n")
        self.assertRegex(self.throng("run", "a.yaml", "--steps", 0).stderr, "map.csv:1:5: empty cells .* 2 cells wide")


class Tables(ProgramTest):
    def check(self, names, result, *words):
        """`result` gives what the table t.csv led to."""
        def write(table, case=str):
            self.write("t.csv", table.replace("A", "\0").replace("B", case(names[1])).replace("\0", case(names[0])))

        write("A,B\n0.5,1200\n1.125,2\n")
        clean = result(*words)
        for table, case in [(table, str) for table in TABLES] + [(TABLES[0], str.upper), (TABLES[1], str.title)]:
            with self.subTest(table, case=case):
                write(table, case)
                self.assertEqual(result(*words), clean)
        for table, cause in AMBIGUOUS.items():
            with self.subTest(table):
                write(table)
                self.refused(*words, says=["t.csv:2:", cause])
        return clean

    def test_a_start(self):
        self.write("a.yaml", "{steps: 0, groups: {birds: {start: {file: t.csv}}}}")
        self.check("xy", lambda *words: json.loads(self.throng(*words).stdout)["digest"], "run", "a.yaml", "--json")

    def test_a_formation(self):
        self.write("a.yaml", "formation: {parts: {a: {points: {file: t.csv}}}, pins: [{part: a, target: pointer}]}")
        self.check("xy", lambda *words: self.throng(*words).stdout, "solve", "a.yaml")

    def test_a_sweep(self):
        self.write("a.yaml", FLOCK.replace("birds", "my Birds"))
        paths = ["dt", "groups.my Birds.sight"]

        def runs(*words):
            self.throng(*words, "--steps", 2, "--force", "--threads", 1)
            return [(float(row[paths[0]]), float(row[paths[1]]), row["digest"]) for row in self.rows("out/runs.csv")]

        rows = self.check(paths, runs, "sweep", "a.yaml", "--points", "t.csv", "--out", "out")
        self.assertEqual([row[:2] for row in rows], [(0.5, 1200), (1.125, 2)])


class Copies(ProgramTest):
    def test_includes_of_one_name_stay_apart_in_a_run_directory(self):
        for name, text in {
            "a/main.bzz": 'include "util.bzz"\ninclude "lib/more.bzz"\ninclude "lib/once.bzz"\ninclude "vec2.bzz"\n'
                          'log(name, more, times, mine)',
            "a/util.bzz": 'name = "a"',
            "a/vec2.bzz": 'mine = "!"',
            "a/lib/more.bzz": 'times = 0\ninclude "util.bzz"\ninclude "once.bzz"',
            "a/lib/util.bzz": 'more = "lib"',
            "a/lib/once.bzz": "times = times + 1",
            "b/main.bzz": 'include "util.bzz"\ninclude "vec2.bzz"\ninclude "log.txt"\nlog(name, math.vec2.new(n, 2).x)',
            "b/util.bzz": 'name = "b"',
            "b/log.txt": "n = 7",
        }.items():
            self.write(name, text)
        self.write("s.yaml", "steps: 1\ngroups:\n" + "".join(
            f"  {name}: {{count: 1, start: {{ball: 1}}, behaviors: {{script: {name}/main.bzz}}}}\n" for name in "ab"))
        digest = self.summary("s.yaml", "--out", "first")["digest"]
        self.assertEqual(self.summary("first/scenario.yaml", "--out", "second")["digest"], digest)
        self.assertEqual(self.summary("second/scenario.yaml", "--out", "third")["digest"], digest)
        for folder in "first", "second", "third":
            self.assertEqual(self.read(f"{folder}/log.txt"), "[0] 0: alib1!\n[0] 1: b7\n")
        self.throng("resume", "first", "--steps", 2)


if __name__ == "__main__":
    unittest.main()
