"""The lines on the wire: `$`, a letter, hexadecimal numbers, `*`, a CRC-16 and a line feed."""

import re
from binascii import crc32, crc_hqx
from collections.abc import Sequence
from typing import NamedTuple

from tomcom_ros.core.records import BUTTONS_PER_BOARD

VERSION = 1
BAUD = 115200
MAX_LINE = 180
NO_IDENTITY = 0

# From the host.
HELLO, LIGHTS, ACK, NAME = "H", "L", "A", "N"
# From the board.
STATUS, DOWN, UP = "S", "D", "U"

_LINE = re.compile(rb"\$([A-Z](?: [0-9A-F]{1,8})*)\*([0-9A-F]{4})")


class Line(NamedTuple):
    kind: str
    numbers: tuple[int, ...]


class Lamp(NamedTuple):
    """What one input shows. The board hands the tag back with each press; 0 is no meaning."""

    colour: int = 0
    tag: int = 0


DARK = (Lamp(),) * BUTTONS_PER_BOARD


class Status(NamedTuple):
    version: int
    identity: int
    boot: int
    lights: int  # the name of the lights that it shows
    held: int  # one bit for each input
    lost: int  # events that did not fit its queue


class Event(NamedTuple):
    identity: int
    boot: int
    sequence: int
    input: int
    tag: int
    age: int  # milliseconds since the contact first moved


def source_of(identity: int, boot: int) -> str:
    """The `source` of a board's presses."""
    return f"board-{identity:08X}-{boot}"


def encode(kind: str, *numbers: int) -> bytes:
    body = " ".join([kind, *(f"{number:X}" for number in numbers)]).encode()
    return b"$%b*%04X\n" % (body, crc_hqx(body, 0xFFFF))


def name_of(lamps: Sequence[Lamp]) -> int:
    """A checksum that identifies a set of lights. A board that was sent none reports 0."""
    return crc32(repr([tuple(lamp) for lamp in lamps]).encode()) or 1


def encode_lights(lamps: Sequence[Lamp]) -> bytes:
    return encode(LIGHTS, name_of(lamps), *(number for lamp in lamps for number in lamp))


class Decoder:
    """Finds the good lines in a stream, however it is cut. `junk` counts all other bytes."""

    def __init__(self) -> None:
        self.junk = 0
        self._rest = b""

    def feed(self, data: bytes) -> list[Line]:
        *whole, rest = (self._rest + data).split(b"\n")
        self._rest = self._from_last_start(rest)
        lines = []
        for text in map(self._from_last_start, whole):
            match = _LINE.fullmatch(text)
            if match and crc_hqx(match[1], 0xFFFF) == int(match[2], 16):
                kind, *numbers = match[1].decode().split()
                lines.append(Line(kind, tuple(int(number, 16) for number in numbers)))
            else:
                self.junk += len(text) + 1
        return lines

    def _from_last_start(self, text: bytes) -> bytes:
        """A `$` always starts afresh, so junk cannot take the next line with it."""
        start = text.rfind(b"$")
        kept = text[start:] if start >= 0 and len(text) - start <= MAX_LINE else b""
        self.junk += len(text) - len(kept)
        return kept
