"""100,000 agents in a grid of linked teams, against SciPy's sparse LU on the same reduced system."""

import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
from harness import ROUNDS, THRONG, Result, best_times, heading, report, run, throng_run  # noqa: E402
from scipy import sparse  # noqa: E402
from scipy.sparse.linalg import splu  # noqa: E402

SIDE, TEAM, STALK, STEPS, DT = 100, 10, 4, 100, 0.05


def neighbors(side: int) -> list[tuple[int, int]]:
    teams = range(side * side)
    return [(i, i + 1) for i in teams if (i + 1) % side] + [(i, i + side) for i in teams[:-side]]


def write_scenario(folder: str, side: int, link_end: str = "centroid") -> Path:
    """Every team is pinned to its own point of a grid that drifts and breathes."""
    teams = range(side * side)
    lines = [f"steps: {STEPS}", f"dt: {DT}", f"world: {{size: [{3 * side}, {3 * side}, 10]}}", "targets:", "  goals:",
             f"    count: {side * side}",
             f"    at: [(3 + sin(t)) * ((k - 1) % {side}) + t, (3 + cos(t)) * floor((k - 1) / {side}), sin(t)]",
             "formation:", "  parts:",
             *(f"    t{i}: {{count: {TEAM}}}" for i in teams), "  links:",
             *(f"    - [{{part: t{i}, end: {link_end}}}, {{part: t{j}, end: centroid}}]" for i, j in neighbors(side)),
             "  pins:", *(f"    - {{part: t{i}, end: centroid, target: goals, point: {i + 1}}}" for i in teams)]
    path = Path(folder, f"grid-{side}-{link_end}.yaml")
    path.write_text("\n".join(lines) + "\n")
    return path


def reduced_system(link_end: str) -> Any:
    """The normal matrix over each team's centre and scale."""
    count, pairs = SIDE * SIDE, np.array(neighbors(SIDE))
    first, second = (sparse.eye(count, format="csr")[pairs[:, side]] for side in (0, 1))
    end = np.eye(STALK)
    end[0, -1] = link_end == "project"
    links = sparse.kron(first, end, format="csr") - sparse.kron(second, np.eye(STALK), format="csr")
    links.eliminate_zeros()
    return sparse.csc_matrix(links.T @ links + sparse.eye(count * STALK))


def pulls(at: float) -> Any:
    k = np.arange(SIDE * SIDE)
    return np.c_[(3 + np.sin(at)) * (k % SIDE) + at, (3 + np.cos(at)) * (k // SIDE), np.sin(at) + 0 * k,
                 np.ones(len(k))].ravel()


def time_scipy(system: Any, **options: object) -> tuple[float, float]:
    """The seconds for the factorisation and for one solve, and for nothing else."""
    start = time.perf_counter()
    factor = splu(system, **options)
    factored, wanted = time.perf_counter(), pulls(1)
    for _ in range(20):
        factor.solve(wanted)
    return factored - start, (time.perf_counter() - factored) / 20


def time_throng(scenario: Path) -> tuple[float, float]:
    """The same with all that goes with them: reading the file, and moving the targets and every agent."""
    result = throng_run(scenario).json
    return result["setup_seconds"], result["step_seconds"] / STEPS


def check_same_answer(scenario: Path, system: Any) -> None:
    positions = json.loads(run(THRONG, "solve", scenario, "--time", 1).output)["positions"]
    centers = splu(system).solve(pulls(1)).reshape(-1, STALK)[:, :3]
    np.testing.assert_allclose(np.reshape(positions, (-1, TEAM, 3)).mean(1), centers, rtol=0, atol=1e-9)


def compare(folder: str, link_end: str, has_targets: bool) -> None:
    scenario, system = write_scenario(folder, SIDE, link_end), reduced_system(link_end)
    check_same_answer(scenario, system)
    tuned = {"permc_spec": "MMD_AT_PLUS_A", "diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    turns = [(time_throng(scenario), time_scipy(system), time_scipy(system, **tuned)) for _ in range(min(ROUNDS, 3))]
    ours, plain, symmetric = np.min(turns, axis=0)
    for i, (what, target) in enumerate((("set-up", 1), ("step", 4))):
        report(f"{what}: Throng", 1000 * ours[i], "ms")
        report(f"{what}: SciPy's splu", 1000 * plain[i], "ms")
        report(f"{what}: speed-up", plain[i] / ours[i], "x", at_least=target if has_targets else None)
        report(f"{what}: speed-up over splu told of the symmetry", symmetric[i] / ours[i], "x")


def report_reading(folder: str) -> None:
    """SciPy is handed its matrix, whereas Throng's set-up begins with 40,000 lines of YAML."""
    large, small = write_scenario(folder, SIDE), write_scenario(folder, 2)
    times = best_times({"large": lambda: run(THRONG, "check", large).seconds,
                        "small": lambda: run(THRONG, "check", small).seconds})
    report("of Throng's set-up, reading and checking the file", 1000 * (times["large"] - times["small"]), "ms")


def bytes_per_agent(result: Result, side: int) -> float:
    return result.peak_bytes / (side * side * TEAM)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        heading("Formation: 100 x 100 teams of 10, linked centroid to centroid, one thread")
        compare(folder, "centroid", True)
        report_reading(folder)
        heading("The same linked agent to centroid, which couples the scales to an axis")
        compare(folder, "project", False)
        heading("Peak memory of the whole program")
        for side in SIDE, 2 * SIDE:
            result = throng_run(write_scenario(folder, side), "--steps", 1)
            report(f"{side * side * TEAM:,} agents", bytes_per_agent(result, side), "bytes per agent")


if __name__ == "__main__":
    main()
