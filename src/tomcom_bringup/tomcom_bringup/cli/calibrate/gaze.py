"""`tomcom calibrate gaze`: check the eye tracker on nine points, and set the model's gaze width."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict
from math import inf
from pathlib import Path

import yaml

from tomcom_bringup.cli.common import Result, open_browser, say
from tomcom_bringup.cli.options import between, lab, port
from tomcom_display.targets import TargetPage
from tomcom_hw.lab import replace_file
from tomcom_hw.screen.accuracy import TARGETS, Point, failure, gaze_width, mean_error, score
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ScreenGaze
from tomcom_ros.files.document import Document
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_ros.files.text import read_text
from tomcom_ros.install.environment import isolate, require_ros

PAGE_SECONDS = 30.0
# Registration holds a sample back until its frame has come.
LATE_SECONDS = 2.0
INSTRUCTION = (
    "Nine dots will appear, one by one. Look at the middle of each until it moves. "
    "Click or press space to start."
)


def add_gaze(parser: ArgumentParser) -> None:
    lab(parser)
    add = parser.add_argument
    width, time = between(0.001, 1), between(0.1, 600)
    add("--limit", type=width, default=0.04, help="pass mark, in screen widths (default: 0.04)")
    add("--sight", type=width, help="gaze_width with a perfect tracker (default: the model's)")
    add("--seconds", type=time, default=2.5, help="for each point; its second half counts")
    add("--wait", type=time, default=30.0, help="seconds for the tracker to start (default: 30)")
    add("--port", type=port, default=0, help="of the page (default: a free one)")
    add("--headless", action="store_true", help="do not open a browser")


def do_gaze(options: Namespace) -> Result:
    path = options.lab / "parameters.yaml"
    _with_width(path, 1.0)  # refuses a faulty file before she sits through the check
    points = _measure(options)
    reason, error, width = failure(points, options.limit), mean_error(points), None
    if error is not None:
        say(f"Mean error: {error:.4f} screen widths. The pass mark is {options.limit:g}.")
    if reason:
        say(f"Failed, and nothing was changed. {reason}")
    else:
        width = gaze_width(points, options.sight or Parameters().gaze_width)
        replace_file(path, _with_width(path, width))
        say(f"Passed. Wrote gaze_width: {width:g} to {path}.")
    return {
        "passed": not reason,
        "reason": reason,
        "error": error,
        "limit": options.limit,
        "gaze_width": width,
        "points": [asdict(point) for point in points],
    }


def _with_width(path: Path, width: float) -> str:
    """The file's text with that `gaze_width`. Raises `InputError` for a mistake in the file."""
    line = f"gaze_width: {width:g}"
    if not path.exists():
        return f"{line}\n"
    read_parameter_file(path)
    text = read_text(path)
    wanted = (Document(text, str(path)).data or {}) | {"gaze_width": f"{width:g}"}
    # One line changes, so that the comments stay. A plain key wins over one in ROS's form.
    edited, found = re.subn(r"(?m)^gaze_width:[^#\n]*?(?=[ \t]*(#|$))", line, text)
    edited = edited if found else f"{text.rstrip()}\n{line}\n"
    with suppress(InputError):
        if Document(edited, str(path)).data == wanted:
            return edited
    return yaml.safe_dump(wanted, sort_keys=False, allow_unicode=True)


def _measure(options: Namespace) -> list[Point]:
    isolate()
    require_ros()

    from tomcom_bringup.runtime.graph import Graph
    from tomcom_hw.gaze.node import GazeNode
    from tomcom_ros.node.base import BaseNode

    with Graph() as graph, closing(TargetPage(options.lab, options.port)) as page:
        tracker = graph.add(GazeNode(options.lab))
        samples: list[ScreenGaze] = []
        graph.add(BaseNode("gaze_check")).listen(topics.GAZE, samples.append)

        def wait(condition: Callable[[], bool], seconds: float) -> bool:
            graph.spin(condition, seconds)
            if graph.interrupted:
                raise KeyboardInterrupt
            return condition()

        def look_at(target: tuple[float, float]) -> Point:
            page.show(target)
            if not wait(page.painted, PAGE_SECONDS):
                raise InputError(f"{page.url}: the page is closed or hidden. Keep it in view.")
            wait(lambda: False, options.seconds / 2)  # Her eyes find it and come to rest.
            start = tracker.now()
            wait(lambda: False, options.seconds / 2)
            end = tracker.now()
            wait(lambda: samples[-1].stamp >= end, LATE_SECONDS)
            return score(target, [sample for sample in samples if start <= sample.stamp < end])

        page.show(text=INSTRUCTION)
        say(f"Show {page.url} in full screen on the participant's display.")
        if not options.headless:
            open_browser(page.url)
        wait(page.started.is_set, inf)
        samples.clear()
        page.show(text="Waiting for the eye tracker.")
        if not wait(lambda: any(sample.known for sample in samples[-20:]), options.wait):
            why = tracker.problem or "Check that she wears the glasses and faces the screen."
            raise InputError(f"{options.lab / 'gaze.yaml'}: no gaze reached the screen. {why}")
        points = []
        for number, target in enumerate(TARGETS, 1):
            points.append(point := look_at(target))
            error = "too little gaze" if point.error is None else f"error {point.error:.4f}"
            say(f"Point {number} at {target}: {error}, {point.known:.0%} known")
    return points
