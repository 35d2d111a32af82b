"""Comparing run directories."""

import json

import h5py

from support.program import ProgramTest


def trajectory(path):
    """Every dataset, as h5py reads it."""
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[:].tobytes()} if hasattr(item, "shape") else {}))
    return found


class RecordedTest(ProgramTest):
    def assert_same_run(self, other, whole):
        summaries = [json.loads(self.read(f"{name}/summary.json")) for name in (other, whole)]
        for key in "status", "steps", "time", "agents", "digest", "measures":
            self.assertEqual(summaries[0][key], summaries[1][key], key)
        self.assertEqual(summaries[0].get("events"), summaries[1].get("events"))
        for name in "measures.csv", "log.txt", "scenario.yaml":
            self.assertEqual(self.read(f"{other}/{name}"), self.read(f"{whole}/{name}"), name)
        ours, theirs = (trajectory(self.folder / name / "trajectory.h5") for name in (other, whole))
        self.assertEqual([name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)], [])
