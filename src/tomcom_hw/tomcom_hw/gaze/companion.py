"""Neon and Invisible, through the Companion app and the vendor's asynchronous API."""

import asyncio
import logging
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import nan
from typing import Any, cast

import av
import numpy as np
from numpy.typing import NDArray
from pupil_labs.realtime_api import Device, DeviceError, RTSPGazeStreamer, RTSPVideoFrameStreamer
from pupil_labs.realtime_api.models import Sensor, Status
from pupil_labs.realtime_api.streaming.base import RTSPRawStreamer, SDPDataNotAvailableError
from pupil_labs.realtime_api.streaming.eye_events import BlinkEventData
from pupil_labs.realtime_api.time_echo import TimeOffsetEstimator

from tomcom_hw.gaze.blinks import MILLISECOND, Blinks
from tomcom_hw.gaze.feed import CLOCK, EVENTS, GAZE, VIDEO, Feed
from tomcom_hw.gaze.link import START_SECONDS, Job
from tomcom_hw.gaze.samples import Sample
from tomcom_hw.gaze.settings import GazeSettings
from tomcom_hw.screen.lens import Lens
from tomcom_ros.core.conversion import NANOSECONDS

ANSWER_SECONDS = 2.0
SYNC_SECONDS = 2.0
ECHOES = 8
BLINK_EVENT = struct.pack("!i", 4)  # how its packet starts
UNREADABLE = (KeyError, ValueError, struct.error, av.FFmpegError, SDPDataNotAvailableError)

