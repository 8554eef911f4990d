"""What the controller says of itself. Asking needs no program and no remote control."""

import socket
import struct
from dataclasses import dataclass
from math import degrees, dist

from tomcom_hw.robot import paths
from tomcom_hw.robot.link import RTDE_PORT, LinkError, ask_dashboard
from tomcom_hw.robot.settings import FILE, RobotSettings, Setup
from tomcom_hw.robot.worker import RATE
from tomcom_ros.core.errors import InputError

Version = tuple[int, ...]

ANSWER_SECONDS = 3.0
RTDE_PROTOCOL = 2
POLYSCOPE_X = 10
# The first with a serial number on the dashboard, and the tool in the RTDE stream.
OLDEST = {3: (3, 12, 3), 5: (5, 6)}
# From here on, ur_rtde 1.6.5 writes the lower registers while its script reads the upper ones.
NO_UPPER_REGISTERS = (5, 23)
# Only rounding may differ.
SAME_METRES, SAME_RADIANS, SAME_KILOGRAMS = 2e-5, 1e-4, 1e-3


class UnsupportedError(InputError):
    """A controller with which tomcom cannot move the arm. The message has the cure."""


@dataclass(frozen=True)
class Controller:
    version: Version
    setup: Setup


def read_version(address: str) -> Version:
    with _Rtde(address) as rtde:
        return rtde.version()


def read_controller(address: str) -> Controller:
    """`tcp_offset` is what `getTCPOffset` returns, which would need a running program."""
    with _Rtde(address) as rtde:
        check_version(version := rtde.version())
        values = rtde.doubles("tcp_offset,payload,payload_cog,actual_q", 16)
    serial = ask_dashboard(address, "get serial number")
    if not serial.isdigit():
        raise LinkError(f"the dashboard server gives no serial number: {serial}")
    if not all(abs(value) < 100 for value in values):
        raise LinkError("the controller sends impossible values")
    tcp, payload, centre, joints = values[:6], values[6], values[7:10], values[10:]
    setup = {"tcp": tcp, "payload": payload, "payload_centre": centre, "joints": joints}
    return Controller(version, Setup.model_validate({"serial": serial, **setup}))


def check_version(version: Version) -> None:
    if version[0] >= POLYSCOPE_X:
        raise UnsupportedError(
            "PolyScope X has no dashboard server, which tomcom needs to stop the arm. "
            "Use PolyScope 5, or run without motion."
        )
    if version[0] not in OLDEST or version < OLDEST[version[0]]:
        raise UnsupportedError(
            f"PolyScope {dotted(version)} does not report its tool and serial number. "
            f"Update it to {' or '.join(map(dotted, OLDEST.values()))}, or a later one."
        )


def check_settings(settings: RobotSettings, controller: Controller) -> None:
    """Raises unless the file's poses and registers mean what they should on this controller."""
    if settings.registers == "upper" and controller.version >= NO_UPPER_REGISTERS:
        raise UnsupportedError(
            f"ur_rtde cannot use the upper registers from PolyScope {dotted(NO_UPPER_REGISTERS)} "
            f"on. Disable the fieldbuses, and set `registers: lower` in {FILE}."
        )
    if settings.taught_with:
        check_setup(settings.taught_with, controller.setup)


def check_setup(taught: Setup, present: Setup) -> None:
    if changed := differences(taught, present):
        raise paths.LimitError(
            f"The arm is not set up as it was taught: {changed}. Restore that on the pendant, "
            "or teach all poses again: tomcom calibrate robot"
        )


def differences(taught: Setup, present: Setup) -> str:
    """As clauses; empty if there is none. The joints are no part of this."""
    found = []
    if present.serial != taught.serial:
        found.append(f"its serial number is {present.serial}, not {taught.serial}")
    if (
        paths.distance(present.tcp, taught.tcp) > SAME_METRES
        or paths.turn(present.tcp, taught.tcp) > SAME_RADIANS
    ):
        found.append(f"the tool's centre point is {_tcp(present)}, not {_tcp(taught)}")
    if (
        abs(present.payload - taught.payload) > SAME_KILOGRAMS
        or dist(present.payload_centre, taught.payload_centre) > SAME_METRES
    ):
        found.append(f"the payload is {_payload(present)}, not {_payload(taught)}")
    return "; ".join(found)


def describe(setup: Setup) -> str:
    return f"arm {setup.serial}, tool centre point {_tcp(setup)}, payload {_payload(setup)}"


def dotted(version: Version) -> str:
    return ".".join(map(str, version[:3]))


def _tcp(setup: Setup) -> str:
    turn = ", ".join(f"{round(degrees(angle), 2):g}" for angle in setup.tcp[3:])
    return _millimetres(setup.tcp) + (f" turned ({turn}) degrees" if any(setup.tcp[3:]) else "")


def _payload(setup: Setup) -> str:
    return f"{setup.payload:g} kg at {_millimetres(setup.payload_centre)}"


def _millimetres(point: paths.Vector) -> str:
    return "({:g}, {:g}, {:g}) mm".format(*(round(1000 * each, 2) for each in point[:3]))


class _Rtde:
    """One reading over RTDE. ur_rtde's receiver knows no `tcp_offset` and tells no version."""

    def __init__(self, address: str) -> None:
        try:
            self._socket = socket.create_connection((address, RTDE_PORT), ANSWER_SECONDS)
        except (OSError, UnicodeError) as error:
            raise LinkError(f"the RTDE service does not answer: {error}") from None
        self._input = self._socket.makefile("rb")

    def __enter__(self) -> "_Rtde":
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._input.close()
        self._socket.close()
        if isinstance(error, OSError | struct.error):
            raise LinkError(f"the RTDE service gives no usable answer: {error}") from None

    def version(self) -> Version:
        self._ask(b"V", struct.pack(">H", RTDE_PROTOCOL))
        return struct.unpack(">4I", self._ask(b"v"))

    def doubles(self, names: str, count: int) -> list[float]:
        """One sample of outputs that are all made of doubles. Call `version` first."""
        self._ask(b"O", struct.pack(">d", RATE) + names.encode())
        self._ask(b"S")
        return [round(each, 6) + 0.0 for each in struct.unpack(f">x{count}d", self._read(b"U"))]

    def _ask(self, kind: bytes, payload: bytes = b"") -> bytes:
        self._socket.sendall(struct.pack(">Hc", len(payload) + 3, kind) + payload)
        return self._read(kind)

    def _read(self, wanted: bytes) -> bytes:
        while True:
            size, kind = struct.unpack(">Hc", self._input.read(3))
            if size < 3 or kind not in (wanted, b"M"):  # a text message may come at any time
                raise struct.error("an unexpected packet")
            payload = self._input.read(size - 3)
            if kind == wanted:
                return payload
