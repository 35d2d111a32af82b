import unittest

from support.program import ProgramTest


class SavedExamples(ProgramTest):
    def test_each_is_complete(self):
        for name in [line.split()[0] for line in self.throng("examples").stdout.splitlines()]:
            saved = self.throng("examples", name, "--out", f"my own/{name}").stdout.splitlines()
            self.assertIn(f"my own/{name}/{name}.yaml", saved)
            self.throng("check", f"my own/{name}/{name}.yaml")

    def test_printing_one_says_what_else_it_needs(self):
        self.assertIn("scripts/hexagon.bzz", self.throng("examples", "hexagon").stderr)
        self.assertEqual(self.throng("examples", "flock").stderr, "")

    def test_nothing_is_overwritten(self):
        self.write("scripts/hexagon.bzz", "# mine")
        self.refused("examples", "hexagon", "--out", ".", says="scripts/hexagon.bzz` is already there")
        self.assertEqual(self.read("scripts/hexagon.bzz"), "# mine")
        self.refused("examples", "--out", "new", says="NAME")


if __name__ == "__main__":
    unittest.main()
