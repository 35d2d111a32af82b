"""The world script, through the program."""

import json
import math
import random
import unittest

from support.program import ProgramTest

ROW = {"positions": [[0, 0], [1, 0], [2, 0]], "headings": [0, 0, 0]}


class WorldScriptTest(ProgramTest):
    def scenario(self, world_source, robot_source="", steps=2, groups=None, world=None, script=None, **top):
        robots = {"body": "foot-bot", "start": ROW,
                  "behaviors": {"script": {"file": self.write("a.bzz", robot_source)}}}
        own = {"file": self.write("w.bzz", world_source), **(script or {})}
        tree = {"steps": steps, "world": {"size": [10, 10], "edges": "walls", "script": own, **(world or {})},
                "groups": {"robots": robots, **(groups or {})}, **top}
        return self.write("s.yaml", json.dumps(tree))

    def log(self, *sources, flags=(), **settings):
        output = self.throng("run", self.scenario(*sources, **settings), *flags).stdout
        return [line for line in output.splitlines() if line.startswith("[")]

    def said(self, *sources, **settings):
        return [line.split(": ", 1)[1] for line in self.log(*sources, **settings)]

    def failure(self, *sources, **settings):
        return self.throng("run", self.scenario(*sources, **settings), status=1).stderr


class LifeCycle(WorldScriptTest):
    def test_hooks_come_in_order_round_the_robots(self):
        def hooks(*names):
            return "\n".join(f'function {name}() {{ if(id == 0) log("{name} ", clock.step, " ", clock.time) }}'
                             for name in names)
        log = self.log('log("top")\n' + hooks("init", "ready", "before_step", "step", "destroy"),
                       hooks("init", "step", "destroy"), steps=1)
        self.assertEqual(log, ["[0] world: top", "[0] world: init 0 0", "[0] 0: init 0 0", "[0] world: ready 0 0",
                               "[1] world: before_step 1 0.1", "[1] 0: step 1 0.1", "[1] world: step 1 0.1",
                               "[1] 0: destroy 1 0.1", "[1] world: destroy 1 0.1"])

    def test_its_totals_are_measures_and_it_can_stop_the_run(self):
        source = """LIMIT = 5
        function init() { for(i = 0, i < 2, i = i + 1) n = 0 }
        function step() { n = n + 1 if(n == LIMIT) stop() }"""
        summary = self.summary(self.scenario(source, steps=99), "--set", "world.script.globals.LIMIT=7")
        self.assertEqual((summary["steps"], summary["measures"]["world.n"]), (7, 7))
        self.assertEqual([name for name in summary["measures"] if name.startswith("world.")], ["world.n"])
        summary = self.summary(self.scenario(source, steps=99, stop_when="world.n == 2",
                                             measures=[{"twice": "2 * world.n"}]))
        self.assertEqual(summary["measures"], {"twice": 4})
        self.refused("run", self.scenario(source, measures=["world.m"]), says="assign to a global")

    def test_a_changed_global_is_assigned(self):
        said = self.said("K = 1\nfunction step() { log(K) }", parameters={"c": 2},
                         events=[{"step": 1, "set": {"c": 5}}], script={"globals": {"K": {"expression": "c"}}})
        self.assertEqual(said, ["2", "5"])

    def test_an_error_names_its_file_line_and_step(self):
        message = self.failure("function step() {\n  if(clock.step == 2) agents(\"robot\")\n}")
        self.assertRegex(message, r"w\.bzz:2:\d+: .*did you mean `robots`\? \(world script, step 2\)")

    def test_it_has_a_robots_limits_and_rules_for_files(self):
        self.assertIn("limit of 5000 instructions",
                      self.failure("function step() { while(1) {} }", script={"limits": {"instructions": 5000}}))
        self.assertIn("limit of 100000 bytes", self.failure("t = {}\nwhile(1) t[size(t)] = {}",
                                                            script={"limits": {"memory": 100000}}))
        source = 'io.fwrite(io.fopen("score.txt", "w"), 7)\nio.fopen("../escape.txt", "w")'
        self.assertIn("may not write", self.throng("run", self.scenario(source), "--out", "run").stderr)
        self.assertEqual(self.read("run/score.txt"), "7\n")
        self.assertNotIn("escape.txt", self.files())

    def test_the_flag_puts_one_beside_any_scenario(self):
        self.write("sub/w.bzz", 'function step() { n = 0 n = size(agents("robots")) }')
        summary = self.summary("avoidance", "--steps", 1, "--world-script", "sub/w.bzz",
                               "--set", "groups.robots.count=7", "--set", "measures=[world.n]")
        self.assertEqual(summary["measures"], {"world.n": 7})
        self.refused("run", "avoidance", "--world-script", "none.bzz", says="no such file")

    def test_a_scripts_own_use_of_a_new_name_wins(self):
        robot = """if(clock == nil) clock = 4
        function pick() { return 5 }
        if(id == 0) log(clock, pick(), math.tanh(0.5))"""
        world = "function add(a, b) { return a + b }\nnear = 1\nlog(add(near, 2))\noffer(\"pick\", add)"
        self.assertEqual(self.said(world, robot), ["3", "450.462117"])


