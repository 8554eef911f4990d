"""One button board on a pseudo-terminal: `StandIn("board")`, or `StandIn("board", IDENTITY)`.

It follows the firmware's protocol, without contacts that bounce. Buttons are numbered by input.
"""

import asyncio
import os
import random
import secrets
import sys
import termios
import tty
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any

from tomcom_hw.buttons import protocol
from tomcom_hw.buttons.protocol import Lamp, source_of
from tomcom_ros.core.records import BUTTONS_PER_BOARD
from tomcom_sim.stand_ins.process import StandIn, serve

REPEAT_SECONDS = 0.1
DARK_SECONDS = 10.0
QUEUE = 48
# The port is this descriptor's link under /proc. It keeps its name through an unplug and ends with
# the process, whereas a link in a folder would go on to point at somebody else's terminal.
PORT_DESCRIPTOR = 100
JUNK = b"\x00\xff$D 1 2\xfe\n$D 1 1 1 0 1 0*0000\n\r*$$" + bytes(range(128, 256)) * 2


def demo_settings(boards: Mapping[str, StandIn]) -> dict[str, Any]:
    """The content of a buttons.yaml for stand-ins keyed "person", "shared" and "robot"."""
    return {
        "ports": [board.about["port"] for board in boards.values()],
        "boards": {role: {"identity": board.about["identity"]} for role, board in boards.items()},
    }


