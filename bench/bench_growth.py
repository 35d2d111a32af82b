"""Each kind of input at a generous size and at ten times that. The cost must grow no faster than the job."""

import tempfile
from pathlib import Path
from typing import Callable

from harness import best_times, heading, report, throng_run

Files = dict[str, str]


def many(count: int, item: Callable[[int], str], between: str = "\n") -> str:
    return between.join(map(item, range(count))) + between


def birds(count: int = 100, behavior: str = "cohesion: 0.01", start: str = "{density: 1}") -> str:
    return f"groups: {{birds: {{count: {count}, sight: 3, start: {start}, behaviors: {{{behavior}}}}}}}\n"


def scenario(text: str) -> Files:
    return {"main.yaml": text}


def scripted(script: str, more: str = "") -> Files:
    return {"main.yaml": birds(10, f"script: {{file: a.bzz, {more}}}"), "a.bzz": script}


def table(count: int, last: str = "0,0") -> Files:
    rows = many(count - 1, lambda i: f"{i % 100}.5,{i // 100}")
    return {"main.yaml": birds(count, start="{file: a.csv}"), "a.csv": f"x,y\n{rows}{last}"}


def experiment(count: int) -> Files:
    boxes = many(count, lambda i: f'<box id="b" size=".1,.1,1"><body position="{i % 99},{2 + i // 99},0"/></box>')
    robot = '<foot-bot id="fb0"><body position="0,0,0"/><controller config="c"/></foot-bot>'
    return {"main.argos": '<argos-configuration><framework><experiment length="1" random_seed="1"/></framework>'
                          '<controllers><buzz_controller_footbot id="c"><params bytecode_file="a.bo"/>'
                          f'</buzz_controller_footbot></controllers><arena size="999,999,2">{robot}{boxes}</arena>'
                          '</argos-configuration>', "a.bzz": "function step() {}"}


def targets(count: int, indent: str = "  ") -> str:
    return many(count, lambda i: f"{indent}t{i}: [{i}, t]")


CASES: dict[str, tuple[int, Callable[[int], Files]]] = {
    "groups": (500, lambda n: scenario("groups:\n" + many(
        n, lambda i: f"  g{i}: {{count: 2, sight: 1, start: {{ball: 1}}, behaviors: {{cohesion: 1}}}}"))),
    "obstacles, with 4 agents for each": (2000, lambda n: scenario(
        birds(4 * n, "avoid: 1") + "world:\n obstacles:\n" + many(
            n, lambda i: f"  o{i}: {{kind: circle, radius: 0.1, at: [{i % 140 - 70}, {i // 140 - 70}]}}"))),
    "targets, each measured": (5000, lambda n: scenario(
        f"targets:\n{targets(n)}measures:\n" + many(n, lambda i: f"- t{i}.count"))),
    "merged keys": (5000, lambda n: scenario(f"targets:\n  <<:\n{targets(n, '    ')}")),
    "events": (5000, lambda n: scenario(birds() + "events:\n" + many(
        n, lambda i: f"- {{step: {i}, set: {{groups.birds.sight: {1 + i / n}}}}}"))),
    "ids in an event": (20000, lambda n: scenario(
        birds(n) + f"events: [{{step: 1, remove: {{id: [{many(n, str, ',')}]}}}}]")),
    "waypoints": (10000, lambda n: scenario(
        f"targets: {{tour: {{speed: {n // 3}, waypoints: [{many(n, lambda i: f'[{i}, 1]', ',')}]}}}}")),
    "rows of a table": (30000, table),
    "rows, with one agent 1e9 away": (30000, lambda n: table(n, "1e9,1e9")),
    "lines of script": (10000, lambda n: scripted("function step() {\n" + many(n, lambda i: f"x = {i}.5 + id") + "}")),
    "globals, each set by the scenario": (5000, lambda n: scripted(
        many(n, lambda i: f"g{i} = {i}"), f"globals: {{{many(n, lambda i: f'g{i}: 2', ',')}}}")),
    "boxes in an .argos file": (2000, experiment),
}


def write(folder: Path, files: Files) -> Path:
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / next(iter(files))


def main() -> None:
    heading("Ten times the input: the whole program's time for 3 steps, one thread")
    for name, (size, make) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            small, large = write(Path(folder, "small"), make(size)), write(Path(folder, "large"), make(10 * size))
            times = best_times({"small": lambda: throng_run(small, "--steps", 3).seconds,
                                "large": lambda: throng_run(large, "--steps", 3).seconds}, 3)
        report(f"{10 * size:,} {name}", times["large"] / times["small"], f"x, to {times['large']:.2f} s", at_most=15)


if __name__ == "__main__":
    main()
