"""`throng render`, judged by the files that it writes."""

import json
import re
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from PIL import Image, ImageChops

from support.program import FLOCK, ROOT, ProgramTest

# One red agent that flies right, a unit in each step.
ARROW = """\
steps: 40
world: {size: [100, 50], edges: walls}
groups:
  arrow:
    body: {kind: inertial, speed: 1}
    start: {positions: [[-20, 10]], velocities: [[1, 0]]}
    look: {color: "#ff0000", size: 4}
"""
BARE = ("--bare", "--size", 400)


def red_box(image, least=200):
    """The bounds of the pixels that are much more red than green."""
    red, green, _ = image.convert("RGB").split()
    return ImageChops.subtract(red, green).point(lambda value: 255 * (value > least)).getbbox()


class RenderTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("arrow.yaml", ARROW)
        self.write("flock.yaml", FLOCK)

    def render(self, source, *flags, name="out.png"):
        self.assertEqual(self.throng("render", source, "-o", name, *flags).stdout, "")
        image = Image.open(self.folder / name)
        self.addCleanup(image.close)
        image.load()
        return image

    def assert_arrow_at(self, image, x, y):
        left, top, right, bottom = red_box(image)
        self.assertAlmostEqual((left + right) / 2, x, delta=3)
        self.assertAlmostEqual((top + bottom) / 2, y, delta=1)

    def test_a_picture_shows_the_last_step_or_the_one_asked_for(self):
        image = self.render("arrow.yaml", *BARE)
        self.assertEqual(image.size, (400, 200))
        self.assert_arrow_at(image, 280, 60)
        self.assert_arrow_at(self.render("arrow.yaml", *BARE, "--step", 5), 140, 60)
        self.assert_arrow_at(self.render("arrow.yaml", *BARE, "--steps", 0), 120, 60)
        self.assert_arrow_at(self.render("arrow.yaml", *BARE, "--region", "-60,0,40,50"), 320, 160)

    def test_a_run_looks_like_its_scenario(self):
        self.throng("run", "flock.yaml", "--out", "flock", "--set", "record.frames=1")
        for flags in [(), ("--trails", "--snapshots", 3), ("--snapshots", 4, "--tile", "--axes", "--theme", "light")]:
            live = self.render("flock.yaml", "--size", 500, *flags, name="live.png")
            self.assertEqual(self.render("flock/", "--size", 500, *flags).tobytes(), live.tobytes())

    def test_a_step_that_was_not_recorded_gives_the_next(self):
        self.throng("run", "arrow.yaml", "--out", "run", "--set", "record.frames=15")
        self.assert_arrow_at(self.render("run", *BARE, "--step", 16), 240, 60)
        self.assertEqual(self.render("run", *BARE, "--trails", name="out.gif").n_frames, 4)

    def test_trails_and_snapshots_reach_back(self):
        self.assertAlmostEqual(red_box(self.render("arrow.yaml", *BARE, "--trail-steps", 10), 3)[0], 243, delta=3)
        image = self.render("arrow.yaml", *BARE, "--snapshots", 3, "--from", 10)
        reds = [image.getpixel((x, 60))[0] for x in (120, 160, 220, 280)]
        self.assertTrue(reds[0] < 40 < reds[1] < reds[2] < reds[3] == 255, reds)

    def test_a_gif_has_every_frame_in_its_place(self):
        gif = self.render("arrow.yaml", *BARE, "--every", 7, "--fps", 10, name="out.gif")
        self.assertEqual((gif.n_frames, gif.info["duration"], gif.info["loop"]), (7, 100, 0))
        for frame, step in enumerate([0, 7, 14, 21, 28, 35, 40]):
            gif.seek(frame)
            self.assert_arrow_at(gif, 120 + 4 * step, 60)

    def test_an_animation_ends_where_the_run_stops(self):
        gif = self.render("arrow.yaml", *BARE, "--set", "stop_when=step >= 12", "--steps", 10**9, name="out.gif")
        self.assertEqual(gif.n_frames, 13)

    def test_an_open_world_is_framed_by_its_content(self):
        self.write("far.yaml", ARROW.replace("world: {size: [100, 50], edges: walls}\n", "").replace("-20,", "9000,"))
        left, _, right, _ = red_box(self.render("far.yaml", *BARE))
        self.assertTrue(0 < left < right - 150 and right < 400)
        gif = self.render("far.yaml", *BARE, "--every", 10, name="out.gif")
        for frame in range(gif.n_frames):
            gif.seek(frame)
            left, _, right, _ = red_box(gif)
            self.assertTrue(0 < left < right - 100 and right < 400)

    def test_an_mp4_plays_whatever_it_is_called(self):
        name = "-a 'b' $(c): d.mp4"
        self.throng("render", "arrow.yaml", "-o", f"./{name}", "--size", "201x161", "--every", 4)
        probe = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", self.folder / name])
        stream = json.loads(probe)["streams"][0]
        self.assertEqual((stream["width"], stream["height"], stream["nb_frames"]), (202, 162, "11"))
        self.assertEqual(self.files(), [name, "arrow.yaml", "flock.yaml"])

    def test_a_missing_or_failing_ffmpeg_is_reported(self):
        env = {"PATH": str(self.folder)}
        self.refused("render", "arrow.yaml", "-o", "out.mp4", env=env, says="ffmpeg")
        (self.folder / self.write("ffmpeg", "#!/bin/sh\nexit 3\n")).chmod(0o755)
        self.write("out.mp4", "the old film")
        self.assertIn("exit status 3", self.throng("render", "arrow.yaml", "-o", "out.mp4", env=env, status=1).stderr)
        self.assertEqual(self.read("out.mp4"), "the old film")

    def test_svg_is_vectors_until_the_crowd_is_large_and_text_stays_text(self):
        def tags(*flags):
            self.throng("render", "flock.yaml", "-o", "out.svg", "--size", 300, "--title", "<script>&\"", *flags)
            return [element.tag.split("}")[1] for element in ElementTree.parse(self.folder / "out.svg").iter()]
        few, many = tags(), tags("--agents", 40000, "--steps", 0)
        self.assertGreater(few.count("path"), 30)
        self.assertFalse({"image", "script"} & set(few))
        self.assertEqual(many.count("image"), 1)
        self.assertLess(len(many), 500)

    def test_an_interrupt_leaves_the_old_picture(self):
        self.write("out.png", "the old picture")
        before = self.files()
        process = self.start("render", "flock.yaml", "-o", "out.png", "--steps", 10**9)
        self.wait_for(lambda: self.files() != before)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        self.assertEqual((self.files(), self.read("out.png")), (before, "the old picture"))

    def test_the_documented_commands_give_the_four_panels_and_the_animation(self):
        manual = (ROOT / "docs/pictures.md").read_text()
        for command in re.findall(r"^throng (.*rescaling.*)$", manual, re.MULTILINE):
            self.throng(*command.split(), *([] if command.startswith("run") else ["--size", 400]))
        self.assertLessEqual({"paths.png", "scale.png", "irregularity.png", "final.png"}, set(self.files()))
        with Image.open(self.folder / "rescaling.gif") as gif:
            self.assertEqual(gif.n_frames, 51)
        with Image.open(self.folder / "final.png") as final:
            blue = [divmod(i, 400) for i, pixel in enumerate(final.getdata()) if pixel == (0x2b, 0x72, 0xb8)]
        rows, columns = zip(*[(y, x) for y, x in blue if y < 300])
        height, width = max(rows) - min(rows), max(columns) - min(columns)
        self.assertAlmostEqual(height / width, 3**0.5 / 2, delta=0.02)  # a regular hexagon, seen from above

    def test_bad_requests_are_refused(self):
        for name, flags, cause in [
            ("out.jpg", "", ".png"), ("no/out.png", "", "cannot write no/out.png"),
            ("out.png", "--step 41", "ends at step 40"), ("out.png", "--step soon", "--step"),
            ("out.png", "--from 9 --step 3", "after --step"), ("out.png", "--size 10x10", "--size"),
            ("out.png", "--size 400x", "--size"), ("out.png", "--theme blue", "`blue`"),
            ("out.png", "--region 1,1,0,2", "X0 < X1"), ("out.png", "--camera 10,20", "2-D"),
            ("out.png", "--fps 10", "animation"), ("out.png", "--tile", "--snapshots"),
            ("out.gif", "--snapshots 3", "still"), ("out.gif", "--fps 60", "at most 50"),
            ("out.gif", "--steps 1e9 --every 1", "--every"),
        ]:
            with self.subTest(flags=flags):
                self.refused("render", "arrow.yaml", "-o", name, *flags.split(), says=cause)


if __name__ == "__main__":
    unittest.main()
