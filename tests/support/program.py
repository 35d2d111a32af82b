"""What the tests that drive the throng program share. Each test has a scratch folder, in which the program runs."""

import csv
import io
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
THRONG = os.path.abspath(os.environ.get("THRONG", ROOT / "build" / "throng"))

FLOCK = """\
steps: 20
world: {size: [40, 30], edges: wrap}
groups:
  birds:
    count: 30
    body: {kind: inertial, speed: 1}
    sight: 6
    behaviors:
      cohesion: 0.03
      alignment: 0.05
      separation: {weight: 0.015, radius: 1}
measures: [birds.polarization, birds.neighbors]
"""


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        """Writes text or bytes into the scratch folder and returns the name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def rows(self, name):
        return parse_csv(self.read(name))

    def files(self, folder="."):
        top = self.folder / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*"))

    def throng(self, *words, status=0, env=None, launcher=(), **options):
        """Runs the program, checks its exit status (unless that is None), and returns the CompletedProcess."""
        result = subprocess.run([*launcher, THRONG, *map(str, words)], cwd=self.folder, capture_output=True, text=True,
                                errors="replace", env={**os.environ, **(env or {})}, timeout=300, **options)
        if status is not None:
            self.assertEqual(result.returncode, status, f"throng {words}\n{result.stdout}{result.stderr}")
        return result

    def summary(self, *words, **options):
        """The object that `throng run WORDS --json` prints."""
        return json.loads(self.throng("run", *words, "--json", **options).stdout)

    def refused(self, *words, says=(), **options):
        """Checks for exit status 2, for each part of `says` in the message, and that nothing was written."""
        before = self.files()
        message = self.throng(*words, status=2, **options).stderr
        for part in [says] if isinstance(says, str) else says:
            self.assertIn(part, message)
        self.assertEqual(self.files(), before)
        return message

    def start(self, *words):
        """Starts the program in the background. It is killed when the test ends."""
        process = subprocess.Popen([THRONG, *map(str, words)], cwd=self.folder, text=True, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_for(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline, "gave up waiting")
            time.sleep(0.002)
