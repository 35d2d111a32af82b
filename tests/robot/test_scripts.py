"""The `script` behaviour, through the program."""

import json
import math
import unittest

from support.program import ProgramTest, parse_csv

ROW = {"positions": [[0, 0], [1, 0], [2, 0]], "headings": [0, 0, 0]}

# Keeps every kind of state that a robot can have.
BUSY = """
include "vec2.bzz"
include "neighbors.bzz"
memo = { .n = 0, .add = function(x) { self.n = self.n + x } }
function counter(start) { var t = { .n = start } t.me = t return function() { t.me.n = t.n + 1 return t.n } }
function init() {
  tick = counter(id)
  if(id % 3 == 0) math.rng.setseed(id)
  if(id % 4 == 0) math.mine = id
  s = swarm.create(1) s.select(id % 2)
  v = stigmergy.create(1)
  v.onconflict(function(k, a, b) { if(a.data > b.data) return a return b })
  neighbors.listen("x", function(topic, value, robot) { memo.add(value.x + pose.position.x) })
  neighbors.collect("y")
  debug.trajectory.enable(4)
}
function step() {
  var n = tick()
  if(n % 5 == 0) neighbors.broadcast("x", math.vec2.new(n, 1))
  if(n % 7 == 0) neighbors.broadcast("y", string.tostring(n))
  if(n % 6 == 0) v.put(n % 4, math.rng.uniform(100))
  if(n % 17 == 0) v.put(0, nil)
  if(kept) memo.add(kept.count())
  s.exec(function() { kept = neighbors.kin().map(function(r, d) { if(r % 3) return d }) })
  goto(10, math.rng.gaussian(5))
  if(n % 10 == 0) log(memo.n, " ", v.get(1), " ", v.size(), " ", debug.msgqueue)
}
"""


class ScriptTest(ProgramTest):
    def group(self, source, name="a.bzz", script=None, **settings):
        return {"body": "foot-bot", "start": ROW, "sight": 1.5,
                "behaviors": {"script": {"file": self.write(name, source), **(script or {})}}, **settings}

    def scenario(self, source=None, top=None, steps=2, **settings):
        groups = {} if source is None else {"groups": {"robots": self.group(source, **settings)}}
        return self.write("s.json", json.dumps({"steps": steps, **groups, **(top or {})}))

    def log(self, *words, **options):
        return self.throng("run", *words, "--quiet", **options).stdout.splitlines()