class Agents(WorldScriptTest):
    def test_what_init_sets_replaces_the_top_levels_assignment(self):
        world = """function init() {
          agents("robots")[1].set("A", 7)
          agents("robots")[2].set("T", {.list = {.0 = "x"}})
          agents("robots")[2].set("id", 40)
        }
        function ready() {
          foreach(agents("robots"), function(i, a) { log(a.get("id"), " ", a.get("B"), " ", a.get("T").list[0]) })
        }"""
        robot = 'if(1) { A = 1.0 }\nB = A / 2 + id\nT = {.list = {.0 = "own"}}'
        self.assertEqual(self.said(world, robot), ["0 0.5 own", "1 4.5 own", "40 40.5 x"])

    def test_a_robot_can_have_a_radio_range_of_its_own(self):
        world = """set("groups.robots.radio.range", 0.5)
        agents("robots")[0].set("radio.range", 1.5)
        log(agents("robots")[0].get("radio.range"), " ", agents("robots")[1].get("radio.range"))"""
        self.assertEqual(self.said(world, "function step() { log(neighbors.count()) }", steps=1),
                         ["1.5 0.5", "0", "1", "0"])

    def test_variables_are_read_and_written(self):
        world = """function step() {
          var a = agents("dust")[0]
          a.set("heat", a.get("heat") + 1)
          a.set("aim", {.x = 3, .y = 4})
          log(measure("dust.heat.max"), " ", a.get("aim").y)
        }"""
        dust = {"count": 2, "state": {"heat": 5, "aim": "normal_vector()"}}
        self.assertEqual(self.said(world, groups={"dust": dust}), ["6 4", "7 4"])
        self.assertIn("did you mean `heat`", self.failure('agents("dust")[0].get("haet")', groups={"dust": dust}))

    def test_moving_failing_and_removing(self):
        world = """function ready() {
          all = agents("robots")
          all[0].move(-3, 20, 1.5)
          all[1].fail("motors")
          all[2].remove()
          all[2].remove()
          log(all[0].position.y, " ", all[0].heading, " ", all[2].position, " ", size(agents("robots")))
          log(measure("robots.count"))
        }
        function step() { log(all[1].velocity.x) }"""
        robot = 'function step() { set_wheels(10, 10) }\nfunction destroy() { if(id == 2) log("bye") }'
        self.assertEqual(self.said(world, robot, steps=1), ["4.91496 1.5 [nil] 2", "bye", "2", "0"])
        self.assertIn("agent 0 of `robots` has been removed",
                      self.failure('var a = agents("robots")[0]\na.remove()\na.move(1, 1)'))

    def test_assigning_to_an_agents_motion_is_an_error(self):
        for member in "position", "velocity", "heading":
            for place in f".{member}", f'[string.concat("{member}", "")]':
                said = self.failure(f'var a = agents("robots")[0]\na{place} = 1')
                self.assertIn(f"`{member}` cannot be assigned", said)

    def test_a_solid_body_is_added_only_where_it_has_room_and_starts_after_the_call(self):
        world = """function step() {
          log(add("robots", 1.1, 0), add("robots", 4.95, 0), add("robots", 0, 3))
          var a = add("robots", -2, -2, 1)
          a.set("A", 9)
          log(a.id, " ", a.heading, " ", add("robots", -2.1, -2))
        }"""
        said = self.said(world, "A = 1\nfunction init() { if(id > 2) log(A) }", steps=1,
                         world={"obstacles": {"rock": {"kind": "circle", "at": [0, 3], "radius": 1}}})
        self.assertEqual(said, ["[nil][nil][nil]", "3 1 [nil]", "9"])

    def test_near_agrees_with_a_search_of_all_while_the_group_is_edited(self):
        world = """function check(x, y, radius) {
          var found = near("dust", x, y, radius)
          var text = string.concat("near ", string.tostring(x), " ", string.tostring(y), " ", string.tostring(radius))
          log(reduce(found, function(i, a, sum) { return string.concat(sum, " ", string.tostring(a.id)) }, text))
        }
        function show(a) { log("at ", a.id, " ", a.position.x, " ", a.position.y) }
        function spot() { return (math.rng.uniform(160) - 80) / 16.0 }
        function step() {
          var all = agents("dust")
          foreach(all, function(i, a) { show(a) })
          foreach(all, function(i, a) {
            if(i % 3 == 0) { a.move(spot(), spot()) show(a) }
            if(i % 7 == 1 and i % 3) { a.remove() log("gone ", a.id) show(add("dust", spot(), spot())) }
            if(i % 50 == 49) measure("dust.neighbors")
            check(spot(), spot(), (1 << math.rng.uniform(7)) / 16.0)
          })
        }"""
        dice = random.Random(1)
        dust = {"body": {"speed": 0}, "sight": 1,
                "start": {"positions": [[dice.randrange(-80, 80) / 16 for _ in "xy"] for _ in range(150)]}}
        for edges in ("walls", "wrap"):
            places, found = {}, 0
            for what, *words in map(str.split, self.said(world, groups={"dust": dust}, world={"edges": edges})):
                if what == "at":
                    places[words[0]] = [float(word) for word in words[1:]]
                elif what == "gone":
                    del places[words[0]]
                else:
                    *centre, radius = map(float, words[:3])
                    turn = 10 if edges == "wrap" else math.inf
                    near = sorted((sum(math.remainder(a - b, turn) ** 2 for a, b in zip(at, centre)), int(name))
                                  for name, at in places.items())
                    self.assertEqual(words[3:], [str(name) for squared, name in near if squared <= radius ** 2])
                    found += len(words) - 3
            self.assertGreater(found, 1000)

    def test_settings_change_at_once(self):
        world = """function before_step() { set("targets.goal.at", {.x = clock.step, .y = 0.5}) set("c", 0.1) }
        function step() { log(measure("goal.center.x"), " ", measure("ten")) }"""
        self.assertEqual(self.said(world, targets={"goal": [0, 0]}, parameters={"c": 1}, measures=[{"ten": "10 * c"}]),
                         ["1 1", "2 1"])
        self.assertRegex(self.failure('set("steps", 5)'), r"w\.bzz:1:\d+: `set`: `steps` cannot change during a run")


