"""`tomcom study report`: write a study's report."""

from argparse import Namespace

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import Commands, study_folder, workers


def add_command(commands: Commands) -> None:
    about = "write DIR/report.html"
    parser = commands.add_parser("report", parents=[study_folder(), workers()], help=about)
    parser.set_defaults(run=report)


def report(options: Namespace) -> Result:
    from tomcom_study.analysis.evaluation.corrections import warn_of_edited_copies
    from tomcom_study.analysis.study_results.report import write_report

    result = write_report(options.folder, cores=options.cores, cluster=options.cluster)
    tell_of_left_out(result["left_out"])
    warn_of_edited_copies(options.folder)
    if result["corrections"]:
        say(f"Corrected labels, which the report lists: {result['corrections']}.")
    if power := result.get("power"):
        say("Power for the effect of the condition, if real people were like the simulated ones:")
        for outcome, each in power.items():
            chance = f"{each['power']:4.0%} [{each['power_low']:.0%}, {each['power_high']:.0%}]"
            enough = f"; {each['needed']} people give 80%" if each["needed"] else ""
            say(f"  {outcome:20}{chance} with {each['participants']} people{enough}")
    people = counted(result["participants"], "participant")
    trials = counted(result["trials"], "trial")
    say(f"Report on {people} and {trials}{', simulated' * result['simulated']}: {result['report']}")
    return result


def tell_of_left_out(problems: dict[str, str]) -> None:
    for trial, problem in problems.items():
        say(f"{trial} is left out: {problem}")
