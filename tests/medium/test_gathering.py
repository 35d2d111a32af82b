"""The medium as users meet it: scenarios, obstacles, measures, and what is recorded."""

import json
import math
import unittest
from collections import Counter

from support.program import ProgramTest, parse_csv

WALKERS = {"body": "lattice", "start": {"fill": 0.1}, "behaviors": {"chemotaxis": {}}}
SWIMMERS = {"count": 60, "body": {"kind": "direct", "max_speed": 0.5}, "behaviors": {"chemotaxis": {}}}


class GatheringTest(ProgramTest):
    def scenario(self, groups=None, medium=(), obstacles=None, size=(40, 40), edges="walls", **more):
        content = {"steps": 50, "world": {"size": size, "edges": edges, "obstacles": obstacles or {}},
                   "groups": groups or {}, **more}
        if medium is not None:
            content["medium"] = dict(medium)
        return self.write("world.json", json.dumps(content))

    def measures(self, *words):
        return self.summary(*words)["measures"]

    def places(self, scenario, *words):
        self.throng("run", scenario, "--out", "run", "--force", *words)
        rows = parse_csv(self.throng("export", "run", "--step", "last").stdout)
        return [(float(row["x"]), float(row["y"])) for row in rows]

    def blocked_cells(self, obstacles, size=(6, 4), **more):
        """Draws the lattice as text, from the top: where a fill of 1 puts no walker."""
        filled = set(self.places(self.scenario({"w": {"body": "lattice", "start": {"fill": 1}}}, obstacles=obstacles,
                                               size=size, steps=0, **more)))
        return " ".join("".join("." if (x + 0.5 - size[0] / 2, y + 0.5 - size[1] / 2) in filled else "#"
                                for x in range(size[0])) for y in reversed(range(size[1])))

    def test_one_digest_for_any_threads_and_path(self):
        scenario = self.scenario({"a": WALKERS, "b": {**WALKERS, "behaviors": {"chemotaxis": {"agitation": 0.2}}},
                                  "c": {**SWIMMERS, "count": 3000}}, {"transmission": 0.99}, size=(700, 400),
                                 edges="wrap", obstacles={"rocks": {"kind": "scatter", "fill": 0.05}}, steps=20)
        digests = {self.summary(scenario, "--threads", threads)["digest"] for threads in (1, 3)}
        for path in ("scalar", "sse2", "avx2", "avx512", "neon"):
            result = self.throng("run", scenario, "--json", status=None, env={"THRONG_SIMD": path})
            if path == "scalar" or result.returncode != 2:
                digests.add(json.loads(result.stdout)["digest"])
        self.assertEqual(len(digests), 1)
        self.assertNotIn(self.summary(scenario, "--seed", 2)["digest"], digests)

    def test_measures_agree_with_the_exported_walkers(self):
        names = ["count", "box_ratio", "gyration", "occupancy", "spacing"]
        scenario = self.scenario({"w": WALKERS}, {"cell": 0.5}, size=(20, 15), steps=150,
                                 measures=[f"w.{name}" for name in names])
        places = self.places(scenario)
        xs, ys = zip(*places)
        center = (sum(xs) / len(xs), sum(ys) / len(ys))
        expected = [len(places), (max(xs) - min(xs) + 0.5) * (max(ys) - min(ys) + 0.5) / 300,
                    math.sqrt(sum(math.dist(p, center) ** 2 for p in places) / len(places)),
                    len(places) / len(set(places)),
                    sum(sorted(math.dist(p, q) for q in places)[1] for p in places) / len(places)]
        measured = self.measures(scenario)
        for name, value in zip(names, expected):
            self.assertAlmostEqual(measured[f"w.{name}"], value, 5, name)

    def test_a_cluster_may_straddle_the_edge_of_a_torus(self):
        corners = [[x, y] for x in (-19.5, 19.5) for y in (-19.5, 19.5)]
        measured = self.measures(self.scenario({"w": {"body": "lattice", "start": {"positions": corners}}},
                                               edges="wrap", measures=["w.box_ratio", "w.gyration", "w.clusters"]))
        self.assertAlmostEqual(measured["w.box_ratio"], 4 / 1600)
        self.assertAlmostEqual(measured["w.gyration"], math.sqrt(0.5))
        self.assertEqual(measured["w.clusters"], 1)

    def test_other_starts(self):
        def start(**group):
            return self.places(self.scenario({"w": {"body": "lattice", **group}}, steps=0))

        self.assertEqual(Counter(start(start={"positions": [[0.2, 0.7], [0.9, 0.1], [20, -20]]})),
                         {(0.5, 0.5): 2, (19.5, -19.5): 1})
        disc = start(count=500, start={"ball": 5, "at": [10, 0]})
        self.assertEqual(len(disc), 500)
        self.assertLess(max(math.dist(place, (10, 0)) for place in disc), 5.8)

    def test_scaling_keeps_the_fill(self):
        summary = self.summary(self.scenario({"w": WALKERS}), "--agents", 16000, "--steps", 0)
        self.assertAlmostEqual(summary["agents"], 16000, delta=500)
        self.assertAlmostEqual(summary["measures"]["w.gyration"], 400 / math.sqrt(6), delta=3)

    def test_excite_starts_one_wave(self):
        self.assertEqual(self.measures(self.scenario(medium={"excite": [0, 0]}), "--steps", 5),
                         {"medium.excited": 40 / 1600})
        scenario = self.scenario(events=[{"step": 3, "set": {"medium.excite": [0, 0]}},
                                         {"step": 7, "set": {"medium.transmission": 1}}])
        for steps, cells in [(3, 0), (4, 1), (14, 80)]:
            self.assertEqual(self.measures(scenario, "--steps", steps)["medium.excited"], cells / 1600)

    def test_resuming_does_not_excite_again(self):
        scenario = self.scenario({"w": WALKERS}, {"excite": [9, 9]},
                                 events=[{"step": 3, "set": {"medium.excite": [0, 0]}}])
        self.throng("run", scenario, "--steps", 7, "--out", "run")
        resumed = json.loads(self.throng("resume", "run", "--steps", 50, "--json").stdout)
        self.assertEqual(resumed["digest"], self.summary(scenario)["digest"])

    def test_weight_zero_suspends_walkers(self):
        scenario = self.scenario({"w": {**WALKERS, "behaviors": {"chemotaxis": {"weight": 0, "agitation": 1}}}},
                                 {"excite": [0, 0]}, events=[{"step": 50, "set": {
                                     "groups.w.behaviors.chemotaxis.weight": 1}}])
        self.assertEqual(self.places(scenario), self.places(scenario, "--steps", 0))
        self.assertNotEqual(self.places(scenario), self.places(scenario, "--steps", 51))

    def test_shapes_block_the_cells_that_they_reach_into(self):
        for shape, cells in [({"kind": "box", "at": [-1, 0], "size": [2, 2]}, "...... .##... .##... ......"),
                             ({"kind": "circle", "at": [0.5, 0.5], "radius": 0.6}, "...#.. ..###. ...#.. ......"),
                             ({"kind": "wall", "from": [0, -2], "to": [0, 1]}, "...... ...#.. ...#.. ...#.."),
                             ({"kind": "wall", "from": [-3, 0.3], "to": [1, 0.3]}, "...... ####.. ...... ......")]:
            self.assertEqual(self.blocked_cells({"it": shape}), cells)
        self.assertEqual(self.blocked_cells({"it": {"kind": "box", "at": [3, 2], "size": [2, 2]}}, edges="wrap"),
                         "#....# ...... ...... #....#")

    def test_no_wave_crosses_a_thin_wall(self):
        for lean in (0, 3.3, 11, 20):
            wall = {"kind": "wall", "from": [-lean, -20], "to": [lean, 20]}
            scenario = self.scenario({"w": {"body": "lattice", "start": {"positions": [[19.5, -19.5]]},
                                            "behaviors": {"chemotaxis": {"emission": 0}}}},
                                     {"excite": [-19, 19]}, {"wall": wall}, steps=100)
            self.assertEqual(self.places(scenario), [(19.5, -19.5)])

    def test_maps_fit_any_cell_size(self):
        for text, cells in [("#..\n..#", "##.... ##.... ....## ....##"),
                            ("\n".join(["...#........"] * 8), ".#.... .#.... .#.... .#....")]:
            self.assertEqual(self.blocked_cells({"map": self.write("map.txt", text)}), cells)
        self.assertEqual(self.blocked_cells({"map": {"file": self.write("a.pgm", "P2 3 2 9 0 5 9 9 9 9"),
                                                     "threshold": 0.7, "invert": True}}),
                         "....## ....## ###### ######")

    def test_scatter_blocks_its_share(self):
        cells = self.blocked_cells({"rocks": {"kind": "scatter", "fill": 0.2}}, size=(70, 50))
        self.assertAlmostEqual(cells.count("#") / 3500, 0.2, delta=0.03)

    def test_continuous_agents_respect_a_map_without_a_medium(self):
        room = {"map": self.write("map.txt", "\n".join(["." * 20 + "#" + "." * 19] * 40))}
        fast = {"count": 200, "body": {"kind": "inertial", "speed": 7}, "start": {"size": [19, 40], "at": [-10, 0]},
                "behaviors": {"wander": 1}}
        xs = [x for x, _ in self.places(self.scenario({"fast": fast}, None, room))]
        self.assertTrue(-1 < max(xs) < 0)

    def test_continuous_agents_gather(self):
        scenario = self.scenario({"s": SWIMMERS}, measures=["s.gyration"])
        self.assertGreater(self.measures(scenario, "--steps", 0)["s.gyration"], 14)
        self.assertLess(self.measures(scenario, "--steps", 2000)["s.gyration"], 3)

    def test_a_wave_draws_a_continuous_agent_one_cell(self):
        lone = {**SWIMMERS, "count": 1, "start": {"positions": [[10.5, 0.5]]},
                "behaviors": {"chemotaxis": {"emission": 0}}}
        (x, y), = self.places(self.scenario({"s": lone}, {"excite": [0.5, 0.5], "neighbors": 4}))
        self.assertEqual((math.floor(x), y), (9, 0.5))

    def robot(self, script, **more):
        robot = {"body": "foot-bot", "start": {"positions": [[0.5, 0.25]], "headings": [math.pi / 2]},
                 "behaviors": {"script": {"file": self.write("robot.bzz", script)}}}
        return self.scenario({"robots": robot}, **more)

    def test_a_script_senses_waves_in_its_own_frame(self):
        script = """function step() {
          var here = medium.sense()
          if (size(here.waves)) log(here.state, " ", size(here.waves), " ", here.waves[0].angle, " ",
                                    here.waves[0].distance)
        }"""
        self.throng("run", self.robot(script, medium={"excite": [3.5, 0.5], "neighbors": 4}), "--out", "run")
        log = self.read("run/log.txt").splitlines()
        lines = [[float(word) for word in line.split(": ")[1].split()] for line in log]
        self.assertEqual([line[:2] for line in lines], [[0, 1], [1, 3]])
        self.assertAlmostEqual(lines[0][2], math.atan2(0.25, 1) - math.pi / 2, 3)
        self.assertAlmostEqual(lines[0][3], math.hypot(25, 100), 2)

    def test_a_script_emits_only_from_a_neutral_cell(self):
        scenario = self.robot("function step() { medium.emit() }", medium={"transmission": 0})
        self.assertEqual([self.measures(scenario, "--steps", n)["medium.excited"] * 1600 for n in range(5)],
                         [0, 1, 0, 0, 1])
        scenario = self.robot("function step() { medium.emit() }", medium=None)
        self.assertIn("has no medium", self.throng("run", scenario, status=1).stderr)

    def test_robots_gather(self):
        self.assertGreater(self.measures("gathering-robots", "--steps", 0)["robots.gyration"], 3.5)
        self.assertLess(self.measures("gathering-robots")["robots.gyration"], 1)

    def test_mistakes_are_named(self):
        for says, arguments in [
            ("needs a medium", {"groups": {"w": WALKERS}, "medium": None}),
            ("must be 4 or 8", {"medium": {"neighbors": 6}}),
            ("2-D world", {"size": (5, 5, 5)}),
            ("the limits are", {"medium": {"cell": 1e-9}}),
            ("outside the world", {"medium": {"excite": [30, 0]}}),
            ("only `chemotaxis`", {"groups": {"w": {**WALKERS, "behaviors": {"wander": 1}}}}),
            ("not both", {"groups": {"w": {**WALKERS, "count": 5}}}),
            ("no `speed`", {"groups": {"w": {**WALKERS, "start": {"fill": 0.1, "speed": 1}}}}),
            ("for a `lattice` body", {"groups": {"s": {**SWIMMERS, "start": {"fill": 0.1}}}}),
            ("walker 256", {"groups": {"w": {"body": "lattice", "count": 300, "start": {"ball": 0}}}}),
            ("absent.png", {"obstacles": {"map": "absent.png"}}),
        ]:
            with self.subTest(says):
                self.refused("run", self.scenario(**arguments), says=["world.json:1:", says])


if __name__ == "__main__":
    unittest.main()
