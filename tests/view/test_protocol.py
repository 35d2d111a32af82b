"""`throng view` without a browser: who is let in, what is sent, and what commands do to a run."""

import array
import base64
import http.client
import json
import math
import signal
import socket
import struct
import time
import unittest
import zlib
from urllib.parse import urlsplit

import websocket

from support.program import FLOCK, ProgramTest, parse_csv

PATIENCE = 90  # seconds
MORE, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10  # opcodes
ARRAYS = {"i8": "b", "u8": "B", "u16": "H", "u32": "I", "f32": "f", "f64": "d"}

ROBOTS = """\
groups:
  robots:
    count: 3
    body: foot-bot
    start: {density: 1}
    sight: 3
    behaviors:
      script: {file: robot.bzz, globals: {GAIN: 2.0}, first_id: 10}
"""


def unpack(packet):
    def revive(value):
        if "array" not in value:
            return value
        items = array.array(ARRAYS[value["array"]])
        items.frombytes(packet[value["at"]:value["at"] + value["count"] * items.itemsize])
        return items
    return json.loads(packet[struct.unpack_from("<I", packet)[0]:], object_hook=revive)


def points(group):
    return list(zip(*([axis["low"] + axis["unit"] * value for value in axis["values"]] for axis in group["position"])))


class Page:
    def __init__(self, address, **options):
        self.socket = websocket.create_connection(address.replace("http", "ws", 1) + "socket", timeout=PATIENCE,
                                                  http_no_proxy=["127.0.0.1"], **options)
        self.latest = {}
        self.frames = 0

    def send(self, verb, **fields):
        self.socket.send(json.dumps({"do": verb, **fields}))

    def next(self, kind, where=lambda message: True, draw=True):
        deadline = time.monotonic() + PATIENCE
        while True:
            assert time.monotonic() < deadline, f"no such `{kind}` came"
            message = unpack(self.socket.recv())
            self.latest[message["type"]] = message
            self.frames += message["type"] == "frame"
            if message["type"] == "frame" and draw:
                self.send("drawn")
            if message["type"] == kind and where(message):
                return message

    def paused_at(self, step):
        return self.next("status", lambda status: not status["playing"] and status["step"] == step)

    def step(self, first, last):
        for _ in range(first, last):
            self.send("step")
        return self.paused_at(last)

    def look(self, x, y, reach):
        self.send("look", rows=[1 / reach, 0, 0, -x / reach, 0, 1 / reach, 0, -y / reach, 0, 0, 0, 1], width=400,
                  height=400)


