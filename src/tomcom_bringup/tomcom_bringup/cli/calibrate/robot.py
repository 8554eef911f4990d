"""`tomcom calibrate robot`: teach the arm its poses. The operator moves it; this only reads."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import lab
from tomcom_bringup.runtime.terminal import discard_typed
from tomcom_hw.lab import write_settings
from tomcom_hw.robot import controller, paths, teaching
from tomcom_hw.robot.joints import Model
from tomcom_hw.robot.link import LinkError
from tomcom_hw.robot.settings import FILE, RobotSettings, Setup, read_robot
from tomcom_hw.robot.state import StateStream
from tomcom_ros.core.errors import InputError
from tomcom_ros.files.document import MistakeError, validate
from tomcom_ros.install.extras import require

ARM_PARTS = ("rest", "robot", "shared")
PATIENCE_SECONDS = 10.0
CORNER_NAMES = {0: " (top left)", 2: " (top right)", 6: " (bottom left)"}


def add_robot(parser: ArgumentParser) -> None:
    lab(parser)
    add = parser.add_argument
    add("--address", help="of the controller (default: the one in robot.yaml)")
    add("--only", action="append", choices=ARM_PARTS, help="teach just the rest pose or one board")
    add("--each", action="store_true", help="teach all nine buttons, not just three corners")


class PoseTeacher:
    """Asks the operator for poses, and refuses any that does not share one setup of the arm.

    That setup is `kept`, if earlier poses stay in the file, and otherwise that of the first pose.
    """

    def __init__(self, address: str, stream: StateStream, kept: Setup | None) -> None:
        self._address, self._stream = address, stream
        present = self._read().setup
        if kept and (changed := controller.differences(kept, present)):
            raise InputError(
                f"The other poses were taught with another setup: {changed}. "
                "Restore that on the pendant, or teach all poses, without --only."
            )
        self.setup, self._settled = kept or present, kept is not None
        say(f"Teaching with {controller.describe(present)}.")

    def pose(self, request: str) -> Sequence[float]:
        while True:
            discard_typed()
            say(f"{request}, then press Enter.")
            try:
                input()
            except EOFError:
                raise InputError("The input ended, so nothing was saved. Use a terminal.") from None
            state = self._stream.wait(PATIENCE_SECONDS)
            if not (state and state.still):
                say("The arm is still moving." if state else self._stream.problem)
            elif objection := self._objection(state.pose):
                say(objection)
            else:
                return state.pose

    def _objection(self, pose: Sequence[float]) -> str:
        present = self._read()
        setup = self.setup if self._settled else present.setup
        if changed := controller.differences(setup, present.setup):
            return f"The setup has changed: {changed}. Restore it on the pendant."
        model = Model(present.version[0], setup.tcp)
        try:
            model.check_fits(present.setup.joints, pose)
            model.check_as_taught(present.setup.joints, setup.joints)
        except paths.LimitError as error:
            return f"{error} This pose cannot be used."
        self.setup, self._settled = setup, True
        return ""

    def _read(self) -> controller.Controller:
        try:
            return controller.read_controller(self._address)
        except LinkError as error:
            raise InputError(f"Nothing was saved, as {error}. Run: tomcom doctor") from None


def do_robot(options: Namespace) -> Result:
    path = options.lab / FILE
    data: dict[str, Any] = {}
    if path.exists() or options.address is None:
        data = read_robot(options.lab).model_dump(exclude_unset=True)
    if options.address is not None:
        data["address"] = options.address
    try:
        before = validate(RobotSettings, data)
    except MistakeError:
        raise InputError(f"--address: '{options.address}' is no IP address or host name.") from None
    require("robot", "rtde_receive")

    parts = [part for part in ARM_PARTS if part in (options.only or ARM_PARTS)]
    kept = ({*before.buttons} | ({"rest"} if before.rest else set())) - {*parts}
    with closing(StateStream(before.address)) as stream:
        stream.start()
        if stream.wait(PATIENCE_SECONDS) is None:
            raise InputError(f"{stream.problem} Switch it on, and run: tomcom doctor")
        teacher = PoseTeacher(before.address, stream, before.taught_with if kept else None)
        say("Move the arm by hand or with the pendant. Nothing is saved before the end.")
        for part in parts:
            if part == "rest":
                where = "at rest, clear of the person, with a free straight line to each button"
                data["rest"] = _rounded(teacher.pose(f"Put the tool {where}"))
            else:
                poses = _board(teacher, part, options.each)
                data.setdefault("buttons", {})[part] = {n: _rounded(p) for n, p in poses.items()}

    # If kept poses have no `taught_with`, it stays unset, and the first confirmation asks.
    if not kept:
        data["taught_with"] = teacher.setup.model_dump(mode="json")
    settings = RobotSettings.model_validate(data)
    if settings.limits.workspace is None and settings.taught():
        box = teaching.enclosing(settings).model_dump()
        data.setdefault("limits", {})["workspace"] = box
        say(f"The workspace is now the box around these poses: {box}")
    write_settings(path, data)
    refused = paths.refusals(RobotSettings.model_validate(data))
    for (board, button), reason in refused.items():
        say(f"The arm will refuse {board} {button}. {reason}")
    say(f"Saved {path}. Restart the arm's node to use it.")
    return {
        "file": str(path),
        "taught": parts,
        "buttons": len(settings.taught()),
        "refused": [f"{board} {button}" for board, button in refused],
    }


def _board(teacher: PoseTeacher, board: str, each: bool) -> dict[int, Sequence[float]]:
    say(f"The {board} board: point the tool straight into it, the same way at each button.")
    while True:
        poses = {
            number: teacher.pose(f"Hold button {number}{CORNER_NAMES.get(number, '')} down")
            for number in (range(9) if each else teaching.CORNERS)
        }
        try:
            return poses if each else teaching.grid(*poses.values())
        except teaching.TeachingError as error:
            say(f"{error} Teach this board again.")


def _rounded(pose: Sequence[float]) -> list[float]:
    return [round(float(value), 5) for value in pose]
