"""Changing a watched run, by hand and through its files, and saving it."""

import unittest

from support.program import FLOCK
from view.test_protocol import ROBOTS, ViewTest


class Changing(ViewTest):
    def test_a_saved_scenario_repeats_what_was_seen(self):
        events = ("events:\n  - {step: 0, set: {groups.birds.sight: 7}}\n"
                  "  - {step: 6, set: {groups.birds.behaviors.cohesion.weight: 0.2}}\n"
                  "  - {when: step >= 9, set: {groups.birds.behaviors.alignment.weight: 0.5}}\n"
                  "  - {step: 12, remove: {count: 5}, add: {count: 3}}\n")
        self.view(self.write("flock.yaml", FLOCK + events + "targets: {lure: {at: [t, 0]}}\n"), "--paused")
        page = self.connect()
        page.send("reseed")
        page.send("set", path="groups.birds.sight", value="4")
        page.step(0, 3)
        page.send("touch", at=[5, 5])
        page.send("touch", at=[6, -5.5])
        page.step(3, 6)
        page.send("set", path="groups.birds.behaviors.cohesion.weight", value="0.01 # a comment")
        page.send("touch", at=[6, -5.5], evade=True)
        page.step(6, 9)
        page.send("set", path="groups.birds.behaviors.alignment.weight", value="0")
        page.send("set", path="targets.lure.at", value="[3, 4]")
        page.send("touch", at=None)
        page.send("set", path="groups.birds.sight", value="-1")
        self.assertIn("sight", page.next("notice")["text"])
        seen = page.step(9, 25)["digest"]
        page.send("save")
        rerun = self.summary(self.write("saved.yaml", page.next("scenario")["yaml"]))
        self.assertEqual((rerun["steps"], rerun["seed"], rerun["digest"]), (25, 2, seen))
        self.assertNotEqual(self.summary("flock.yaml", "--steps", 25, "--seed", 2)["digest"], seen)

    def save_after(self, scenario, path, value, steps):
        self.view(self.write("mine.yaml", "# What it shows.\n" + scenario), "--paused")
        page = self.connect()
        page.send("set", path=path, value=value)
        seen = page.step(0, steps)["digest"]
        page.send("save")
        saved = page.next("scenario")["yaml"]
        self.assertEqual(self.summary(self.write("saved.yaml", saved))["digest"], seen)
        return saved, seen

    def test_a_change_before_the_first_step_is_saved_as_a_setting(self):
        saved, seen = self.save_after(FLOCK, "groups.birds.sight", "4", 5)
        self.assertEqual(saved.splitlines()[1], "# What it shows.")
        self.assertNotEqual(self.summary("saved.yaml", "--set", "groups.birds.sight=9")["digest"], seen)

    def test_one_that_would_shape_the_start_stays_an_event_which_warns(self):
        scenario = "parameters: {g: 1}\ngroups: {a: {count: 3, state: {s: g}, behaviors: {rule: {rate: {s: g}}}}}\n"
        self.save_after(scenario, "parameters.g", "2", 3)
        for flag in "parameters.g=5", "g=5":
            self.assertIn("g=5` before the first step", self.throng("run", "saved.yaml", "--set", flag).stderr)
        self.assertNotIn("before the first step", self.throng("run", "saved.yaml").stderr)

    def test_a_saved_failure_fails_again(self):
        self.write("robot.bzz", "GAIN = 1 function step() { if(clock.step == 3) missing.x = 1 }")
        self.view(self.write("robots.yaml", ROBOTS), "--paused")
        page = self.connect()
        page.send("play")
        page.next("problem", lambda problem: problem["text"])
        page.send("save")
        saved = self.write("saved.yaml", page.next("scenario")["yaml"])
        self.assertIn("missing", self.throng("run", saved, status=1).stderr)

    def test_a_robots_card_says_whom_it_hears(self):
        self.write("robot.bzz", "GAIN = 1 function step() { heard = neighbors.count() }")
        in_a_row = "start: {positions: [[0, 0], [1, 0], [2, 0]]}\n    radio: {occlusion: true}"
        self.view(self.write("robots.yaml", ROBOTS.replace("start: {density: 1}", in_a_row)), "--paused")
        page = self.connect()
        page.paused_at(0)
        for agent, heard in enumerate(["11", "10, 12", "11"]):
            page.send("inspect", id=agent)
            card = page.next("agent", lambda card, agent=agent: f"id: {agent}\n" in card["state"])
            self.assertIn(f"hears: {heard}\n", card["state"])

    def test_restart_keeps_sliders_but_not_touches_and_reset_keeps_neither(self):
        weight = "groups.birds.behaviors.cohesion.weight"
        page = self.flock("--paused")
        page.step(0, 2)
        page.send("set", path=weight, value="0.9")
        page.send("set", path=weight, value="0.5")
        page.send("touch", at=[1, 1])
        page.send("restart")
        self.assertEqual(page.step(0, 20)["digest"], self.summary("flock.yaml", "--set", f"{weight}=0.5")["digest"])
        page.send("reset")
        page.paused_at(0)
        self.assertEqual(page.step(0, 20)["digest"], self.summary("flock.yaml")["digest"])

    def test_saving_leaves_a_scripts_files_alone(self):
        self.write("robot.bzz", 'GAIN = 1.0\nfunction step() { var f = io.fopen("out.txt", "w") if (f) io.fclose(f) }')
        self.view(self.write("robots.yaml", ROBOTS), "--paused")
        page = self.connect()
        page.send("set", path="groups.robots.sight", value="1.5")
        page.send("save")
        self.assertIn("\n    sight: 1.5\n", page.next("scenario")["yaml"])
        self.assertFalse((self.folder / "out.txt").exists())

    def test_saving_the_file_reloads_it_and_an_error_keeps_the_old_run(self):
        page = self.flock("--paused")
        page.step(0, 2)
        self.write("flock.yaml", FLOCK.replace("sight", "site"))
        self.assertIn("flock.yaml:7:5", page.next("problem", lambda problem: problem["text"])["text"])
        page.step(2, 3)
        self.write("flock.yaml", FLOCK.replace("count: 30", "count: 12"))
        self.assertEqual(page.next("frame", lambda frame: frame["step"] == 0)["groups"][0]["total"], 12)
        self.assertIsNone(page.latest["problem"]["text"])

    def test_a_script_is_inspected_tuned_reset_and_reloaded(self):
        script = 'GAIN = 1.0\nfunction step() { half = GAIN / 2 log("I am ", id) }\nfunction reset() { GAIN() }\n'
        self.write("lab/robot.bzz", script)
        self.view(self.write("lab/robots.yaml", ROBOTS), "--paused")
        page = self.connect()
        gain = "groups.robots.behaviors.script.globals.GAIN"
        self.assertIn((gain, "number", "2.0"),
                      [(each["path"], each["type"], each["value"]) for each in page.next("settings")["settings"]])
        page.send("set", path=gain, value="5.0")
        seen = page.step(0, 2)["digest"]
        page.send("inspect", id=1)
        agent = page.next("agent")
        self.assertIn("half: 2.5\n", agent["state"])
        self.assertEqual([line.split("] ")[1] for line in agent["log"]], ["11: I am 11"] * 2)
        page.send("save")
        self.assertEqual(self.summary(self.write("far/saved.yaml", page.next("scenario")["yaml"]))["digest"], seen)
        page.send("restart")
        self.assertRegex(self.program.stderr.readline(), "warning.*robot.bzz:3")

        self.write("lab/extra.bzz", "x = = 1\n")
        self.write("lab/robot.bzz", 'include "extra.bzz"\n' + script)
        self.assertIn("extra.bzz:1", page.next("problem", lambda problem: problem["text"])["text"])
        self.write("lab/extra.bzz", "x = 1\n")
        self.assertEqual(page.next("notice")["text"], "Reloaded")

    def test_stop_when_pauses_the_run(self):
        page = self.flock("--set", "stop_when=step >= 7", "--speed", 0)
        self.assertIn("stop_when at step 7", page.next("notice")["text"])
        page.send("play")
        page.next("frame", lambda frame: frame["step"] > 20)


if __name__ == "__main__":
    unittest.main()
