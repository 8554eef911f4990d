"""`doctor` and `calibrate`."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tomcom_bringup.cli.arguments.shared import Commands, lab, output, port, positive
from tomcom_ros.core.records import BOARDS

ARM_PARTS = ("rest", "robot", "shared")


def add(commands: Commands) -> None:
    parents = [output(), lab()]
    doctor = commands.add_parser("doctor", parents=parents, help="check ROS, disk, devices")
    doctor.add_argument("--out", type=Path, default="recordings", help="where you will record")
    doctor.set_defaults(run="doctor.doctor")

    devices = commands.add_parser("calibrate", help="set a device up").add_subparsers(required=True)
    for name, declare, about in (
        ("buttons", _buttons, "find out which board is which, and how each is wired"),
        ("gaze", _gaze, "check the eye tracker on nine points, and set gaze_width"),
        ("markers", _markers, "write a sheet of markers to print, with their positions"),
        ("robot", _robot, "teach the arm its rest pose and its buttons; you move it"),
        ("screen", _screen, "register one picture by its markers, and place a point of it"),
    ):
        parser = devices.add_parser(name, parents=parents, help=about)
        declare(parser)
        parser.set_defaults(run=f"calibrate_{name}.run")


def _between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise ArgumentTypeError(f"'{text}' is not from {low:g} to {high:g}")
        return float(text)

    return number


def _buttons(parser: ArgumentParser) -> None:
    several = partial(parser.add_argument, action="extend", nargs="+")
    several("--port", metavar="PATH", help="ports or quoted patterns (default: buttons.yaml's)")
    several("--board", choices=BOARDS, help="map only these, and keep the others (default: all)")
    parser.add_argument("--seconds", type=positive, default=120.0, help="to wait for each press")


def _gaze(parser: ArgumentParser) -> None:
    add, width, time = parser.add_argument, _between(0.001, 1), _between(0.1, 600)
    add("--limit", type=width, default=0.04, help="pass mark, in screen widths (default: 0.04)")
    add("--sight", type=width, help="gaze_width with a perfect tracker (default: the model's)")
    add("--seconds", type=time, default=2.5, help="for each point; its second half counts")
    add("--wait", type=time, default=30.0, help="seconds for the tracker to start (default: 30)")
    add("--port", type=port, default=0, help="of the page (default: a free one)")
    add("--headless", action="store_true", help="do not open a browser")


def _markers(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("markers.html"), metavar="FILE.html")
    parser.add_argument(
        "--board",
        action="extend",
        nargs="+",
        choices=BOARDS,
        help="propose markers for these (default: all, unless screen.yaml has printed markers)",
    )
    length = partial(parser.add_argument, type=_between(10, 10_000), metavar="MM")
    length("--board-size", nargs=2, default=[200.0] * 2, help="width, height (default: 200 200)")
    length("--screen-width", help="propose markers round a screen whose stage is this wide")
    length("--marker-size", help="of proposed markers (default: 60 at a board, 90 at the screen)")


def _robot(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--address", help="of the controller (default: the one in robot.yaml)")
    add("--only", action="append", choices=ARM_PARTS, help="teach just the rest pose or one board")
    add("--each", action="store_true", help="teach all nine buttons, not just three corners")


def _screen(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--image", type=Path, required=True, metavar="IMG", help="a picture of the markers")
    add("--markers", type=Path, required=True, metavar="CSV", help="id,x,y of centres, y down")
    add("--marker-size", type=float, required=True, metavar="S", help="side, in the CSV's unit")
    add("--dictionary", help="such as DICT_4X4_250 (default: the lab's)")
    add("--point", type=float, nargs=2, metavar=("X", "Y"), help="a pixel (default: the middle)")
