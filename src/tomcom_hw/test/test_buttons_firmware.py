"""The compiled firmware in simavr, with contacts that bounce, against the real node."""

import os
import random
import shutil
import subprocess
from binascii import crc_hqx
from pathlib import Path

import pytest
import serial
from buttons_rig import BLUE, PATIENCE, RED, light, open_desk

from tomcom_hw.buttons import protocol
from tomcom_hw.buttons.protocol import Event, Lamp, Status
from tomcom_hw.lab import write_settings

FIRMWARE = Path(__file__).resolve().parents[3] / "firmware"
NEEDED = {
    "gcc-avr": shutil.which("avr-g++"),
    "avr-libc": Path("/usr/lib/avr/include/avr/io.h").exists(),
    "arduino-core-avr": Path("/usr/share/arduino/hardware/arduino/avr").exists(),
    "libsimavr-dev": Path("/usr/include/simavr").exists(),
}
IDENTITY = 0xF00D0001


class Simulated:
    """The simulator, steered like a stand-in."""

    def __init__(self, process):
        self._process = process
        self.port = process.stdout.readline().strip()

    def call(self, command, number=""):
        print(f"{command} {number}".strip(), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "the firmware crashed"
        return [f"#{colour}" if int(colour, 16) else "" for colour in answer.split()]

    def tap(self, button):
        self.call("down", button)
        self.call("up", button)


class Wire:
    """The host's end, line by line."""

    def __init__(self, port):
        self.port = port
        self.decoder = protocol.Decoder()
        self._lines = []

    def send(self, kind, *numbers):
        self.port.write(protocol.encode(kind, *numbers))

    def next(self, kinds, asking=b""):
        for _ in range(PATIENCE * 20):
            while self._lines:
                if (line := self._lines.pop(0)).kind in kinds:
                    return line
            data = self.port.read(self.port.in_waiting or 1)
            self._lines = self.decoder.feed(data)
            if not data:
                self.port.write(asking)
        pytest.fail(f"the firmware sends no {kinds}")

    def status(self, **wanted):
        for _ in range(PATIENCE * 5):
            self.send(protocol.HELLO)
            status = Status(*self.next("S", protocol.encode(protocol.HELLO)).numbers)
            if status == status._replace(**wanted):
                return status
        pytest.fail(f"{status} never has {wanted}")

    def take(self, sequence):
        """Read the event of that number, and acknowledge it."""
        while (line := self.next("DU")).numbers[2] < sequence:
            pass
        event = Event(*line.numbers)
        assert event.sequence == sequence
        self.send(protocol.ACK, event.boot, event.sequence)
        return line.kind, event.input, event.tag


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    if missing := [package for package, there in NEEDED.items() if not there]:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs the AVR tools: sudo apt install {' '.join(missing)}")
    folder = tmp_path_factory.mktemp("firmware")
    subprocess.run(["make", "-sC", FIRMWARE, f"BUILD={folder}", "all", "simulator"], check=True)
    return folder


@pytest.fixture
def board(build):
    command = [build / "simulator", build / "buttons.elf"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        yield Simulated(process)


@pytest.fixture
def wire(board):
    with serial.Serial(board.port, protocol.BAUD, timeout=0.05) as port:
        wire = Wire(port)
        wire.status()
        yield wire


def show(wire, tag):
    lamps = (Lamp(0xFFFFFF, tag),) * 9
    wire.port.write(protocol.encode_lights(lamps))
    wire.status(lights=protocol.name_of(lamps))


def test_the_identity_outlives_a_reset_and_the_boot_number_does_not(board, wire):
    assert wire.status() == Status(protocol.VERSION, protocol.NO_IDENTITY, 1, 0, 0, 0)
    wire.send(protocol.NAME, IDENTITY)
    show(wire, 7)
    board.call("reset")
    assert wire.status(boot=2) == Status(protocol.VERSION, IDENTITY, 2, 0, 0, 0)
    assert board.call("colours") == [""] * 9


def test_bounces_make_one_press_and_a_glitch_makes_none(board, wire):
    board.call("glitch", 3)
    for button in range(9):
        board.tap(button)
    board.call("down", 0)
    expected = [(kind, button, 0) for button in range(9) for kind in "DU"] + [("D", 0, 0)]
    assert [wire.take(1 + i) for i in range(19)] == expected
    assert wire.status(held=1).lost == 0
    assert wire.decoder.junk == 0


def test_a_press_keeps_its_tag_until_the_right_acknowledgement(board, wire):
    show(wire, 0xFFFFFFFF)
    board.tap(5)
    show(wire, 2)
    wire.send(protocol.ACK, 2, 1)
    wire.send(protocol.ACK, 1, 2)
    show(wire, 3)
    first, again = (Event(*wire.next("DU").numbers) for _ in range(2))
    assert again.age > first.age > 0
    assert wire.take(1) == ("D", 5, 0xFFFFFFFF)


def test_junk_and_damaged_lines_change_nothing(board, wire):
    name = protocol.encode(protocol.NAME, IDENTITY)
    for junk in (
        bytes(range(256)),
        b"$" + b"1" * 400 + b"\n",
        name.replace(b"F00D", b"F00C"),
        name[:-3] + b"\n",
        protocol.encode(protocol.NAME, 2**36),
        protocol.encode(protocol.LIGHTS, *range(1, 40)),
        protocol.encode(protocol.LIGHTS, 1, 2, 3),
    ):
        wire.port.write(junk)
    assert board.call("colours") == [""] * 9
    wire.port.write(b"$N 12")
    show(wire, 1)
    assert wire.status()[1:3] == (protocol.NO_IDENTITY, 1)


def test_the_firmware_and_the_driver_take_the_same_fuzzed_lines(wire):
    fuzz, identity, taken = random.Random(0), protocol.NO_IDENTITY, 0

    def mutated(text):
        at = fuzz.randrange(1, len(text) + 1)
        return (
            text[:at] + bytes(fuzz.choices(b" 0F9aG$*\n\r\0\xff")) + text[at + fuzz.randrange(2) :]
        )

    for number in range(60):
        body = mutated(b"N %X" % fuzz.getrandbits(fuzz.choice((8, 28, 32))))
        line = b"$%b*%04X\n" % (body, crc_hqx(body, 0xFFFF))
        line = line if number % 4 else mutated(line)
        for kind, numbers in protocol.Decoder().feed(line):
            if kind == protocol.NAME and len(numbers) == 1:
                identity, taken = numbers[0], taken + 1
        wire.port.write(line)
        wire.status(identity=identity)
    assert 5 < taken < 55


def test_a_full_queue_keeps_the_oldest_and_counts_the_rest(board, wire):
    for _ in range(25):
        board.tap(1)
    assert wire.status(lost=2).held == 0
    assert wire.take(1) == ("D", 1, 0)


def test_without_a_host_the_lights_go_out_and_presses_mean_nothing(board, wire):
    show(wire, 7)
    assert all(board.call("colours"))
    board.call("skip", 12)
    assert not any(board.call("colours"))
    board.tap(2)
    assert wire.take(1) == ("D", 2, 0)


def test_with_the_real_node(board, wire, tmp_path):
    wire.send(protocol.NAME, IDENTITY)
    wire.status(identity=IDENTITY)
    wire.port.close()
    boards = {"person": {"identity": f"{IDENTITY:08X}"}}
    write_settings(tmp_path / "buttons.yaml", {"ports": [board.port], "boards": boards})
    with open_desk() as desk, desk.node(tmp_path):
        desk.show(light("person", 0, "first"), light("person", 8, "last", BLUE))
        desk.until_lit(board, 8, BLUE)
        assert board.call("colours") == [RED, *[""] * 7, BLUE]
        for button in (0, 4, 8):
            board.tap(button)
        desk.until(lambda: "last" in desk.actions)
        board.call("reset")
        desk.until_reported("restarted")
        desk.until_lit(board, 0, RED)
        board.tap(0)
        desk.until(lambda: len(desk.actions) > 2)
    assert [(p.source, p.sequence, p.action) for p in desk.counted.values()] == [
        ("board-F00D0001-1", 1, "first"),
        ("board-F00D0001-1", 5, "last"),
        ("board-F00D0001-2", 1, "first"),
    ]
