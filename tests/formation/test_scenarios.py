"""The `formation` section as users write it: its keys, its errors, and what a run does with it."""

import math
import unittest

import numpy as np
from scenarios import FormationTest

RING = """\
steps: 100
dt: 0.1
targets:
  ship: {at: [2 * t, 1]}
formation:
  parts:
    ring: {count: 4}
  pins:
    - {part: ring, end: centroid, target: ship}
"""

FLOWN = RING + """\
groups:
  drones: {count: 4, body: direct, start: {density: 1}, behaviors: {follow: {gain: 2}}}
measures: [drones.tracking_error, formation.tracking_error, formation.count]
"""

NESTED = """\
targets:
  one: [1, 2]
  three: {count: 3, at: [k, 0]}
formation:
  parts:
    wing:
      parts:
        left: {count: 3}
        right: {count: 4}
      links:
        - [left, right]
    tail: {count: 2}
  links:
    - [{part: wing}, {part: tail, member: 2}]
  pins:
    - {part: left, end: each, target: three}
"""

SQUARE = """\
targets:
  corners: {count: 4, at: [3 * cos(t + (k - 1) * pi / 2), 3 * sin(t + (k - 1) * pi / 2)]}
formation:
  rotate: true
  scale_stiffness: 0
  parts:
    square: {count: 4}
  pins:
    - {part: square, end: each, target: corners}
measures: [formation.square.scale, formation.square.heading]
"""


