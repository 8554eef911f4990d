"""Pupil Core, through Pupil Capture's ZMQ interface."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import cv2
import msgpack
import numpy as np
import zmq
from numpy.typing import NDArray
from zmq.asyncio import Context, Socket

from tomcom_hw.gaze.best_eye import BestEye, core_sample
from tomcom_hw.gaze.feed import CLOCK, GAZE, VIDEO, Feed
from tomcom_hw.gaze.link import Job
from tomcom_hw.gaze.settings import GazeSettings
from tomcom_ros.core.conversion import NANOSECONDS

ANSWER_SECONDS = 1.0
SYNC_SECONDS = 2.0
ECHOES = 20
FRAMES_QUEUED = 4
UNREADABLE = (ValueError, KeyError, TypeError, IndexError, OverflowError, msgpack.UnpackException)


class PupilCore:
    """Changes nothing in Capture: other programs may rely on its clock and picture format."""

    def __init__(self, settings: GazeSettings, feed: Feed) -> None:
        assert settings.lens
        self._settings, self._feed = settings, feed
        self._lens = settings.lens.build()
        feed.use(BestEye())
        feed.notes["blinks"] = "detected"

    def jobs(self) -> dict[str, Job]:
        return {
            CLOCK: self._keep_time,
            GAZE: partial(self._subscribe, GAZE, "gaze.", 1000, self._on_gaze),
            VIDEO: partial(self._subscribe, VIDEO, "frame.world", FRAMES_QUEUED, self._on_frame),
        }

    @contextmanager
    def _socket(self, kind: int, port: int, queue: int = 1) -> Iterator[Socket]:
        """Each attempt has new sockets: one that missed an answer refuses to ask again."""
        with Context.instance().socket(kind) as socket:
            socket.linger, socket.rcvhwm = 0, queue
            socket.connect(f"tcp://{self._settings.address}:{port}")
            yield socket

    async def _ask(self, remote: Socket, question: str) -> float:
        await asyncio.wait_for(remote.send_string(question), ANSWER_SECONDS)
        answer = await asyncio.wait_for(remote.recv(), ANSWER_SECONDS)
        try:
            return float(answer)
        except ValueError:
            raise ConnectionError("what answers is not Pupil Capture") from None

    async def _keep_time(self) -> None:
        with self._socket(zmq.REQ, self._settings.port) as remote:
            while True:
                echoes = []
                for _ in range(ECHOES):
                    before = self._feed.now()
                    theirs = round(await self._ask(remote, "t") * NANOSECONDS)
                    after = self._feed.now()
                    echoes.append((after - before, (before + after) // 2 - theirs))
                trip, offset = min(echoes)
                self._feed.clock.measure(offset, trip, after)
                self._feed.causes.pop(CLOCK, None)
                await asyncio.sleep(SYNC_SECONDS)

    async def _subscribe(
        self, name: str, topic: str, queue: int, deliver: Callable[..., None]
    ) -> None:
        # Capture chooses a new data port at each start.
        with self._socket(zmq.REQ, self._settings.port) as remote:
            port = int(await self._ask(remote, "SUB_PORT"))
        with self._socket(zmq.SUB, port, queue) as socket:
            socket.subscribe(topic)
            while True:
                parts = await socket.recv_multipart()
                try:
                    deliver(msgpack.unpackb(parts[1], strict_map_key=False), *parts[2:])
                except UNREADABLE:
                    self._feed.junk(name)
                await asyncio.sleep(0)  # a full queue must not starve the other jobs

    def _on_gaze(self, datum: dict[str, Any]) -> None:
        x, y = map(float, datum["norm_pos"])
        confidence, least = float(datum["confidence"]), self._settings.min_confidence
        if (stamp := self._feed.clock.stamp(float(datum["timestamp"]))) is not None:
            self._feed.gaze(core_sample(stamp, (x, y), confidence, self._lens.size, least))

    def _on_frame(self, about: dict[str, Any], data: bytes) -> None:
        size = (int(about["width"]), int(about["height"]))
        stamp = self._feed.clock.stamp(float(about["timestamp"]))
        self._feed.frame(stamp, size, self._lens, partial(self._grey, about["format"], data))

    def _grey(self, kind: str, data: bytes) -> NDArray[np.uint8]:
        width, height = self._lens.size
        raw = np.frombuffer(data, np.uint8)
        picture: Any = None
        if kind == "jpeg" and data:
            picture = cv2.imdecode(raw, cv2.IMREAD_GRAYSCALE)
        elif kind == "bgr" and raw.size == 3 * width * height:
            picture = cv2.cvtColor(raw.reshape(height, width, 3), cv2.COLOR_BGR2GRAY)
        elif kind in ("gray", "yuv") and raw.size >= width * height:
            picture = raw[: width * height].reshape(height, width)
        if picture is None or picture.shape != (height, width):
            self._feed.junk(VIDEO)
            return np.zeros((height, width), np.uint8)
        return np.asarray(picture, np.uint8)
