"""`tomcom rules`: print the table of the `learned` policy as rules."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, say
from tomcom_planner.policies.learning.table_file import parse_table, rules
from tomcom_planner.policies.learning.task_table import table_for
from tomcom_ros.files.text import read_text
from tomcom_tasks import load_task


def add_rules(parser: ArgumentParser) -> None:
    parser.add_argument("table", nargs="?", type=Path, metavar="FILE", help="default: sushi's")


def do_rules(options: Namespace) -> Result:
    if options.table:
        table = parse_table(read_text(options.table), str(options.table))
    else:
        sushi = load_task("sushi")
        table = table_for(sushi, sushi.parameters)
    say("\n".join([f"For {table.task}, at a cost of {table.cost:g} a message:", *rules(table)]))
    return {"task": table.task, "cost": table.cost, "rules": rules(table)}
