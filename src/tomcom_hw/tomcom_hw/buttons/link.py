"""The conversation with the board on one serial port."""

import errno
import os
import termios
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import monotonic

import serial

from tomcom_hw.buttons import protocol
from tomcom_hw.buttons.protocol import Event, Lamp, Status
from tomcom_ros.core.records import BUTTONS_PER_BOARD

HELLO_SECONDS = 0.25
# Silence is counted in hellos, not seconds, so that a stall of this process blames no board.
SILENT_HELLOS = 4
# Well beyond the 3 s for which a bootloader may hold a board after the port is opened.
REOPEN_HELLOS = 24
WRITE_SECONDS = 0.05

# An unplugged port raises any of these, while `is_open` stays true.
PORT_ERRORS = (serial.SerialException, OSError, termios.error)


@dataclass(frozen=True)
class Trouble:
    """Why no board answers on a port."""

    seen: str
    cure: str

    def __str__(self) -> str:
        return f"{self.seen}. {self.cure}"


def explain(error: Exception) -> Trouble:
    number = getattr(error, "errno", None)
    if number in (errno.EACCES, errno.EPERM):
        return Trouble("permission denied", "Install the udev rule, or join the group dialout.")
    if number in (errno.EAGAIN, errno.EBUSY):
        return Trouble("in use", "End the other program, such as a tomcom run or a serial monitor.")
    if isinstance(error, serial.SerialTimeoutException):
        return Trouble("it takes no more bytes", "Unplug it and plug it in again.")
    return Trouble(os.strerror(number) if number else str(error), "Check the cable and the path.")


class Link:
    """The constructor, `read` and `tend` raise `PORT_ERRORS`; a failed write waits for `tend`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.status: Status | None = None  # None while the board does not answer
        self.other_version = 0  # of a firmware that this driver cannot talk to
        self.junk_at = -inf
        self.hello_due = -inf
        self.shown_at = monotonic()  # when it last showed the lights that it should
        self._decoder = protocol.Decoder()
        self._lamps: tuple[Lamp, ...] | None = None
        self._unanswered = 0
        self._failure: Exception | None = None
        self._port = serial.Serial(
            path, protocol.BAUD, timeout=0, write_timeout=WRITE_SECONDS, exclusive=True
        )
        # DTR stays up when this process ends, so the next one finds the board's queue intact.
        with suppress(termios.error):
            modes = termios.tcgetattr(self.fileno())
            modes[2] &= ~termios.HUPCL
            termios.tcsetattr(self.fileno(), termios.TCSANOW, modes)

    def fileno(self) -> int:
        return self._port.fileno()

    @property
    def junk(self) -> int:
        return self._decoder.junk

    @property
    def given_up(self) -> bool:
        return self._unanswered > REOPEN_HELLOS

    def read(self) -> list[tuple[str, Event]]:
        """The events that have arrived, each as `DOWN` or `UP` and its fields."""
        junk, answered = self.junk, self.status is not None
        events: dict[tuple[int, int], tuple[str, Event]] = {}
        for kind, numbers in self._decoder.feed(self._port.read(65536)):
            if kind == protocol.STATUS and numbers and numbers[0] != protocol.VERSION:
                self.other_version = numbers[0]
            elif kind == protocol.STATUS and len(numbers) == len(Status._fields):
                self._on_status(Status(*numbers))
            elif kind in (protocol.DOWN, protocol.UP) and len(numbers) == len(Event._fields):
                event = Event(*numbers)
                known = self.status and self.status.identity == event.identity
                if known and event.input < BUTTONS_PER_BOARD:
                    # Of copies that piled up, the last has the right age.
                    events[event.boot, event.sequence] = kind, event
        if self.junk > junk:
            self.junk_at = monotonic()
        if self.status and not answered:
            self.junk_at = -inf  # half a line at the start, or a bootloader's noise, is no fault
        return list(events.values())

    def _on_status(self, status: Status) -> None:
        first = self.status is None or self.status.identity != status.identity
        self.status, self._unanswered, self.other_version = status, 0, 0
        if first:
            self._lamps = None  # they may have been another board's
        if self._lamps is None or status.lights == protocol.name_of(self._lamps):
            self.shown_at = monotonic()

    def tend(self) -> None:
        """Say hello when it is due, and repeat lights that the board does not show."""
        if monotonic() >= self.hello_due:
            self.hello_due = monotonic() + HELLO_SECONDS
            if self._unanswered >= SILENT_HELLOS:
                self.status = None
            self._unanswered += 1
            if self._lamps and self.status and self.status.lights != protocol.name_of(self._lamps):
                self._write(protocol.encode_lights(self._lamps))
            self._write(protocol.encode(protocol.HELLO))
        if self._failure:
            raise self._failure

    def show(self, lamps: tuple[Lamp, ...]) -> None:
        if lamps != self._lamps:
            self._lamps = lamps
            self._write(protocol.encode_lights(lamps))

    def acknowledge(self, boot: int, sequence: int) -> None:
        self._write(protocol.encode(protocol.ACK, boot, sequence))

    def name(self, identity: int) -> None:
        self._write(protocol.encode(protocol.NAME, identity))

    def _write(self, line: bytes) -> None:
        if self._failure is None:
            try:
                self._port.write(line)
            except PORT_ERRORS as error:
                self._failure = error

    def close(self) -> None:
        if self._failure or self.status is None:
            # Otherwise the kernel waits up to 30 s for a stuck board to take the rest.
            with suppress(*PORT_ERRORS):
                self._port.reset_output_buffer()
        with suppress(*PORT_ERRORS):
            self._port.close()
