"""What the bench_*.py scripts share. Machines are noisy, so rivals take turns and only their ratios are judged."""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Mapping, Optional

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
THRONG = BUILD / "throng"
ROUNDS = int(os.environ.get("ROUNDS", "5"))


@dataclass
class Result:
    output: str
    seconds: float
    peak_bytes: int

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object) -> Result:
    """Runs a command to its end. GNU time reads the peak memory: a child of ours would inherit Python's."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        output = subprocess.check_output(["time", "-f", "%M", "-o", peak.name, *map(str, command)], text=True)
        return Result(output, time.perf_counter() - start, int(peak.read()) * 1024)


def throng_run(scenario: object, *flags: object, threads: int = 1) -> Result:
    return run(THRONG, "run", scenario, "--json", "--threads", threads, *flags)


def best_times(rivals: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """The least time that each rival reports, over rounds in which all take a turn. Noise only ever adds time."""
    times = [{name: rival() for name, rival in rivals.items()} for _ in range(rounds)]
    return {name: min(turn[name] for turn in times) for name in rivals}


def side_by_side(timer: Callable[[], float]) -> float:
    """The slower of two copies that run at once, halved: the best that two threads could do on this machine."""
    with ThreadPoolExecutor(2) as pool:
        return max(pool.map(lambda _: timer(), range(2))) / 2


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def report(what: str, value: float, unit: str, at_least: Optional[float] = None,
           at_most: Optional[float] = None) -> None:
    verdict = ""
    if at_least is not None:
        verdict = f"target >= {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"target <= {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    print(f"  {what:<54}{value:>10.2f} {unit:<20}{verdict}".rstrip(), flush=True)
