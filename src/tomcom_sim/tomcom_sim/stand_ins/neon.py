"""A Neon or an Invisible with its Companion app: status, calibration, time echo and RTSP."""

import asyncio
import random
import struct
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from aiohttp import web

from tomcom_sim.stand_ins.process import serve
from tomcom_sim.stand_ins.rtp import VideoLoop
from tomcom_sim.stand_ins.rtsp import LOOPBACK, Channel, converse
from tomcom_sim.stand_ins.scene import neon_lens
from tomcom_sim.stand_ins.wearer import FRAME_RATE, Wearer, common_options

Talk = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]

INVISIBLE_MATRIX = [[760.0, 0, 544], [0, 760, 540], [0, 0, 1]]
OPEN_EYE, SHUT_EYE = 10.0, 1.0  # millimetres
LID_SECONDS = 0.06  # to close, and to open
REPORT_SECONDS = 0.1  # from a blink's end to its event; the maker gives no figure
EVENT_RATE = 20
BLINK, KEEP_ALIVE = 4, 5  # kinds of eye event


class Phone(Wearer):
    def __init__(self, options: Namespace) -> None:
        lens = neon_lens()
        self._invisible = options.invisible
        if self._invisible:
            lens = replace(lens, matrix=np.array(INVISIBLE_MATRIX), size=(1088, 1080))
        super().__init__(lens, 200, options)
        self._video = VideoLoop(self.pictures(), self.lens.size, FRAME_RATE)
        self._channels = {
            "gaze": Channel("com.pupillabs.gaze1"),
            "world": Channel("H264", f"sprop-parameter-sets={self._video.parameter_sets}"),
        }
        if not self._invisible:
            self._channels["eye_events"] = Channel("events")  # the client ignores the name
        self._open_eye = OPEN_EYE
        self._events = not self._invisible
        self._epoch = time.time() - time.monotonic()
        self._packet_bytes = 9 if self._invisible else 89
        self._loss = 0.0
        self._ip = LOOPBACK
        self._extra: list[dict[str, Any]] = []
        self._random = random.Random(0)
        self._ports = {"http": options.port, "rtsp": 0, "echo": 0}
        self._servers: list[asyncio.Server] = []
        self._writers: set[asyncio.StreamWriter] = set()
        self._web: web.Server | None = None

    def about(self) -> dict[str, Any]:
        """The content of a gaze.yaml that leads to this stand-in."""
        about = {"model": "neon", "address": LOOPBACK, "port": self._ports["http"]}
        if self._invisible:
            about |= {"model": "invisible", "lens": self.lens_settings()}
        return about

    async def appear(self) -> None:
        """Listen, on the same ports as before."""
        self._web = web.Server(self._answer)
        loop = asyncio.get_running_loop()
        talks: dict[str, Talk] = {
            "rtsp": partial(converse, self._channels, lambda: self.silent),
            "echo": self._echo,
        }
        servers = {"http": await loop.create_server(self._web, LOOPBACK, self._ports["http"])}
        for name, talk in talks.items():
            accept = partial(self._accept, talk)
            servers[name] = await asyncio.start_server(accept, LOOPBACK, self._ports[name])
        self._ports = {name: s.sockets[0].getsockname()[1] for name, s in servers.items()}
        self._servers = list(servers.values())

    def vanish(self) -> None:
        """Refuse connections until `appear`."""
        for server in self._servers:
            server.close()
        self.drop()

    def drop(self) -> None:
        """Cut every open connection."""
        for writer in list(self._writers):
            writer.transport.abort()
        for connection in self._web.connections if self._web else ():
            connection.force_close()

    def reset(self) -> None:
        """As a restarted phone: the connections are gone, and its clock has moved."""
        self.drop()
        self.ahead += 7

    def wrap(self, after: float = 0.2) -> None:
        """Let the RTP clocks overflow soon."""
        for channel in self._channels.values():
            channel.wrap_at(self._clock(time.monotonic()) + after)

    def lose(self, share: float) -> None:
        """Lose this share of the video packets."""
        self._loss = share

    def packet_bytes(self, length: int) -> None:
        """Choose among the gaze formats: 9, 17, 25, 65, 89 or 105 bytes."""
        self._packet_bytes = length

    def open_eyes(self, millimetres: float = OPEN_EYE) -> None:
        """How far apart her lids are between blinks."""
        self._open_eye = millimetres

    def compute_fixations(self, on: bool) -> None:
        """The app's setting, without which it streams no eye events."""
        self._events = on
        self.drop()

    def delay_keyframe(self, seconds: float) -> None:
        """Give each new viewer no keyframe for this long."""
        self._channels["world"].keyframe_wait = seconds

    def announce(self, ip: str = LOOPBACK, model: str = "") -> None:
        """Name another address in the status, or add an entry of a kind that clients lack."""
        self._ip = ip
        self._extra = [{"model": model, "data": {}}] if model else []

    async def stream_gaze(self) -> None:
        async for tick in self.ticks(self.rate):
            if self._channels["gaze"].viewers:
                t = tick / self.rate
                payload = self._random.randbytes(13) if self.babbling else self._gaze(t)
                self._channels["gaze"].send(self._clock(t), [payload])

    async def stream_events(self) -> None:
        """A blink is reported once it is over. Keep-alive packets fill the time between."""
        reported = self._blink
        async for tick in self.ticks(EVENT_RATE):
            t, payloads = tick / EVENT_RATE, []
            if self._blink != reported and t >= self._blink[1] + REPORT_SECONDS:
                reported = self._blink
                start, end = (round(self._clock(edge) * 1e9) for edge in reported)
                payloads = [struct.pack("!iqq", BLINK, start, end)]
            elif tick % (EVENT_RATE // 4) == 0:
                payloads = [struct.pack("!i", KEEP_ALIVE)]
            if self._events:
                self._channels["eye_events"].send(self._clock(t), payloads)

    async def stream_video(self) -> None:
        async for tick in self.ticks(FRAME_RATE):
            payloads = self._video.frames[tick % self.frames]
            if self.babbling:
                payloads = [self._random.randbytes(200) for _ in range(4)]
            if not self.camera_off:
                kept = (p for p in payloads if self._random.random() >= self._loss)
                key = tick % self.frames % self._video.keyframe_every == 0
                self._channels["world"].send(self._clock(tick / FRAME_RATE), kept, keyframe=key)

    def _clock(self, t: float) -> float:
        return self._epoch + t + self.ahead

    def _gaze(self, t: float) -> bytes:
        # Like the real ones, it goes on giving numbers, and says "worn", during a blink.
        x, y, shut = self.eyes(t)
        worn = 255 * self.worn
        if self._packet_bytes == 17:
            return struct.pack(">ffBff", x - 5, y, worn, x + 5, y)
        eyes, each = [0.0] * 14, [x - 5, y, x + 5, y]
        closed = shut * min(
            1, (t - self._blink[0]) / LID_SECONDS, (self._blink[1] - t) / LID_SECONDS
        )
        lids = [0.0, 0.0, self._open_eye + closed * (SHUT_EYE - self._open_eye)] * 2
        rest = {9: [], 25: each, 65: eyes, 89: eyes + lids, 105: eyes + lids + each}
        numbers = rest[self._packet_bytes]
        return struct.pack(f">ffB{len(numbers)}f", x, y, worn, *numbers)

    async def _accept(
        self, talk: Talk, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._writers.add(writer)
        try:
            await talk(reader, writer)
        finally:
            self._writers.discard(writer)
            writer.close()

    async def _echo(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while theirs := await reader.readexactly(8):
                if not self.silent:
                    ours = int(self._clock(time.monotonic()) * 1000)
                    writer.write(theirs + struct.pack(">Q", ours))

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        while self.silent:
            await asyncio.sleep(0.1)
        if self.babbling:
            return web.Response(body=self._random.randbytes(100))
        if request.path.endswith("/calibration.bin") and not self._invisible:
            camera = [*self.lens.matrix.flat, *self.lens.distortion.flat, *np.eye(4).flat]
            return web.Response(body=struct.pack("<B6s99dI", 1, b"000000", *camera * 3, 0))
        if request.path != "/api/status":
            return web.json_response({"message": "Not found"}, status=404)
        socket = web.WebSocketResponse()
        if not socket.can_prepare(request):
            return web.json_response({"message": "Success", "result": self._status()})
        await socket.prepare(request)
        for component in self._status():
            await socket.send_json(component)
        async for _ in socket:
            pass
        return socket

    def _status(self) -> list[dict[str, Any]]:
        phone = {
            "battery_level": 100,
            "battery_state": "OK",
            "device_id": "stand-in",
            "device_name": "stand-in",
            "ip": self._ip,
            "memory": 10**10,
            "memory_state": "OK",
            "time_echo_port": self._ports["echo"],
        }
        connected = {"gaze": True, "world": not self.camera_off, "eye_events": self._events}
        sensors = [
            {
                "sensor": name,
                "conn_type": "DIRECT",
                "connected": connected[name],
                "ip": self._ip,
                "port": self._ports["rtsp"],
                "params": f"camera={name}",
                "protocol": "rtsp",
                "stream_error": False,
            }
            for name in self._channels
        ]
        status = [{"model": "Phone", "data": phone}, *self._extra]
        return status + [{"model": "Sensor", "data": sensor} for sensor in sensors]


async def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--invisible", action="store_true", help="no eyelids, no calibration")
    phone = Phone(parser.parse_args())
    await phone.appear()
    streams = (phone.stream_gaze(), phone.stream_events(), phone.stream_video())
    await asyncio.gather(serve(phone, phone.about()), *streams)


if __name__ == "__main__":
    asyncio.run(main())