class Obstacles(WorldScriptTest):
    def test_those_of_init_are_as_the_scenarios_own_even_after_a_resume(self):
        def run(source, **settings):
            scenario = self.scenario(source, "function step() { goto(20, id - 1) }", measures=["robots.coverage"],
                                     **settings)
            self.throng("run", scenario, "--set", "groups.robots.coverage_radius=0.5",
                        "--steps", 60, "--out", "run", "--force")
            self.throng("resume", "run", "--steps", 150)
            return self.throng("export", "run").stdout, self.read("run/measures.csv")
        own = {f"post{i}": {"kind": "circle", "at": [0.5, i / 2 - 3], "radius": 0.25} for i in range(13)}
        own["slab"] = {"kind": "box", "at": [2.75, 0], "size": [0.5, 2], "angle": 0.5}
        script = """for(i = 0, i < 13, i = i + 1) obstacles.circle(0.5, i / 2.0 - 3, 0.25)
        obstacles.box(2.75, 0, 0.5, 2, 0.5)"""
        self.assertEqual(run(script), run("", world={"obstacles": own}))
        self.assertIn("only in `init`", self.failure("function step() { obstacles.circle(0, 0, 1) }"))

    def test_a_robot_beneath_one_is_pushed_clear(self):
        said = self.said('obstacles.circle(2.1, 0, 0.5)\nfunction step() { log(agents("robots")[2].position.x) }')
        self.assertAlmostEqual(float(said[0]), 2.1 - 0.5 - 0.085, 3)


