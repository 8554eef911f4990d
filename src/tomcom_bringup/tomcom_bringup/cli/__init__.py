"""The `tomcom` command.

For a command NAME, its module has `add_NAME`, which adds its arguments, and `do_NAME`, which does
its work. Only the module of the command that was typed is loaded, with its slow libraries.
"""

import argparse
import io
import json
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any

from tomcom_bringup.cli.options import output
from tomcom_ros.core.errors import InputError, explain
from tomcom_ros.core.journal import tomcom_version
from tomcom_ros.core.signals import discard_output, on_ending

# Each command's module and help. A group of commands has no module.
COMMANDS = {
    "doctor": ("doctor", "check ROS, disk, devices"),
    "calibrate": (None, "set a device up"),
    "calibrate buttons": (
        "calibrate.buttons",
        "find out which board is which, and how each is wired",
    ),
    "calibrate gaze": (
        "calibrate.gaze",
        "check the eye tracker on nine points, and set gaze_width",
    ),
    "calibrate markers": (
        "calibrate.markers",
        "write a sheet of markers to print, with their positions",
    ),
    "calibrate robot": (
        "calibrate.robot",
        "teach the arm its rest pose and its buttons; you move it",
    ),
    "calibrate screen": (
        "calibrate.screen",
        "register one picture by its markers, and place a point of it",
    ),
    "evaluate": ("evaluate", "errors, ROC, calibration and reward"),
    "fit": ("fit", "fit the model of the person to past runs"),
    "demo": ("demo", "run the live graph"),
    "run": ("run", "run with the lab's devices"),
    "offers": (None, "work on the model behind offers of help"),
    "offers show": ("offers", "check a model, and print all of it"),
    "offers learn": ("offers", "learn a model from past runs"),
    "replay": ("replay", "decide again on a past run"),
    "simulate": ("simulate", "closed loop without ROS"),
    "study": (None, "plan, rehearse, run and report a user study"),
    "study plan": ("study.folder", "fix the order of conditions"),
    "study rehearse": ("study.results", "run it with simulated people, and report"),
    "study run": ("study.run", "open the console"),
    "study resume": ("study.run", "go on after a crash"),
    "study status": ("study.folder", "list who has taken part"),
    "study exclude": ("study.folder", "leave a trial or a session out of every result"),
    "study include": ("study.folder", "take an exclusion back, or let a played session count"),
    "study withdraw": ("study.withdraw", "delete a person's data"),
    "study repair": ("study.folder", "copy a cut-off or older recording, for other tools"),
    "study export": ("study.results", "write tidy CSV files"),
    "study report": ("study.results", "write DIR/report.html"),
    "study timeline": ("study.results", "write a page that scrubs through a recording"),
    "task": (None, "work on a task file"),
    "task check": ("task", "find its mistakes, and give its size and time per step"),
    "task show": ("task", "draw it"),
    "task solve": ("task", "give its value at the start"),
    "task schema": ("task", "print the JSON Schema of task files, for editors"),
    "task learn": ("learn", "write a procedure from demonstrations"),
    "train": ("train", "learn when to speak"),
    "rules": ("rules", "print a learned table as rules"),
}


class _CommandParser(argparse.ArgumentParser):
    """Loads its command when argparse turns to it."""

    module: str | None = None

    def parse_known_args(self, *arguments: Any, **keywords: Any) -> Any:
        if self.module:
            module, name = import_module(f"{__name__}.{self.module}"), self.prog.split()[-1]
            output(self)
            getattr(module, f"add_{name}")(self)
            self.set_defaults(run=getattr(module, f"do_{name}"))
        return super().parse_known_args(*arguments, **keywords)


def _parser() -> argparse.ArgumentParser:
    parser = _CommandParser(
        prog="tomcom", description="Infer what a person believes, and hint when it pays."
    )
    parser.add_argument("--version", action="version", version=tomcom_version())
    groups = {"": parser.add_subparsers(required=True, metavar="COMMAND")}
    for command, (module, about) in COMMANDS.items():
        group, _, name = command.rpartition(" ")
        child = groups[group].add_parser(name, help=about)
        child.module = module
        if module is None:
            groups[command] = child.add_subparsers(required=True)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    return execute(_parser(), arguments)


def execute(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> int:
    """Parse, call the options' `run`, and turn its result or its error into an exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a task's words, in an ASCII terminal
    signals: list[int] = []

    def interrupt(number: int) -> None:
        # A closing terminal sends SIGHUP twice. Only a second Ctrl-C may interrupt the clean-up.
        signals.append(number)
        if len(signals) == 1 or number == signal.SIGINT:
            raise KeyboardInterrupt

    with on_ending(interrupt):
        try:
            return _run(parser.parse_args(arguments))
        except InputError as error:
            return _end(f"tomcom: {error}", 2)
        except BrokenPipeError:  # as after `| head`
            return _end("", 128 + signal.SIGPIPE)
        except OSError as error:
            return _end(f"tomcom: {explain(error)}", 2)
        except MemoryError:
            return _end("tomcom: There is not enough memory for this.", 2)
        except KeyboardInterrupt:
            return _end("\nStopped.", 128 + (signals[0] if signals else signal.SIGINT))


def _run(options: argparse.Namespace) -> int:
    with redirect_stdout(sys.stderr if options.json else sys.stdout):
        result = options.run(options)
    if options.json:
        print(json.dumps(result))
    sys.stdout.flush()
    return 0 if result.get("passed", True) else 1


def _end(message: str, status: int) -> int:
    """Output that cannot be written is dropped, or Python would complain once more as it exits."""
    for stream, text in ((sys.stdout, ""), (sys.stderr, message and f"{message}\n")):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:
            discard_output(stream.fileno())
    return status
