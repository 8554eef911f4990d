"""The `tomcom` command.

Each command has a module with its arguments, in `add_command`, and its work. All of them are loaded
to build the parser, so each imports NumPy and other slow libraries only inside its functions.
"""

import argparse
import io
import json
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module

from tomcom_ros.core.errors import InputError, explain
from tomcom_ros.core.journal import tomcom_version
from tomcom_ros.core.signals import discard_output, on_ending

COMMANDS = ["doctor", "calibrate", "evaluate", "fit", "demo", "run", "offers", "replay"]
COMMANDS += ["simulate", "study", "task", "train", "rules"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tomcom", description="Infer what a person believes, and hint when it pays."
    )
    parser.add_argument("--version", action="version", version=tomcom_version())
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        import_module(f"{__name__}.{name}").add_command(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    return execute(_parser().parse_args(arguments))


def execute(options: argparse.Namespace) -> int:
    """Call `options.run`, and turn its result or its error into an exit status."""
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
            return _run(options)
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
