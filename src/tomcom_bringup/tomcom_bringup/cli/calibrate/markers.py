"""`tomcom calibrate markers`: write a sheet of markers to print, with their positions."""

from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import between, lab
from tomcom_hw.lab import read_settings
from tomcom_hw.screen.layout import FILE, ScreenSettings, layout_from, load_layout
from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.records import BOARDS
from tomcom_ros.files.document import MistakeError
from tomcom_ros.install.extras import require

FIRST_IDS = {"screen": 8, "robot": 20, "shared": 24, "person": 16}


def add_markers(parser: ArgumentParser) -> None:
    lab(parser)
    add = parser.add_argument
    add("--out", type=Path, default=Path("markers.html"), metavar="FILE.html")
    add(
        "--board",
        action="extend",
        nargs="+",
        choices=BOARDS,
        help="propose markers for these (default: all, unless screen.yaml has printed markers)",
    )
    length = partial(parser.add_argument, type=between(10, 10_000), metavar="MM")
    length("--board-size", nargs=2, default=[200.0] * 2, help="width, height (default: 200 200)")
    length("--screen-width", help="propose markers round a screen whose stage is this wide")
    length("--marker-size", help="of proposed markers (default: 60 at a board, 90 at the screen)")


def do_markers(options: Namespace) -> Result:
    require("gaze", "cv2")
    from tomcom_hw.screen.sheet import LARGEST_SIDE, figure, sheet

    if options.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{options.out}: the sheet is a web page. End its name with .html.")
    known = _known(options.lab)
    settings = _proposed(known, options)
    try:
        dictionary = layout_from(settings).dictionary
    except MistakeError as error:
        cure = "Choose a smaller --marker-size, or a larger dictionary in screen.yaml."
        raise InputError(f"These markers do not fit. {str(error).split('. ')[0]}. {cure}") from None
    markers = [
        {"id": number, "surface": name, "size": printed["marker_size"], "x": x, "y": y}
        for name, printed in _surfaces(settings).items()
        for number, (x, y) in printed["markers"].items()
    ]
    figures = [
        figure(dictionary, m["id"], m["size"], "{surface}, id {id}, at {x:g}, {y:g}".format(**m))
        for m in markers
    ]
    text = yaml.safe_dump(settings, sort_keys=False, default_flow_style=None)
    with os_errors(options.out, "Choose another --out."):
        options.out.write_text(sheet(figures, text), encoding="utf-8")
    say(f"Wrote {len(markers)} markers to {options.out}. Print it from a browser, at 100%.")
    if any(marker["size"] > LARGEST_SIDE for marker in markers):
        say(f"Markers over {LARGEST_SIDE:g} mm need paper larger than A4 or Letter.")
    if settings != known:
        say(f"Stick them on, measure their centres, and correct this for {options.lab / FILE}:")
        say(f"\n{text}")
    return {"sheet": str(options.out), "markers": markers, "settings": settings}


def _surfaces(settings: dict[str, Any]) -> dict[str, Any]:
    screen = {"screen": settings["screen"]} if "screen" in settings else {}
    return screen | dict(settings["boards"])


def _known(lab: Path) -> dict[str, Any]:
    """What the lab's screen.yaml says."""
    load_layout(lab)  # names the line of any mistake
    path = lab / FILE
    settings = read_settings(path, ScreenSettings) if path.exists() else ScreenSettings()
    data = settings.model_dump(mode="json", exclude_none=True)
    for printed in _surfaces(data).values():
        printed["markers"] = {int(key): centre for key, centre in printed["markers"].items()}
    return data


def _proposed(known: dict[str, Any], options: Namespace) -> dict[str, Any]:
    from tomcom_hw.screen.sheet import round_board, round_screen  # needs OpenCV

    wanted = list(dict.fromkeys(options.board or ()))
    if options.screen_width:
        wanted.insert(0, "screen")
    if not wanted and not _surfaces(known):
        wanted = list(BOARDS)
    kept = [printed for name, printed in _surfaces(known).items() if name not in wanted]
    taken = {number for printed in kept for number in printed["markers"]}
    settings = known | {"boards": dict(known["boards"])}
    for name in wanted:
        if name == "screen":
            side = options.marker_size or 90.0
            centres = round_screen(options.screen_width, side)
            printed = settings["screen"] = {"width": options.screen_width}
        else:
            side, (width, height) = options.marker_size or 60.0, options.board_size
            centres = round_board(width, height, side)
            printed = settings["boards"][name] = {"width": width, "height": height}
        free = (number for number in count(FIRST_IDS[name]) if number not in taken)
        printed |= {"marker_size": side, "markers": {next(free): centre for centre in centres}}
        taken |= set(printed["markers"])
    return settings
