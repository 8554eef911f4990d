"""The server's side of one RTDE connection."""

import re
import struct
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from typing import Any

from tomcom_sim.stand_ins.ur_controller import Controller

FORMATS = {
    "VECTOR6D": "6d",
    "VECTOR3D": "3d",
    "VECTOR6INT32": "6i",
    "UINT64": "Q",
    "UINT32": "I",
    "INT32": "i",
    "DOUBLE": "d",
}
# The client decodes by name, so these widths must be the ones that it has built in.
TYPES = {
    "VECTOR6D": r"(target|actual)_(q|qd|qdd|current.*|moment|TCP_\w+|joint_voltage)"
    r"|joint_(control_output|temperatures)|ft_raw_wrench|payload_inertia|external_force_torque"
    r"|tcp_offset",
    "VECTOR3D": r"actual_tool_accelerometer|payload_cog",
    "VECTOR6INT32": r"joint_mode",
    "UINT64": r"actual_digital_\w+_bits",
    "UINT32": r"runtime_state|\w+_status_bits|output_bit_registers\w+",
    "INT32": r"(robot|safety)_mode|\w+_int_register_\d+",
    "DOUBLE": r".*",
}


def frame(kind: bytes, payload: bytes) -> bytes:
    return struct.pack(">Hc", len(payload) + 3, kind) + payload


def _recipe(names: bytes) -> dict[str, str]:
    return {
        name: next(kind for kind, pattern in TYPES.items() if re.fullmatch(pattern, name))
        for name in names.decode().split(",")
        if name
    }


class Session:
    """`in_use` says whether another client or a fieldbus holds an input."""

    def __init__(
        self, controller: Controller, writer: StreamWriter, in_use: Callable[["Session", str], bool]
    ) -> None:
        self.writer = writer
        self.started = self.chatty = False
        self.inputs: list[dict[str, str]] = []
        self._controller = controller
        self._in_use = in_use
        self._outputs: dict[str, str] = {}

    async def serve(self, reader: StreamReader, deaf: Callable[[], bool]) -> None:
        while True:
            size, kind = struct.unpack(">Hc", await reader.readexactly(3))
            payload = await reader.readexactly(size - 3)
            if not deaf() and (answer := self._answer(kind, payload)):
                if self.chatty:
                    self.writer.write(frame(b"M", b"\x05hello\x02ur\x03"))
                self.writer.write(frame(kind, answer))

    def send(self, values: dict[str, Any]) -> None:
        data = b"\x01"
        for name, kind in self._outputs.items():
            layout = struct.Struct(">" + FORMATS[kind])
            if name not in values:
                data += bytes(layout.size)
            else:
                data += layout.pack(*(values[name] if "VECTOR" in kind else [values[name]]))
        self.writer.write(frame(b"U", data))

    def _answer(self, kind: bytes, payload: bytes) -> bytes:
        if kind == b"v":
            return struct.pack(">4I", *self._controller.version)
        if kind == b"O":
            self._outputs = _recipe(payload[8:])
            missing = self._controller.missing_outputs()
            kinds = ("NOT_FOUND" if name in missing else k for name, k in self._outputs.items())
            return b"\x01" + ",".join(kinds).encode()
        if kind == b"I":
            recipe = _recipe(payload)
            if any(self._in_use(self, name) for name in recipe):
                return b"\x00" + ",".join("IN_USE" for _ in recipe).encode()
            self.inputs.append(recipe)
            return bytes([len(self.inputs)]) + ",".join(recipe.values()).encode()
        if kind == b"U":
            recipe = self.inputs[payload[0] - 1]
            layout = ">" + "".join(FORMATS[kind] for kind in recipe.values())
            number, *values = struct.unpack_from(layout, payload, 1)
            self._controller.command(next(iter(recipe)), number, values)
            return b""
        if kind in (b"S", b"P"):
            self.started = kind == b"S"
        return b"\x01"
