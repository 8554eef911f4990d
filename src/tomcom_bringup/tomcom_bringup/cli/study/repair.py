"""`tomcom study repair`: copy a cut-off recording, whole."""

import shutil
from argparse import Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import Commands, output
from tomcom_ros.core.errors import InputError, os_errors


def add_command(commands: Commands) -> None:
    about = "copy a cut-off recording, whole"
    parser = commands.add_parser("repair", parents=[output()], help=about)
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("source", type=Path, metavar="BAG", help="a run's or a trial's folder")
    add("--out", type=Path, metavar="DIR", required=True, help="a new folder")


def _run(options: Namespace) -> Result:
    from tomcom_study.session.store import repairs

    out = options.out
    with os_errors(out, "Choose a new folder."):
        out.mkdir(parents=True)
    try:
        restored = repairs.repair(options.source, out)
    except (InputError, OSError) as error:
        shutil.rmtree(out)
        raise InputError(str(error)) from None
    say(f"{out} is a whole recording, with {counted(restored, 'message')} from the journals.")
    return {"recording": str(out), "restored": restored}
