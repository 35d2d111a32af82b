"""Formations in the form of cases.json, as scenarios."""

import json

from support.program import ProgramTest


def end_of(end):
    return {"part": end["node"], "end": end["kind"]} | {key: end[key]
                                                        for key in ("member", "matrix", "offset") if key in end}


def link_of(a, b):
    ends = [end_of(a), end_of(b)]
    return {"ends": ends, "weight": a["weight"]} if "weight" in a else ends


def part_of(node):
    if "children" in node:
        return {"parts": {child["name"]: part_of(child) for child in node["children"]},
                "links": [link_of(*link) for link in node["links"]]}
    return {"count" if key == "agents" else key: value for key, value in node.items() if key != "name"}


def scenario_of(spec, **settings):
    pins = [end_of(pin) | {key: pin[key] for key in ("target", "weight") if key in pin} for pin in spec["pins"]]
    formation = part_of(spec["root"]) | {key: spec[key]
                                         for key in ("scale_stiffness", "rotate", "heading") if key in spec}
    return {"world": {"size": [20] * spec["dimension"]},
            "targets": {name: {"at": point} for name, point in spec["targets"].items()},
            "formation": formation | {"pins": pins} | settings}


class FormationTest(ProgramTest):
    def scenario(self, content):
        return self.write("f.yaml", content if isinstance(content, str) else json.dumps(content))

    def solve(self, content, *flags):
        """What `throng solve` prints, and under `warnings` what it warns of."""
        result = self.throng("solve", self.scenario(content), *flags)
        return json.loads(result.stdout) | {"warnings": result.stderr}

    def measures(self, content, *flags):
        return self.summary(self.scenario(content), *flags)["measures"]
