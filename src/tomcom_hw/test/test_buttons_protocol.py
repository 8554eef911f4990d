"""Properties of the serial protocol, and the driver under fuzzed frames on a pseudo-terminal."""

import os
import time
import tty
from collections import deque
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tomcom_hw.buttons import link, protocol
from tomcom_hw.buttons.driver import Driver
from tomcom_hw.buttons.protocol import Decoder, Lamp, Line
from tomcom_hw.buttons.settings import load
from tomcom_hw.lab import write_settings
from tomcom_ros.core.records import Light

ROOT = Path(__file__).resolve().parents[3]
IDENTITY, NOW = 0xAB, 10**12
TAKE = Light(
    actor="human", action="take", label="", colour="#ffffff", shape="", key="", board="person"
)
seeded = settings(deadline=None, database=None, derandomize=True)

lines = st.builds(
    Line, st.sampled_from("SDU"), st.lists(st.integers(0, 2**32 - 1), max_size=19).map(tuple)
)


@seeded
@given(st.lists(st.tuples(st.binary(max_size=300), lines), max_size=5), st.integers(1, 200))
def test_every_line_is_found_among_junk_however_the_stream_is_cut(parts, size):
    stream = b"".join(junk + protocol.encode(line.kind, *line.numbers) for junk, line in parts)
    decoder = Decoder()
    found = [x for at in range(0, len(stream), size) for x in decoder.feed(stream[at : at + size])]
    assert found == [line for _, line in parts]
    assert decoder.junk == sum(len(junk) for junk, _ in parts)


def test_no_flipped_bit_passes():
    line = protocol.encode(protocol.DOWN, 0xAB, 1, 2, 3, 0xCD, 5)
    for bit in range(8 * len(line)):
        damaged = (int.from_bytes(line, "big") ^ 1 << bit).to_bytes(len(line), "big")
        assert Decoder().feed(damaged) == []


def test_the_longest_lights_fit_a_line():
    assert len(protocol.encode_lights([Lamp(0xFFFFFF, 2**32 - 1)] * 9)) <= protocol.MAX_LINE


def test_the_manuals_example_lines_are_valid():
    manual = (ROOT / "docs/reference/buttons.md").read_text().splitlines()
    examples = [
        line.split(maxsplit=1)[1] for line in manual if line.startswith(("host ", "board "))
    ]
    assert len(Decoder().feed("\n".join([*examples, ""]).encode())) == len(examples) > 0


scraps = st.one_of(
    st.binary(max_size=200),
    st.text("$*\n\r 0AFDf", max_size=20).map(str.encode),
    st.builds(
        lambda line, start, end: protocol.encode(line.kind, *line.numbers)[start:end],
        *(lines, st.integers(0, 3), st.none() | st.integers(-6, 180)),
    ),
)


@seeded
@given(st.lists(scraps))
def test_any_bytes_give_the_same_lines_in_pieces_as_whole_and_little_is_kept(pieces):
    stream, whole, cut = b"".join(pieces), Decoder(), Decoder()
    found = whole.feed(stream)
    assert [line for piece in pieces for line in cut.feed(piece)] == found
    sent = [protocol.encode(line.kind, *line.numbers) for line in found]
    assert all(line in stream for line in sent)
    assert cut.junk == whole.junk
    assert 0 <= len(stream) - len(b"".join(sent)) - cut.junk <= protocol.MAX_LINE


