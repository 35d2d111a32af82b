"""Drives every threaded path of a program that was built with ThreadSanitizer. `make test-races` runs it.

A race ends the program with a report and a status that no test expects."""

import unittest

from support.program import ROOT, ProgramTest
from view.test_changes import Changing  # noqa: F401  (these two are run too, for the viewer's threads)
from view.test_protocol import Watching  # noqa: F401

THREADS = ["--threads", 3]
FILES = ROOT / "tests/fuzz/files"

CROWD = """\
world: {size: [150, 150], edges: wrap, obstacles: {scatter: {count: 40, radius: 1}}}
groups:
  walkers:
    count: 9000
    body: {kind: direct, speed: 1, radius: 0.3}
    sight: 2
    behaviors: {vicsek: {noise: 1}, avoid: 1}
events: [{step: 1, remove: {share: 0.1}}, {step: 2, add: {count: 100}}]
measures: [walkers.neighbors, walkers.clusters, walkers.psi6, walkers.milling, walkers.gyration]
"""


class Races(ProgramTest):
    def same_with_threads(self, *words):
        self.assertEqual(self.summary(*words, *THREADS)["digest"], self.summary(*words, "--threads", 1)["digest"])

    def test_each_example_as_a_crowd(self):
        for path in sorted((ROOT / "examples").glob("*.yaml")):
            text = path.read_text()
            if "formation:" in text or "body: lattice" in text:
                continue
            crowd = ["--agents", 600 if "script" in text else 5000]
            cannot_grow = path.stem in ("gray-scott", "kilobots")  # the one has no agents, and the other lists some
            with self.subTest(path.stem):
                self.summary(path.stem, *([] if cannot_grow else crowd), "--steps", 3, *THREADS)

    def test_the_sort(self):
        for example in "flock", "boids-3d":
            self.summary(example, "--agents", 70000, "--steps", 3, *THREADS)

    def test_contacts_obstacles_and_measures(self):
        self.same_with_threads(self.write("crowd.yaml", CROWD), "--steps", 3)

    def test_radio_sensors_and_scripts(self):
        self.same_with_threads(FILES / "robots.yaml", "--agents", 400, "--steps", 6)

    def test_fields(self):
        self.same_with_threads("physarum", "--agents", 45000, "--steps", 2, "--set", "fields.trail.rate=chance(0.1)")

    def test_rules_variables_and_own_measures(self):
        self.same_with_threads(FILES / "rules.yaml", "--agents", 5000, "--steps", 4)

    def test_the_medium(self):
        self.same_with_threads("gathering", "--set", "world.size=[1500, 1500]", "--steps", 4)
        self.same_with_threads(FILES / "medium.yaml", "--set", "groups.swimmers.count=5000", "--steps", 3)

    def test_formations(self):
        self.same_with_threads(FILES / "formation.yaml", "--set", "formation.parts.ring.count=5000", "--set",
                               "groups.drones.count=5000", "--set", "groups.drones.behaviors.follow.assign=order",
                               "--steps", 3)

    def test_recording(self):
        self.summary("flock", "--agents", 5000, "--steps", 6, "--set", "record={frames: 1, checkpoint: 2}",
                     "--out", "run", *THREADS)
        self.throng("resume", "run", "--steps", 8, *THREADS)

    def test_sweeps(self):
        for name in "flock", "robots", "medium", "formation":
            self.throng("sweep", FILES / f"{name}.yaml", "--steps", 6, "--seeds", 9, "--out", name, *THREADS)
        self.throng("sweep", FILES / "robots.yaml", "--steps", 3, "--seeds", 6, "--record", "--out", "kept", *THREADS)


if __name__ == "__main__":
    unittest.main()
