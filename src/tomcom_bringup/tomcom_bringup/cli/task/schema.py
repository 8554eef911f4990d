"""`tomcom task schema`: print the JSON Schema of task files."""

import json
from argparse import Namespace

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, output


def add_command(commands: Commands) -> None:
    about = "print the JSON Schema of task files, for editors"
    parser = commands.add_parser("schema", parents=[output()], help=about)
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> Result:
    from tomcom_tasks.format.schema import task_schema

    whole = task_schema()
    if not options.json:
        say(json.dumps(whole, indent=1))
    return whole
