"""`tomcom study rehearse`, `report`, `export` and `timeline`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import study_folder, workers
from tomcom_bringup.cli.study.folder import balance_warnings, design
from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.evaluation.corrections import evaluations_near, warn_of_edited_copies
from tomcom_study.analysis.rendering.numbers import with_interval
from tomcom_study.analysis.study_results.files import EXPORT, TIMELINE
from tomcom_study.analysis.study_results.mind_reading.scores import ANSWERS, PLANTS
from tomcom_study.analysis.study_results.report import export_study, write_report
from tomcom_study.analysis.study_results.timeline import write_timeline
from tomcom_study.session.rehearsal import rehearse as rehearsal
from tomcom_study.session.store.folder import StudyFolder, is_study


def add_rehearse(parser: ArgumentParser) -> None:
    design(parser)
    workers(parser)
    add = parser.add_argument
    add("--out", dest="folder", type=Path, metavar="DIR", required=True, help="a new folder")
    add("--person", default="", metavar="K", help="who is simulated (default: as fits the study)")
    add("--live", action="store_true", help="at the console, with stand-ins for all devices")
    add("--headless", action="store_true", help="with --live, do not open a browser")


def do_rehearse(options: Namespace) -> Result:
    if options.live:
        from tomcom_bringup.cli.study.run import rehearse_live  # the console is slow to load

        if not (folder := rehearse_live(options)).sessions:
            say("Nobody took part, so there is no report.")
            return {"folder": str(folder.path)}
    else:
        folder = rehearsal.rehearse(
            options.study, options.folder, options.participants, options.seed, options.person
        )
    warnings = balance_warnings(folder.settings)
    return {**do_report(options), "warnings": warnings, "folder": str(folder.path)}


def add_export(parser: ArgumentParser) -> None:
    study_folder(parser)
    workers(parser)


def do_export(options: Namespace) -> Result:
    study = export_study(options.folder, cores=options.cores, cluster=options.cluster)
    rows = {name: len(table) for name, table in study.tables.items()}
    folder = options.folder / EXPORT
    for name, count in rows.items():
        say(f"{name + '.csv':22}{counted(count, 'row')}")
    _tell_of_left_out(study.problems)
    warn_of_edited_copies(options.folder)
    say(f"They are in {folder}, where dictionary.csv explains each column.")
    simulated = study.folder.simulated
    return {"folder": str(folder), "rows": rows, "simulated": simulated, "left_out": study.problems}


def add_report(parser: ArgumentParser) -> None:
    study_folder(parser)
    workers(parser)


def do_report(options: Namespace) -> Result:
    result = write_report(options.folder, cores=options.cores, cluster=options.cluster)
    _tell_of_left_out(result["left_out"])
    warn_of_edited_copies(options.folder)
    if result["corrections"]:
        say(f"Corrected labels, which the report lists: {result['corrections']}.")
    if power := result.get("power"):
        say("Power for the design's effects, if real people were like the simulated ones:")
        width = max(map(len, power)) + 2
        for outcome, each in power.items():
            chance = with_interval(each, "power", ".0%")
            enough = f"; {each['needed']} people give 80%" if each["needed"] else ""
            say(f"  {outcome:{width}}{chance:17} with {each['participants']} people{enough}")
    for each in result.get("mind_reading", ()):
        if each["reference"] in (ANSWERS, PLANTS) and each["auc"] is not None:
            auc = with_interval(each, "auc")
            say(f"AUC against the {each['reference']}: {auc:19} {each['reader']}")
    people = counted(result["participants"], "participant")
    trials = counted(result["trials"], "trial")
    say(f"Report on {people} and {trials}{', simulated' * result['simulated']}: {result['report']}")
    return result


def _tell_of_left_out(problems: dict[str, str]) -> None:
    for trial, problem in problems.items():
        say(f"{trial} is left out: {problem}")


def add_timeline(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, metavar="DIR|BAG", help="a study's folder, or one recording")
    add("--out", type=Path, metavar="FILE", help="for one recording (default: beside it)")
    add("--labels", type=Path, metavar="FILE", help="an evaluation's labels.csv, as for fit")


def do_timeline(options: Namespace) -> Result:
    source: Path = options.source
    labels = [options.labels] if options.labels else evaluations_near([source])
    if not is_study(source):
        inside = source if source.is_dir() else source.parent
        pages = [write_timeline(source, options.out or inside / TIMELINE, labels)]
    elif StudyFolder(source).study.form.watching:
        raise InputError(f"{source}: FetchFruit has no timelines. Her keys are in the export.")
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
