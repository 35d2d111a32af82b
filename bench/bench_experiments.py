"""Sweeps and split worlds: the time outside stepping, and what a second thread or rank gives."""

import shutil
import tempfile
from pathlib import Path

from harness import ROUNDS, THRONG, Result, best_times, heading, report, run

RUNS = 1000
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2"]


def sweep(out: Path, threads: int, launcher: list[str]) -> Result:
    return run(*launcher, THRONG, "sweep", "flock", "--seeds", RUNS, "--steps", 100, "--threads", threads, "--out", out,
               "--force", "--json")


def million(launcher: list[str]) -> Result:
    return run(*launcher, THRONG, "run", "flock", "--agents", 10**6, "--steps", 20, "--threads", 1, "--json")


def bench_sweeps(out: Path, has_mpi: bool) -> None:
    heading(f"A sweep of {RUNS:,} runs of the 400-bird flock")
    ways: dict[str, tuple[int, list[str]]] = {"one thread": (1, []), "two threads": (2, [])}
    if has_mpi:
        ways["two ranks"] = (1, MPIRUN)
    turns = [{name: sweep(out, *way) for name, way in ways.items()} for _ in range(ROUNDS)]
    best = {name: min((turn[name] for turn in turns), key=lambda result: result.seconds) for name in ways}
    alone = best.pop("one thread")
    report("one thread", RUNS / alone.seconds, "runs/s")
    report("time outside stepping, the whole command", 100 * (1 - alone.json["step_seconds"] / alone.seconds), "%",
           at_most=10)
    for name, result in best.items():
        report(f"{name} against one thread, the sweep's own time", alone.json["seconds"] / result.json["seconds"], "x",
               at_least=1.7)
        report("the same with starting the program or mpirun", alone.seconds / result.seconds, "x")


def bench_split_world() -> None:
    heading("One world of a million birds, 20 steps")
    results: dict[int, Result] = {}

    def stepping(ranks: int) -> float:
        results[ranks] = million(MPIRUN if ranks > 1 else [])
        return float(results[ranks].json["step_seconds"])

    times = best_times({"one": lambda: stepping(1), "two": lambda: stepping(2)})
    assert results[1].json["digest"] == results[2].json["digest"]
    report("two ranks against one", times["one"] / times["two"], "x", at_least=1.7)
    report("peak memory of one process", results[1].peak_bytes / 1e6, "MB")
    report("peak memory of the larger of two ranks", results[2].peak_bytes / 1e6, "MB")


def main() -> None:
    has_mpi = shutil.which("mpirun") is not None
    with tempfile.TemporaryDirectory() as scratch:
        bench_sweeps(Path(scratch) / "sweep", has_mpi)
    if has_mpi:
        bench_split_world()


if __name__ == "__main__":
    main()
