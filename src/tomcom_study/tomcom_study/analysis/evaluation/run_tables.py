"""One past run as pandas frames, for a notebook."""

from dataclasses import replace
from pathlib import Path

from tomcom_inference.belief.inference import Inference
from tomcom_ros.core import topics
from tomcom_ros.core.records import WORLD, Belief
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.corrections import find_entries
from tomcom_study.analysis.evaluation.labels import as_errors, settle
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.evaluation.tables import Tables, make_tables
from tomcom_study.analysis.rendering.csv_files import with_simulated
from tomcom_study.recording.gaps import steps_of
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.numbers import ByNumber
from tomcom_study.replay.tables import InferenceTables
from tomcom_tasks import parse_task


def inference_tables(run: PastRun) -> Tables:
    """Those of `replay --tables`."""
    task, own = parse_task(run.task), not run.parameters.inference
    inference, tables = Inference(task, run.parameters), InferenceTables(task, run.start_time)
    recorded = ByNumber[Belief](
        Recording(Path(run.recording)).read(topics.USED_BELIEF) if own and run.recording else ()
    )
    for each in run.evidence:
        situation = (
            inference.read(each, recorded.get(each.number)) if own else inference.update(each)
        )
        tables.add(situation, each.stamp)
    return tables.tables()


def run_tables(run: PastRun) -> Tables:
    if not run.steps:
        task = parse_task(run.task)
        steps = steps_of(run.evidence, task, run.parameters.seed, (), run.outcomes)
        run = replace(run, steps=list(steps))
    analysis = analyse(replace(run, counted=False))  # which only labels it
    [(_, corrections)] = find_entries([run])
    made = make_tables([analysis], [as_errors(settle(analysis, corrections))])
    by_clock = made["actions"]["actor"] == WORLD
    evaluated = {
        "steps": made["actions"][~by_clock].reset_index(drop=True),
        "events": made["actions"][by_clock].loc[:, :"action"].reset_index(drop=True),
        "hints": made["hints"],
        "sentences": made["sentences"],
    }
    return with_simulated(evaluated, run.simulated) | inference_tables(run)
