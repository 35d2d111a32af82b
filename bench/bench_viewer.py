"""What streaming frames costs the engine. The page is stood in for by a client that takes each frame and draws none."""

import json
import struct
import subprocess
import time
from dataclasses import dataclass
from typing import Any

import websocket

from harness import THRONG, best_times, heading, report, throng_run

SCENARIO = "flock"
WIDTH, HEIGHT = 1616, 978  # the stage of a 1920 x 1080 window


@dataclass
class Stream:
    seconds: float = 0
    frames: int = 0
    bytes: int = 0
    agents: int = 0  # in the last frame


def receive(socket: Any) -> tuple[dict[str, Any], int]:
    packet = socket.recv()
    return json.loads(packet[struct.unpack_from("<I", packet)[0]:]), len(packet)


def watch(socket: Any) -> Stream:
    """Looks at the whole world, plays the run, and waits for its end."""
    while (message := receive(socket)[0])["type"] != "status":
        if message["type"] == "live":
            gain = 2 / message["scene"]["size"][1]
            rows = [gain * HEIGHT / WIDTH, 0, 0, 0, 0, gain, 0, 0, 0, 0, 0, 1]
            socket.send(json.dumps({"do": "look", "rows": rows, "width": WIDTH, "height": HEIGHT}))
    socket.send(json.dumps({"do": "drawn"}))
    socket.send(json.dumps({"do": "play"}))
    stream, start = Stream(), time.perf_counter()
    while True:
        message, size = receive(socket)
        if message["type"] == "notice":
            stream.seconds = time.perf_counter() - start
            return stream
        if message["type"] == "frame":
            socket.send(json.dumps({"do": "drawn"}))
            stream.frames += 1
            stream.bytes += size
            stream.agents = message["groups"][0]["count"]


def stream_run(flags: list[object]) -> Stream:
    command = [THRONG, "view", SCENARIO, *flags, "--threads", 1, "--paused", "--speed", 0, "--port", 0, "--no-open"]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as program:
        try:
            assert program.stdout
            address = program.stdout.readline().strip().replace("http", "ws", 1) + "socket"
            return watch(websocket.create_connection(address, http_no_proxy=["127.0.0.1"]))
        finally:
            program.kill()


def compare(agents: int, steps: int, judged: bool) -> None:
    flags: list[object] = ["--agents", agents, "--steps", steps]
    streams: list[Stream] = []

    def watched() -> float:
        streams.append(stream_run(flags))
        return streams[-1].seconds

    best = best_times({"alone": lambda: float(throng_run(SCENARIO, *flags).json["step_seconds"]), "watched": watched},
                      rounds=3)
    stream = min(streams, key=lambda each: each.seconds)
    heading(f"Viewer: {agents:,} agents, one thread, frames and live measures")
    report("slower than unwatched", 100 * (best["watched"] / best["alone"] - 1), "%", at_most=20 if judged else None)
    report("steps", steps / stream.seconds, "a second")
    report("frames", stream.frames / stream.seconds, "a second", at_least=30 if judged else None)
    report("agents in a frame", stream.agents / 1000, "thousand")
    report("size of a frame", stream.bytes / stream.frames / 1e6, "MB")


if __name__ == "__main__":
    compare(100_000, 200, judged=True)
    compare(1_000_000, 20, judged=False)