class Floor(WorldScriptTest):
    def test_robots_read_what_is_painted_and_recordings_keep_it(self):
        world = "function step() { floor.paint(1, 0, 0.3, 0.2) }"
        robot = "function step() { if(id < 2) log(ground[0].value) }"
        self.assertEqual(self.said(world, robot), ["1", "1", "1", "0.2"])
        self.throng("run", "s.yaml", "--out", "run")
        for step in (0, 2):
            self.throng("render", "run", "--step", step, "--bare", "--size", 160, "-o", f"{step}.png")
        self.assertTrue((self.folder / "0.png").read_bytes() != (self.folder / "2.png").read_bytes())

    def test_a_floor_that_is_painted_only_at_the_start_is_recorded_once(self):
        self.throng("run", self.scenario("floor.paint(1, 0, 0.3, 0.2)", steps=50), "--out", "run")
        self.assertLess((self.folder / "run/trajectory.h5").stat().st_size, 5 * 400 * 400)

    def test_paint_reaches_round_a_world_that_wraps_and_covers_the_tile_beneath(self):
        world = "floor.paint(-9.7, 0.1, 0, 0.4)\nfloor.paint(4.9, 0, 0.9, 0)\nagents(\"robots\")[2].move(-4.5, 0.3)"
        said = self.said(world, "function init() { log(ground[0].value) }",
                         world={"edges": "wrap", "floor": {"tiles": 1, "fill": 0}})
        self.assertEqual(said, ["0.4", "1", "0"])

    def test_the_floor_shows_a_field_that_the_script_reads_and_feeds(self):
        world = """function step() {
          log(fields.ink.read(0.5, 0.5))
          fields.ink.deposit(0.5, 0.5, 5000)
          log(measure("ink.total") - 25)
        }"""
        settings = {"world": {"floor": {"field": "ink"}}, "fields": {"ink": {"cell": 1, "start": 0.25}}}
        said = self.said(world, "function step() { if(id == 0) log(ground[0].value) }", **settings)
        self.assertEqual(said[:4], ["0.25", "0.25", "500", "1"])
        self.refused("run", self.scenario("floor.paint(0, 0, 1, 0)", **settings), says="cannot be painted")