class LifeCycle(ScriptTest):
    def test_every_part_runs_and_logs_in_id_order(self):
        name = self.scenario("log('top') function init() { log('init ', neighbors.count()) } function step() { "
                             "log(neighbors.count(), ' ', 0.5, '\\nmore') } function destroy() { log('end') }", steps=1,
                             start={"positions": [[1, 0], [0, 0]]})
        self.assertEqual(self.log(name), ["[0] 0: top", "[0] 0: init 0", "[0] 1: top", "[0] 1: init 0", "[1] 0: 1 0.5",
                                          "[1] 0: more", "[1] 1: 1 0.5", "[1] 1: more", "[1] 0: end", "[1] 1: end"])

    def test_robots_that_come_and_go(self):
        events = [{"step": 1, "add": {"group": "robots", "count": 1, "start": {"positions": [[5, 5]]}}},
                  {"step": 2, "remove": {"group": "robots", "id": 1}}]
        name = self.scenario("function init() { log('in') } function destroy() { log('out') }", {"events": events}, 3)
        self.assertEqual(self.log(name)[3:], ["[1] 3: in", "[2] 1: out", "[3] 0: out", "[3] 2: out", "[3] 3: out"])

    def test_groups_hear_each_other_under_their_own_ids(self):
        source = "function step() { neighbors.foreach(function(r, d) { log(r, d.group) }) }"
        groups = {"a": self.group(source, script={"ids": [9, 2]}, start={"positions": [[0, 0], [2, 0]]}),
                  "b": self.group(source, script={"first_id": 5}, start={"positions": [[1, 0]]})}
        self.assertEqual(self.log(self.scenario(None, {"groups": groups}, 1)),
                         ["[1] 2: 5b", "[1] 5: 2a", "[1] 5: 9a", "[1] 9: 5b"])

    def test_kin_are_the_members_among_any_list_of_neighbours(self):
        # A robot is in swarm 2, 3 or 5 if that divides its id. Some whom it has heard of are not in the list.
        source = """
            function check(list, n) {
              list.foreach(function(r) { log(n, ',', r, ',', list.kin().get(r) != nil, list.nonkin().get(r) != nil) })
            }
            function join(n) { var s = swarm.create(n) s.select(id % n == 0) return s }
            t = 0 swarms = { .2 = join(2), .3 = join(3), .5 = join(5) }
            function step() {
              t = t + 1
              if(t == 9) foreach(swarms, function(n, s) { s.exec(function() {
                check(neighbors, n)
                check(neighbors.filter(function() { return math.rng.uniform(3) }), n)
              }) })
            }"""
        lines = self.log(self.write("a.bzz", source), "--agents", 40, "--steps", 9)
        rows = [line.split()[-1].split(",") for line in lines]
        self.assertGreater(len(rows), 500)
        for swarm, robot, answers in rows:
            self.assertEqual(answers, "01" if int(robot) % int(swarm) else "10", (swarm, robot))

    def test_an_error_names_file_line_robot_and_step(self):
        source = "n = 0\nfunction step() {\n n = n + 1 goto(10, 0)\n if(id > 0 and n == 2) got(1, 2)\n}"
        message = self.throng("run", self.scenario(source), status=1).stderr
        self.assertIn("a.bzz:4:24: called nil: `got` is not defined; did you mean `goto`? (robot 1, step 2)", message)
        halting = self.scenario(source, {"measures": ["robots.halted", "robots.n.sum", "robots.speed"]}, 5,
                                script={"on_error": "halt"})
        result = self.throng("run", halting, "--json")
        measures = json.loads(result.stdout)["measures"]
        self.assertEqual((measures["robots.halted"], measures["robots.n.sum"]), (2, 9))
        self.assertAlmostEqual(measures["robots.speed"], 0.1 / 3, places=4)
        self.assertEqual(result.stderr.count("is halted"), 1)

    def test_an_endless_loop_stops_a_large_swarm_at_once(self):
        message = self.throng("run", self.write("a.bzz", "function step() { while(1) {} }"), "--agents", 5000, "--set",
                              "groups.robots.behaviors.script.limits.instructions=3000000", status=1).stderr
        self.assertIn("endless loop? (robot 0, step 1)", message)

    def test_a_run_resumes_whatever_its_robots_hold(self):
        self.write("a.bzz", "t = 0 kept = {} function step() { var i t = t + 1\n"
                            "if(id == 0) for(i = 0, i < 50, i = i + 1) kept[t * 100 + i] = { .x = 1.0 * i } }")
        script = "groups.robots.behaviors.script"
        for name, limit in ("memory", 100000), ("instructions", 30000):
            flags = ["--agents", 2, "--set", f"{script}.on_error=halt", "--set", f"{script}.limits.{name}={limit}"]
            self.throng("run", "a.bzz", "--steps", 200, "--out", name, *flags)
            resumed = json.loads(self.throng("resume", name, "--steps", 210, "--json").stdout)
            self.assertEqual(resumed["digest"], self.summary("a.bzz", "--steps", 210, *flags)["digest"])

    def test_old_names_work_with_one_warning(self):
        result = self.throng("run", self.write("a.bzz", "function step() { debug('x') setleds(1, 2, rng.uniform(9)) }"),
                             "--steps", 2, "--out", "run")
        self.assertEqual(result.stderr.count("warning"), 1)
        for name in ("debug.print", "math.rng", "set_leds"):
            self.assertIn(name, result.stderr)

    def test_files_are_used_in_id_order_and_written_to_the_run_directory(self):
        self.write("a.bzz", "function init() { f = io.fopen('ids.txt', 'a') } function step() { io.fwrite(f, id) }")
        self.throng("run", "a.bzz", "--steps", 2, "--agents", 300, "--threads", 3, "--out", "run")
        self.assertEqual(self.read("run/ids.txt").split(), [str(i) for i in range(300)] * 2)


