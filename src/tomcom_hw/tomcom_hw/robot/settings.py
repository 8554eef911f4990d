"""`robot.yaml`: the arm's address, its limits, the taught poses and the setup they rely on."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import Field, field_validator

from tomcom_hw.lab import read_settings, replace_file, write_settings
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import BUTTONS_PER_BOARD
from tomcom_ros.files.document import Section
from tomcom_ros.files.text import read_text
from tomcom_ros.install.extras import require

FILE = "robot.yaml"

# x, y, z and a rotation vector, in the frame `base`.
Pose = tuple[float, float, float, float, float, float]
Button = Annotated[int, Field(ge=0, lt=BUTTONS_PER_BOARD)]


class Workspace(Section):
    """The box in which the tool's centre stays, in metres."""

    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float]

    @field_validator("x", "y", "z")
    @classmethod
    def _ordered(cls, ends: tuple[float, float]) -> tuple[float, float]:
        if ends[0] >= ends[1]:
            raise ValueError("write the lower end first")
        return ends

    def holds(self, pose: Sequence[float], slack: float = 0.0) -> bool:
        ranges = zip(pose[:3], (self.x, self.y, self.z), strict=True)
        return all(low - slack <= value <= high + slack for value, (low, high) in ranges)


class Limits(Section):
    speed: float = Field(default=0.15, ge=0.005, le=0.5)
    press_speed: float = Field(default=0.03, ge=0.005, le=0.1)
    acceleration: float = Field(default=0.5, ge=0.05, le=2.5)
    workspace: Workspace | None = None


class Setup(Section):
    """What a pose relies on: which arm, its tool, and how it is bent."""

    serial: str
    tcp: Pose  # from the flange
    payload: float
    payload_centre: tuple[float, float, float]
    joints: tuple[float, float, float, float, float, float]


class RobotSettings(Section):
    address: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9.-]*$", max_length=253)
    # The namespace of ur_robot_driver, if that has the arm.
    official_driver: str | None = None
    limits: Limits = Limits()
    clearance: float = Field(default=0.03, ge=0.01, le=0.2)
    dwell: float = Field(default=0.15, ge=0, le=2)
    watchdog: float = Field(default=0.2, ge=0.1, le=1)
    registers: Literal["lower", "upper"] = "lower"
    taught_with: Setup | None = None
    rest: Pose | None = None
    buttons: dict[Literal["robot", "shared"], dict[Button, Pose]] = {}

    @field_validator("official_driver")
    @classmethod
    def _namespace(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"/|(/[A-Za-z_]\w*)+/?", name, re.ASCII):
            raise ValueError("write the driver's namespace, such as / or /left, or leave this out")
        return name

    @property
    def model(self) -> str:
        """The fifth digit of a serial number is the generation: 3 for a CB3, 5 for an e-Series."""
        return "ur5e" if self.taught_with and self.taught_with.serial[4:5] == "5" else "ur5"

    def taught(self) -> dict[tuple[str, int], Pose]:
        return {
            (board, number): pose
            for board, poses in self.buttons.items()
            for number, pose in poses.items()
        }


def read_robot(lab: Path) -> RobotSettings:
    if not (lab / FILE).exists():
        raise InputError(
            f"{lab / FILE}: there is no such file, so the arm is not configured. "
            "Run: tomcom calibrate robot --address ADDRESS"
        )
    return read_settings(lab / FILE, RobotSettings)


def check_driver(lab: Path, settings: RobotSettings, motion: bool) -> None:
    """Raises unless the arm can be used so."""
    if not settings.official_driver:
        require("robot", "rtde_receive", "rtde_control")
    elif motion:
        raise InputError(
            f"{lab / FILE}: the official driver has the arm, so tomcom must not move it. "
            "Run without motion, or end that driver and remove 'official_driver'."
        )


def store_setup(lab: Path, settings: RobotSettings, setup: Setup) -> None:
    """Add `taught_with` to the file from which `settings` were read."""
    if read_robot(lab) != settings:
        raise InputError(f"{lab / FILE} has changed. Restart the arm's node.")
    entry, text = {"taught_with": setup.model_dump(mode="json")}, read_text(lab / FILE)
    # Appending keeps the comments, but suits only the usual layout: a key a line, no end mark.
    usual = re.search(r"^address *:", text, re.MULTILINE) and not re.search(
        r"^(\.\.\.|\{|taught_with)", text, re.MULTILINE | re.IGNORECASE
    )
    if usual:
        addition = yaml.safe_dump(entry, sort_keys=False, default_flow_style=None)
        replace_file(lab / FILE, f"{text.rstrip()}\n\n{addition}")
    else:
        write_settings(lab / FILE, settings.model_dump(exclude_unset=True) | entry)
