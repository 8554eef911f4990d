"""A Pupil Core with Pupil Capture: a remote that answers, and a port that publishes."""

import asyncio
import random
import time
from argparse import Namespace
from statistics import fmean
from typing import Any

import cv2
import msgpack
import numpy as np
import zmq
from zmq.asyncio import Context

from tomcom_hw.screen.lens import Lens
from tomcom_sim.stand_ins.process import serve
from tomcom_sim.stand_ins.pupil_core_matching import CONFIDENT, Matcher, Pupil
from tomcom_sim.stand_ins.wearer import FRAME_RATE, Wearer, common_options

LOOPBACK = "127.0.0.1"
GOOD, POOR = 0.98, 0.1  # confidences
RADIAL = Lens(
    np.array([[800.0, 0, 640], [0, 800, 360], [0, 0, 1]]),
    np.array([-0.3, 0.15, 0, 0, 0.03, 0.1, 0, 0.1]),
    (1280, 720),
)
FISHEYE = Lens(
    np.array([[830.0, 0, 960], [0, 830, 540], [0, 0, 1]]),
    np.array([-0.14, 0.02, 0.0, 0.0]),
    (1920, 1080),
    fisheye=True,
)


class Capture(Wearer):
    def __init__(self, options: Namespace) -> None:
        super().__init__(FISHEYE if options.fisheye else RADIAL, 120, options)
        self._jpegs = [cv2.imencode(".jpg", picture)[1] for picture in self.pictures()]
        self._format = "jpeg"
        self._confidences = (GOOD, GOOD)
        self._port = options.port
        self._questions: set[str] = set()
        self._random = random.Random(0)
        self._context: Context | None = None

    def about(self) -> dict[str, Any]:
        """The content of a gaze.yaml that leads to this stand-in."""
        lens = self.lens_settings()
        return {"model": "core", "address": LOOPBACK, "port": self._port, "lens": lens}

    async def appear(self) -> None:
        """Answer on the same port as before, but publish on a new one, as Capture does."""
        self._context = Context()
        # Unlike REP, a ROUTER can leave a question unanswered.
        self._remote = self._context.socket(zmq.ROUTER)
        self._remote.bind(f"tcp://{LOOPBACK}:{self._port or '*'}")
        self._port = int(self._remote.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
        self._data = self._context.socket(zmq.PUB)
        self._data.bind(f"tcp://{LOOPBACK}:*")
        self._answering = asyncio.create_task(self._answer())

    def vanish(self) -> None:
        if self._context:
            self._answering.cancel()
            self._context.destroy(linger=0)
            self._context = None

    async def drop(self) -> None:
        self.vanish()
        await self.appear()

    async def reset(self) -> None:
        """As a restarted Capture: another data port, and another clock."""
        await self.drop()
        self.ahead += 7

    def picture_format(self, name: str) -> None:
        """As if another client had asked for jpeg, gray, yuv or bgr."""
        self._format = name

    def questions(self) -> list[str]:
        """Each kind of request that it has had."""
        return sorted(self._questions)

    def track(self, right: float = GOOD, left: float = GOOD) -> None:
        """Set each eye's confidence. A poorly tracked eye points to the wrong place."""
        self._confidences = (right, left)

    async def stream_gaze(self) -> None:
        """Each eye's camera runs at the rate, and the two take turns."""
        matcher = Matcher(self.rate)
        async for tick in self.ticks(2 * self.rate):
            pupils = matcher.add(self._pupil(tick % 2, tick / (2 * self.rate)))
            if pupils:
                topic = f"gaze.3d.{''.join(str(pupil.eye) for pupil in pupils)}."
                datum = {
                    "topic": topic,
                    "norm_pos": np.mean([pupil.position for pupil in pupils], axis=0).tolist(),
                    "confidence": fmean(pupil.confidence for pupil in pupils),
                    "timestamp": fmean(pupil.time for pupil in pupils) + self.ahead,
                    "base_data": [{"id": p.eye, "timestamp": p.time + self.ahead} for p in pupils],
                    "eye_centers_3d": {0: [20, 15, -20], 1: [-40, 15, -20]},  # as older versions
                }
                await self._publish(topic.encode(), datum)

    def _pupil(self, eye: int, t: float) -> Pupil:
        (x, y, shut), (width, height) = self.eyes(t), self.lens.size
        confidence = self._confidences[eye] if self.worn and not shut else POOR
        position = (x / width, 1 - y / height) if confidence >= CONFIDENT else (0.9, 0.9)
        return Pupil(eye, t, confidence, position)

    async def stream_video(self) -> None:
        width, height = self.lens.size
        async for tick in self.ticks(FRAME_RATE):
            if not self.camera_off:
                about = {"width": width, "height": height, "index": tick, "format": self._format}
                about["timestamp"] = tick / FRAME_RATE + self.ahead
                await self._publish(b"frame.world", about, self._picture(tick % self.frames))

    def _picture(self, number: int) -> bytes:
        if self._format == "jpeg":
            return bytes(self._jpegs[number])
        mode = cv2.IMREAD_COLOR if self._format == "bgr" else cv2.IMREAD_GRAYSCALE
        data = np.asarray(cv2.imdecode(self._jpegs[number], mode)).tobytes()
        return data + b"\x80" * len(data) if self._format == "yuv" else data

    async def _publish(self, topic: bytes, datum: dict[str, Any], *rest: bytes) -> None:
        if self._context:
            body = self._random.randbytes(20) if self.babbling else msgpack.packb(datum)
            await self._data.send_multipart([topic, body, *rest])

    async def _answer(self) -> None:
        while True:
            client, _, question, *more = await self._remote.recv_multipart()
            self._questions.add(question.decode(errors="replace"))
            answer = "Unknown command."
            if question == b"t":
                answer = repr(time.monotonic() + self.ahead)
            elif question == b"SUB_PORT":
                answer = self._data.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2]
            elif question == b"notify.frame_publishing.set_format":
                self._format, answer = msgpack.unpackb(more[0])["format"], "Notification received."
            if not self.silent:
                await self._remote.send_multipart([client, b"", answer.encode()])


async def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--fisheye", action="store_true", help="1920x1080 in place of 1280x720")
    capture = Capture(parser.parse_args())
    await capture.appear()
    streams = (capture.stream_gaze(), capture.stream_video())
    await asyncio.gather(serve(capture, capture.about()), *streams)


if __name__ == "__main__":
    asyncio.run(main())
