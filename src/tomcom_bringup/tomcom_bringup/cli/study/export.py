"""`tomcom study export`: write tidy CSV files."""

from argparse import Namespace

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import Commands, study_folder, workers
from tomcom_bringup.cli.study.report import tell_of_left_out


def add_command(commands: Commands) -> None:
    about = "write tidy CSV files"
    parser = commands.add_parser("export", parents=[study_folder(), workers()], help=about)
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> Result:
    from tomcom_study.analysis.evaluation.corrections import warn_of_edited_copies
    from tomcom_study.analysis.study_results.export import export_study
    from tomcom_study.analysis.study_results.files import EXPORT

    study = export_study(options.folder, cores=options.cores, cluster=options.cluster)
    rows = {name: len(table) for name, table in study.tables.items()}
    folder = options.folder / EXPORT
    for name, count in rows.items():
        say(f"{name + '.csv':22}{counted(count, 'row')}")
    tell_of_left_out(study.problems)
    warn_of_edited_copies(options.folder)
    say(f"They are in {folder}, where dictionary.csv explains each column.")
    simulated = study.folder.simulated
    return {"folder": str(folder), "rows": rows, "simulated": simulated, "left_out": study.problems}
