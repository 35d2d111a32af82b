"""Running ARGoS experiments and bare scripts as their users do."""

import re
import unittest

from support.program import ProgramTest

EXPERIMENT = """\
<argos-configuration>
  <framework><experiment length="0.3" ticks_per_second="10" random_seed="{seed}"/></framework>
  <controllers>
    <buzz_controller_footbot id="c">
      <sensors><positioning/></sensors>
      <params bytecode_file="{bytecode}"/>
    </buzz_controller_footbot>
  </controllers>
  <arena size="10,10,1">
    <foot-bot id="lead_40" rab_range="9"><body position="0,0,0"/><controller config="c"/></foot-bot>
    <distribute>
      <position method="uniform" min="-2,-2,0" max="2,2,0"/>
      <orientation method="gaussian" mean="0,0,0" std_dev="360,0,0"/>
      <entity quantity="3" base_num="7"><foot-bot id="fb"><controller config="c"/></foot-bot></entity>
    </distribute>
    <distribute>
      <position method="uniform" min="-2,-2,0" max="2,2,0"/>
      <orientation method="uniform" min="0,0,0" max="360,0,0"/>
      <entity quantity="8"><box id="b" size="0.5,0.2,0.5" movable="false"/></entity>
    </distribute>
  </arena>
</argos-configuration>
"""


class Experiments(ProgramTest):
    def experiment(self, name="test.argos", bytecode="walk.bo", seed=5):
        return self.write(name, EXPERIMENT.format(bytecode=bytecode, seed=seed))

    def script(self, name):
        return self.write(name, f'function init() {{ log("from {name}") }}')

    def script_used(self, *words):
        return re.search("from (.*)", self.throng("run", *words).stdout)[1]

    def test_scripts_see_the_ids_in_names_and_only_the_listed_sensors(self):
        self.write("walk.bzz", 'function init() { log("id ", id, " ", pose != nil, proximity != nil) }')
        result = self.throng("run", self.experiment())
        self.assertEqual(sorted(re.findall(r"id (\d+) 10", result.stdout)), ["40", "7", "8", "9"])
        self.assertEqual(result.stderr, "")

    def test_the_source_is_looked_for_in_order(self):
        self.write("project/.git/HEAD", "")
        experiment = self.experiment("project/runs/test.argos", "build/one/walk.bo")
        self.script("src/walk.bzz")
        self.script("project/other/walk.bzz")
        self.refused("run", experiment, says=["test.argos:6:30", "walk.bzz", "--script"])
        for name in ["project/runs/test.bzz", "project/src/a/walk.bzz", "project/src/one/walk.bzz",
                     "project/runs/any/walk.bzz", "project/build/one/walk.bzz", "project/runs/walk.bzz",
                     "project/runs/build/one/walk.bzz", "build/one/walk.bzz"]:
            self.script(name)
            self.assertEqual(self.script_used(experiment), name)

    def test_a_guess_is_announced(self):
        self.script("walk.bzz")
        result = self.throng("check", self.experiment(bytecode="/home/someone/walk.bo"))
        self.assertIn("there is no `/home/someone/walk.bzz`, so `walk.bzz` is used", result.stderr)

    def test_script_flag_is_relative_to_the_working_folder(self):
        experiment = self.experiment("runs/test.argos")
        self.script("runs/mine.bzz")
        self.assertEqual(self.script_used(experiment, "--script", self.script("mine.bzz")), "mine.bzz")
        self.refused("run", experiment, "--script", "absent.bzz", says="absent.bzz")
        self.refused("run", "flock", "--script", "mine.bzz", says="`--script` is for .argos")

    def test_seed_flag_fills_a_placeholder(self):
        self.script("walk.bzz")
        template = self.experiment("template.argos", seed="SEED")
        self.refused("run", template, says=["template.argos:2:", "SEED"])
        digest = self.summary(self.experiment())["digest"]
        self.assertEqual(self.summary(template, "--seed", 5)["digest"], digest)
        self.assertNotEqual(self.summary(template, "--seed", 6)["digest"], digest)

    def test_the_printed_yaml_and_the_run_directory_give_the_same_run(self):
        self.write("walk.bzz", "function step() { goto(id, 3) }")
        digest = self.summary(self.experiment(), "--out", "run")["digest"]
        self.write("printed.yaml", self.throng("check", "--print", "test.argos").stdout)
        self.assertEqual(self.summary("printed.yaml")["digest"], digest)
        self.assertEqual(self.summary("run/scenario.yaml")["digest"], digest)

    def test_fliers_see_leds_in_perspective(self):
        self.write("eye.bzz", """
            function init() { camera_enable() }
            function step() { foreach(blobs, function(i, b) { log(b.px, " ", b.py, " ", b.color.red) }) }""")
        self.write("eye.argos", """
            <argos-configuration><controllers>
              <c id="c"><sensors><colored_blob_perspective_camera/></sensors><params bytecode_file="eye.bo"/></c>
            </controllers><arena size="20,20,9">
              <spiri id="s0" camera_aperture="45">
                <body position="0,0,1" orientation="90,0,0"/><controller config="c"/>
              </spiri>
              <eye-bot id="e1" camera_aperture="45"><body position="5,-5,1.5"/><controller config="c"/></eye-bot>
              <box id="b" size="1,1,0.5"><body position="0,4,0" orientation="90,0,0"/>
                <leds><led offset="0,1.005,2.005" color="red"/></leds>
              </box>
              <light id="behind" position="0,-4,1" color="white"/>
              <light id="below" position="5.505,-5.26,0" color="blue"/>
            </arena></argos-configuration>""")
        lines = re.findall(r"\] (.*)", self.throng("run", "eye.argos", "--steps", 1).stdout)
        self.assertEqual(lines, ["0: 219 139 255", "1: 389 105 0"])


class BareScripts(ProgramTest):
    def test_a_script_is_a_hundred_foot_bots(self):
        self.write("some folder/walk.bzz", "function step() { goto(10, 0) }")
        self.write("same.yaml", "groups: {robots: {count: 100, body: foot-bot, start: {size: [10, 10]},"
                                " radio: {range: 3}, behaviors: {script: {file: some folder/walk.bzz}}}}")
        summary = self.summary("some folder/walk.bzz")
        self.assertEqual((summary["agents"], summary["steps"]), (100, 1000))
        self.assertEqual(summary["digest"], self.summary("same.yaml")["digest"])

    def test_it_has_every_sensor_and_takes_the_usual_flags(self):
        self.write("a.bzz", "N = 1\nfunction step() { log(N, size(proximity), size(light), pose != nil) }")
        result = self.throng("run", "a.bzz", "--agents", 2, "--steps", 1,
                             "--set", "groups.robots.behaviors.script.globals.N=7")
        self.assertEqual(re.findall(r"\] (.*)", result.stdout), ["0: 724241", "1: 724241"])

    def test_poses_keep_their_old_name(self):
        self.write("a.bzz", """function step() {
            var twice = neighbors.map(function(robot, pose) { return 2 * robot })
            log(twice.data[1 - id], " ", neighbors.data[1 - id].distance > 0, " ", size(twice))
        }""")
        result = self.throng("run", "a.bzz", "--agents", 2, "--steps", 1)
        self.assertEqual(re.findall(r"\] (.*)", result.stdout), ["0: 2 1 1", "1: 0 1 1"])

    def test_a_syntax_error_names_its_line(self):
        self.refused("check", self.write("a.bzz", "x = 1\ny = = 2\n"), says="a.bzz:2:")


if __name__ == "__main__":
    unittest.main()
