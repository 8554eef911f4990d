"""`tomcom fit`: the model of the person, fitted to past runs."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from tomcom_bringup.cli.common import Result, changes, check_new, given_runs, say
from tomcom_bringup.cli.options import past_runs, settings, workers
from tomcom_inference import Tracker
from tomcom_inference.belief.warm_up import warm_up
from tomcom_ros.core.parameters import Parameters
from tomcom_study.analysis.evaluation.corrections import evaluations_near
from tomcom_study.analysis.evaluation.runs import counted_runs
from tomcom_study.analysis.fitting import pipeline
from tomcom_study.analysis.fitting.corrected import about_corrections
from tomcom_study.analysis.fitting.estimates import Estimate, Fit
from tomcom_study.analysis.fitting.parameter_file import MARK, write_parameter_file
from tomcom_study.analysis.fitting.priors import PriorEstimate
from tomcom_study.analysis.fitting.report import kept_in, write_report
from tomcom_study.analysis.fitting.scores import overall, verdict
from tomcom_study.analysis.fitting.unknowns import NAMES
from tomcom_tasks import parse_task

MOST_PRIORS = 10


def add_fit(parser: ArgumentParser) -> None:
    settings(parser)
    workers(parser)
    past_runs(parser)
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        default=Path("fitted.yaml"),
        metavar="FILE",
        help="the parameter file, for --params (default: %(default)s)",
    )
    add(
        "--labels",
        type=Path,
        metavar="FILE",
        help="an evaluation's labels.csv (default: that of any evaluation near the runs)",
    )
    add(
        "--report", type=Path, metavar="DIR", help="for a page and tables; a fit resumes from there"
    )
    add(
        "--only",
        metavar="NAME,...",
        help="of rationality, lapse, habits, habits.NAME, process_noise, gaze_width, priors "
        "(default: all)",
    )
    add("--pooled", action="store_true", help="skip the fit to each participant")


def do_fit(options: Namespace) -> Result:
    given = changes(options)
    every = given_runs(options)  # one that does not count still shows which rules she has met
    runs = [run for run in every if run.counted] or counted_runs(every)
    task, parameters, simulated = parse_task(runs[0].task), runs[0].parameters, runs[0].simulated
    check_new(options.out, replaces=MARK)
    warm_up(task, parameters, lambda *run: Tracker(*run).update)  # or each worker would compile
    spread = Parameters().changed({"rationality_spread": 1} | given).rationality_spread
    found = pipeline.fit(
        every,
        only=[name.strip() for name in options.only.split(",")] if options.only else NAMES,
        per_person=not options.pooled,
        rationality_spread=spread,
        labels=[options.labels] if options.labels else evaluations_near(options.sources),
        keep=options.report and kept_in(options.report),
        cores=options.cores,
        cluster=options.cluster,
    )
    total = overall(found.scores.values())
    about = (
        f"Task: {', '.join(dict.fromkeys(parse_task(run.task).name for run in runs))}. "
        f"Filter: {parameters.filter}. Runs: {len(runs)}. Participants: {len(found.scores)}. "
        f"Choices: {total.choices}."
    )
    if simulated:
        about += " The people are simulated, so this is no evidence about people."
    write_parameter_file(options.out, found, about, given)
    _show(found, about)
    if found.corrections:
        say(about_corrections(found.corrections))
    if total.held_out is not None and total.held_out > total.given:
        say(f"{options.out} predicts others worse than the given values do. Fit to more runs.")
    else:
        say(f"Use the result with --params {options.out}")
    report = options.report and str(write_report(found, options.report, about, simulated))
    if report:
        say(f"Report: {report}")
    return {
        "file": str(options.out),
        "report": report,
        "simulated": simulated,
        "runs": len(runs),
        "participants": len(found.scores),
        "corrections": len(found.corrections),
        **asdict(total),
        "pooled": _by_name(found.pooled),
        "priors": [asdict(each) for each in found.priors],
        "people": {
            her: {**asdict(score), "estimates": _by_name(found.people.get(her, []))}
            for her, score in found.scores.items()
        },
    }


def _by_name(estimates: list[Estimate]) -> dict[str, object]:
    return {each.name: asdict(each) for each in estimates}


def _show(found: Fit, about: str) -> None:
    say(about)
    if found.people:
        header = ["participant", *(each.name for each in next(iter(found.people.values())))]
        say("\nEach participant, with 95% intervals:")
        _table([header, *([her, *(e.brief for e in own)] for her, own in found.people.items())])
    if found.pooled:
        say("\nPooled, with 95% intervals:")
        _table([[each.name, each.summary] for each in found.pooled])
    if found.priors:
        _show_priors(found.priors)
    say(f"\n{verdict(found.scores.values())}")


def _show_priors(priors: list[PriorEstimate]) -> None:
    """A long list is cut down to those that differ from the task file."""
    shown = [each for each in priors if each.surprising or len(priors) <= MOST_PRIORS]
    say("\nThe share of people who come with a false rule, with 95% intervals:")
    if shown:
        rows = [[e.aspect, e.false_value, e.brief, f"{e.given:.3f}", str(e.people)] for e in shown]
        _table([["rule", "false value", "estimate", "task file", "people"], *rows])
    if rest := [each for each in priors if each not in shown]:
        unknown = sum(each.value is None for each in rest)
        say(
            f"  False values whose interval holds the task file's prior: {len(rest) - unknown}. "
            f"Not identified: {unknown}. --report lists them."
        )


def _table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
