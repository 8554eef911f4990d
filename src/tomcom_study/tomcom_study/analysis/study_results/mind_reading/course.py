"""One pass of the filter over a trial, and one without her gaze. Neither sees a plant or answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tomcom_inference import Tracker
from tomcom_ros.core.records import HUMAN, Evidence
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.replay.tables import InferenceTables
from tomcom_study.session.protocol.plants import aspect_numbers
from tomcom_study.session.protocol.probes import chances_wrong
from tomcom_tasks import Task, parse_task
from tomcom_tasks.model.arrays import TIE, States

NEGLIGIBLE = 1e-6  # a belief below this has no row in the export


@dataclass(frozen=True)
class CourseJob:
    run: PastRun
    aspects: list[str]  # those that may be planted or asked about


@dataclass(frozen=True)
class Course:
    """Lists are by evidence, and hold the chance that she does not hold the true value."""

    seconds: list[float]
    wrong: dict[str, list[float]]
    without_gaze: dict[str, list[float]]
    # For rules, the number of an evidence; one beyond the last if there is none.
    acted: dict[str, int]  # her first press that tells its values apart
    told: dict[str, int]  # the first by which a hint or her screen may have shown her the truth
    beliefs: dict[str, list[int | float | str]]  # the columns of her belief at each step


def follow(job: CourseJob) -> Course:
    run, task = job.run, parse_task(job.run.task)
    aspects = [aspect_numbers(task)[name] for name in job.aspects]
    tracker, tables, wrong = Tracker(task, run.parameters), InferenceTables(task), []
    for evidence in run.evidence:
        situation = tracker.update(evidence)
        wrong.append(chances_wrong(situation, aspects))
        if evidence.actor or not evidence.number:
            tables.add(situation, evidence.stamp)
    tracker, blindly = Tracker(task, run.parameters), without_gaze(run) if aspects else ()
    blind = [chances_wrong(tracker.update(each), aspects) for each in blindly]
    beliefs = tables.tables()["beliefs"]
    rules = {name: j for name, j in zip(job.aspects, aspects, strict=True) if task.fixed[j]}
    return Course(
        seconds=[run.seconds(each.stamp) for each in run.evidence],
        wrong=dict(zip(job.aspects, np.transpose(wrong).tolist(), strict=True)),
        without_gaze=dict(zip(job.aspects, np.transpose(blind).tolist(), strict=True)),
        acted={name: first_acted(task, j, run.evidence) for name, j in rules.items()},
        told={name: first_told(task, j, run.evidence) for name, j in rules.items()},
        beliefs={
            str(name): column.tolist()
            for name, column in beliefs[beliefs["probability"] >= NEGLIGIBLE].items()
        },
    )


def without_gaze(run: PastRun) -> Iterator[Evidence]:
    """The evidence of a lab without an eye tracker, in which all time is blind."""
    yield run.evidence[0]
    for before, each in pairwise(run.evidence):
        blind = max(0.0, run.seconds(each.stamp) - run.seconds(before.stamp))
        looks = (0.0,) * len(each.attention)
        yield replace(
            each, attention=looks, blind=blind, arm_attention=0.0, arm_revealed=0.0, away=0.0
        )


def _worlds(task: Task, rule: int, evidence: Evidence) -> States:
    """[world, aspect]: the true state, and then the same with each other value of the rule."""
    truth = task.encode(evidence.state)
    others = np.flatnonzero(task.aspects[rule].false_values(truth[rule]))
    worlds = np.tile(truth, (1 + len(others), 1))
    worlds[1:, rule] = others
    return worlds


def first_acted(task: Task, rule: int, evidence: Sequence[Evidence]) -> int:
    """Her first press whose effect or worth depends on the rule."""
    for before, each in pairwise(evidence):
        if each.actor == HUMAN:
            action = task.action_number(HUMAN, each.action)
            worlds = _worlds(task, rule, before)
            after = np.delete(task.step(worlds, action)[0], rule, axis=1)
            losses = [task.losses(world, HUMAN)[action] for world in worlds]
            if (after != after[0]).any() or max(losses) > min(losses) + TIE:
                return each.number
    return len(evidence)


def first_told(task: Task, rule: int, evidence: Sequence[Evidence]) -> int:
    """A hint names the rule, or her screen shows something that another value would change."""
    hints = {hint.name for hint in task.hints if rule in hint.aspects}
    uncovering = [s for s, sense in enumerate(task.senses) if rule in sense.shown]
    visible = [*np.flatnonzero(task.known), *(j for each in task.regions for j in each.aspects)]
    for before, each in pairwise(evidence):
        if hints.intersection(each.hints):
            return each.number
        if each.step == before.step:
            continue
        readings = task.readings(_worlds(task, rule, each))
        if readings[0, uncovering].any() or (readings != readings[0]).any():
            return each.number
        if each.actor == HUMAN:
            action = task.action_number(HUMAN, each.action)
            after = task.step(_worlds(task, rule, before), action)[0][:, visible]
            if (after != after[0]).any():
                return each.number
    return len(evidence)
