"""`make soak`: a long `demo --devices` under random faults, which checks what must hold."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from soak.browser import find_chromium
from tomcom_bringup.cli import execute
from tomcom_bringup.cli.common import Result, begin_live_run, changes, say
from tomcom_bringup.cli.options import TASK_HELP, output, positive, settings
from tomcom_bringup.runtime.devices import check_room
from tomcom_tasks import Task, load_task, parse_task

# A brisk person, so that most faults meet a press or a hint under way.
BRISK = {"person_seconds": 0.8, "hint_seconds": 2.0}
PROMISES = {
    "presses": "No acknowledged press is lost or doubled",
    "hints": "No stale hint is shown",
    "motion": "No motion is unconfirmed",
    "memory": "Memory stays flat",
    "replay": "The recording replays with no difference",
    "running": "All is at work again after each fault",
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("python -m soak", description=__doc__)
    output(parser)
    settings(parser)
    parser.add_argument("--task", default="sushi", help=TASK_HELP)
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new folder for the recording")
    parser.add_argument("--seconds", type=positive, default=3600, help="default: %(default)s")
    parser.set_defaults(run=_soak)
    return execute(parser, arguments)


def _soak(options: Namespace) -> Result:
    task = _endless(load_task(options.task))
    parameters = task.parameters.changed(BRISK).changed(changes(options))
    check_room(task)
    find_chromium()
    folder = begin_live_run(task, parameters, options.out, simulated=True)
    # Only now is ROS known to be there.
    from soak.course import Course
    from soak.rig import open_rig

    say(f"Starting the stand-ins, the nodes and a browser. Their logs are in {folder / 'logs'}.")
    with open_rig(folder.resolve()) as rig:
        result = Course(rig, say).run(options.seconds)
    _report(result)
    say(f"Recording: {folder}")
    return {**result, "recording": str(folder)}


def _endless(task: Task) -> Task:
    """A kitchen gets orders for days."""
    return parse_task(re.sub(r"(?m)^orders: *\d+", "orders: 10000", task.text))


def _report(result: dict[str, Any]) -> None:
    say("")
    for subject in ("faults", "steps", "presses", "hints", "arm", "memory_growth_mb"):
        listed = ", ".join(f"{name} {number}" for name, number in result[subject].items())
        line = f"{subject.capitalize()}: {listed or 'not measured'}."
        say(line.replace("_mb", " (MB)").replace("_", " "))
    say(f"Slowest recovery: {result['slowest_recovery_seconds']} s.\n")
    broken = Counter(each["promise"] for each in result["broken"])
    for promise, words in PROMISES.items():
        tried = promise != "memory" or result["memory_growth_mb"]
        say(f"{'BROKEN' if broken[promise] else 'kept' if tried else 'untried':9}{words}.")
        for each in [each for each in result["broken"] if each["promise"] == promise][:5]:
            say(f"{'':11}{each['breach']}")


if __name__ == "__main__":
    sys.exit(main())
