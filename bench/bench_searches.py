"""Work that searches in other ways than the flock does: a large body, a target's points, and a host's neighbours."""

import json
import tempfile
from functools import partial
from typing import Any

from harness import BUILD, best_times, heading, report, run, throng_run


def step_seconds(scenario: dict[str, Any]) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump({**scenario, "measures": []}, file)
        file.flush()
        rate = float(throng_run(file.name).json["agent_steps_per_second"])
    return float(sum(group["count"] for group in scenario["groups"].values())) / rate


def crate_among_birds(radius: float) -> float:
    return step_seconds({"steps": 100, "world": {"size": [400, 300], "edges": "wrap"},
                         "groups": {"crate": {"count": 1, "body": {"speed": 0, "radius": radius}},
                                    "birds": {"count": 5000, "body": {"speed": 1, "radius": 0.5}}}})


def large_body() -> None:
    heading("One solid body 40 times as wide as the 5,000 round it, 100 steps")
    time = best_times({"large": partial(crate_among_birds, 20), "none": partial(crate_among_birds, 0.5)})
    report("time against none", time["large"] / time["none"], "x", at_most=1.5)


def seekers(agents: int, behaviors: dict[str, Any]) -> float:
    """There is a point for every ten agents, and they are strewn over the world at one density."""
    side = 10 * agents**0.5
    at = [f"{side} * (k * {turn} - floor(k * {turn}) - 0.5)" for turn in (0.7548776662, 0.5698402910)]
    return step_seconds({"steps": 10, "world": {"size": [side, side], "edges": "wrap"},
                         "targets": {"food": {"count": agents // 10, "at": at}},
                         "groups": {"ants": {"count": agents, "body": {"max_speed": 1}, "behaviors": behaviors}}})


def target_points() -> None:
    heading("Ten times the agents and the target's points: 100,000 and 10,000, 10 steps")
    for name, behaviors in (("seek", {"seek": {"target": "food"}}), ("toward", {"rule": {"steer": "toward(food)"}})):
        time = best_times({"few": partial(seekers, 10_000, behaviors), "many": partial(seekers, 100_000, behaviors)}, 3)
        report(f"`{name}`", 0.1 / time["many"], "M agent-steps/s")
        report(f"`{name}`: time against a tenth of each", time["many"] / time["few"], "x", at_most=13)


def flock_seconds(way: str) -> float:
    return float(run(BUILD / "bench" / "host_flock", way).json["seconds"])


def host() -> None:
    heading("A flock in a host's C behaviour: 100,000 agents with 20 neighbours at first, 10 steps")
    time = best_times({way: partial(flock_seconds, way) for way in ("unsorted", "sorted", "native")})
    report("unsorted lists: time against the built-in rules", time["unsorted"] / time["native"], "x", at_most=6)
    report("sorted lists: the same", time["sorted"] / time["native"], "x")


if __name__ == "__main__":
    large_body()
    target_points()
    host()