class Globals(ScriptTest):
    SOURCE = "A = 1.0\nB = A / 2\nfunction step() { if(id == 0) log(A, ' ', B, ' ', T.k[1], S) mine = id * 2 }"

    def test_they_replace_assignments_and_can_change(self):
        path = "groups.robots.behaviors.script.globals"
        name = self.scenario(self.SOURCE, {"events": [{"step": 1, "set": {f"{path}.A": 9}}]},
                             script={"globals": {"T": {"k": [4, 5]}, "S": "7"}})
        self.assertEqual(self.log(name, "--set", f"{path}.A=3"), ["[1] 0: 3 1.5 57", "[2] 0: 9 1.5 57"])
        self.refused("run", name, "--set", f"{path}.mien=3", says=["never mentions a global `mien`", "`mine`"])

    def test_they_are_measures_and_columns(self):
        names = [f"robots.mine.{summary}" for summary in ("mean", "min", "max", "sum")]
        name = self.scenario("function step() { if(id) mine = id * 2 }", {"measures": names},
                             script={"columns": "mine"})
        self.assertEqual(list(self.summary(name, "--out", "run")["measures"].values()), [3, 2, 4, 6])
        rows = parse_csv(self.throng("export", "run", "--step", "last", "--all-columns").stdout)
        self.assertEqual([float(row["mine"]) for row in rows[1:]], [2, 4])
        self.refused("run", name, "--set", "measures=[robots.mine]", says="`.mean`")
        self.refused("run", name, "--set", "measures=[robots.none.mean]", says="a global of that name")


class Radio(ScriptTest):
    def test_bytes_are_counted_and_an_oversize_message_is_reported_once(self):
        source = "function step() {\n neighbors.broadcast('t', 1) neighbors.broadcast('t', 2)\n" \
                 " neighbors.broadcast('t', string.concat('far too long', string.tostring(id * 9)))\n}"
        result = self.throng("run", self.scenario(source, steps=4, radio={"bytes": 20}), "--json")
        measures = json.loads(result.stdout)["measures"]
        self.assertEqual([measures[f"robots.bytes_{what}"] for what in ("sent", "queued", "dropped")],
                         [3 * 4 * 12, 3 * 4 * 12, 4 * (23 + 23 + 24)])
        self.assertEqual(result.stderr.count("can never be sent"), 1)
        self.assertIn("a.bzz:3:", result.stderr)

    def test_listeners_see_the_last_steps_sensors(self):
        source = "function init() { neighbors.listen('t', function(t, v, r) { heard = pose.position.x }) } function " \
                 "step() { set_wheels(10, 10) neighbors.broadcast('t', 1) if(id == 0) log(heard == last, ' ', " \
                 "heard < pose.position.x) last = pose.position.x }"
        self.assertEqual(self.log(self.scenario(source, steps=4))[-1], "[4] 0: 1 1")


class Senses(ScriptTest):
    def test_every_sensor_has_its_fields(self):
        source = """function init() { camera_enable() set_leds(0, 0, 0) if(id) set_led(12, 255, 7, 0) }
            function step() { if(id == 0) log(pose.position.y, ' ', pose.orientation.yaw, ' ', size(proximity), ' ',
              proximity[0].value > 0, proximity[12].value, ' ', light[5].value > 0, ' ', ground[3].value, ' ',
              wheels.axis_length, ' ', wheels.velocity.left, ' ', battery.available_charge, ' ',
              reduce(blobs, function(k, b, g) { return math.max(g, b.color.green) }, 0), ' ', group, velocity.x) }"""
        name = self.scenario(source, {"world": {"lights": {"lamp": {"at": [0, 3, 0.5], "color": "#ff0000"}}}}, 1,
                             start={"positions": [[0, 2], [0.2, 2]], "headings": [0, 0]})
        self.assertEqual(self.log(name), ["[1] 0: 2 0 24 10 1 1 14 0 1 7 robots0"])

    def test_a_script_may_use_a_sensors_name_or_lack_the_sensor(self):
        source = "function init() { battery = 5 log(velocity, pose) velocity = 1 } function step() { log(battery) }"
        name = self.scenario(source, steps=1, start={"positions": [[0, 0]]}, sensors=["battery"])
        self.assertEqual(self.log(name), ["[0] 0: [nil][nil]", "[1] 0: 5"])

    def test_steering_in_three_dimensions_beside_a_native_behaviour(self):
        name = self.scenario("function step() { steer(0, 1, 2) }",
                             {"world": {"dimensions": 3}, "targets": {"t": {"at": [1e9, 0, 0]}}},
                             body="direct", start={"positions": [[0, 0, 0]]})
        self.throng("run", name, "--set", "groups.robots.behaviors.script.weight=0.5",
                    "--set", "groups.robots.behaviors.seek={target: t, radius: 2e9}", "--out", "run")
        row = parse_csv(self.throng("export", "run", "--step", "last").stdout)[0]
        self.assertEqual([round(float(row[axis]), 4) for axis in "xyz"], [2, 1, 2])

    def test_debug_marks_are_drawn(self):
        pictures = []
        for call in ("debug.rays.clear()", "debug.print('hello')", "debug.rays.add(255, 0, 0, 0.5, 0.0, 0.0)",
                     "debug.trajectory.enable(9, 0, 255, 0)"):
            self.throng("render", self.scenario(f"function step() {{ goto(10, 0) {call} }}", steps=9), "-o", "a.svg")
            pictures.append((self.folder / "a.svg").stat().st_size)
        self.assertTrue(all(size > pictures[0] for size in pictures[1:]), pictures)


