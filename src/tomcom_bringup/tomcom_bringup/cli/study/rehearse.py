"""`tomcom study rehearse`: run it with simulated people, and report."""

from argparse import Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result
from tomcom_bringup.cli.options import Commands, design, workers
from tomcom_bringup.cli.study.plan import balance_warnings
from tomcom_bringup.cli.study.report import report


def add_command(commands: Commands) -> None:
    about = "run it with simulated people, and report"
    parser = commands.add_parser("rehearse", parents=[design(), workers()], help=about)
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("--out", dest="folder", type=Path, metavar="DIR", required=True, help="a new folder")
    add("--person", default="mistaken", metavar="K", help="who is simulated (default: mistaken)")


def _run(options: Namespace) -> Result:
    from tomcom_study.session.rehearsal import rehearse as rehearsal

    folder = rehearsal.rehearse(
        options.study, options.folder, options.participants, options.seed, options.person
    )
    warnings = balance_warnings(folder.settings)
    return {**report(options), "warnings": warnings, "folder": str(folder.path)}
