"""Argument types and groups that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from collections.abc import Callable
from math import isfinite
from pathlib import Path
from typing import TypeAlias

from tomcom_hw.lab import default_lab

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"

TASK_HELP = "a task file, or the name of a bundled task such as sushi"
MOST_PARTICIPANTS = 10_000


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


def between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise ArgumentTypeError(f"'{text}' is not from {low:g} to {high:g}")
        return float(text)

    return number


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise ArgumentTypeError(f"'{text}' is not a whole number from 0 to 2^63 - 1")
    return int(text)


def _people(text: str) -> int:
    if count(text) > MOST_PARTICIPANTS:
        raise ArgumentTypeError(f"'{text}' is more than {MOST_PARTICIPANTS}")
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


def live() -> ArgumentParser:
    """Of `demo` and `run`."""
    parser = settings()
    add = parser.add_argument
    add("--task", default="sushi", help=TASK_HELP)
    add("--out", type=Path, metavar="DIR", help="a new folder for the recording")
    add("--headless", action="store_true", help="do not open a browser")
    add("--port", type=port, default=0, help="of the pages (default: a free one)")
    add("--seconds", type=positive, help="default: 60 for a simulated person")
    about = "leave this node to one of your own"
    add("--without", action="append", default=[], choices=("inference", "planner"), help=about)
    add("--domain", type=domain, metavar="N", help="ROS domain (default: a free one)")
    return parser


def task_file() -> ArgumentParser:
    parser = settings()
    parser.add_argument("task", metavar="FILE", help=TASK_HELP)
    return parser


def design() -> ArgumentParser:
    """A study file, and what may override it."""
    parser = output()
    parser.add_argument("study", metavar="STUDY", help="a study file, or sushi or buttons")
    parser.add_argument("--participants", type=_people, metavar="N", help="default: the file's")
    parser.add_argument("--seed", type=_seed, metavar="N", help="default: the file's")
    return parser


def study_folder() -> ArgumentParser:
    parser = output()
    parser.add_argument("folder", type=Path, metavar="DIR", help="the study's folder")
    return parser