class Repeating(ScriptTest):
    def busy(self):
        self.write("lib/extra.bzz", BUSY)
        return self.scenario("include 'lib/extra.bzz'", steps=40, count=200, start={"density": 2},
                             radio={"bytes": 60, "loss": 0.1})

    def test_one_digest_and_one_log_for_any_thread_count(self):
        results = [self.throng("run", self.busy(), "--json", "--threads", threads) for threads in (1, 3)]
        self.assertEqual(*(json.loads(result.stdout)["digest"] for result in results))
        self.assertEqual(*(result.stderr for result in results))
        self.assertGreater(len(results[0].stderr.splitlines()), 700)

    def test_the_digest_covers_the_heap(self):
        digests = {self.summary(self.scenario(f"function step() {{ t = {{ .a = {{ .b = {n} }} }} }}"))["digest"]
                   for n in (1, 2)}
        self.assertEqual(len(digests), 2)

    def test_a_resumed_run_equals_an_unbroken_one(self):
        whole = self.summary(self.busy(), "--out", "whole")
        self.throng("run", self.busy(), "--steps", 23, "--out", "parts")
        for name in ("a.bzz", "lib/extra.bzz"):
            (self.folder / name).unlink()
        resumed = json.loads(self.throng("resume", "parts", "--steps", 40, "--json").stdout)
        self.assertEqual(resumed["digest"], whole["digest"])
        self.assertEqual(self.read("parts/log.txt"), self.read("whole/log.txt"))


class Examples(ProgramTest):
    def measures(self, *words):
        return list(self.summary(*words, "--threads", 1)["measures"].values())

    def test_the_lattices_match_those_of_argos(self):
        for name, expected in [("hexagon", (2.21, 0.63, 0.38, 1)), ("square", (1.65, 0.29, 0.53, 1))]:
            runs = [self.measures(name, "--seed", seed) for seed in (1, 2)]
            for first, second, reference in zip(*runs, expected):
                self.assertAlmostEqual((first + second) / 2, reference, delta=0.08, msg=name)

    def test_the_gradient_reaches_everyone_and_the_swarm_agrees(self):
        self.assertEqual(self.measures("gradient")[0], 1)
        least, _, best, _ = self.measures("consensus")
        self.assertEqual(least, best)

    def test_avoiding_robots_keep_moving(self):
        self.assertGreater(self.measures("avoidance")[0], 0.07)

    def test_scripted_boids_follow_the_native_ones(self):
        for name in ("flock", "boids-buzz"):
            self.throng("run", name, "--steps", 5, "--out", name + "-run")
        native, scripted = (parse_csv(self.throng("export", name + "-run", "--step", "last").stdout)
                            for name in ("flock", "boids-buzz"))
        self.assertEqual(len(scripted), 400)
        for a, b in zip(native, scripted):
            self.assertLess(math.dist(*([float(row[key]) for key in ("x", "y", "vx", "vy")] for row in (a, b))), 1e-3)


class Conflicts(ScriptTest):
    def test_a_key_survives_a_collection_among_the_messages(self):
        source = """function init() {
          store = stigmergy.create(1)
          store.onconflict(function(key, ours, theirs) { return theirs })
        }
        function step() {
          var i = 0
          if(clock.step == 1) for(i = 0, i < 3000, i = i + 1) store.put(string.tostring(i), id)
          else log(store.size())
        }"""
        self.assertEqual(self.throng("run", self.scenario(source)).stdout.splitlines()[:3],
                         [f"[2] {robot}: 3000" for robot in range(3)])


if __name__ == "__main__":
    unittest.main()
