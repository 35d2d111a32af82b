"""Sweep directories that a release wrote open whole, and the same command finishes them."""

import json
import unittest

from released.stored import StoredTest


class Sweeps(StoredTest):
    def check_finishes(self, name):
        done = self.rows("sweep/runs.csv")
        self.throng(*json.loads(self.read("command.json")))
        self.assert_rows_begin(self.rows("sweep/runs.csv"), done)
        for table in self.folder.glob("finished/*.csv"):
            self.assert_same_rows(self.rows(f"sweep/{table.name}"), self.rows(table))
        self.assertLessEqual(set(self.files("finished")), set(self.files("sweep")))

    def check_is_told_from_others(self, name):
        changes = ["steps=7"] if name == "noisy" else ["groups.birds.update=in_order", "groups.birds.count=7"]
        for change in changes:
            self.refused(*json.loads(self.read("command.json")), "--set", change, says="different sweep")

    def check_opens(self, name):
        self.assert_draws("plot", "sweep")
        if (self.folder / "sweep/curves.csv").exists():
            self.assert_draws("plot", "sweep", "--x", "step")
        for run in self.folder.glob("sweep/runs/*"):
            self.assert_draws("render", run, "--size", 200)

    def test_each_can_be_drawn(self):
        self.for_each("sweep", self.check_opens)

    def test_none_is_continued_with_other_settings(self):
        self.for_each("sweep", self.check_is_told_from_others)

    def test_each_finishes_as_the_release_would_have(self):
        self.for_each("sweep", self.check_finishes)


if __name__ == "__main__":
    unittest.main()
