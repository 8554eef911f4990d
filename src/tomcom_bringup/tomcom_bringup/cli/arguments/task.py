"""`task`."""

from argparse import ArgumentParser
from pathlib import Path

from tomcom_bringup.cli.arguments.shared import TASK_HELP, Commands, output, positive, settings


def add(commands: Commands) -> None:
    tasks = commands.add_parser("task", help="work on a task file").add_subparsers(required=True)

    def command(name: str, about: str, module: str = "task") -> ArgumentParser:
        each = tasks.add_parser(name, parents=[settings()], help=about)
        each.add_argument("task", metavar="FILE", help=TASK_HELP)
        each.set_defaults(run=f"{module}.{name}")
        return each

    command("check", "find its mistakes, and give its size and time per step").add_argument(
        "--strict", action="store_true", help="treat a warning as a mistake"
    )
    command("show", "draw it").add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a page, or one figure as .svg, .pdf or .png; default: NAME.task.html",
    )
    command("solve", "give its value at the start", "task_solve").add_argument(
        "--seconds",
        type=positive,
        default=5.0,
        metavar="N",
        help="time limit for a POMDP file; default: %(default)s",
    )
    about = "print the JSON Schema of task files, for editors"
    tasks.add_parser("schema", parents=[output()], help=about).set_defaults(run="task.schema")
