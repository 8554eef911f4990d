"""The `tomcom` command."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from tomcom_ros.errors import InputError
from tomcom_ros.journal import tomcom_version


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tomcom", description="Infer what a person believes, and hint when it pays."
    )
    parser.add_argument("--version", action="version", version=tomcom_version())
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for file in sorted(Path(__file__).with_name("arguments").glob("[a-z]*.py")):
        if file.stem != "shared":
            import_module(f"tomcom_bringup.arguments.{file.stem}").add(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a task's words, in an ASCII terminal
    options = _parser().parse_args(arguments)
    module, function = options.run.split(".")
    try:
        run = getattr(import_module(f"tomcom_bringup.commands.{module}"), function)
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            result = run(options)
    except InputError as error:
        print(f"tomcom: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as after `| head`; Python would complain once more as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:  # even asking whether a path exists fails if it is too long or barred
        if error.filename is None:
            raise
        print(f"tomcom: {error.filename}: {error.strerror}. Check the path.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    if options.json:
        print(json.dumps(result))
    return 0 if result.get("passed", True) else 1


if __name__ == "__main__":
    sys.exit(main())