class Wire:
    """The real driver, between a task and a board that act only when they are told to."""

    def __init__(self, master, lab):
        self._master, self._lab = master, lab
        self.boot, self._numbers, self._tag = 1, count(1), 0
        self._events, self._decoder = deque(), Decoder()
        self.made, self.acknowledged, self.answered, self.log = set(), set(), [], []
        self._start()

    def _start(self):
        self.driver = Driver(load(self._lab), self._lab, lambda: NOW, self.log.append)
        self.driver.show([TAKE])

    def kill_driver(self):
        self.driver.ports.close()
        self.driver.memory.close()
        self._start()

    def reset_board(self):
        self.boot, self._numbers = self.boot + 1, count(1)
        self._events.clear()

    def tap(self):
        if self._tag:
            self._events += [(kind, next(self._numbers)) for kind in "DU"]
            self.made.add((protocol.source_of(IDENTITY, self.boot), self._events[-2][1]))

    def write(self, data):
        os.write(self._master, data)
        self.driver.ports.wait(0.01)
        self.driver.poll()

    def speak(self, damage=lambda data: data):
        data = protocol.encode("S", protocol.VERSION, IDENTITY, self.boot, 0, 0, 0)
        for kind, number in list(self._events)[:1]:
            data += protocol.encode(kind, IDENTITY, self.boot, number, 0, self._tag, 0)
        self.write(damage(data))

    def stammer(self):
        self.speak(lambda data: data[:-9] + data + data[:-1])

    def break_off(self):
        self.speak(lambda data: data[:-5])

    def lose_what_is_sent(self):
        with suppress(BlockingIOError):
            return os.read(self._master, 65536)
        return b""

    def listen(self):
        for kind, numbers in self._decoder.feed(self.lose_what_is_sent()):
            if kind == protocol.LIGHTS:
                self._tag = numbers[2]
            elif (
                kind == protocol.ACK and self._events and numbers == (self.boot, self._events[0][1])
            ):
                self.acknowledged.add((protocol.source_of(IDENTITY, self.boot), numbers[1]))
                self._events.popleft()

    def answer(self):
        for press in self.driver.memory.waiting:
            assert 0 < press.stamp <= NOW
            self.answered.append((press.source, press.sequence))
            self.driver.answer(press.source, press.sequence)

    def settle(self):
        end = time.monotonic() + 60
        while self._events or not self._tag:
            assert time.monotonic() < end
            self.speak()
            self.answer()
            self.listen()


@contextmanager
def open_wire():
    master, slave = os.openpty()
    tty.setraw(slave)
    os.set_blocking(master, False)
    with TemporaryDirectory() as lab, patch.object(link, "HELLO_SECONDS", 0.01):
        boards = {"person": {"identity": f"{IDENTITY:08X}"}}
        write_settings(Path(lab, "buttons.yaml"), {"ports": [os.ttyname(slave)], "boards": boards})
        wire = Wire(master, Path(lab))
        wire.settle()
        yield wire
        wire.driver.close()
    os.close(master)
    os.close(slave)


WORK = [Wire.tap, Wire.speak, Wire.answer, Wire.listen]
FAULTS = [Wire.stammer, Wire.break_off, Wire.lose_what_is_sent, Wire.kill_driver, Wire.reset_board]


@settings(seeded, max_examples=20)
@given(st.lists(st.sampled_from(2 * WORK + FAULTS), min_size=20, max_size=40))
def test_in_any_order_of_faults_an_acknowledged_press_reaches_the_task_once(happenings):
    with open_wire() as wire:
        for happen in happenings:
            happen(wire)
        wire.settle()
    assert len(set(wire.answered)) == len(wire.answered)
    assert wire.made & wire.acknowledged <= set(wire.answered) <= wire.made


TAG = object()
numbers = st.sampled_from([0, 1, 2, 9, IDENTITY, TAG, 2**32 - 1])
frames = st.tuples(st.sampled_from("SDUHLANZ"), st.lists(numbers, max_size=8))
events = st.tuples(st.sampled_from("DU"), st.tuples(st.just(IDENTITY), *[numbers] * 5))


@settings(seeded, max_examples=30)
@given(st.lists(frames | events, max_size=8))
@example([("U", [IDENTITY, 1, 2**32 - 1, 0, 0, 0])])  # made all later presses look answered
@example([("D", [IDENTITY, 2, 1, 0, TAG, 2**32 - 1])])  # was stamped before the clock's zero
def test_after_any_frames_with_a_right_checksum_the_next_press_counts(frames):
    with open_wire() as wire:
        for kind, numbers in frames:
            wire.write(protocol.encode(kind, *(wire._tag if n is TAG else n for n in numbers)))
            wire.driver.problems(), wire.driver.details()
            wire.answer()
        wire.tap()
        wire.settle()
    # Unless a frame with an unknown tag had its very number, of which the operator has been told.
    ((source, sequence),) = wire.made
    assert (source, sequence) in wire.answered or f"Press {sequence} of {source}" in str(wire.log)
