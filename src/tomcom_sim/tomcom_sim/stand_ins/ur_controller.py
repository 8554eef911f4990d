"""The stand-in's controller: safety modes, ur_rtde's control script and the dashboard's orders."""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any

from tomcom_hw.robot.kinematics import UnreachableError
from tomcom_sim.stand_ins.ur_bench import PAYLOAD, PAYLOAD_CENTRE, REST, SERIAL
from tomcom_sim.stand_ins.ur_motion import Body

SAFETY = {"normal": 1, "reduced": 2, "protective": 3, "safeguard": 5, "emergency": 7, "fault": 9}
STOPPED, PLAYING, PAUSED = 1, 2, 4
POWER_OFF, RUNNING = 3, 7
READY, DONE = 1, 2
CLEAR, MOVE_L, STOP_L, SET_WATCHDOG, STOP_SCRIPT = 0, 3, 33, 35, 255
SERVO_STOP, SERVO_L, WITHIN_LIMITS, TCP_OFFSET = 16, 24, 36, 40
UNLOCK_SECONDS = 5.0
# The first CB3 and e-Series versions that have these outputs.
FIRST_VERSIONS = {
    "payload": ((3, 11), (5, 5, 1)),
    "payload_cog": ((3, 11), (5, 5, 1)),
    "tcp_offset": ((3, 12, 3), (5, 5, 1)),
}
REGISTER_OFFSET = re.compile(r"reg_offset_int = \s*(?:#.*\n)?(\d+)")


class Controller:
    """`events` lists what it was told to do and what its watchdog did."""

    def __init__(self, version: str) -> None:
        self.version = tuple(int(part) for part in f"{version}.0.0".split(".")[:4])
        self.body = Body(min(self.version[0], 5), REST)
        self.events: deque[list[Any]] = deque(maxlen=1000)
        self.time = 0.0
        self.safety = "normal"
        self.program = STOPPED
        self.remote = True
        self.stuck = False
        self.locked_until = 0.0
        self.serial, self.payload, self.payload_centre = SERIAL, PAYLOAD, list(PAYLOAD_CENTRE)
        self.slider = 1.0
        self.planes: list[Sequence[float]] = []  # a point is allowed if a x + b y + c z <= d
        self._handshake = self._offset = self._answer = 0
        self._answers = [0.0] * 6
        self._watchdog = self._kicked = 0.0
        self._progress = 0

    @property
    def free(self) -> bool:
        return self.safety in ("normal", "reduced")

    def advance(self, seconds: float) -> None:
        self.time += seconds
        # By the script manual, only a program's stop removes its watchdog; a pause does not.
        if self._watchdog and self.time - self._kicked > self._watchdog:
            self.events.append(["watchdog"])
            self.stop_program()
            if self.free:
                # C207A0, "Fieldbus input disconnected".
                self.safety, self.locked_until = "protective", self.time + UNLOCK_SECONDS
        elif self.program != PLAYING:
            return
        elif self.stuck:
            self.body.freeze()
        else:
            try:
                self.body.advance(seconds * self.slider)
                self.body.velocity *= self.slider
            except UnreachableError:
                self.set_safety("protective")
            if self.program == PLAYING:
                self._progress = self.body.moving << 15

    def set_safety(self, mode: str) -> None:
        resumes = self.safety == "safeguard" and self.program == PAUSED
        self.safety = mode
        if mode in ("emergency", "fault"):
            self.stop_program()
        elif not self.free and self.program == PLAYING:
            self.program = PAUSED
            self.body.freeze()
        elif self.free and resumes:
            # A safeguard with automatic reset: the paused move carries on.
            self.program = PLAYING

    def start_program(self, script: str) -> None:
        self.events.append(["upload"])
        self._offset = int(found[1]) if (found := REGISTER_OFFSET.search(script)) else 0
        self.stop_program()
        if self.free and self.remote:
            self.program, self._handshake = PLAYING, READY

    def stop_program(self) -> None:
        self.program, self._watchdog = STOPPED, 0.0
        self.body.abandon()

    def command(self, register: str, number: int, values: Sequence[float]) -> None:
        """A write to the input registers, with the command's number in `register`."""
        if register != f"input_int_register_{self._offset}":
            return
        self._kicked = self.time
        if self.program != PLAYING:
            return
        if number == CLEAR:
            self._handshake = READY
        elif number == SERVO_L:  # a real-time command, which has no handshake
            if not self.body.moving:
                self.events.append(["servo"])
            self.body.servo(values[:6], values[9])
        elif self._handshake == READY:
            self._handshake = DONE
            if number == MOVE_L:
                self.events.append(["move", *values])
                self.body.move(values[:6], *values[6:8])
            elif number == STOP_L:
                self.events.append(["brake", *values])
                self.body.brake(values[0])
            elif number == SERVO_STOP:
                self.events.append(["servo_stop"])
                self.body.abandon()
            elif number == WITHIN_LIMITS:
                x, y, z = values[:3]
                self._answer = all(a * x + b * y + c * z <= d for a, b, c, d in self.planes)
            elif number == TCP_OFFSET:
                self._answers = self.body.tcp.tolist()
            elif number == SET_WATCHDOG:
                self.events.append(["set_watchdog", *values])
                self._watchdog = 1 / values[0]
            elif number == STOP_SCRIPT:
                self.stop_program()
            else:
                self.events.append(["unknown", number])

    def dashboard(self, line: str) -> str:
        if line == "stop":
            self.events.append(["stop"])
            self.stop_program()
            return "Stopped"
        if line == "unlock protective stop":
            if self.time < self.locked_until:
                return "Cannot unlock protective stop until 5s after occurrence."
            self.events.append(["unlock"])
            if self.safety == "protective":
                self.safety = "normal"
            return "Protective stop releasing"
        answers = {"PolyscopeVersion": f"URSoftware {'.'.join(map(str, self.version))} (Jan 2024)"}
        if self.version >= ((3, 12) if self.version[0] == 3 else (5, 6)):
            answers["get serial number"] = self.serial
        if self.version >= (5, 6):
            answers["is in remote control"] = str(self.remote).lower()
        return answers.get(line, f"could not understand: '{line}'")

    def missing_outputs(self) -> set[str]:
        series = self.version[0] > 3
        return {name for name, first in FIRST_VERSIONS.items() if self.version < first[series]}

    def outputs(self) -> dict[str, Any]:
        """By RTDE name. Whatever is not here reads as zero."""
        powered = self.safety not in ("emergency", "fault")
        return {
            "timestamp": self.time,
            "actual_q": self.body.joints,
            "actual_qd": self.body.joint_speeds,
            "actual_TCP_pose": self.body.pose,
            "actual_TCP_speed": self.body.velocity,
            "robot_mode": RUNNING if powered else POWER_OFF,
            "safety_mode": SAFETY[self.safety],
            "safety_status_bits": 1 << SAFETY[self.safety] - 1 | (not self.free) << 10,
            "runtime_state": self.program,
            "robot_status_bits": powered | (self.program == PLAYING) << 1,
            "speed_scaling": float(self.program == PLAYING),
            "target_speed_fraction": self.slider,
            "tcp_offset": self.body.tcp,
            "payload": self.payload,
            "payload_cog": self.payload_centre,
            f"output_int_register_{self._offset}": self._handshake,
            f"output_int_register_{self._offset + 1}": self._answer,
            f"output_int_register_{self._offset + 2}": self._progress,
            **{
                f"output_double_register_{self._offset + i}": x for i, x in enumerate(self._answers)
            },
        }
