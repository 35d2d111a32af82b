"""The run directory, and `throng export`."""

import json
import shutil
import unittest

import h5py
import numpy

from support.program import FLOCK, ProgramTest, parse_csv

PAIR = """\
steps: 5
dt: 0.1
world: {size: [40, 30, 20], edges: walls}
groups:
  pair: {body: inertial, start: {file: tables/start.csv}}
measures: [pair.count, pair.speed]
record: {measures: 3, frames: 2}
"""


class Record(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("flock.yaml", FLOCK)
        self.write("pair.yaml", PAIR)
        self.write("tables/start.csv", "x,y,z,vx,vy,vz\n0,1,2,10,0,0\n3,4,5,0,0,-10\n")

    def test_recording_changes_nothing_and_the_files_agree(self):
        summary = self.summary("flock.yaml", "--out", "deep/out")
        self.assertEqual(summary["digest"], self.summary("flock.yaml")["digest"])
        self.assertEqual(json.loads(self.read("deep/out/summary.json")), summary)
        rows = self.rows("deep/out/measures.csv")
        self.assertEqual([int(row["step"]) for row in rows], list(range(21)))
        self.assertEqual({name: float(value) for name, value in rows[-1].items()},
                         {"step": 20, "time": 20, **summary["measures"]})

    def test_the_directory_reruns_without_the_originals(self):
        digest = self.summary("pair.yaml", "--out", "out")["digest"]
        shutil.rmtree(self.folder / "tables")
        self.assertEqual(self.summary("out/scenario.yaml")["digest"], digest)
        self.assertEqual(self.summary("out/scenario.yaml", "--out", "out", "--force")["digest"], digest)
        self.assertEqual(self.summary("out/scenario.yaml")["digest"], digest)

    def test_periods_and_the_closing_row(self):
        self.throng("run", "pair.yaml", "--out", "out")
        self.assertEqual(self.read("out/measures.csv"),
                         "step,time,pair.count,pair.speed\n0,0,2,10\n3,0.3,2,10\n5,0.5,2,10\n")
        self.throng("run", "pair.yaml", "--out", "bare", "--set", "record={measures: 0, frames: 0}")
        self.assertFalse({"measures.csv", "trajectory.h5"} & set(self.files("bare")))
        self.refused("export", "bare", says="no frames")

    def test_h5py_reads_the_trajectory_as_h5md(self):
        self.throng("run", "pair.yaml", "--out", "out")
        with h5py.File(self.folder / "out/trajectory.h5") as file:
            self.assertEqual(list(file["h5md"].attrs["version"]), [1, 1])
            self.assertEqual(file["h5md/creator"].attrs["name"], b"Throng")
            pair = file["particles/pair"]
            self.assertEqual(list(pair["box"].attrs["boundary"]), [b"none"] * 3)
            self.assertEqual(list(pair["box/edges"]), [40, 30, 20])
            self.assertEqual(list(pair["position/step"]), [0, 2, 4, 5])
            numpy.testing.assert_allclose(pair["velocity/time"], [0, 0.2, 0.4, 0.5])
            numpy.testing.assert_allclose(pair["position/value"][-1], [[5, 1, 2], [3, 4, 0]], atol=1e-5)
            self.assertEqual(pair["id/value"][:].tolist(), [[0, 1]] * 4)

    def test_default_periods_thin_a_long_run(self):
        self.throng("run", "flock.yaml", "--out", "out", "--steps", 10**6, "--set", "stop_when=step == 1003")
        self.assertEqual([row["step"] for row in self.rows("out/measures.csv")[-3:]], ["990", "1000", "1003"])
        with h5py.File(self.folder / "out/trajectory.h5") as file:
            self.assertEqual(list(file["particles/birds/position/step"]), [0, 500, 1000, 1003])

    def test_force_removes_only_what_throng_wrote(self):
        self.throng("run", "pair.yaml", "--out", "out")
        self.write("out/notes.txt", "mine")
        self.refused("run", "flock.yaml", "--out", "out", says="--force")
        self.throng("run", "flock.yaml", "--out", "out", "--force")
        self.throng("run", "flock.yaml", "--out", "fresh")
        self.assertEqual(self.files("out"), sorted(self.files("fresh") + ["notes.txt"]))

    def test_force_never_overwrites_a_users_file(self):
        for name in "scenario.yaml", "measures.csv", "manifest.txt":
            self.write(f"for-{name}/{name}", "mine")
            self.refused("run", "flock.yaml", "--out", f"for-{name}", "--force", says=[name, "did not write"])
            self.assertEqual(self.read(f"for-{name}/{name}"), "mine")

    def test_a_manifest_cannot_reach_outside_its_folder(self):
        self.throng("run", "flock.yaml", "--out", "out")
        (self.folder / "out/link").symlink_to("../tables")
        self.write("out/manifest.txt", self.read("out/manifest.txt") + "../pair.yaml\nlink/start.csv\n")
        self.throng("run", "flock.yaml", "--out", "out", "--force")
        self.throng("check", "pair.yaml")

    def test_two_runs_cannot_write_one_directory(self):
        self.start("run", "flock.yaml", "--steps", 10**12, "--out", "out")
        self.wait_for((self.folder / "out/trajectory.h5").exists)
        self.assertIn("in use", self.throng("run", "flock.yaml", "--out", "out", "--force", status=2).stderr)

    def test_export(self):
        self.throng("run", "pair.yaml", "--out", "out")
        self.assertEqual(self.throng("export", "out", "--step", 0).stdout,
                         "step,time,group,id,x,y,z,vx,vy,vz\n0,0,pair,0,0,1,2,10,0,0\n0,0,pair,1,3,4,5,0,0,-10\n")
        self.assertEqual([row["step"] for row in parse_csv(self.throng("export", "out").stdout)], list("00224455"))
        self.assertEqual(parse_csv(self.throng("export", "out", "--all-columns").stdout)[0]["heading"], "0")
        self.refused("export", "out", "--step", 3, "-o", "x.csv", says="2 and 4")
        self.refused("export", "tables", says="not a run directory")

    def test_an_exported_step_starts_the_rest_of_the_run(self):
        self.throng("run", "flock.yaml", "--out", "whole")
        self.throng("export", "whole", "--step", 10, "-o", "half.csv")
        self.throng("run", "flock.yaml", "--set", "groups.birds.start.file=half.csv", "--steps", 10, "--out", "rest")
        whole, rest = (parse_csv(self.throng("export", name, "--step", "last").stdout) for name in ("whole", "rest"))
        self.assertEqual([list(row.values())[2:] for row in whole], [list(row.values())[2:] for row in rest])

    def test_a_damaged_trajectory_gets_a_clear_error(self):
        self.throng("run", "flock.yaml", "--out", "out")
        path = self.folder / "out/trajectory.h5"
        good = path.read_bytes()
        with h5py.File(path) as file:
            at = good.index(file["particles/birds/position/value"][5].tobytes())
        for damaged in b"", good[:len(good) // 2], good[:at] + b"oops" + good[at + 4:]:
            path.write_bytes(damaged)
            self.refused("export", "out", "-o", "x.csv", says=["trajectory.h5", "corrupt"])

    def test_a_newer_format_is_refused(self):
        self.throng("run", "flock.yaml", "--out", "out")
        self.write("out/manifest.txt", self.read("out/manifest.txt").replace("version 1", "version 99"))
        self.refused("export", "out", says="version 99")


if __name__ == "__main__":
    unittest.main()
