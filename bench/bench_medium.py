"""The bit-sliced medium against a plain program with a byte for each cell, and what a huge one takes."""

from functools import partial

from harness import BUILD, Result, best_times, heading, report, run, throng_run

SIDE, STEPS = 1024, 300
HUGE_SIDE, HUGE_STEPS = 16384, 20


def gathering(side: int, steps: int, *flags: object, threads: int = 1) -> Result:
    return throng_run("gathering", "--set", f"world.size=[{side}, {side}]", "--steps", steps, *flags, threads=threads)


def stepping(*flags: object, threads: int = 1) -> float:
    return float(gathering(SIDE, STEPS, *flags, threads=threads).json["step_seconds"])


def plain(steps: int, *options: str) -> float:
    return run(BUILD / "bench" / "gathering_plain", f"w={SIDE}", f"h={SIDE}", f"steps={steps}", f"every={STEPS}",
               "box=0", *options).seconds


def main() -> None:
    times = best_times({
        "plain": partial(plain, STEPS),
        "plain set-up": partial(plain, 0),
        "one thread": stepping,
        "two threads": partial(stepping, threads=2),
        "noisy": partial(stepping, "--set", "medium.transmission=0.9",
                         "--set", "groups.amoebae.behaviors.chemotaxis.agitation=0.1"),
    })
    times["plain"] -= times.pop("plain set-up")
    heading(f"Gathering: {SIDE} x {SIDE} cells, 10% fill, {STEPS} steps")
    for name, label in [("plain", "a byte for each cell (gathering_plain.c)"), ("one thread", "Throng"),
                        ("noisy", "Throng, transmission 0.9 and agitation 0.1")]:
        report(label, SIDE * SIDE * STEPS / times[name] / 1e9, "billion cells/s")
    report("Throng against the plain program", times["plain"] / times["one thread"], "x", at_least=30)
    report("two threads against one", times["one thread"] / times["two threads"], "x")

    huge = gathering(HUGE_SIDE, HUGE_STEPS)
    heading(f"Gathering: {HUGE_SIDE} x {HUGE_SIDE} cells, {huge.json['agents']:,} walkers, {HUGE_STEPS} steps")
    report("set-up", huge.json["setup_seconds"], "s")
    report("Throng", HUGE_SIDE**2 * HUGE_STEPS / huge.json["step_seconds"] / 1e9, "billion cells/s")
    report("peak memory of the process", huge.peak_bytes / HUGE_SIDE**2, "bytes a cell", at_most=2)


if __name__ == "__main__":
    main()
