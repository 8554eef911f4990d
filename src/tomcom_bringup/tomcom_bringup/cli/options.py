"""Argument types and groups that several commands take."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from math import isfinite
from pathlib import Path

from tomcom_hw.lab import default_lab
from tomcom_ros.install.extras import require

TASK_HELP = "a task file, or the name of a bundled task such as sushi"


def positive(text: str) -> float:
    if not (isfinite(number := float(text)) and number > 0):
        raise ArgumentTypeError(f"'{text}' is not a number above 0")
    return number


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def up_to(most: int, what: str) -> Callable[[str], int]:
    def whole(text: str) -> int:
        if not text.isdecimal() or int(text) > most:
            raise ArgumentTypeError(f"'{text}' is not {what}")
        return int(text)

    return whole


port = up_to(65535, "a port from 0 to 65535")
domain = up_to(232, "a ROS domain from 0 to 232")


def between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise ArgumentTypeError(f"'{text}' is not from {low:g} to {high:g}")
        return float(text)

    return number


def output(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change any parameter"
    )
    parser.add_argument(
        "--params", type=Path, metavar="FILE", help="a parameter file; --set goes on top"
    )
    parser.add_argument("--seed", metavar="N", help="short for --set seed=N")
    parser.add_argument("--policy", metavar="P", help="short for --set policy=P")


def past_runs(parser: ArgumentParser, otherwise: str = "") -> None:
    """With `otherwise`, which says what happens without them, they are optional."""
    parser.add_argument(
        "sources",
        nargs="*" if otherwise else "+",
        type=Path,
        metavar="BAG|CSV|DIR",
        help=f"past runs, or a folder with a folder of them for each participant{otherwise}",
    )
    parser.add_argument("--task", help=f"{TASK_HELP} (default: the recording's, or sushi)")


class _Cluster(Action):
    """A missing Dask is named before anything is compiled or played."""

    def __call__(
        self,
        parser: ArgumentParser,
        namespace: Namespace,
        values: object,
        option_string: object = "",
    ) -> None:
        require("cluster", "distributed")
        namespace.cluster = values


def workers(parser: ArgumentParser) -> None:
    parser.add_argument("--cores", type=count, metavar="N", help="default: all")
    about = "work on this Dask scheduler"
    parser.add_argument("--cluster", action=_Cluster, metavar="ADDRESS", help=about)


def lab(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lab", type=Path, default=default_lab(), metavar="DIR", help="default: %(default)s"
    )


def lsl(parser: ArgumentParser) -> None:
    about = "send markers to other instruments, by Lab Streaming Layer"
    parser.add_argument("--lsl", action="store_true", help=about)


def live(parser: ArgumentParser) -> None:
    """Of `demo` and `run`."""
    settings(parser)
    lsl(parser)
    add = parser.add_argument
    add("--task", default="sushi", help=TASK_HELP)
    add("--out", type=Path, metavar="DIR", help="a new folder for the recording")
    add("--headless", action="store_true", help="do not open a browser")
    add("--port", type=port, default=0, help="of the pages (default: a free one)")
    add("--seconds", type=positive, help="default: 60 for a simulated person")
    about = "leave this node to one of your own"
    add("--without", action="append", default=[], choices=("inference", "planner"), help=about)
    add("--domain", type=domain, metavar="N", help="ROS domain (default: a free one)")


def study_folder(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the study's folder")
