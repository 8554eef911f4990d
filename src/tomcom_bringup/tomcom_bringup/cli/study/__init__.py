"""`tomcom study`: plan, rehearse, run and report a user study."""

from tomcom_bringup.cli.options import Commands
from tomcom_bringup.cli.study import (
    exclude,
    export,
    plan,
    rehearse,
    repair,
    report,
    run,
    status,
    timeline,
    withdraw,
)


def add_command(commands: Commands) -> None:
    group = commands.add_parser(
        "study", help="plan, rehearse, run and report a user study"
    ).add_subparsers(required=True)
    for command in (
        plan,
        rehearse,
        run,
        status,
        exclude,
        withdraw,
        repair,
        export,
        report,
        timeline,
    ):
        command.add_command(group)