class ViewTest(ProgramTest):
    def view(self, *words):
        self.program = self.start("view", *words, "--port", 0, "--no-open")
        self.address = self.program.stdout.readline().strip()
        self.assertRegex(self.address, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        self.url = urlsplit(self.address)
        self.addCleanup(self.interrupt, self.program)

    def interrupt(self, program):
        """Also lets the sanitizers have their say."""
        program.send_signal(signal.SIGINT)
        self.assertEqual(program.wait(120), 130, program.stderr.read())

    def connect(self, **options):
        page = Page(self.address, **options)
        self.addCleanup(page.socket.shutdown)
        return page

    def flock(self, *words):
        self.view(self.write("flock.yaml", FLOCK), *words)
        return self.connect()

    def get(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.url.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request(method, path, headers=headers)
        return connection.getresponse()


class Guards(ViewTest):
    def test_requests_need_the_token_our_host_and_our_origin(self):
        self.view(self.write("flock.yaml", FLOCK))
        home, port = self.url.path, self.url.port
        self.assertIn(b"<title>Throng</title>", self.get(home).read())
        self.assertIn("default-src 'none'", self.get(home).getheader("Content-Security-Policy"))
        self.assertIn("javascript", self.get(home + "main.js").getheader("Content-Type"))
        self.assertEqual(self.get(home[:-1]).getheader("Location"), home[1:])
        for path in ["/", "/main.js", "/socket", home[:-2] + "/", home[:-2] + "x/", home[:-1] + "0/"]:
            self.assertEqual(self.get(path).status, 403, path)
        for host in ["localhost:9999", "LOCALHOST", "[::1]:80"]:  # as through a tunnel
            self.assertEqual(self.get(home, Host=host, Origin=f"http://{host}").status, 200, host)
        for host in ["example.test", f"localhost.example.test:{port}", "127.0.0.1.example.test", "192.0.2.1", ""]:
            self.assertEqual(self.get(home, Host=host).status, 403, host)
        for origin in ["http://example.test", "null", f"http://127.0.0.1:{port + 1}"]:
            self.assertEqual(self.get(home, Origin=origin).status, 403, origin)
            self.assertRaises(websocket.WebSocketBadStatusException, self.connect, origin=origin)
        self.assertRaises(websocket.WebSocketBadStatusException, Page, f"http://127.0.0.1:{port}/{'0' * 32}/")

        for path in ["flock.yaml", "../flock.yaml", "%2e%2e/flock.yaml", f"/{self.folder}/flock.yaml", "socket"]:
            self.assertIn(self.get(home + path).status, (403, 404), path)
        self.assertEqual(self.get(home + "new.js", method="PUT").status, 405)

    def test_it_listens_on_loopback_alone(self):
        self.view()
        with open("/proc/net/tcp") as table:
            listeners = [row[1] for row in map(str.split, table) if row[3] == "0A"]
        self.assertEqual([place for place in listeners if place.endswith(f":{self.url.port:04X}")],
                         [f"0100007F:{self.url.port:04X}"])

    def closing_code(self, *frames):
        """Sends each (opcode, bytes, is final), and gives the code of the server's Close, after which comes nothing."""
        link = self.connect().socket
        for opcode, data, final in frames:
            link.send_frame(websocket.ABNF.create_frame(data, opcode, final))
        while (frame := link.recv_frame()).opcode != CLOSE:
            pass
        self.assertEqual(link.sock.recv(1), b"")
        return int.from_bytes(frame.data, "big")

    def test_a_close_is_answered(self):
        self.flock()
        for data, code in [(b"", 1000), (b"\x03\xe9bye", 1001), (b"\x0f\xa0", 4000), (b"\x03", 1002),
                           (b"\x03\xed", 1002), (b"\x03\xe8\xff", 1007)]:
            self.assertEqual(self.closing_code((CLOSE, data, 1)), code)
        self.assertEqual(self.closing_code((TEXT, b"{", 0), (CLOSE, b"", 1)), 1000)

    def test_a_command_may_come_in_fragments_with_pings_between(self):
        page = self.flock("--paused")
        page.paused_at(0)
        for opcode, data, final in [(TEXT, b'{"do": "st', 0), (PING, b"there?", 1), (MORE, b"", 0), (PONG, b"", 1),
                                    (MORE, b'ep", "note": "\xc3', 0), (PING, b"", 1)]:
            page.socket.send_frame(websocket.ABNF.create_frame(data, opcode, final))
            if opcode == PING:
                while (frame := page.socket.recv_frame()).opcode != PONG:
                    pass
                self.assertEqual(frame.data, data)
        page.socket.send_frame(websocket.ABNF.create_frame(b'\xa9"}', MORE, 1))
        page.paused_at(1)
        page.step(1, 2)

    def test_long_or_broken_messages_end_the_connection_and_odd_ones_do_nothing(self):
        page = self.flock("--paused")
        digest = page.paused_at(0)["digest"]
        for code, *frames in [(1009, (TEXT, json.dumps({"do": "step", "padding": "x" * 20000}), 1)),
                              (1009, (TEXT, b" " * 9000, 0), (MORE, b" " * 9000, 0)),
                              (1008, (TEXT, b"{", 1)), (1008, (TEXT, b"[]", 1)), (1007, (TEXT, b"\xff", 1)),
                              (1003, (BINARY, b"{}", 1)), (1002, (MORE, b"{}", 1)),
                              (1002, (TEXT, b"{", 0), (TEXT, b"}", 1))]:
            self.assertEqual(self.closing_code(*frames), code)
        for verb in ["look", "drawn", "inspect", "open", "gallery", "excite", "touch", "seek", "unknown"]:
            page.send(verb, rows=[1e300] * 12, width=-1, height=1e300, frames=1e300, id=1e300, name="flock.yaml", at=7)
        page.send("pause")
        self.assertEqual(page.paused_at(0)["digest"], digest)

    def test_bad_usage(self):
        self.refused("view", self.write("bad.yaml", "grups: {}\n"), "--no-open", says=["bad.yaml:1:1", "groups"])
        self.refused("view", "--host", "here", "--no-open", says="numeric address")
        with socket.create_server(("127.0.0.1", 0)) as taken:
            self.refused("view", "--port", taken.getsockname()[1], "--no-open", says="cannot listen")


class Watching(ViewTest):
    def test_frames_hold_what_export_gives_and_watching_keeps_the_digest(self):
        page = self.flock("--steps", 200, "--speed", 2000)
        page.look(0, 0, 5)
        page.send("inspect", id=3)
        status = page.paused_at(200)
        summary = self.summary("flock.yaml", "--steps", 200, "--out", "run")
        self.assertEqual(status["digest"], summary["digest"])

        page.look(0, 0, 30)
        birds = page.next("frame", lambda frame: frame["step"] == 200)["groups"][0]
        rows = parse_csv(self.throng("export", "run", "--step", "last").stdout)
        self.assertEqual((birds["id"], birds["count"]), (0, 30))
        for i, (row, point) in enumerate(zip(rows, points(birds))):
            self.assertLess(math.dist(point, (float(row["x"]), float(row["y"]))), 1e-5)
            self.assertAlmostEqual(birds["direction"][i], 127 * float(row["vx"]), delta=1.01)
            self.assertAlmostEqual(birds["direction"][30 + i], 127 * float(row["vy"]), delta=1.01)

        page.send("inspect", id=3)
        self.assertIn("birds", page.next("agent")["state"])
        self.assertEqual(list(page.latest["measures"]["table"][-3:]), [200, *summary["measures"].values()])

    def test_slow_and_closed_pages_do_not_hold_up_the_run(self):
        mute = self.flock("--steps", 40, "--agents", 15000, "--paused", "--speed", 0, "--threads", 1)
        for step in range(3):
            mute.next("frame", lambda frame: frame["step"] == step, draw=False)
            mute.send("step")
        stuck = self.connect(sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)])
        for _ in range(100):
            stuck.send("drawn")
            stuck.look(0, 0, 1000)
        self.connect().socket.shutdown()
        page = self.connect()
        page.send("play")
        page.paused_at(40)
        mute.next("status", lambda status: status["step"] == 40, draw=False)
        self.assertEqual(mute.frames, 3)
        self.assertLess(mute.latest["frame"]["step"], 40)
        mute.send("drawn")
        self.assertEqual(mute.next("frame")["step"], 40)  # the newest, not the next

    def test_a_crowd_is_thinned_and_a_close_look_gets_all_that_is_there(self):
        page = self.flock("--agents", 60000, "--paused", "--set", "measures=[birds.count]")
        page.paused_at(0)
        self.summary("flock.yaml", "--agents", 60000, "--steps", 0, "--out", "run", "--set", "measures=[birds.count]")
        rows = parse_csv(self.throng("export", "run").stdout)
        page.look(0, 0, 1000)
        crowd = page.next("frame")["groups"][0]
        self.assertEqual(crowd["total"], 60000)
        self.assertAlmostEqual(crowd["count"], 400 * 400 / 6, delta=500)
        self.assertNotIn("id", crowd)

        page.look(100, -200, 50)
        close = page.next("frame")["groups"][0]
        inside = {int(row["id"]): (float(row["x"]), float(row["y"])) for row in rows
                  if abs(float(row["x"]) - 100) < 50 and abs(float(row["y"]) + 200) < 50}
        sent = dict(zip(close["id"], points(close)))
        self.assertEqual(list(sent), sorted(sent))
        self.assertLess(len(sent), 2 * len(inside))
        for agent, point in inside.items():
            self.assertLess(math.dist(sent[agent], point), 0.01)

    def test_the_gallery_previews_and_opens_examples(self):
        self.view("--paused")
        page = self.connect()
        agents = {example["name"]: example["agents"] for example in page.next("gallery")["examples"]}
        self.assertEqual([agents[name] for name in ["boids", "gray-scott", "rescaling"]], [10, 0, 6])
        preview = page.next("preview")
        self.assertIn(preview["scene"]["title"], agents)
        self.assertGreater(preview["frames"][-1]["step"], 0)
        page.send("open", name="gathering")
        page.send("excite", at=[3, 4])
        page.step(0, 2)
        page.send("excite", at=[3, 4])
        seen = page.step(2, 9)["digest"]
        page.send("save")
        self.assertEqual(self.summary(self.write("saved.yaml", page.next("scenario")["yaml"]))["digest"], seen)
        self.assertNotEqual(self.summary("gathering", "--steps", 9)["digest"], seen)
        page.send("gallery")
        page.next("gallery")

    def test_an_html_replay_holds_the_frames_that_were_asked_for(self):
        self.write("flock.yaml", FLOCK)
        self.refused("render", "flock.yaml", "-o", "out.html", "--trails", says="--trails")
        self.refused("render", "flock.yaml", "-o", "out.html", "--from", 21, says="--from")
        self.throng("render", "flock.yaml", "-o", "out.html", "--from", 4, "--every", 7, "--step", 19)
        lines = self.read("out.html").split('type="text/plain">')[1].split("</script>")[0].split()
        *frames, replay = [unpack(zlib.decompress(base64.b64decode(line))) for line in lines]
        self.assertEqual([frame["step"] for frame in frames], [4, 11, 18, 19])
        self.assertEqual(list(replay["steps"]), [4, 11, 18, 19])
        measures = self.summary("flock.yaml", "--steps", 19, "--out", "run")["measures"]
        self.assertEqual(list(replay["table"][-3:]), [19, *measures.values()])
        rows = parse_csv(self.throng("export", "run", "--step", "last").stdout)
        for row, point in zip(rows, points(frames[-1]["groups"][0]), strict=True):
            self.assertLess(math.dist(point, (float(row["x"]), float(row["y"]))), 1e-3)

    def test_a_replay_gives_any_frame(self):
        self.summary(self.write("flock.yaml", FLOCK), "--out", "run", "--set", "record={frames: 5, measures: 10}")
        self.refused("view", "run", "--seed", 2, "--no-open", says="recorded run")
        self.view("run")
        page = self.connect()
        replay = page.next("replay")
        self.assertEqual(list(replay["steps"]), [0, 5, 10, 15, 20])
        self.assertEqual(list(replay["table"][::3]), [0, 10, 20])
        for asked, step in [(3, 15), (1, 5), (99, 20), (-1, 0)]:
            page.send("seek", frame=asked)
            frame = page.next("frame")
            first = parse_csv(self.throng("export", "run", "--step", step).stdout)[0]
            self.assertEqual(frame["step"], step)
            self.assertAlmostEqual(points(frame["groups"][0])[0][0], float(first["x"]), places=5)


if __name__ == "__main__":
    unittest.main()
