"""`tomcom study exclude` and `include`: decide whether a trial or a session counts."""

from argparse import Namespace
from functools import partial

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, study_folder


def add_command(commands: Commands) -> None:
    for name, about in (
        ("exclude", "leave a trial or a session out of every result"),
        ("include", "take an exclusion back, or let a played session count"),
    ):
        parser = commands.add_parser(name, parents=[study_folder()], help=about)
        parser.set_defaults(run=partial(_run, counts=name == "include"))
        add = parser.add_argument
        add("what", metavar="TRIAL", help="such as P03/trial-1-1, or P03 for her whole session")
        add("--reason", required=True, metavar="TEXT", help="for the report, without names")


def _run(options: Namespace, *, counts: bool) -> Result:
    from tomcom_study.session.store import exclusion
    from tomcom_study.session.store.folder import StudyFolder

    folder, (pseudonym, _, stage) = StudyFolder(options.folder), options.what.partition("/")
    session = folder.session(pseudonym)
    exclusion.rule(session, stage.rstrip("/"), counts=counts, reason=options.reason)
    say(f"{options.what} is {'included' if counts else 'excluded'}. Make the report anew.")
    return {"status": session.status, "free_slots": folder.free_slots()}
