"""`tomcom study timeline`: write a page that scrubs through a recording."""

from argparse import Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, output
from tomcom_ros.core.errors import InputError


def add_command(commands: Commands) -> None:
    about = "write a page that scrubs through a recording"
    parser = commands.add_parser("timeline", parents=[output()], help=about)
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("source", type=Path, metavar="DIR|BAG", help="a study's folder, or one recording")
    add("--out", type=Path, metavar="FILE", help="for one recording (default: beside it)")
    add("--labels", type=Path, metavar="FILE", help="an evaluation's labels.csv, as for fit")


def _run(options: Namespace) -> Result:
    from tqdm import tqdm

    from tomcom_study.analysis.evaluation.corrections import evaluations_near
    from tomcom_study.analysis.study_results.files import TIMELINE
    from tomcom_study.analysis.study_results.timeline import write_timeline
    from tomcom_study.session.store.folder import StudyFolder, is_study

    source: Path = options.source
    labels = [options.labels] if options.labels else evaluations_near([source])
    if not is_study(source):
        inside = source if source.is_dir() else source.parent
        pages = [write_timeline(source, options.out or inside / TIMELINE, labels)]
    elif options.out:
        raise InputError(f"{source}: this is a whole study. Name one trial, or leave out --out.")
    else:
        trials = [t for each in StudyFolder(source).sessions for t in each.trials if not t.practice]
        if not trials:
            raise InputError(f"{source}: no trial has been run yet. Run `tomcom study run` first.")
        pages = []
        for trial in tqdm(trials, "Writing", unit="page", delay=1):
            try:
                pages.append(write_timeline(trial.path, trial.path / TIMELINE, labels))
            except InputError as error:
                say(f"Left out: {error}")
    for page in pages:
        say(str(page))
    return {"pages": [str(page) for page in pages]}
