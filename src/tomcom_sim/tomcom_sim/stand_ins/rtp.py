"""RTP packets, sender reports, and a loop of H.264 video to put into them."""

import struct
from base64 import b64encode
from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
import numpy as np
from numpy.typing import NDArray

CLOCK_RATE = 90_000
PAYLOAD_TYPE = 96
SOURCE = 0x746F6D63
NTP_EPOCH = 2_208_988_800
LARGEST_PAYLOAD = 1400
SPS, PPS, FRAGMENT = 7, 8, 28


def packet(sequence: int, ticks: int, payload: bytes) -> bytes:
    header = (0x80, PAYLOAD_TYPE, sequence % 2**16, ticks % 2**32, SOURCE)
    return struct.pack(">BBHII", *header) + payload


def sender_report(seconds: float, ticks: int) -> bytes:
    """Says which Unix time the RTP clock's `ticks` stand for."""
    when = (int(seconds) + NTP_EPOCH, int(seconds % 1 * 2**32), ticks % 2**32)
    return struct.pack(">BBHIIIIII", 0x80, 200, 6, SOURCE, *when, 0, 0)


class VideoLoop:
    """Encoded once, so that playing costs nothing. `frames` holds each frame's RTP payloads."""

    def __init__(
        self, pictures: Iterable[NDArray[np.uint8]], size: tuple[int, int], rate: int
    ) -> None:
        encoder = av.CodecContext.create("libx264", "w")
        assert isinstance(encoder, av.VideoCodecContext)
        encoder.width, encoder.height = size
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, rate)
        self.keyframe_every = rate // 2
        encoder.gop_size, encoder.thread_count = self.keyframe_every, 1
        encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "28"}
        coded = []
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, format="gray").reformat(format="yuv420p")
            frame.pts = number
            coded += encoder.encode(frame)
        units = [_units(bytes(data)) for data in coded + encoder.encode(None)]
        self.frames = [[part for unit in frame for part in _payloads(unit)] for frame in units]
        sets = [unit for unit in units[0] if unit[0] & 31 in (SPS, PPS)]
        self.parameter_sets = b",".join(map(b64encode, sets)).decode()


def _units(data: bytes) -> list[bytes]:
    return [unit.rstrip(b"\0") for unit in data.split(b"\0\0\1")[1:]]


def _payloads(unit: bytes) -> Iterator[bytes]:
    if len(unit) <= LARGEST_PAYLOAD:
        yield unit
        return
    for start in range(1, len(unit), LARGEST_PAYLOAD):
        end = start + LARGEST_PAYLOAD
        flags = 0x80 * (start == 1) | 0x40 * (end >= len(unit))
        yield bytes([unit[0] & 0xE0 | FRAGMENT, flags | unit[0] & 31]) + unit[start:end]
