"""`tomcom evaluate`: are the hints worth it, on past runs or on simulated people?"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, changes, given_runs, say
from tomcom_bringup.cli.options import count, past_runs, settings, workers
from tomcom_planner.chain import warm_up_assistant
from tomcom_planner.planner import make_policy
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_sim.people.registry import check_participant
from tomcom_study.analysis.evaluation.label_file import LABELS
from tomcom_study.analysis.evaluation.pipeline import (
    Evaluation,
    evaluate_runs,
    evaluate_simulation,
    write_evaluation,
)
from tomcom_study.analysis.evaluation.runs import counted_runs
from tomcom_study.analysis.rendering.numbers import records, with_interval
from tomcom_tasks import Task, load_task, parse_task

EPISODES = 30
TOTALS = ("actions", "errors", "sequences", "hints")
SUMMARIES = ("conditions", "roc", "agreement", "calibration")


def add_evaluate(parser: ArgumentParser) -> None:
    settings(parser)
    workers(parser)
    past_runs(parser, "; none: simulate")
    add = parser.add_argument
    add("--out", type=Path, default=Path("evaluation"), metavar="DIR", help="default: %(default)s")
    add("--participant", help="whom to simulate (default: mistaken)")
    add("--episodes", type=count, help="to simulate per policy (default: 30)")


def do_evaluate(options: Namespace) -> Result:
    evaluation = _past(options) if options.sources else _simulated(options)
    report, tables = write_evaluation(evaluation), evaluation.tables
    say(evaluation.about)
    if evaluation.simulated:
        say("The people are simulated, so this is no evidence about people.")
    width = 2 + max(map(len, ["condition", *tables["conditions"]["condition"]]))
    say(f"{'condition':{width}}{'errors per 100':22}{'hints per 100':22}net reward per run")
    for row in records(tables["conditions"]):
        cells = (
            with_interval(row, n, ".1f") for n in ("errors_per_100", "hints_per_100", "reward")
        )
        say(f"{row['condition']:{width}}{''.join(f'{cell:22}' for cell in cells).rstrip()}")
    if corrections := len(tables["corrections"]):
        say(f"Corrected labels, which the report lists: {corrections}.")
    say(f"Report: {report}\nCorrect the labels in {options.out / LABELS}, and run this again.")
    runs = tables["runs"].query("counted")
    return {
        "report": str(report),
        "simulated": evaluation.simulated,
        "runs": len(runs),
        "participants": runs["participant"].nunique(),
        "corrections": corrections,
        # A total is null if it is unknown for any run.
        **{n: None if runs[n].isna().any() else int(runs[n].sum()) for n in TOTALS},
        **{name: json.loads(tables[name].to_json(orient="records")) for name in SUMMARIES},
    }


def _past(options: Namespace) -> Evaluation:
    for name in ("participant", "episodes", "policy"):
        if getattr(options, name):
            raise InputError(f"--{name} belongs to a simulation. Leave it out, or name no runs.")
    runs = given_runs(options)
    first = counted_runs(runs)[0]
    _compile_once(parse_task(first.task), first.parameters)
    return evaluate_runs(runs, options.out, cores=options.cores, cluster=options.cluster)


def _simulated(options: Namespace) -> Evaluation:
    task, participant = load_task(options.task or "sushi"), options.participant or "mistaken"
    parameters = task.parameters.changed(changes(options))
    # A misspelt name is refused before any folder is made.
    check_participant(participant, task, parameters.seed)
    make_policy(parameters.policy)
    _compile_once(task, parameters)
    return evaluate_simulation(
        task,
        parameters,
        participant,
        options.episodes or EPISODES,
        options.out,
        cores=options.cores,
        cluster=options.cluster,
    )


def _compile_once(task: Task, parameters: Parameters) -> None:
    """Compile here, or every worker would do so at the same time."""
    parameters = parameters.changed({"policy": "tomcom"})
    warm_up_assistant(task, parameters)
