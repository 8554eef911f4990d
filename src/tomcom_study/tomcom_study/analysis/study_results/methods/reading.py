"""What a trial's recording holds of offers, reaches and learning. The result is cached."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import nan
from pathlib import Path
from typing import NamedTuple

from tomcom_planner.policies.learning.table_file import describe
from tomcom_planner.policies.learning.task_table import LEARNED, table_for
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import ACCEPTED, DECLINED, OFFER, OVERTAKEN, ROBOT
from tomcom_study.analysis.evaluation.runs import PastRun, read_run
from tomcom_study.analysis.study_results.trials import TrialJob
from tomcom_study.recording.reader import Recording
from tomcom_study.session.memory.table import table_after
from tomcom_tasks import parse_task


class Offer(NamedTuple):
    step: int
    seconds: float
    action: str
    state: str
    answer: str
    answer_seconds: float


class DueState(NamedTuple):
    step: int
    seconds: float
    action: str
    state: str
    chance: float


class Reach(NamedTuple):
    step: int
    seconds: float
    action: str
    goals: int
    watched: bool
    bent: bool
    clarity: float
    straight_clarity: float
    extra_seconds: float
    duration: float
    revealed: float
    reason: str


class Rule(NamedTuple):
    state: str
    silent: float
    speak: float
    speaks: bool
    spoke_before: bool


@dataclass(frozen=True)
class Methods:
    """Each is None if the trial did not use that method."""

    offers: list[Offer] | None = None
    states: list[DueState] | None = None
    reaches: list[Reach] | None = None
    rules: list[Rule] | None = None


def read_methods(job: TrialJob) -> Methods:
    try:
        recording = Recording(Path(job.path))
        run = read_run(recording)
        offers, parameters = run.parameters.offers, run.parameters
        learned = parameters.policy == LEARNED and parameters.speaker == "policy"
        return Methods(
            list(_offers(run, recording)) if offers else None,
            list(_states(run, recording)) if offers else None,
            list(_reaches(run, recording)) or None,
            list(_rules(run)) if learned else None,
        )
    except InputError:  # the report names such a trial in its first section
        return Methods()


def _offers(run: PastRun, recording: Recording) -> Iterator[Offer]:
    answers = {each.offer: each for each in recording.read(topics.ANSWERS)}
    estimates = sorted(recording.read(topics.ACTION_STATES), key=lambda each: each.stamp)
    for hint in (each for each in run.hints if each.name == OFFER):
        before = estimates[: bisect_right(estimates, hint.stamp, key=lambda each: each.stamp)][-1:]
        state = next((a.state for e in before for a in e.actions if a.action == hint.action), "")
        shown, answer = run.seconds(hint.stamp), answers.get(hint.id)
        kind = answer.kind if answer else OVERTAKEN  # by the trial's end
        took = run.seconds(answer.stamp) - shown if answer and kind in (ACCEPTED, DECLINED) else nan
        yield Offer(hint.step, shown, hint.action, state, kind, took)


def _states(run: PastRun, recording: Recording) -> Iterator[DueState]:
    # A restarted planner may publish an estimate again.
    for each in {e.number: e for e in recording.read(topics.ACTION_STATES)}.values():
        for due in (action for action in each.actions if action.due):
            seconds = run.seconds(each.stamp)
            yield DueState(each.step, seconds, due.action, due.state, max(due.probabilities))


def _reaches(run: PastRun, recording: Recording) -> Iterator[Reach]:
    """Those that ended in a step. Of a reach that was planned again, the last plan was driven."""
    plans = sorted(recording.read(topics.REACH_PLANS), key=lambda each: each.stamp)
    revealed = {each.step: each.arm_revealed for each in run.evidence if each.actor == ROBOT}
    used = 0
    for step in (each for each in run.steps if each.actor == ROBOT):
        end = bisect_right(plans, step.stamp, key=lambda each: each.stamp)
        if fitting := [each for each in plans[used:end] if each.action == step.action]:
            plan, choice = fitting[-1], len(fitting[-1].goals) > 1
            began = run.seconds(plan.stamp)
            yield Reach(
                *(step.step, began, step.action, len(plan.goals)),
                watched=plan.watched in {place.board for place in plan.goals + plan.others},
                bent=bool(plan.via),
                clarity=plan.clarity if choice else nan,
                straight_clarity=plan.straight_clarity if choice else nan,
                extra_seconds=plan.extra_seconds,
                duration=run.seconds(step.stamp) - began,
                revealed=revealed.get(step.step, nan) if choice else nan,
                reason=plan.reason,
            )
            used = end


def _rules(run: PastRun) -> Iterator[Rule]:
    task, cost = parse_task(run.task), run.parameters.hint_cost
    first, last = table_for(task, run.parameters), table_after(task, run.parameters, run.evidence)
    for state, row in sorted(last.rows.items()):
        speaks = (each.gain > cost for each in (row, first.rows[state]))
        yield Rule(describe(last.features, state), row.silent, row.speak, *speaks)
