"""A random valid scenario for each seed, in which features meet. A new feature gets a place here."""

import random

from combinations.flying import add_flight
from combinations.objects import add_moving_obstacle, add_objects
from combinations.tasks import add_task

WHEELED = {"foot-bot": 0.085037, "kheperaiv": 0.0704, "e-puck": 0.035, "wheels": 0.085037, "kilobot": 0.0165}
FLIERS = {"flier": 0.25, "eye-bot": 0.25, "spiri": 0.332}

SCRIPT_PARTS = [  # (in init, in step)
    ('neighbors.listen("v", function(topic, value, sender) { score = (score + value + sender) % 1000 })',
     'neighbors.broadcast("v", ticks + id)'),
    ("store = stigmergy.create(1)",
     "if (ticks % 3 == id % 3) store.put(id % 7, ticks)\n  var got = store.get(ticks % 7)\n"
     "  if (got) score = (score + got + store.size()) % 1000"),
    ("team = swarm.create(2)\n  team.select(id % 2)",
     "if (ticks == 7) team.select(id % 3 == 0)\n  team.exec(function() { score = score + neighbors.kin().count() })"),
    ("memory = {}", "memory[ticks % 5] = {.n = neighbors.count(), .s = string.tostring(ticks)}\n"
     "  score = score + size(memory)"),
    ("", 'if (ticks % 9 == 0 and id % 4 == 0) log("tick ", ticks, " score ", score)'),
    ("", 'var seen = see("g0", 3)\n  if (seen[0]) score = score + seen[0].id'),
    ("var box = {.n = 0}\n  counter = function() { box.n = box.n + 1\n    return box.n }",
     "score = score + counter()"),
    ("", "score = score + neighbors.reduce(function(who, it, sum) { return sum + int(it.distance) }, 0) % 13"),
    ("", "score = score + int(math.rng.gaussian(3.0, 5.0))"),
]


