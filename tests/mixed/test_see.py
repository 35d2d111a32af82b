"""`see`, by which a script senses any group or target."""

import math
import unittest

from support.program import ProgramTest, parse_csv

CROWD = """\
steps: 1
world: {size: [30, 20], edges: wrap}
groups:
  birds: {count: 600, body: {speed: 1}}
  eyes: {count: 3, sight: 6, behaviors: {script: look.bzz}}
"""

FEW = """\
steps: 1
world: {size: [20, 20]}
medium: {cell: 1}
targets: {posts: {count: 2, at: [100 / k, t]}}
groups:
  eyes:
    body: foot-bot
    start: {positions: [[0, 0], [2, 0]], headings: [1.5, 0]}
    behaviors: {script: {file: look.bzz, first_id: 70}}
  birds: {start: {positions: [[0, 3], [-3, 0], [0, -3.01]], velocities: [[1, 2], [0, 0], [0, 0]]}}
  walkers: {count: 1, body: lattice}
"""


class See(ProgramTest):
    def look(self, world, body, *flags, status=0):
        self.write("look.bzz", f"function step() {{ {body} }}")
        return self.throng("run", self.write("world.yaml", world), *flags, status=status)

    def lines(self, body):
        output = self.look(FEW, f"if (id == 70) {{ {body} }}").stdout
        return [line.split(": ", 1)[1] for line in output.splitlines() if line.startswith("[")]

    def test_it_lists_what_brute_force_does(self):
        """A few robots scan the group, and more search its index."""
        for eyes, most in (3, 1000), (3, 7), (40, 1000), (40, 1), (40, 30):
            self.look(CROWD, f'foreach(see("birds", {most}), function(place, bird) {{ log(bird.id) }})',
                      "--set", f"groups.eyes.count={eyes}", "--out", "run", "--force")
            rows = parse_csv(self.throng("export", "run", "--step", 0).stdout)
            expected = []
            for eye in rows[600:]:
                ranked = sorted((math.hypot(math.remainder(float(bird["x"]) - float(eye["x"]), 30),
                                            math.remainder(float(bird["y"]) - float(eye["y"]), 20)), bird["id"])
                                for bird in rows[:600])
                expected += [f"[1] {eye['id']}: {bird}" for distance, bird in ranked[:most] if distance <= 6]
            self.assertGreaterEqual(len(expected), eyes)
            self.assertEqual(self.read("run/log.txt").splitlines(), expected)

    def test_an_entry_is_like_a_neighbours(self):
        show = ('function(i, b) { log(i, " ", b.id, " ", b.distance, " ", math.round(100 * b.azimuth), " ", '
                'b.elevation, " ", b.offset.x, ",", b.offset.y, " ", b.velocity.y) }')
        self.assertEqual(self.lines(f'foreach(see("birds"), {show})'),
                         ["0 2 300 7 0 0,3 2", "1 3 300 164 0 -3,0 0"])
        self.assertEqual(self.lines(f'foreach(see("eyes"), {show})'), ["0 71 200 -150 0 2,0 0"])
        self.assertEqual(self.lines(f'foreach(see("posts", 1), {show})'), ["0 2 5000 -150 0 50,0 1"])
        self.assertEqual(self.lines('log(size(see("birds", 0)))'), ["0"])

    def test_threads_do_not_matter(self):
        body = 'var b = see("birds", 1)[0] var e = see("eyes", 2)[1] if (b and e) steer(b.offset.x, e.offset.y)'
        flags = "--set", "groups.eyes.count=500", "--steps", 5, "--json", "--threads"
        digests = {self.look(CROWD, body, *flags, threads).stdout.split('"digest"')[1][:22] for threads in (1, 3)}
        self.assertEqual(len(digests), 1)

    def test_mistakes_are_explained(self):
        for world, call, cause in [(FEW, 'see("brids")', "did you mean `birds`"), (FEW, 'see("walkers")', "lattice"),
                                   (FEW, 'see("birds", -1)', "negative"), (FEW, "see(1)", "string"),
                                   (CROWD.replace("sight: 6, ", ""), 'see("birds")', "needs a `sight`")]:
            message = self.look(world, call, status=1).stderr
            self.assertIn("look.bzz:1:", message)
            self.assertIn(cause, message)

    def test_its_work_counts_against_the_limit(self):
        flags = "--set", "groups.eyes.behaviors.script.limits.instructions=2000"
        loop = 'var i = 0 while (i < 60) { see("%s", 1) i = i + 1 }'
        self.look(CROWD, loop % "pointer", *flags)
        self.assertIn("instructions", self.look(CROWD, loop % "birds", *flags, status=1).stderr)

    def test_a_scripts_own_function_wins(self):
        self.write("own.bzz", 'function see(what) { return 7 } function init() { log(see("robots")) }')
        result = self.throng("run", "own.bzz", "--agents", 1, "--steps", 0)
        self.assertIn("[0] 0: 7", result.stdout)
        self.assertEqual(result.stderr, "")


if __name__ == "__main__":
    unittest.main()
