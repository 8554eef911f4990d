"""`study`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from tomcom_bringup.cli.arguments.shared import Commands, count, lab, output, port, workers

MOST_PARTICIPANTS = 10_000


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise ArgumentTypeError(f"'{text}' is not a whole number from 0 to 2^63 - 1")
    return int(text)


def _people(text: str) -> int:
    if count(text) > MOST_PARTICIPANTS:
        raise ArgumentTypeError(f"'{text}' is more than {MOST_PARTICIPANTS}")
    return int(text)


def add(commands: Commands) -> None:
    about = "plan, rehearse, run and report a user study"
    studies = commands.add_parser("study", help=about).add_subparsers(required=True)

    def command(name: str, about: str, run: str, *parents: ArgumentParser) -> ArgumentParser:
        parser = studies.add_parser(name, parents=[output(), *parents], help=about)
        parser.set_defaults(run=run)
        return parser

    design = ArgumentParser(add_help=False)
    design.add_argument("study", metavar="STUDY", help="a study file, or sushi or buttons")
    design.add_argument("--participants", type=_people, metavar="N", help="default: the file's")
    design.add_argument("--seed", type=_seed, metavar="N", help="default: the file's")
    folder = ArgumentParser(add_help=False)
    folder.add_argument("folder", type=Path, metavar="DIR", help="the study's folder")

    add = command("plan", "fix the order of conditions", "study.plan", design).add_argument
    add("--out", type=Path, metavar="DIR", help="the study's folder; without it, only check")
    add("--amend", default="", metavar="REASON", help="change settings that are frozen")

    about = "run it with simulated people, and report"
    add = command("rehearse", about, "study_results.rehearse", design, workers()).add_argument
    add("--out", dest="folder", type=Path, metavar="DIR", required=True, help="a new folder")
    add("--person", default="mistaken", metavar="K", help="who is simulated (default: mistaken)")

    add = command("run", "open the console", "study_console.run", folder, lab()).add_argument
    add("--play", action="store_true", help="try it with mouse and keys; no session counts")
    add("--mouse", action="store_true", help="real participants use mouse and keys, no devices")
    add("--motion", action="store_true", help="let the arm move once you confirm")
    add("--port", type=port, help="of the console (default: as last time, or a free one)")
    add("--screen-port", type=port, metavar="PORT", help="of the participant's screen, likewise")
    add("--headless", action="store_true", help="do not open a browser")

    add = command("resume", "go on after a crash", "study_console.resume", folder).add_argument
    add("--headless", action="store_true", help="do not open a browser")

    command("status", "list who has taken part", "study.status", folder)

    for name, about in (
        ("exclude", "leave a trial or a session out of every result"),
        ("include", "take an exclusion back, or let a played session count"),
    ):
        add = command(name, about, f"study.{name}", folder).add_argument
        add("what", metavar="TRIAL", help="such as P03/trial-1-1, or P03 for her whole session")
        add("--reason", required=True, metavar="TEXT", help="for the report, without names")

    add = command(
        "withdraw", "delete a person's data", "study_withdraw.withdraw", folder
    ).add_argument
    add("participant", metavar="PSEUDONYM", help="such as P03")
    add("--dry-run", action="store_true", help="only list the files")

    add = command("repair", "copy a cut-off recording, whole", "study.repair").add_argument
    add("source", type=Path, metavar="BAG", help="a run's or a trial's folder")
    add("--out", type=Path, metavar="DIR", required=True, help="a new folder")

    command("export", "write tidy CSV files", "study_results.export", folder, workers())
    command("report", "write DIR/report.html", "study_results.report", folder, workers())
    about = "write a page that scrubs through a recording"
    add = command("timeline", about, "study_results.timeline").add_argument
    add("source", type=Path, metavar="DIR|BAG", help="a study's folder, or one recording")
    add("--out", type=Path, metavar="FILE", help="for one recording (default: beside it)")
    add("--labels", type=Path, metavar="FILE", help="an evaluation's labels.csv, as for fit")
