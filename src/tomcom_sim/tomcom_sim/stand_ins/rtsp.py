"""Just enough of an RTSP server for a client that plays one stream over UDP."""

import asyncio
import re
import socket
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from tomcom_sim.stand_ins import rtp

LOOPBACK = "127.0.0.1"


@dataclass
class Viewer:
    port: int
    reported: float | None = None
    joined: float = field(default_factory=time.monotonic)


class Channel:
    """One stream, and those who play it. Times are the device's, in Unix seconds."""

    def __init__(self, encoding: str, parameters: str = "") -> None:
        self.description = (
            f"v=0\r\ns=stand-in\r\nt=0 0\r\nm=video 0 RTP/AVP {rtp.PAYLOAD_TYPE}\r\n"
            f"a=rtpmap:{rtp.PAYLOAD_TYPE} {encoding}/{rtp.CLOCK_RATE}\r\na=control:*\r\n"
        ) + (parameters and f"a=fmtp:{rtp.PAYLOAD_TYPE} {parameters}\r\n")
        self.viewers: dict[object, Viewer] = {}
        self.keyframe_wait = 0.0  # seconds for which a new viewer gets no keyframe
        self._shift = 0
        self._sequence = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind((LOOPBACK, 0))

    def wrap_at(self, seconds: float) -> None:
        """Set the 32-bit clock so that it overflows then."""
        self._shift = -round(seconds * rtp.CLOCK_RATE)
        for viewer in self.viewers.values():
            viewer.reported = None

    def send(self, seconds: float, payloads: Iterable[bytes], *, keyframe: bool = False) -> None:
        ticks = round(seconds * rtp.CLOCK_RATE) + self._shift
        for viewer in self.viewers.values():
            # A client delivers nothing before the first report.
            if viewer.reported is None or abs(seconds - viewer.reported) >= 1:
                viewer.reported = seconds
                self._socket.sendto(rtp.sender_report(seconds, ticks), (LOOPBACK, viewer.port + 1))
        joined_by = time.monotonic() - self.keyframe_wait * keyframe
        viewers = [viewer for viewer in self.viewers.values() if viewer.joined <= joined_by]
        for payload in payloads:
            self._sequence += 1
            for viewer in viewers:
                data = rtp.packet(self._sequence, ticks, payload)
                self._socket.sendto(data, (LOOPBACK, viewer.port))


async def converse(
    channels: dict[str, Channel],
    silent: Callable[[], bool],
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
) -> None:
    """Serve one connection. A stream's address ends in `?camera=<its name>`."""
    port = 0
    try:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                request = (await reader.readuntil(b"\r\n\r\n")).decode()
                if silent():
                    continue
                method, channel = request.split()[0], channels[_field(r"camera=(\w+)", request)]
                headers, body = {"CSeq": _field(r"CSeq: (\d+)", request), "Session": "1"}, ""
                if method == "OPTIONS":
                    headers["Public"] = "OPTIONS, DESCRIBE, SETUP, PLAY, TEARDOWN"
                elif method == "DESCRIBE":
                    body = channel.description
                    headers |= {"Content-Type": "application/sdp", "Content-Length": str(len(body))}
                elif method == "SETUP":
                    port = int(_field(r"client_port=(\d+)", request))
                    headers["Transport"] = f"RTP/AVP;unicast;client_port={port}-{port + 1}"
                elif method == "PLAY":
                    channel.viewers[writer] = Viewer(port)
                elif method == "TEARDOWN":
                    channel.viewers.pop(writer, None)
                lines = "".join(f"{key}: {value}\r\n" for key, value in headers.items())
                writer.write(f"RTSP/1.0 200 OK\r\n{lines}\r\n{body}".encode())
    finally:
        for channel in channels.values():
            channel.viewers.pop(writer, None)


def _field(pattern: str, request: str) -> str:
    if not (match := re.search(pattern, request)):
        raise ConnectionError(f"A request lacks {pattern}.")
    return match[1]