def near(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


class Keys(FormationTest):
    def test_the_rescaling_example(self):
        measures = self.summary("rescaling")["measures"]
        near(measures["formation.hexagon.scale"], 2.5)
        near(measures["formation.hexagon.irregularity"], 0, 1e-12)
        near(measures["goals.irregularity"], 0.82647721254)

    def test_without_stiffness_the_scale_is_the_best_fit(self):
        near(self.summary("rescaling", "--set", "formation.scale_stiffness=0")["measures"]["formation.hexagon.scale"],
             4)

    def test_solve_takes_the_targets_at_a_time(self):
        answer = self.solve(RING, "--time", 3)
        near(answer["positions"], [[7, 1], [6, 2], [5, 1], [6, 0]])
        self.assertEqual((answer["time"], answer["scales"], answer["warnings"]), (3, [1] * 4, ""))

    def test_every_point_of_a_large_target_is_placed(self):
        answer = self.solve("targets: {row: {count: 150, at: [t * k - 1, t / 2]}}\nformation: {solve: elastic, parts: "
                            "{a: {count: 150, radius: 0, stiffness: 1e-12}}, "
                            "pins: [{part: a, end: each, target: row}]}", "--time", 2)
        near(answer["positions"], [[2 * k - 1, 1] for k in range(1, 151)])

    def test_points_from_a_list_or_a_file(self):
        self.write("shape.csv", "Y;X\n0;10\n0;13\n3;10\n")
        for points in "[[10, 0], [13, 0], [10, 3]]", "shape.csv", "{file: shape.csv}":
            near(self.solve(RING.replace("count: 4", f"points: {points}"))["positions"], [[-1, 0], [2, 0], [-1, 3]])

    def test_a_run_directory_keeps_the_points(self):
        self.write("shape.csv", "x,y\n0,0\n1,2\n")
        digest = self.summary(self.scenario(NESTED.replace("count: 2", "points: shape.csv")), "--out", "run")["digest"]
        (self.folder / "shape.csv").unlink()
        self.assertEqual(self.summary("run/scenario.yaml")["digest"], digest)

    def test_redundant_is_project_for_the_first_member_and_else_translation(self):
        pins = "{part: ring, end: redundant, target: ship}\n    - {part: ring, end: redundant, member: 3, target: ship}"
        near(self.solve(RING.replace("{part: ring, end: centroid, target: ship}", pins))["scales"], 1 / 3)

    def test_each_links_member_to_member(self):
        text = NESTED.replace("count: 4", "count: 3").replace("[left, right]",
                                                              "[{part: left, end: each}, {part: right, end: each}]")
        positions = self.solve(text)["positions"]
        near(positions[:3], positions[3:6])

    def test_parts_of_one_name_are_told_apart_by_their_systems(self):
        text = NESTED.replace("tail: {count: 2}",
                              "tail: {parts: {left: {count: 1}, right: {count: 1}}, links: [[left, right]]}")
        self.refused("solve", self.scenario(text), says=["f.yaml:16:", "2 parts are called `left`"])
        text = text.replace("part: left, end", "part: wing.left, end") + "measures: [formation.tail.left.count]\n"
        self.assertEqual(self.solve(text)["measures"], {"formation.tail.left.count": 1})

    def test_a_team_turns_with_its_targets(self):
        for flags, scale in ((), 3), (("--set", "formation.lock_scale=true"), 1), (("--set", "formation.max_scale=2"),
                                                                                   2):
            answer = self.solve(SQUARE, "--time", 2, *flags)
            near(list(answer["measures"].values()), [scale, 2])
            near(answer["positions"][0], [scale * math.cos(2), scale * math.sin(2)])

    def test_a_heading_turns_a_team_with_one_pin(self):
        answer = self.solve(RING, "--time", 1, "--set", "formation.rotate=true", "--set",
                            "formation.heading=t * pi / 2")
        near(answer["positions"][0], [2, 2])

    def test_a_part_overrides_the_bounds_round_it(self):
        flags = "--set", "formation.lock_scale=true", "--set", "formation.parts.ring.min_scale=2"
        near(self.solve(RING, *flags)["scales"], 2)

    def test_troubled_teams_are_named_once(self):
        flipped = SQUARE.replace("  rotate: true\n", "").replace("t + ", "pi + ")
        knot = NESTED.replace("- [left, right]", "- [left, right]\n        - [{part: left, member: 2}, right]")
        for text, flags, says in ((flipped, (), "f.yaml:6:5: team `square` is mirrored"),
                                  (knot, (), "teams `left`, `right`, `tail` are collapsed"),
                                  (knot, ("--set", "formation.min_scale=1"), "teams `left`, `right` are held outside"),
                                  (RING, ("--set", "formation.pins.0.weight=0"), "team `ring` is under-determined")):
            self.assertEqual(self.throng("run", self.scenario(text), *flags).stderr.count(says), 1, says)


class Errors(FormationTest):
    def test_bad_formations(self):
        for old, new, place, cause in (
                ("part: left, end", "part: lefft, end", "16:14", "unknown part `lefft`; did you mean `left`?"),
                ("member: 2", "member: 3", "14:43", "member 3 is out of range: `tail` has 2 members"),
                ("member: 2", "member: 0", "14:43", "`member` must be at least 1"),
                ("part: left, end", "part: right, end", "16:14", "`right` has 4 members, but `three` has 3 points"),
                ("[left, right]", "[{part: left, end: each}, {part: right, end: each}]", "11:11", "the counts differ"),
                ("[left, right]", "[left, tail]", "11:18", "a link cannot reach across systems"),
                ("{part: wing}", "{part: left}", "14:15", "`left` is a part of `wing`"),
                ("[left, right]", "[left, left]", "11:11", "both ends are on `left`"),
                ("[left, right]", "[left]", "11:11", "two ends, not 1"),
                ("target: three", "target: tree", "16:39", "there is no target `tree`"),
                ("end: each", "end: project", "16:14", "choose one with `point`"),
                ("end: each", "point: 4", "16:14", "point 4 is out of range"),
                ("end: each", "end: each, member: 1", "16:39", "`member` has no meaning"),
                ("end: each", "end: raw", "16:14", "needs a `matrix`"),
                ("end: each", "end: raw, matrix: [[1, 2]]", "16:14",
                 "is 1 by 2, but `left` has 3 members in 2-D, which needs 3 by 9"),
                ("end: each", "end: raw, matrix: [[1], [2, 3]]", "16:44", "must have 1 number"),
                ("{count: 2}", "{radius: 2}", "12:5", "`tail` needs a `count`"),
                ("{count: 2}", "{count: 2, lost: [3]}", "12:29", "member 3 is out of range"),
                ("{count: 2}", "{points: [[0, 0], [1, 1]], radius: 2}", "12:46", "takes no `radius`"),
                ("{count: 2}", "{points: [[0, 0], [1, 1, 1]]}", "12:29", "2-D world"),
                ("{count: 2}", "{count: 2, min_scale: 2, max_scale: 1}", "12:33", "above its `max_scale`"),
                ("    wing:\n", "    wing:\n      count: 2\n", "7:14", "has `parts`, so it takes no `count`"),
                ("formation:\n", "formation:\n  heading: 1\n", "5:12", "needs `rotate: true`")):
            with self.subTest(new=new):
                self.refused("check", self.scenario(NESTED.replace(old, new)), says=[f"f.yaml:{place}: ", cause])

    def test_a_bad_cell_is_blamed_on_its_file(self):
        for row, says in ("1,two", "4:3: `y`"), ("#N/A,2", "4:1: `x`"), ("#DIV/0!,2", "4:1: `x`"):
            self.write("shape.csv", f"x,y\n# a comment\n0,0\n{row}\n")
            self.refused("solve", self.scenario(RING.replace("count: 4", "points: shape.csv")),
                         says=f"shape.csv:{says}")

    def test_there_must_be_a_formation(self):
        self.refused("solve", self.scenario("steps: 1\ngroups: {a: {count: 1}}"), says="no `formation`")
        self.refused("run", self.scenario("groups: {a: {count: 1, behaviors: {follow: 1}}}"),
                     says="needs a `formation`")


class Runs(FormationTest):
    def agents(self, text, *flags):
        self.throng("run", self.scenario(text), "--out", "run", "--force", *flags)
        self.throng("export", "run", "--step", "last", "-o", "agents.csv")
        return [[float(row["x"]), float(row["y"])] for row in self.rows("agents.csv")]

    def test_the_examples_end_in_formation(self):
        for name, group in ("escort", "drones"), ("losses", "drones"), ("convoy", "robots"):
            self.assertLess(self.summary(name)["measures"][f"{group}.tracking_error"], 0.05, name)

    def test_agents_take_slots_in_order(self):
        near(self.agents(FLOWN), [[21, 1], [20, 2], [19, 1], [20, 0]], 1e-4)

    def test_agents_take_the_nearest_slots(self):
        start = "groups.drones.start={positions: [[0, -1], [-2, 1], [0, 3], [2, 1]]}"
        near(self.agents(FLOWN, "--set", start, "--set", "groups.drones.behaviors.follow.assign=nearest"),
             [[20, 0], [19, 1], [20, 2], [21, 1]], 1e-4)

    def test_feedforward_removes_the_lag(self):
        for body, solve in ("direct", "rigid"), ("inertial", "elastic"), ("direct", "diffusion"):
            flags = "--set", f"groups.drones.body={body}", "--set", f"formation.solve={solve}"
            near(self.measures(FLOWN, *flags)["drones.tracking_error"], 0, 1e-4)
            lagging = self.measures(FLOWN, *flags, "--set", "groups.drones.behaviors.follow.feedforward=false")
            near(lagging["formation.tracking_error"], 1, 1e-4)

    def test_feedforward_respects_bounds_and_turning(self):
        group = ("steps: 400\ndt: 0.02\n"
                 "groups: {g: {count: 4, body: direct, start: {density: 1}, behaviors: {follow: {gain: 5}}}}\n")
        growing = SQUARE.replace("  rotate: true\n", "").replace("3 *", "t *").replace("t + ", "")
        for text, error in (growing, 1e-4), (SQUARE, 0.005):
            measures = self.measures(text + group, "--set", "formation.max_scale=2", "--set",
                                     "measures=[g.tracking_error]")
            self.assertLess(measures["g.tracking_error"], error)

    def test_a_script_reads_its_slot_and_drives_there(self):
        self.write("fly.bzz", """
            function init() { if (slot) log(slot.index, " ", slot.position.x, " ", slot.velocity.x) else log("spare") }
            function step() {
              if (slot) goto(slot.distance * math.cos(slot.azimuth), slot.distance * math.sin(slot.azimuth))
            }""")
        text = RING.replace("2 * t", "'min(t, 4) / 4'") + """groups:
          bots:
            body: foot-bot
            start: {positions: [[2, 0], [0, 3], [-2, 1], [0, -1], [5, 5]]}
            behaviors: {follow: 0, script: {file: fly.bzz}}"""
        self.assertLess(self.measures(text, "--steps", 500)["bots.tracking_error"], 0.01)
        lines = self.throng("run", "f.yaml", "--steps", 0, "--quiet").stdout.splitlines()
        self.assertEqual([lines[2], lines[4]], ["[0] 2: 3 -1 0.25", "[0] 4: spare"])

    def test_slots_are_followed_round_a_torus(self):
        near(self.measures(FLOWN + "world: {size: [8, 8], edges: wrap}")["drones.tracking_error"], 0, 1e-4)

    def test_diffusion_catches_up_in_a_run(self):
        text = NESTED + "measures: [formation.energy]\n"
        elastic = self.solve(text, "--set", "formation.solve=elastic")["energy"]
        flags = "--set", "formation.solve=diffusion", "--set", "formation.delay=2"
        self.assertGreater(self.measures(text, *flags, "--steps", 1)["formation.energy"], elastic + 0.1)
        near(self.measures(text, *flags)["formation.energy"], elastic)

    def test_survivors_keep_their_offsets_or_close_the_gap(self):
        lost = "--set", "formation.parts.ring.lost=[1, 2]"
        for solve in "rigid", "elastic", "diffusion":
            answer = self.solve(RING, *lost, "--set", f"formation.solve={solve}")
            self.assertEqual(answer["positions"][:2] + answer["scales"][:2], [None] * 4)
            near(answer["positions"][2:], [[-0.5, 1.5], [0.5, 0.5]])
        closed, half = self.solve(RING, *lost, "--set", "formation.parts.ring.close_gaps=true"), math.sqrt(0.5)
        near(closed["positions"][2:], [[-half, 1 + half], [half, 1 - half]])

    def test_a_team_does_not_jump_when_its_pinned_member_is_lost(self):
        for solve in "rigid", "elastic":
            text = RING.replace("end: centroid", "member: 1").replace("count: 4", "count: 4, shape: star")
            answer = self.solve(text, "--set", f"formation.solve={solve}", "--set", "formation.parts.ring.lost=1")
            near(answer["positions"][1:], [[-1, 2], [-2, 1], [-1, 0]])

    def test_a_whole_team_may_be_lost(self):
        answer = self.solve(NESTED, "--set", "formation.parts.wing.parts.right.lost=[1, 2, 3, 4]")
        whole = self.solve(NESTED)
        near(answer["positions"][:3] + answer["positions"][7:], whole["positions"][:3] + whole["positions"][7:])

    def test_events_lose_slots_and_bring_them_back(self):
        events = ("events: [{step: 10, set: {formation.parts.ring.lost: 2}},"
                  " {step: 20, set: {formation.parts.ring.lost: []}}]")
        self.assertEqual(self.measures(FLOWN + events, "--steps", 15)["formation.count"], 3)
        near(list(self.measures(FLOWN + events).values()), [0, 0, 4], 1e-4)

    def test_a_slot_goes_with_its_agent_unless_there_is_a_spare(self):
        for action in "remove", "fail":
            text = FLOWN + f"events: [{{step: 10, {action}: {{id: 1}}}}]"
            near(list(self.measures(text).values()), [0, 0, 3], 1e-4)
            near(list(self.measures(text, "--set", "groups.drones.count=5").values()), [0, 0, 4], 1e-4)

    def test_a_new_agent_revives_a_slot(self):
        text = FLOWN + "events: [{step: 5, remove: {id: 1}}, {step: 10, add: {count: 1, start: {density: 1}}}]"
        near(self.agents(text)[-1], [20, 2], 1e-4)

    def test_a_team_stays_where_it_was_when_its_target_dies_out(self):
        text = FLOWN.replace("{at: [2 * t, 1]}", "{follow: leader}").replace(
            "groups:\n", "groups:\n  leader: {body: direct, start: {positions: [[5, 6]]}}\n")
        near(self.agents(text + "events: [{step: 5, remove: {group: leader, count: 1}}]")[0], [6, 6], 1e-4)

    def test_the_digest_sees_the_formation_and_not_its_measures(self):
        digest = self.summary(self.scenario(NESTED))["digest"]
        self.assertEqual(self.summary("f.yaml", "--set", "measures=[formation.gap]", "--out", "run")["digest"], digest)
        self.assertNotEqual(self.summary("f.yaml", "--set", "formation.pins.0.weight=0")["digest"], digest)


if __name__ == "__main__":
    unittest.main()
