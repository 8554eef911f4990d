"""`tomcom task`: work on a task file."""

from tomcom_bringup.cli.options import Commands
from tomcom_bringup.cli.task import check, schema, show, solve


def add_command(commands: Commands) -> None:
    group = commands.add_parser("task", help="work on a task file").add_subparsers(required=True)
    for command in (check, show, solve, schema):
        command.add_command(group)
