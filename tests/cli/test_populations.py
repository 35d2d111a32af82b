"""Groups that grow, shrink, die out and come back: in the files, the pictures and the viewer."""

import math
import unittest

import h5py

from cli.recorded import RecordedTest
from support.program import ProgramTest, parse_csv
from view.test_protocol import ViewTest, points

# The locusts multiply, strip the grass and starve; then the grass comes back.
PLAGUE = """\
steps: 60
world: {size: [12, 12], edges: wrap}
groups:
  grass:
    count: 40
    body: {speed: 0}
    behaviors: {regrow: {after: 45}}
    look: {color: "#00aa00", size: 0.6}
  locusts:
    count: 3
    body: {speed: 0.5}
    behaviors:
      wander: 1
      catch: {prey: grass, radius: 3, gain: 1}
      energy: {drain: 0.06}
      breed: {min_energy: 0.6}
    look: {color: "#ff00ff"}
measures: [grass.count, locusts.count, locusts.energy, locusts.births]
record: {measures: 1, frames: 1}
"""
GROUPS = "grass", "locusts"


class Populations(ViewTest, RecordedTest):
    def setUp(self):
        super().setUp()
        self.digest = self.summary(self.write("plague.yaml", PLAGUE), "--out", "run")["digest"]
        self.measures = self.rows("run/measures.csv")
        self.counts = {name: [int(row[f"{name}.count"]) for row in self.measures] for name in GROUPS}
        self.assertGreater(max(self.counts["locusts"]), 64)
        self.assertEqual((min(self.counts["grass"]), self.counts["grass"][-1], self.counts["locusts"][-1]), (0, 40, 0))
        self.agents = {(step, name): [] for step in range(61) for name in GROUPS}
        for row in parse_csv(self.throng("export", "run", "--all-columns").stdout):
            self.agents[int(row["step"]), row["group"]].append(row)

    def test_the_trajectory_holds_who_was_alive_and_their_energy(self):
        with h5py.File(self.folder / "run" / "trajectory.h5") as file:
            for (step, name), rows in self.agents.items():
                ids = [int(row["id"]) for row in rows]
                self.assertEqual((len(ids), ids), (self.counts[name][step], sorted(set(ids))))
                self.assertEqual([id for id in file[f"particles/{name}/id/value"][step] if id >= 0], ids)
        for step, row in enumerate(self.measures):
            energies = [float(agent["energy"]) for agent in self.agents[step, "locusts"]]
            if energies:
                self.assertAlmostEqual(sum(energies) / len(energies), float(row["locusts.energy"]), places=5)
        everyone = {row["id"] for rows in self.agents.values() for row in rows}
        self.assertEqual(len(everyone), 2 * 40 + 3 + int(self.measures[-1]["locusts.births"]))

    def test_a_run_resumes_at_the_boom_and_after_the_bust(self):
        self.throng("run", "plague.yaml", "--steps", 4, "--out", "parts")
        for steps in 9, 44, 47, 60:
            self.assertEqual(self.throng("resume", "parts", "--steps", steps).stderr, "")
        self.assert_same_run("parts", "run")

    def test_pictures_show_the_food_that_is_there(self):
        for source in "run", "plague.yaml":
            for step in 0, 12, 60:
                self.throng("render", source, "--step", step, "-o", "still.svg")
                shapes = self.read("still.svg").replace(" ", "").count("rgb(0%,66.666667%,0%)")
                self.assertAlmostEqual(shapes, self.counts["grass"][step], delta=10)  # the legend, and the edges
        self.throng("render", "run", "--trails", "--snapshots", 4, "--size", "400x300", "-o", "trails.png")
        self.throng("plot", "run", "-o", "plot.svg")
        self.assertNotIn("nan", self.read("plot.svg").lower().replace("dominant", ""))

    def assert_shows(self, frame):
        for name, group in zip(GROUPS, frame["groups"], strict=True):
            rows = self.agents[frame["step"], name]
            ids = range(group["id"], group["id"] + group["count"]) if isinstance(group["id"], int) else group["id"]
            self.assertEqual(list(ids), [int(row["id"]) for row in rows])
            for row, point in zip(rows, points(group), strict=True):
                self.assertLess(math.dist(point, (float(row["x"]), float(row["y"]))), 1e-4)

    def test_the_live_viewer_follows_births_and_deaths(self):
        self.view("plague.yaml", "--paused")
        page = self.connect()
        for first, last in (0, 6), (6, 12), (12, 60):
            status = page.step(first, last)
            page.look(0, 0, 9)
            self.assert_shows(page.next("frame", lambda frame, step=last: frame["step"] == step))
            if last == 6:
                page.send("inspect", id=int(self.agents[6, "locusts"][-1]["id"]))
                self.assertIn("energy", page.next("agent")["state"])
        self.assertEqual(status["digest"], self.digest)

    def test_a_replay_does_too(self):
        self.view("run")
        page = self.connect()
        page.next("replay")
        for step in 8, 60, 1, 44:
            page.send("seek", frame=step)
            self.assert_shows(page.next("frame", lambda frame, wanted=step: frame["step"] == wanted))

    def test_a_script_reads_its_energy_from_birth_and_records_beside_it(self):
        self.write("note.bzz", "function init() { first = energy }\nfunction step() { now = energy }\n")
        self.write("robots.yaml", """\
steps: 2
dt: 1
groups:
  robots:
    count: 1
    body: foot-bot
    behaviors:
      script: {file: note.bzz, columns: [first, now]}
      energy: {start: 9, drain: 1}
      breed: {min_energy: 8, share: 0.25}
events: [{step: 1, add: {count: 1}}]
""")
        self.throng("run", "robots.yaml", "--out", "robots")
        rows = parse_csv(self.throng("export", "robots", "--all-columns", "--step", 2).stdout)
        self.assertEqual([[row[key] for key in ("first", "now", "energy")] for row in rows[:3]],
                         [["9", "6", "5"], ["2", "2", "1"], ["9", "9", "6"]])


class Booms(ProgramTest):
    def test_a_group_that_grows_is_recorded_less_often_in_chunks_that_suit_it(self):
        self.write("boom.yaml", """\
steps: 4000
groups: {a: {count: 3, behaviors: {breed: {rate: 0.1, limit: 12000}}}}
stop_when: step == 200
measures: [a.count]
""")
        self.throng("run", "boom.yaml", "--out", "run")
        with h5py.File(self.folder / "run" / "trajectory.h5") as file:
            position = file["particles/a/position"]
            steps = list(position["step"])
            self.assertEqual((steps[:3], steps[-3:]), ([0, 2, 4], [180, 190, 200]))  # 400 such frames are 96 MB
            self.assertEqual(position["value"].chunks, (1, 512, 2))


if __name__ == "__main__":
    unittest.main()
