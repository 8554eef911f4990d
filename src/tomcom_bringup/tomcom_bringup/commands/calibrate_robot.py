"""`tomcom calibrate robot`: teach the arm its poses. The operator moves it; this only reads."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from tomcom_bringup.arguments.devices import ARM_PARTS
from tomcom_bringup.commands.common import Result, say
from tomcom_hw.lab import write_settings
from tomcom_hw.robot import paths, teaching
from tomcom_hw.robot.settings import FILE, RobotSettings, read_robot
from tomcom_hw.robot.state import StateStream
from tomcom_ros.document import MistakeError, validate
from tomcom_ros.errors import InputError
from tomcom_ros.extras import require

PATIENCE_SECONDS = 10.0
CORNER_NAMES = {0: " (top left)", 2: " (top right)", 6: " (bottom left)"}


def run(options: Namespace) -> Result:
    path = options.lab / FILE
    data: dict[str, Any] = {}
    if path.exists() or options.address is None:
        data = read_robot(options.lab).model_dump(exclude_unset=True)
    if options.address is not None:
        data["address"] = options.address
    try:
        address = validate(RobotSettings, data).address
    except MistakeError:
        raise InputError(f"--address: '{options.address}' is no IP address or host name.") from None
    require("robot", "rtde_receive")

    parts = [part for part in ARM_PARTS if part in (options.only or ARM_PARTS)]
    with closing(StateStream(address)) as stream:
        stream.start()
        if stream.wait(PATIENCE_SECONDS) is None:
            raise InputError(f"{stream.problem} Switch it on, and check the cable and the address.")
        say("Move the arm by hand or with the pendant. Nothing is saved before the end.")
        for part in parts:
            if part == "rest":
                where = "at rest, clear of the person, with a free straight line to each button"
                data["rest"] = _rounded(_shown(stream, f"Put the tool {where}"))
            else:
                poses = _board(stream, part, options.each)
                data.setdefault("buttons", {})[part] = {n: _rounded(p) for n, p in poses.items()}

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


def _board(stream: StateStream, board: str, each: bool) -> dict[int, Sequence[float]]:

    say(f"The {board} board: point the tool straight into it, the same way at each button.")
    while True:
        poses = {
            number: _shown(stream, f"Hold button {number}{CORNER_NAMES.get(number, '')} down")
            for number in (range(9) if each else teaching.CORNERS)
        }
        try:
            return poses if each else teaching.grid(*poses.values())
        except teaching.TeachingError as error:
            say(f"{error} Teach this board again.")


def _shown(stream: StateStream, request: str) -> Sequence[float]:
    while True:
        say(f"{request}, then press Enter.")
        try:
            input()
        except EOFError:
            raise InputError("The input ended, so nothing was saved. Use a terminal.") from None
        state = stream.wait(PATIENCE_SECONDS)
        if state and state.still:
            return state.pose
        say("The arm is still moving." if state else stream.problem)


def _rounded(pose: Sequence[float]) -> list[float]:
    return [round(float(value), 5) for value in pose]