class Board:
    def __init__(self, identity: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._identity = identity
        self._boot = secrets.randbits(30)
        self._master: int | None = None
        self._held = 0
        self._silent = self._babbling = self._split = self._deaf_to_acks = False
        self._unsent = b""
        self._presses: dict[tuple[int, int], bool] = {}  # by boot and sequence: acknowledged?
        self._version = protocol.VERSION
        self.reset()
        self.plug()
        self._tick()

    # What a hand does, and an eye sees.

    def down(self, button: int) -> None:
        if not self._held >> button & 1:
            self._record(protocol.DOWN, button)

    def up(self, button: int) -> None:
        if self._held >> button & 1:
            self._record(protocol.UP, button)

    def tap(self, button: int) -> None:
        self.down(button)
        self.up(button)

    def colours(self) -> list[str]:
        """For each button "#rrggbb", or "" if it is dark."""
        return [f"#{lamp.colour:06x}" if lamp.colour else "" for lamp in self._lamps]

    def pending(self) -> int:
        """How many presses and releases are not yet acknowledged."""
        return len(self._events)

    def presses(self) -> list[tuple[str, int, bool]]:
        """Each press of a lit button so far: its source, sequence, and if it was acknowledged."""
        presses = self._presses.items()
        return [(source_of(self._identity, boot), n, done) for (boot, n), done in presses]

    # Faults.

    def reset(self, seconds: float = 0.0) -> None:
        """Forget lights and events, and spend some time in the bootloader."""
        self._boot += 1
        self._awake_at = self._heard_at = monotonic() + seconds
        self._decoder = protocol.Decoder()
        self._events: deque[tuple[str, int, int, float]] = deque()
        self._sequence = 1  # of the first in the queue
        self._lost = 0
        self._darken()

    def unplug(self, powered: bool = False) -> None:
        """Pull the cable. A board with a supply of its own goes on."""
        if self._master is not None:
            self._loop.remove_reader(self._master)
            os.close(PORT_DESCRIPTOR)
            os.close(self._master)
            self._master = None
        if not powered:
            self.reset(inf)

    def plug(self, seconds: float = 0.0) -> None:
        """Plug it in. If it had no power, it starts after `seconds`."""
        if self._master is not None:
            return
        if self._awake_at == inf:
            self.reset(seconds)
        self._master, slave = os.openpty()
        tty.setraw(slave)
        os.dup2(slave, PORT_DESCRIPTOR)
        os.close(slave)
        os.set_blocking(self._master, False)
        self._loop.add_reader(self._master, self._read)

    def silence(self, on: bool = True) -> None:
        """Lose all bytes in both directions."""
        self._silent = on

    def junk(self) -> None:
        self._write(JUNK)

    def babble(self, on: bool = True) -> None:
        """Send random bytes all the time, which also damage half of the lines."""
        self._babbling = on

    def split(self, on: bool = True) -> None:
        """Send a few bytes at a time."""
        self._split = on

    def lose_acks(self, on: bool = True) -> None:
        self._deaf_to_acks = on

    def jam(self, on: bool = True) -> None:
        """Take no more bytes, so that the host's writes block."""
        termios.tcflow(PORT_DESCRIPTOR, termios.TCOOFF if on else termios.TCOON)

    def speak(self, version: int) -> None:
        """Claim another version of the protocol."""
        self._version = version

    # The firmware.

    def _darken(self) -> None:
        self._lamps, self._lights = protocol.DARK, 0

    def _record(self, kind: str, button: int) -> None:
        tag = self._lamps[button].tag
        self._held ^= 1 << button
        if monotonic() < self._awake_at:
            return
        if len(self._events) == QUEUE:
            self._lost += 1
            return
        if kind == protocol.DOWN and tag:
            self._presses[self._boot, self._sequence + len(self._events)] = False
        self._events.append((kind, button, tag, monotonic()))
        if len(self._events) == 1:
            self._send_event()

    def _send_event(self) -> None:
        if self._events:
            kind, button, tag, at = self._events[0]
            age = int((monotonic() - at) * 1000)
            self._send(kind, self._identity, self._boot, self._sequence, button, tag, age)

    def _tick(self) -> None:
        self._loop.call_later(REPEAT_SECONDS, self._tick)
        if monotonic() - self._heard_at > DARK_SECONDS:
            self._darken()
        if self._babbling:
            self._write(random.randbytes(500))
        self._send_event()

    def _read(self) -> None:
        assert self._master is not None
        with suppress(BlockingIOError):
            data = os.read(self._master, 4096)
            if not self._silent and monotonic() >= self._awake_at:
                for line in self._decoder.feed(data):
                    self._obey(*line)

    def _obey(self, kind: str, numbers: tuple[int, ...]) -> None:
        self._heard_at = monotonic()
        if kind == protocol.HELLO:
            about = self._identity, self._boot, self._lights, self._held, self._lost
            self._send(protocol.STATUS, self._version, *about)
        elif kind == protocol.LIGHTS and len(numbers) == 1 + 2 * BUTTONS_PER_BOARD:
            self._lights = numbers[0]
            self._lamps = tuple(map(Lamp, numbers[1::2], numbers[2::2]))
        elif kind == protocol.NAME and len(numbers) == 1:
            self._identity = numbers[0]
        elif kind == protocol.ACK and not self._deaf_to_acks:
            self._on_ack(numbers)

    def _on_ack(self, numbers: tuple[int, ...]) -> None:
        if self._events and numbers == (self._boot, self._sequence):
            if (self._boot, self._sequence) in self._presses:
                self._presses[self._boot, self._sequence] = True
            self._events.popleft()
            self._sequence += 1
            self._send_event()

    def _send(self, kind: str, *numbers: int) -> None:
        line = bytearray(protocol.encode(kind, *numbers))
        if self._babbling and random.random() < 0.5:
            line[random.randrange(len(line))] = random.randrange(256)
        self._write(bytes(line))

    def _write(self, data: bytes) -> None:
        idle = not self._unsent
        self._unsent += data
        if idle:
            self._flush()

    def _flush(self) -> None:
        size = 5 if self._split else len(self._unsent)
        piece, self._unsent = self._unsent[:size], self._unsent[size:]
        if self._master is not None and not self._silent:
            with suppress(BlockingIOError):  # as on a real line, what nobody reads is lost
                os.write(self._master, piece)
        if self._unsent:
            self._loop.call_later(0.005, self._flush)


async def main() -> None:
    identity = int(sys.argv[1], 16) if sys.argv[1:] else 1 + secrets.randbits(31)
    port = f"/proc/{os.getpid()}/fd/{PORT_DESCRIPTOR}"
    await serve(Board(identity), {"port": port, "identity": f"{identity:08X}"})


if __name__ == "__main__":
    asyncio.run(main())
