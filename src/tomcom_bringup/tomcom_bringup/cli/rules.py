"""`tomcom rules`: print the table of the `learned` policy as rules."""

from argparse import Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, output
from tomcom_ros.files.text import read_text


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("rules", parents=[output()], help="print a learned table as rules")
    parser.set_defaults(run=_run)
    parser.add_argument("table", nargs="?", type=Path, metavar="FILE", help="default: sushi's")


def _run(options: Namespace) -> Result:
    from tomcom_planner.policies.learning.table_file import parse_table, rules
    from tomcom_planner.policies.learning.task_table import table_for
    from tomcom_tasks import load_task

    if options.table:
        table = parse_table(read_text(options.table), str(options.table))
    else:
        sushi = load_task("sushi")
        table = table_for(sushi, sushi.parameters)
    say("\n".join([f"For {table.task}, at a cost of {table.cost:g} a message:", *rules(table)]))
    return {"task": table.task, "cost": table.cost, "rules": rules(table)}
