"""The Buzz VM against Lua 5.4, on five programs and their twins."""

import math
from pathlib import Path

from harness import THRONG, best_times, heading, report, run

PROGRAMS = Path(__file__).resolve().parent / "buzz"


def time_buzz(script: Path) -> float:
    result = run(THRONG, "buzz", script)
    if result.output != script.with_suffix(".out").read_text():
        raise SystemExit(f"{script.name} printed {result.output}")
    return result.seconds


def ratio_to_lua(script: Path) -> float:
    times = best_times({"buzz": lambda: time_buzz(script),
                        "lua": lambda: run("lua5.4", script.with_suffix(".lua")).seconds})
    return times["buzz"] / times["lua"]


def main() -> None:
    heading("Buzz: time against lua5.4")
    ratios = []
    for script in sorted(PROGRAMS.glob("*.bzz")):
        ratios.append(ratio_to_lua(script))
        report(script.stem, ratios[-1], "x Lua's time", at_most=1.5)
    report("geometric mean", math.prod(ratios) ** (1 / len(ratios)), "x Lua's time", at_most=1)


if __name__ == "__main__":
    main()
