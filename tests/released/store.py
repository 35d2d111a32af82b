"""Keeps what a release writes, for later ones to read. Usage: THRONG=PROGRAM store.py FOLDER

PROGRAM is the release's, with its libraries beside it. Each archive holds what it wrote, and what it made of that."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

from released.interface import BUILD, Interface

HERE = Path(__file__).resolve().parent
RUNS = ["flock.yaml", "flock-3d.yaml", "events.yaml", "life.yaml", "robots.yaml", "medium.yaml", "formation.yaml",
        "arena.argos"]
SNAPSHOTS = ["flock.yaml", "life.yaml", "robots.yaml"]
SWEEP = ["sweep", "flock.yaml", "--vary", "groups.birds.sight=3,6", "--window", 4, "--curve", "birds.polarization",
         "--threads", 1, "--out", "sweep"]


def anonymous(entry):
    entry.uid = entry.gid = entry.mtime = 0
    entry.uname = entry.gname = ""
    return entry


class Store(Interface):
    def __init__(self, destination):
        super().__init__()
        self.destination = destination

    def begin(self):
        self.doCleanups()
        self.setUp()
        shutil.copytree(HERE / "inputs", self.folder, dirs_exist_ok=True)

    def pack(self, name, *members):
        with tarfile.open(self.destination / f"{name}.tar.xz", "w:xz") as archive:
            for member in members:
                archive.add(self.folder / member, member, filter=anonymous)

    def pack_run(self, name):
        """`continued.json` is the summary of a copy that went on for ten more steps."""
        self.throng("export", "run", "--all-columns", "-o", "frames.csv")
        shutil.copytree(self.folder / "run", self.folder / "copy")
        if (self.folder / "run/summary.json").exists():
            steps = json.loads(self.read("run/summary.json"))["steps"]
        else:  # killed, perhaps just after a checkpoint
            steps = int(self.rows("run/measures.csv")[-1]["step"]) + 1000
        self.write("continued.json", self.throng("resume", "copy", "--steps", steps + 10, "--json").stdout)
        self.pack(f"run-{name}", "run", "frames.csv", "continued.json")

    def finished_run(self, scenario):
        self.throng("run", scenario, "--threads", 1, "--out", "run")
        self.pack_run(Path(scenario).stem)

    def stopped_run(self, name, number):
        process = self.start("run", "flock.yaml", "--steps", 10**9, "--threads", 1, "--out", "run", "--set",
                             "record={measures: 1000, frames: 5000, checkpoint: 7000}")
        self.wait_for(lambda: (self.folder / "run/checkpoint.bin").exists() and len(self.rows("run/measures.csv")) > 7)
        process.send_signal(number)
        process.wait()
        self.pack_run(name)

    def pack_sweep(self, name, words, inputs=("flock.yaml",)):
        """`finished` is a copy on which the command was given again."""
        self.write("command.json", json.dumps(words))
        shutil.copytree(self.folder / "sweep", self.folder / "kept")
        self.throng(*words)
        (self.folder / "sweep").rename(self.folder / "finished")
        (self.folder / "kept").rename(self.folder / "sweep")
        self.pack(f"sweep-{name}", *inputs, "command.json", "sweep", "finished")

    def finished_sweep(self):
        words = [*SWEEP, "--seeds", 2, "--record"]
        self.throng(*words)
        self.pack_sweep("finished", words)

    def noisy_experiment_sweep(self):
        """The first release left this noise out."""
        sensors = ('<footbot_motor_ground implementation="rot_z_only" noise_level="0.1"/>'
                   '<positioning implementation="default" pos_noise_range="-0.1:0.1" angle_noise_range="-5:5"/>')
        self.write("noisy.argos", self.read("arena.argos").replace("</sensors>", sensors + "</sensors>"))
        words = ["sweep", "noisy.argos", "--seeds", 2, "--threads", 1, "--out", "sweep"]
        self.throng(*words)
        self.pack_sweep("noisy", words, ["noisy.argos", "arena.bzz"])

    def interrupted_sweep(self):
        words = [*SWEEP, "--steps", 5000, "--every", 1000, "--seeds", 20]
        process = self.start(*words)
        self.wait_for(lambda: (self.folder / "sweep/runs.csv").exists() and self.rows("sweep/runs.csv"))
        process.send_signal(signal.SIGINT)
        process.wait()
        self.assertLess(len(self.rows("sweep/runs.csv")), 40)
        self.pack_sweep("interrupted", words)

    def snapshot(self, scenario):
        subprocess.run(["cc", "-ffp-contract=off", HERE / "embedder.c", f"-L{BUILD}", "-lthrong", "-o", "embedder"],
                       cwd=self.folder, check=True)
        inputs = shutil.copytree(HERE / "inputs", self.folder / "inputs")
        self.write("printed.txt", subprocess.check_output(["../embedder", "save", scenario, "../snapshot.bin"],
                                                          cwd=inputs, env={**os.environ, "LD_LIBRARY_PATH": BUILD}))
        self.pack(f"snapshot-{Path(scenario).stem}", "inputs", "snapshot.bin", "printed.txt")

    def names(self):
        self.setUp()
        lines = [f"{json.dumps(place)}: {json.dumps(names)}" for place, names in self.describe().items()]
        (self.destination / "interface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(destination):
    store = Store(Path(destination).resolve())
    jobs = [(store.finished_run, scenario) for scenario in RUNS]
    jobs += [(store.stopped_run, "flock-interrupted", signal.SIGINT),
             (store.stopped_run, "flock-killed", signal.SIGKILL)]
    jobs += [(store.finished_sweep,), (store.interrupted_sweep,), (store.noisy_experiment_sweep,), (store.names,)]
    jobs += [(store.snapshot, scenario) for scenario in SNAPSHOTS]
    for job, *arguments in jobs:
        store.begin()
        job(*arguments)
    store.doCleanups()


if __name__ == "__main__":
    main(*sys.argv[1:])
