"""Argument types and groups that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from math import isfinite
from pathlib import Path
from typing import TypeAlias

from tomcom_hw.lab import default_lab

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"

TASK_HELP = "a task file, or the name of a bundled task such as sushi"


def positive(text: str) -> float:
    if not (isfinite(number := float(text)) and number > 0):
        raise ArgumentTypeError(f"'{text}' is not a number above 0")
    return number


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"'{text}' is not a port from 0 to 65535")
    return int(text)


def domain(text: str) -> int:
    if not text.isdecimal() or int(text) > 232:
        raise ArgumentTypeError(f"'{text}' is not a ROS domain from 0 to 232")
    return int(text)


def output() -> ArgumentParser:
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    return parser


def settings() -> ArgumentParser:
    parser = output()
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change any parameter"
    )
    parser.add_argument(
        "--params", type=Path, metavar="FILE", help="a parameter file; --set goes on top"
    )
    parser.add_argument("--seed", metavar="N", help="short for --set seed=N")
    parser.add_argument("--policy", metavar="P", help="short for --set policy=P")
    return parser


def past_runs(otherwise: str = "") -> ArgumentParser:
    """With `otherwise`, which says what happens without them, they are optional."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument(
        "sources",
        nargs="*" if otherwise else "+",
        type=Path,
        metavar="BAG|CSV|DIR",
        help=f"past runs, or a folder with a folder of them for each participant{otherwise}",
    )
    parser.add_argument("--task", help=f"{TASK_HELP} (default: the recording's, or sushi)")
    return parser


def workers() -> ArgumentParser:
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--cores", type=count, metavar="N", help="default: all")
    parser.add_argument("--cluster", metavar="ADDRESS", help="work on this Dask scheduler")
    return parser


def lab() -> ArgumentParser:
    parser = ArgumentParser(add_help=False)
    parser.add_argument(
        "--lab", type=Path, default=default_lab(), metavar="DIR", help="default: %(default)s"
    )
    return parser
