"""A UR5 on loopback, for the unmodified ur_rtde: `StandIn("ur")` or `StandIn("ur", "5.11")`.

The ports are fixed, so each stand-in takes a 127.0.0.x address of its own. It sends at 125 Hz
and knows the commands that the driver uses. Of the script that it is sent, it reads only the
register offset. From version 10 on it is a PolyScope X, which has no dashboard server.
"""

import asyncio
import random
import re
import socket
import struct
import sys
from asyncio import IncompleteReadError, StreamReader, StreamWriter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, partialmethod
from time import monotonic
from typing import Any

from tomcom_sim.stand_ins.process import serve
from tomcom_sim.stand_ins.ur_controller import PAUSED, PLAYING, Controller
from tomcom_sim.stand_ins.ur_wire import Session

RTDE_PORT, DASHBOARD_PORT, SCRIPT_PORT, RESERVED_PORT = 30004, 29999, 30003, 30002
CYCLE = 0.008
# When a busy machine holds this process up, the controller's time waits for it.
LONGEST_CYCLE = 0.05

Handler = Callable[[StreamReader, StreamWriter], Awaitable[None]]


class Robot:
    """The public methods are for `StandIn.call`."""

    def __init__(self, address: str, version: str) -> None:
        self._address, self._version = address, version
        self._controller = Controller(version)
        self._servers: list[asyncio.Server] = []
        self._writers: set[StreamWriter] = set()
        self._sessions: set[Session] = set()
        self._ports: set[int] = set()
        self._faults: set[str] = set()
        self._moved_at = self._greeting_seconds = 0.0
        self._disabled: set[int] = set()

    def state(self) -> dict[str, Any]:
        controller = self._controller
        return {
            "pose": controller.body.pose.tolist(),
            "joints": controller.body.joints.tolist(),
            "moving": controller.body.moving,
            "safety": controller.safety,
            "program": {PLAYING: "playing", PAUSED: "paused"}.get(controller.program, "stopped"),
            "time": controller.time,
            "events": list(controller.events),
            "ports": sorted(self._ports),
            "controlled": any(session.inputs for session in self._sessions),
        }

    def motion(self) -> dict[str, float]:
        """The controller's time, and that at which the tool last moved, or 0 if it never has."""
        return {"time": self._controller.time, "moved_at": self._moved_at}

    def place(self, pose: list[float], near: list[float] | None = None) -> None:
        """Move the arm by hand. `near` are joints in the configuration that it is to have."""
        self._controller.body.place(pose, near)

    def tcp(self, offset: list[float]) -> None:
        self._controller.body.set_tcp(offset)

    def payload(self, mass: float, centre: list[float] | None = None) -> None:
        self._controller.payload = mass
        self._controller.payload_centre = centre or self._controller.payload_centre

    def serial(self, number: str) -> None:
        """Be another arm at the same address."""
        self._controller.serial = number

    def plane(self, normal: list[float], offset: float) -> None:
        """A safety plane, which forbids the points whose product with `normal` exceeds `offset`."""
        self._controller.planes.append([*normal, offset])

    def slider(self, share: float) -> None:
        self._controller.slider = share

    def greet_after(self, seconds: float) -> None:
        """Let the dashboard server take so long over each new connection."""
        self._greeting_seconds = seconds

    async def disable(self, port: int) -> None:
        """Switch a service off, as in the security settings."""
        self._disabled.add(port)
        self._stop_listening()
        await self.appear()

    def safeguard(self, seconds: float) -> None:
        """A safeguard stop that resets by itself, as a light curtain's may."""
        controller = self._controller

        def reset() -> None:
            if controller.safety == "safeguard":
                controller.set_safety("normal")

        if controller.free:
            controller.set_safety("safeguard")
            asyncio.get_running_loop().call_later(seconds, reset)

    def safety(self, mode: str, locked_seconds: float = 0.0) -> None:
        """normal, reduced, protective, safeguard, emergency or fault."""
        self._controller.set_safety(mode)
        self._controller.locked_until = self._controller.time + locked_seconds

    def remote(self, on: bool) -> None:
        """The e-Series' switch between local and remote control."""
        self._controller.remote = on

    def stick(self, on: bool = True) -> None:
        """Accept moves, but get nowhere."""
        self._controller.stuck = on

    def _fault(self, name: str, on: bool = True) -> None:
        (self._faults.add if on else self._faults.discard)(name)

    silence = partialmethod(_fault, "silence")  # accept connections, but hear and say nothing
    silence_control = partialmethod(_fault, "silence_control")  # the same for that link alone
    freeze = partialmethod(_fault, "freeze")  # go on sending, with the controller's time stopped
    nonsense = partialmethod(_fault, "nonsense")  # send well-formed packets with NaN for the pose
    chatter = partialmethod(_fault, "chatter")  # put a text before each answer of a new handshake
    babble = partialmethod(_fault, "babble")  # send random bytes between all packets
    occupy = partialmethod(_fault, "occupy")  # have the input registers taken, as by another driver
    fieldbus = partialmethod(_fault, "fieldbus")  # have the lower ones taken, as by EtherNet/IP

    def junk(self) -> None:
        for session in self._sessions:
            session.writer.write(random.Random(0).randbytes(500))

    def drop(self, control_only: bool = False) -> None:
        controlling = {session.writer for session in self._sessions if session.inputs}
        for writer in controlling if control_only else self._writers:
            writer.transport.abort()

    def vanish(self) -> None:
        self._stop_listening()
        self.drop()

    async def appear(self) -> None:
        ports = {RTDE_PORT: self._rtde, DASHBOARD_PORT: self._dashboard, SCRIPT_PORT: self._script}
        if self._controller.version[0] >= 10:
            del ports[DASHBOARD_PORT]
        if not self._servers:
            for port in ports.keys() - self._disabled:
                attend = partial(self._attend, port, ports[port])
                self._servers.append(await asyncio.start_server(attend, self._address, port))

    async def reset(self) -> None:
        """Restart the controller, with the arm at rest and no fault."""
        self.vanish()
        self._disabled.clear()
        self._moved_at = self._greeting_seconds = 0.0
        self._controller = Controller(self._version)
        self._faults.clear()
        self._ports.clear()
        await self.appear()

    def _stop_listening(self) -> None:
        while self._servers:
            self._servers.pop().close()

    def _mute(self, session: Session) -> bool:
        controlling = bool(session.inputs)
        return "silence" in self._faults or (controlling and "silence_control" in self._faults)

    def _in_use(self, asking: Session, name: str) -> bool:
        lower = re.fullmatch(r"input_\w+_register_(1?\d|2[0-3])", name)
        if "occupy" in self._faults or (lower and "fieldbus" in self._faults):
            return True
        return any(name in recipe for s in self._sessions - {asking} for recipe in s.inputs)

    async def _attend(
        self, port: int, handler: Handler, reader: StreamReader, writer: StreamWriter
    ) -> None:
        self._ports.add(port)
        self._writers.add(writer)
        try:
            with suppress(OSError, IncompleteReadError, struct.error, ValueError, IndexError):
                await handler(reader, writer)
        finally:
            self._writers.discard(writer)
            writer.close()

    async def _rtde(self, reader: StreamReader, writer: StreamWriter) -> None:
        session = Session(self._controller, writer, self._in_use)
        self._sessions.add(session)
        session.chatty = "chatter" in self._faults
        try:
            await session.serve(reader, lambda: self._mute(session))
        finally:
            self._sessions.discard(session)

    async def _dashboard(self, reader: StreamReader, writer: StreamWriter) -> None:
        await asyncio.sleep(self._greeting_seconds)
        while "silence" in self._faults:
            await asyncio.sleep(CYCLE)
        writer.write(b"Connected: Universal Robots Dashboard Server\n")
        while line := await reader.readline():
            if "silence" not in self._faults:
                writer.write(self._controller.dashboard(line.decode().strip()).encode() + b"\n")

    async def _script(self, reader: StreamReader, _: StreamWriter) -> None:
        script = b""
        while line := await reader.readline():
            script += line
            if line.rstrip() == b"end":
                if "silence" not in self._faults:
                    self._controller.start_program(script.decode(errors="replace"))
                script = b""

    async def _cycle(self) -> None:
        last = due = monotonic()
        while True:
            due = max(due + CYCLE, monotonic())
            await asyncio.sleep(due - monotonic())
            seconds, last = monotonic() - last, monotonic()
            if "freeze" not in self._faults:
                self._controller.advance(min(seconds, LONGEST_CYCLE))
            if self._controller.body.velocity.any():
                self._moved_at = self._controller.time
            values = self._controller.outputs()
            if "nonsense" in self._faults:
                values["actual_TCP_pose"] = [float("nan")] * 6
            for session in self._sessions:
                if session.started and not self._mute(session) and not session.writer.is_closing():
                    if "babble" in self._faults:
                        session.writer.write(random.randbytes(50))
                    session.send(values)


def _reserve() -> socket.socket:
    """A port that ur_rtde never uses keeps the address ours, also while the robot has vanished."""
    reservation = socket.socket()
    for host in random.sample(range(2, 255), 253):
        with suppress(OSError):
            reservation.bind((f"127.0.0.{host}", RESERVED_PORT))
            return reservation
    raise SystemExit("No 127.0.0.x address is free for the stand-in arm.")


async def main(version: str = "3.15") -> None:
    with _reserve() as reservation:
        address = reservation.getsockname()[0]
        robot = Robot(address, version)
        await robot.appear()
        await asyncio.gather(robot._cycle(), serve(robot, {"address": address, "version": version}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