# They log a traceback for each bad packet; the diagnostics say it once.
for _library in ("aiortsp", "pupil_labs"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


class Companion:
    """Polls the phone's status, since an unknown entry would end the library's subscription."""

    def __init__(self, settings: GazeSettings, feed: Feed) -> None:
        self._settings, self._feed = settings, feed
        self._blinks = Blinks(settings.closed_eye)
        feed.use(self._blinks)

    def jobs(self) -> dict[str, Job]:
        jobs: dict[str, Job] = {
            CLOCK: self._keep_time,
            GAZE: self._stream_gaze,
            VIDEO: self._stream_video,
        }
        return jobs | {EVENTS: self._stream_events} if self._settings.model == "neon" else jobs

    async def _status(self) -> Status:
        async with Device(self._settings.address, self._settings.port) as device:
            return await asyncio.wait_for(device.get_status(), ANSWER_SECONDS)

    def _url(self, sensor: Sensor | None, name: str) -> str:
        # The phone may name an address of another of its networks, so keep the one that works.
        url = sensor and sensor._replace(ip=self._settings.address).url
        if not url:
            raise ConnectionError(f"the phone says that {name} not connected")
        return url

    async def _keep_time(self) -> None:
        while True:
            phone = (await self._status()).phone
            self._feed.notes["battery (%)"] = phone.battery_level
            if not phone.time_echo_port:
                raise ConnectionError("the Companion app is too old to tell its time")
            echo = TimeOffsetEstimator(self._settings.address, phone.time_echo_port)
            asking = echo.estimate(ECHOES, time_fn_ms=lambda: self._feed.now() // MILLISECOND)
            if not (answers := await asyncio.wait_for(asking, ANSWER_SECONDS)):
                raise ConnectionError("the phone does not tell its time")
            trips, offsets = answers.roundtrip_duration_ms, answers.time_offset_ms
            trip, offset = min(zip(trips.measurements, offsets.measurements, strict=True))
            # Both ends round to milliseconds, which adds to the uncertainty.
            self._feed.clock.measure(
                offset * MILLISECOND, (trip + 2) * MILLISECOND, self._feed.now()
            )
            self._feed.causes.pop(CLOCK, None)
            await asyncio.sleep(SYNC_SECONDS)

    async def _stream_gaze(self) -> None:
        url = self._url((await self._status()).direct_gaze_sensor(), "the glasses are")
        await self._receive(GAZE, RTSPGazeStreamer(url, timeout=START_SECONDS), self._on_gaze)

    def _on_gaze(self, datum: Any) -> None:
        # One kind of packet has a point for each eye, and none for both.
        points = [datum] if hasattr(datum, "x") else [datum.left, datum.right]
        x, y = sum(p.x for p in points) / len(points), sum(p.y for p in points) / len(points)
        unknown = "" if datum.worn else "glasses off"
        if hasattr(datum, "eyelid_aperture_left"):
            aperture = max(datum.eyelid_aperture_left, datum.eyelid_aperture_right) / 1000
            self._feed.notes["blinks"] = "detected" if self._blinks.reporting else "guessed"
        else:
            aperture, self._feed.notes["blinks"] = nan, "not detected"
        if (stamp := self._feed.clock.stamp(datum.timestamp_unix_seconds)) is not None:
            self._feed.gaze(Sample(stamp, x, y, unknown=unknown, aperture=aperture))

    async def _stream_events(self) -> None:
        while not ((sensor := (await self._status()).direct_eye_events_sensor()) and sensor.url):
            await asyncio.sleep(SYNC_SECONDS)
        # Read raw: the library's parser hides the keep-alive packets that show the stream to work.
        streamer = RTSPRawStreamer(self._url(sensor, "eye events are"), timeout=START_SECONDS)
        try:
            await self._receive(GAZE, streamer, self._on_event)
        finally:
            self._blinks.reporting = False

    def _on_event(self, packet: Any) -> None:
        self._blinks.reporting = True
        if packet.raw.startswith(BLINK_EVENT):
            blink, clock = BlinkEventData.from_raw(packet), self._feed.clock
            start = clock.stamp(blink.start_time_ns / NANOSECONDS)
            end = clock.stamp(blink.end_time_ns / NANOSECONDS)
            if start is not None and end is not None:
                self._blinks.report(start, end)

    async def _stream_video(self) -> None:
        url = self._url((await self._status()).direct_world_sensor(), "the scene camera is")
        given = self._settings.lens
        lens = given.build() if given else None
        matrix, distortion = (lens.matrix, lens.distortion) if lens else await self._calibration()

        def on_frame(datum: Any) -> None:
            nonlocal lens
            size = (datum.av_frame.width, datum.av_frame.height)
            lens = lens or Lens(matrix, distortion, size)
            stamp = self._feed.clock.stamp(datum.timestamp_unix_seconds)
            self._feed.frame(stamp, size, lens, partial(_grey, datum.av_frame))

        await self._receive(VIDEO, RTSPVideoFrameStreamer(url, timeout=START_SECONDS), on_frame)

    async def _calibration(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        with suppress(DeviceError, ValueError, IndexError):
            async with Device(self._settings.address, self._settings.port) as device:
                found = await asyncio.wait_for(device.get_calibration(), ANSWER_SECONDS)
            matrix = np.array(found.scene_camera_matrix, dtype=float)
            distortion = np.array(found.scene_distortion_coefficients, dtype=float)
            # The library checks nothing of what it reads.
            if np.isfinite([*matrix.flat, *distortion]).all() and matrix[2, 2] == 1 < matrix[0, 0]:
                return matrix, distortion
        raise ConnectionError("it gives no calibration, so gaze.yaml needs a 'lens'")

    async def _receive(
        self, name: str, streamer: RTSPRawStreamer, deliver: Callable[[Any], None]
    ) -> None:
        async with streamer:
            while True:
                try:
                    async for datum in streamer.receive():
                        deliver(datum)
                    raise ConnectionError("the stream has ended")
                except UNREADABLE:
                    # A bad packet ends the library's iterator, but not the connection.
                    self._feed.junk(name)


def _grey(frame: av.VideoFrame) -> NDArray[np.uint8]:
    """The brightness plane as it is, which costs far less than a conversion."""
    if frame.format.name not in ("yuv420p", "yuvj420p"):
        frame = frame.reformat(format="gray")
    plane = frame.planes[0]
    rows = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)
    return np.ascontiguousarray(rows[: frame.height, : frame.width])