class Scenario:
    """One random scenario: `tree`, and the `files` that it reads."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.files = {}
        self.radii = {}  # of each group's body
        self.live = []  # paths and values that an event may set
        self.dimensions = 3 if self.dice.random() < 0.3 else 2
        self.size = [self.pick([8, 12, 20, 33]) for _ in range(self.dimensions)]
        self.center = [self.number(-20, 20) if self.chance(0.2) else 0 for _ in self.size]
        self.edges = self.pick(["open", "wrap", "walls"])
        self.splittable = self.chance(0.3)
        self.medium = self.dimensions == 2 and self.chance(0.3)
        self.formation = not self.splittable and self.chance(0.25)
        self.steps = self.pick([8, 30, 70, 140])
        self.names = [f"g{i}" for i in range(self.dice.randint(1, 3))]
        self.walkers = self.medium and self.chance(0.5)
        world = {"size": self.size, "center": self.center, "edges": self.edges, "obstacles": self.obstacles()}
        self.tree = {"seed": seed, "steps": self.steps, "dt": self.pick([0.05, 0.1, 0.5, 1]), "world": world,
                     "targets": self.targets()}
        if self.medium:
            self.tree["medium"] = {"cell": self.pick([0.5, 1, 0.7]), "levels": self.pick([1, 2, 5]),
                                   "neighbors": self.pick([4, 8]), "transmission": self.pick([1, 0.9, 0.4]),
                                   "start_excited": self.pick([0, 0.05])}
            self.live += [("medium.transmission", 0.5), ("medium.excite", self.point())]
        if self.formation:
            self.tree["formation"] = self.make_formation()
        self.tree["groups"] = {name: self.group(name) for name in self.names}
        if self.walkers:
            self.tree["groups"]["walkers"] = {"body": "lattice", "start": {"fill": 0.2}, "behaviors": {
                "chemotaxis": {"emission": 0.05, "agitation": self.pick([0, 0.2])}}}
        self.tree["events"] = [self.event() for _ in range(self.pick([0, 1, 3, 6]))]
        self.tree["record"] = {"frames": self.pick([1, 2, 7]), "measures": self.pick([1, 3])}
        if self.chance(0.1):
            self.tree["stop_when"] = "g0.polarization > 0.9 and step > 5"
        for name in self.names:
            self.choose_update(self.tree["groups"][name])
        if self.chance(0.6):
            self.add_model()
        for name in self.names:
            if "script" in self.tree["groups"][name]["behaviors"]:
                self.add_devices(name)
        if not self.splittable and self.chance(0.4):
            self.add_scores()
        if self.chance(0.4):
            add_task(self)
        if self.dimensions == 2 and self.chance(0.4):
            self.add_fields()
        if self.dimensions == 2 and not self.splittable and self.chance(0.5):
            add_objects(self)
        if not self.medium and "fields" not in self.tree and self.chance(0.4):
            add_moving_obstacle(self)
        add_flight(self)

    def chance(self, share):
        return self.dice.random() < share

    def pick(self, choices):
        return self.dice.choice(choices)

    def some(self, names, most):
        return self.dice.sample(sorted(names), self.dice.randint(1, most))

    def number(self, low, high):
        return round(self.dice.uniform(low, high), 3)

    def point(self, reach=0.45, axes=None):
        return [round(c + s * self.dice.uniform(-reach, reach), 3) for c, s in zip(self.center, self.size)][:axes]

    def obstacles(self):
        made = {}
        for i in range(self.pick([0, 0, 1, 3, 5])):
            kind = self.pick(["circle", "box", "wall", "circle", "box", "scatter", "rocks", "map"])
            axes = self.pick([2, self.dimensions])
            if kind == "circle":
                shape = {"at": self.point(0.5, axes), "radius": self.number(0.2, 1.3)}
            elif kind == "box":
                shape = {"at": self.point(0.5, axes), "size": [self.number(0.1, 2.2) for _ in range(axes)],
                         "angle": self.pick([0, self.number(0, 3)])}
            elif kind == "wall":
                shape = {"from": self.point(0.5, 2), "to": self.point(0.5, 2), "thickness": self.pick([0, 0.3])}
            elif kind == "scatter":
                shape = {"count": 3, **self.pick([{"radius": 0.3}, {"size": [0.6, 0.3]}])}
            elif self.dimensions == 3 or any(o["kind"] == "map" or "fill" in o for o in made.values()):
                continue
            elif kind == "rocks":
                kind, shape = "scatter", {"fill": 0.06}
            else:
                rows = ["".join("#" if self.chance(0.08) else "." for _ in range(9)) for _ in range(7)]
                self.files["map.txt"] = "\n".join(rows) + "\n"
                shape = {"file": "map.txt"}
            made[f"o{i}"] = {"kind": kind, **shape}
        return made

    def targets(self):
        orbit = [f"{c} + 2 * {f}(t / 5)" for c, f in zip(self.center, ["cos", "sin", "sin"])]
        lure = self.pick([{"at": orbit}, {"at": self.point()}, {"follow": "g0"},
                          {"waypoints": [self.point() for _ in range(3)], "speed": 0.4, "loop": self.chance(0.5)}])
        if "at" in lure:
            self.live.append(("targets.lure.at", self.point()))
        return {"lure": lure, "route": {"at": [self.point() for _ in range(4)]}}

    def make_formation(self):
        shapes = ["ring", "path", "star", "clique"]
        parts = {name: {"shape": self.pick(shapes), "count": self.dice.randint(3, 7), "radius": self.number(0.8, 2),
                        "close_gaps": self.chance(0.4)} for name in "ab"}
        offset = [2] + [0] * (self.dimensions - 1)
        self.live += [("formation.parts.a.lost", [1, 3]), ("formation.parts.b.radius", 1.5),
                      ("formation.pins.0.weight", 3)]
        return {"solve": self.pick(["rigid", "elastic", "diffusion"]), "delay": self.pick([0, 2]),
                "rotate": self.chance(0.3), "parts": parts,
                "links": [[{"part": "a", "end": "centroid", "offset": offset},
                           {"part": "b", "end": self.pick(["centroid", "project", "observer"])}]],
                "pins": [{"part": "a", "end": "centroid", "target": "lure"}]}

    def body(self, name):
        kinds = ["inertial", "inertial", "direct"]
        if not self.splittable:
            kinds += list(FLIERS)[:2] + ["spiri", "foot-bot"] if self.dimensions == 3 else list(WHEELED)
        body = {"kind": self.pick(kinds)}
        self.radii[name] = {**WHEELED, **FLIERS}.get(body["kind"], 0)
        if self.radii[name]:
            body["max_speed"] = self.number(0.1, 1)
            if body["kind"] in WHEELED and self.chance(0.4):
                body.update(wheel_bias_spread=0.01, wheel_factor_spread=0.1, argos_timing=self.chance(0.5))
            return body
        body.update(self.pick([{"speed": self.number(0.1, 2)}, {"max_speed": self.number(0.5, 3)},
                               {"min_speed": 0.2, "max_speed": self.number(0.5, 3)}]))
        for key in ("max_force", "max_turn"):
            if self.chance(0.3):
                body[key] = self.number(0.1, 2)
        if not self.splittable and self.chance(0.25):
            body["radius"] = self.radii[name] = self.number(0.05, 0.25)
        return body

    def start(self, solid):
        starts = [{}, {}, {"size": [s * 0.8 for s in self.size]}, {"ball": min(self.size) * 0.45}]
        if not solid:
            starts.append({"gaussian": [2] * self.dimensions})
        return dict(self.pick(starts))

    def weight(self):
        return {"weight": self.number(0.05, 1)}

    def quarry(self):
        return self.pick(["lure", "route"] + self.names)

    def looking(self, groups=True):
        rule = self.weight()
        if self.chance(0.4):
            rule["radius"] = self.number(0.4, 3.5)
        if self.chance(0.25):
            rule["view"] = self.number(1, 6)
        if groups and self.chance(0.3):
            rule["groups"] = self.dice.sample(self.names, self.dice.randint(1, len(self.names)))
        if groups and not self.splittable and self.chance(0.2):
            rule["nearest"] = self.pick([1, 6, 20])
        return rule

    def script(self, name, body):
        parts = self.dice.sample(SCRIPT_PARTS, self.dice.randint(1, 4))
        moves = ["steer(math.rng.uniform(-1.0, 1.0), math.cos(score))", "goto(10.0, (score % 7) - 3.0)"]
        if body in WHEELED:
            moves.append("set_wheels(10.0 - 20 * proximity[0].value, 10.0 + score % 3)\n  set_leds(score % 255, 0, 9)")
        if body in FLIERS:
            moves = ["if (takeoff() == 0) goto(0.3, 0.1)", moves[0]]
        if self.medium:
            parts.append(("", "if (ticks % 11 == id % 11) medium.emit()\n  score = score + medium.sense().state"))
        self.files[f"{name}.bzz"] = (
            "function init() {\n  ticks = 0\n  score = 0\n  " + "\n  ".join(p[0] for p in parts) + "\n}\n"
            "function step() {\n  ticks = ticks + 1\n  " + "\n  ".join(p[1] for p in parts) + "\n  "
            + self.pick(moves) + '\n}\nfunction destroy() { if (id % 10 == 0) log("bye ", score) }\n')
        return {"file": f"{name}.bzz", "columns": ["score"]}

    def steering(self):
        makers = {
            "cohesion": self.looking, "alignment": self.looking,
            "separation": lambda: {**self.looking(), "falloff": self.pick(["none", "inverse"])},
            "vicsek": lambda: {**self.looking(), "noise": self.number(0, 3)},
            "lennard_jones": lambda: {**self.looking(), "distance": self.number(0.4, 1.5)},
            "couzin": lambda: {**self.looking(), "repulsion": 0.3, "orientation": 0.05, "noise": 0.1},
            "seek": lambda: {**self.looking(False), "target": self.quarry()},
            "pursue": lambda: {**self.looking(False), "target": self.quarry()},
            "arrive": lambda: {**self.looking(False), "target": self.quarry()},
            "follow_path": lambda: {**self.weight(), "target": "route", "loop": self.chance(0.5)},
            "evade": lambda: {**self.looking(False), "from": [self.quarry()]},
            "wander": self.weight,
            "policy": lambda: {**self.looking(), "observe": ["velocity", "rays(5, 2)", "neighbors(2, offset)"],
                               "reward": "-count()"},
            "rest": lambda: {"after": self.number(0.5, 6), "duration": self.number(0.3, 3), "spread": 0.5,
                             **self.pick([{}, {"perch": "route", "within": 2},
                                          {"wary_of": [self.pick(self.names)]}])},
        }
        if self.edges != "wrap":
            makers["bound"] = self.weight
        if self.tree["world"]["obstacles"]:
            makers["avoid"] = self.weight
        return {kind: makers[kind]() for kind in self.some(makers, 4)}

    def life(self, name):
        others = [other for other in self.names if other != name]
        life = {"energy": {"start": 3, "spread": 0.5, "drain": self.number(-0.1, 0.3), "effort": 0.05,
                           "empty": self.pick(["die", "stop"])},
                "age": {"lifespan": self.number(2, 40), "spread": 0.5, "mortality": 0.02},
                "breed": {"rate": self.number(0.02, 0.3), "limit": self.pick([40, 300])},
                "regrow": {"after": self.number(0, 5)}}
        if others:
            life["catch"] = {"prey": [self.pick(others)], "radius": self.number(0.2, 0.8)}
        return {kind: life[kind] for kind in self.some(life, 3)}

    def behaviors(self, name, body):
        made = self.steering()
        if self.medium and not self.splittable and self.chance(0.5):
            made["chemotaxis"] = {"emission": 0.05, "agitation": self.pick([0, 0.1])}
        if self.formation and self.chance(0.7):
            made["follow"] = {"assign": self.pick(["order", "nearest"]), **self.pick([{}, {"part": "a"}])}
        if not self.splittable and self.chance(0.4):
            made["script"] = self.script(name, body)
        if not self.splittable and self.chance(0.4):
            made.update(self.life(name))
        self.live += [(f"groups.{name}.behaviors.{kind}.weight", self.pick([0, 0.5])) for kind in made]
        return made

    def group(self, name):
        body = self.body(name)
        solid = self.radii[name] > 0
        group = {"count": self.pick([1, 2, 9, 30] if solid else [0, 1, 7, 40, 300, 600]), "body": body,
                 "sight": self.number(0.8, 3), "start": self.start(solid),
                 "behaviors": self.behaviors(name, body["kind"])}
        if "script" in group["behaviors"]:
            group["count"] = min(group["count"], 60)
            group["radio"] = self.pick([{}, {"loss": 0.2, "noise": 0.05}, {"bytes": 60}, {"occlusion": False}])
            self.live.append((f"groups.{name}.radio.loss", 0.5))
        if self.chance(0.2):
            group["measure_failed"] = False
        self.live += [(f"groups.{name}.sight", self.number(0.8, 3.5)), ("dt", self.pick([0.05, 0.3]))]
        return group

    def choose_update(self, group):
        if not self.splittable and "script" not in group["behaviors"]:
            group["update"] = self.pick(["together", "in_order", "shuffled"])

    def rule(self):
        rule = {"kind": "rule", **self.looking(), "let": {"lag": "other.phase - phase"},
                "steer": self.pick(["mean(offset)", "mean(direction * cos(lag))", "unit(aim + toward(lure))"]),
                "rate": {"phase": self.pick(["J * mean(sin(lag))", "nearest(lag)", "g0.count(sick) * count() / 99"])},
                "noise": self.pick([{}, {"phase": "J", "aim": 0.1}]),
                "set": {"sick": self.pick(["any(other.sick and chance(0.2))", "count(distance <= J) > ill"])}}
        if not self.splittable and self.chance(0.3):
            rule["die_when"] = "sick and chance(0.02)"
        return rule

    def add_model(self):
        """Parameters, variables, rules, weights that depend on the agent, and measures of one's own."""
        self.tree["parameters"] = {"J": self.number(0.2, 1.5), "turn": "2 * pi"}
        self.tree["measures"] = ["g0.count", "g0.phase.mean", {"ill": "g0.count(sick)"},
                                 {"worst": {"value": "ill", "over": "max"}}]
        self.tree["events"].append({"step": self.dice.randrange(self.steps), "set": {"J": self.number(0, 1)}})
        for name in self.names:
            group = self.tree["groups"][name]
            group["state"] = {"phase": {"start": "parent.phase + turn * uniform()", "period": "turn"},
                              "sick": "index % 5 == 0", "aim": "normal_vector()"}
            behaviors = group["behaviors"]
            for behavior in behaviors.values():
                if "weight" in behavior and self.chance(0.3):
                    behavior["weight"] = f"{behavior['weight']} * (1 - sick)"
            if "script" in behaviors:
                self.files[f"{name}.bzz"] = self.files[f"{name}.bzz"].replace(
                    "ticks = ticks + 1", "ticks = ticks + 1\n  agent.phase = agent.phase + agent.aim.x")
            if self.chance(0.8):
                behaviors["model"] = self.rule()
            if "die_when" in behaviors.get("model", {}):
                change = {f"groups.{name}.behaviors.model.die_when": "chance(0.03)"}
                self.tree["events"].append({"step": self.steps // 2, "set": change})
            if self.chance(0.3):
                behaviors["walls"] = {"kind": "rule", "over": "obstacles", "steer": "-J * mean(direction)"}
            if self.chance(0.5):
                group["look"] = {"color_by": self.pick(["phase", "sick"])}

    def add_devices(self, name):
        """Range sensors, noise, a slow radio, and scripts that fail."""
        group = self.tree["groups"][name]
        readings = self.some(["lidar[ticks % 7]", "1000 * ultrasound[1].value", "1000 * pose.position.x",
                              "1000 * ground[0].value", "size(distance_scanner.long_range)"], 3)
        group["sensors"] = {"only": ["pose", "proximity", "ground", "ultrasound", "distance_scanner"],
                            "lidar": {"rays": self.pick([7, 20]), "range": self.number(0.5, 9), "noise": 0.01},
                            "pose_noise": 0.1, "ground_noise": 0.1, "proximity_range": 0.4}
        group["radio"] = {**group["radio"], **self.pick([{}, {"bearing": False}, {"period": 3}, {"delay": 4},
                                                         {"period": 2, "delay": 1}])}
        reads = "".join(f"\n  score = score + int(math.abs({reading})) % 5" for reading in readings)
        self.files[f"{name}.bzz"] = self.files[f"{name}.bzz"].replace(
            "ticks = ticks + 1", f"ticks = ticks + 1\n  distance_scanner.set_rpm(ticks % 40){reads}")
        self.tree["events"].append({"step": self.dice.randrange(self.steps),
                                    "fail": {"group": name, "share": 0.3, "globals": {"score": 7}}})

    def add_scores(self):
        self.tree["groups"]["g0"]["coverage_radius"] = self.number(0.3, 2)
        names = ["coverage", "closest", "collisions"] if self.radii["g0"] else ["coverage", "closest"]
        self.tree.setdefault("measures", []).extend(f"g0.{name}" for name in names)

    def add_fields(self):
        """A distance, and a scent that rules and scripts read and lay."""
        scent = {"cell": self.pick([0.3, 0.7]), "start": self.pick([0, "uniform() * way"]),
                 "diffusion": self.pick([0, 0.02, 0.4]), "decay": self.pick([0, 0.1]),
                 **self.pick([{}, {"rate": "chance(0.01) - 0.1 * scent(-position)"}])}
        self.tree["fields"] = {"scent": scent, "way": {"cell": 0.5, "distance_to": self.pick(["lure", "route"])}}
        self.tree["events"].append({"step": self.dice.randrange(self.steps), "set": {"fields.scent.decay": 0.3}})
        for name in self.names:
            behaviors = self.tree["groups"][name]["behaviors"]
            behaviors["smell"] = {"kind": "rule", "steer": "0.2 * unit(gradient(scent) - gradient(way))",
                                  "deposit": {"scent": self.pick([1, "count() * uniform()"])}}
            if "script" in behaviors:
                self.files[f"{name}.bzz"] = self.files[f"{name}.bzz"].replace(
                    "ticks = ticks + 1", "ticks = ticks + 1\n  fields.scent.deposit(fields.way.read(30.0, 1.0))")

    def event(self):
        group = self.pick(self.names)
        any_steps = [self.dice.randrange(self.steps) for _ in range(2)]
        when = {"step": self.pick([0, self.steps // 2, *any_steps])}
        if self.chance(0.25):
            when = {"when": self.pick([f"{group}.polarization > 0.5", f"{group}.count < 5", "t > 3"])}
        some = self.pick([{"share": self.pick([0.3, 1])}, {"count": 1}])
        return {**when, **self.pick([
            {"set": dict(self.dice.sample(self.live, 2))}, {"set": dict(self.dice.sample(self.live, 1))},
            {"fail": {"group": group, "what": self.pick(["both", "motors", "radio"]), **some}},
            {"remove": {"group": group, **some}},
            {"add": {"group": group, "count": self.pick([1, 12]), "start": self.start(self.radii[group] > 0)}}])}
