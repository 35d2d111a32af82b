"""What drawing a million agents costs, beside setting them up."""

import tempfile
from functools import partial
from pathlib import Path

from harness import THRONG, best_times, heading, report, run

SCENARIO = """\
steps: 0
world: {size: [4000, 4000], edges: wrap}
groups:
  birds: {count: 1000000, body: {kind: inertial, speed: 1}}
measures: [birds.count]
"""


def seconds(*words: object) -> float:
    return run(THRONG, *words, "--threads", 1).seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scenario = folder / "million.yaml"
        scenario.write_text(SCENARIO)
        render = partial(seconds, "render", scenario, "-o")
        times = best_times({
            "set up, without drawing": partial(seconds, "run", scenario, "--quiet"),
            "set up and drawn as .png": partial(render, folder / "out.png"),
            "set up and drawn as .svg": partial(render, folder / "out.svg"),
            "in 3-D as .png": partial(render, folder / "out.png", "--set", "world.size=[400, 400, 400]"),
        }, rounds=2)
    heading("A million agents, on one thread")
    for what, time in times.items():
        report(what, time, "s")


if __name__ == "__main__":
    main()