class Offers(WorldScriptTest):
    def test_calls_come_in_id_order_and_edits_wait(self):
        world = """calls = 0
        function init() {
          offer("ask", function(robot, question) {
            calls = calls + 1
            robot.move(robot.id, 3)
            log("for ", robot.id)
            return {.calls = calls, .echo = question.word, .y = agents("robots")[0].position.y}
          })
        }
        function step() { log(measure("robots.center.y")) }"""
        robot = 'function step() { var a = ask({.word = "hi"}) log(a.calls, a.echo, a.y) }'
        result = self.throng("run", self.scenario(world, robot, steps=1))
        self.assertEqual(result.stdout.splitlines()[:7],
                         ["[1] world: for 0", "[1] 0: 1hi0", "[1] world: for 1", "[1] 1: 2hi0", "[1] world: for 2",
                          "[1] 2: 3hi0", "[1] world: 3"])
        self.assertEqual(result.stderr, "")

    def test_they_work_at_the_top_level_and_while_a_robot_is_being_removed(self):
        world = """offer("note", function(robot, what) { log(what, robot.position.x) robot.remove() })
        function step() { agents("robots")[0].remove() log(measure("robots.count")) }"""
        robot = 'if(id == 2) note("top")\nfunction destroy() { note("bye") }'
        self.assertEqual(self.said(world, robot, steps=1), ["top2", "bye2", "bye0", "1", "bye1"])

    def test_measuring_for_a_robot_changes_nothing(self):
        def run(expression):
            world = f'offer("ask", function(robot) {{ {expression} return robot.position.x }})'
            scenario = self.scenario(world, "function step() { x = ask() goto(5, x) }", steps=5,
                                     measures=["robots.x.sd", "robots.center.y"])
            return self.summary(scenario, "--set", "groups.robots.start={}", "--set", "groups.robots.count=60")
        self.assertEqual(run('measure("robots.clusters")')["measures"], run("")["measures"])

    def test_an_error_in_one_stops_the_run_even_if_robots_halt(self):
        scenario = self.scenario('offer("ask", function(robot) {\n  return nothing.x\n})', "function step() { ask() }")
        message = self.throng("run", scenario, "--set", "groups.robots.behaviors.script.on_error=halt", status=1).stderr
        self.assertRegex(message, r"w\.bzz:2:.*\(world script, for robot 0, step 1\)")
        self.assertIn("only in `init`", self.failure('function step() { offer("a", log) }'))


EXPERIMENT = """<argos-configuration>
  <framework><experiment length="0.1" random_seed="3"/></framework>
  <controllers>
    <buzz_controller_kheperaiv id="bot2">
      <sensors><kheperaiv_ground/></sensors><params bytecode_file="a.bo"/>
    </buzz_controller_kheperaiv>
  </controllers>
  <loop_functions library="x.so" label="task" robots="2" note="a: b">
    <nest x="0.5"/><source x="1"/><source x="2"/>
  </loop_functions>
  <arena size="4,4,1"><floor id="f" source="loop_functions" pixels_per_meter="10"/></arena>
</argos-configuration>"""


class Experiments(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("e.argos", EXPERIMENT)
        self.write("a.bzz", "function step() { log(ground[0].value, \" \", size(ground)) }")

    def test_a_world_script_fills_the_empty_groups_and_gets_the_params(self):
        self.write("w.bzz", """function init() {
          log(params.robots + 1, params.note, params.nest.x, params.source[1].x)
          add("bot2", 0, 0)
          floor.paint(0, 0, 1, 0)
        }""")
        result = self.throng("run", "e.argos", "--world-script", "w.bzz", "--out", "run")
        self.assertEqual(self.read("run/log.txt").splitlines(), ["[0] world: 3a: b0.52", "[1] 0: 0 4"])
        self.assertNotIn("warning", result.stderr)
        self.assertIn(self.read("run/log.txt"), self.throng("run", "run/scenario.yaml").stdout)

    def test_a_controller_without_robots_gets_a_group_beside_those_of_others(self):
        others = "".join(f'<buzz_controller_footbot id="{name}"><params bytecode_file="{name}.bo"/>'
                         "</buzz_controller_footbot>" for name in ("idle", "leftover"))
        robot = '<foot-bot id="fb0"><body position="1,1,0"/><controller config="idle"/></foot-bot>'
        self.write("e.argos", EXPERIMENT.replace("</controllers>", others + "</controllers>")
                   .replace("</arena>", robot + "</arena>"))
        self.write("idle.bzz", "")
        measures = self.summary("e.argos", "--world-script", self.write("w.bzz", 'add("bot2", 0, 0)'))["measures"]
        self.assertEqual({name: value for name, value in measures.items() if name.endswith(".count")},
                         {"robots.count": 1, "bot2.count": 1})

    def test_check_says_what_a_world_script_would_replace(self):
        self.refused("check", "e.argos", says=["--world-script", "`robots`, `note`, `nest`, `source` in `params`",
                                               "`floor.paint`", "`add`"])


if __name__ == "__main__":
    unittest.main()
