"""Her answers and her plants, each beside what tomcom had inferred, and her belief at each step."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.evaluation.corrections import KEPT
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.mind_reading.course import Course, CourseJob, follow
from tomcom_study.analysis.study_results.mind_reading.scores import (
    ALARM,
    DIGITS,
    READERS,
    score_tables,
)
from tomcom_study.analysis.sweep import sweep
from tomcom_study.session.store.probing import Question, questions, read_probes
from tomcom_study.session.store.session import Session, Trial
from tomcom_study.session.store.teaching import taught_through
from tomcom_tasks.model.arrays import Bools, Ints

Row = dict[str, Any]

_TRIAL = ["run", "participant", "group", "condition", "period"]
_READ = [f"{each}_{column}" for column in ("wrong", "detected") for each in READERS.values()]
_ANSWER = ["probe", "number", "seconds", "aspect", "truth", "answer", "wrong", "sure"]
_PROBES = [*_TRIAL, *_ANSWER, *_READ, "planted", "taught", "acted"]
_LEFT_OUT = [*_TRIAL, "probe", "aspect", "truth", "answer", "sure", "inferred_wrong", "why"]
_PLANT = ["aspect", "truth", "planted", "taught", "through", "filter_told", "number", "seconds"]
_PLANTS = [*_TRIAL, *_PLANT, *_READ, "acted"]
_BELIEFS = [*_TRIAL, "number", "step", "time", "seconds", "aspect", "value", "probability"]


@dataclass(frozen=True)
class _Followed:
    session: Session
    trial: Trial
    run: PastRun
    course: Course

    @property
    def about(self) -> Row:
        return _about(self.session, self.trial)

    def plant(self, aspect: str) -> Row:
        """One whose pages and practice were all skipped counts as not planted."""
        for each in self.session.planted(self.trial.stage):
            if each.aspect == aspect and (ways := taught_through(self.session, each)):
                return {"planted": True, "taught": each.value, "through": " and ".join(ways)}
        return {"planted": False, "taught": "", "through": ""}

    def read(self, aspect: str, number: int, detect: Callable[[Bools], Ints]) -> Row:
        """Each reader's chance after this evidence, and the time of its detection.

        `detect` is told at which evidences the chance is above the alarm, and gives the
        numbers of those that count.
        """
        course, row = self.course, Row()
        inferred = course.wrong[aspect]
        courses = inferred, inferred[:1] * len(inferred), course.without_gaze[aspect]
        for reader, chances in zip(READERS.values(), courses, strict=True):
            alarms = detect(np.round(chances, DIGITS) > ALARM)
            row[f"{reader}_wrong"] = chances[number]
            row[f"{reader}_detected"] = course.seconds[alarms[0]] if len(alarms) else nan
        return row


def _about(session: Session, trial: Trial) -> Row:
    name, stage = session.pseudonym, trial.stage
    values = f"{name}/{stage.id}", name, session.group, stage.condition, stage.period
    return dict(zip(_TRIAL, values, strict=True))


def _lasting_until(number: int, alarms: Bools) -> Ints:
    return np.flatnonzero(np.logical_and.accumulate(alarms[number::-1])[::-1])


def _before(number: int, alarms: Bools) -> Ints:
    return np.flatnonzero(alarms[:number])


def mind_tables(study: Collected, cores: int | None, cluster: str | None) -> Tables:
    """Of the trials that count. `probes` and `plants` are there if the study has such."""
    sessions, runs = study.folder.sessions, {run.name: run for run in study.runs if run.counted}
    named = ((s, t, _about(s, t)["run"]) for s in sessions for t in s.trials)
    trials = [(session, trial, runs[name]) for session, trial, name in named if name in runs]
    jobs = [CourseJob(run, _of_interest(session)) for session, _, run in trials]
    kept = [session.path / KEPT for session, _, _ in trials]
    courses = sweep(follow, jobs, kept, title="Following", cores=cores, cluster=cluster)
    followed = [_Followed(*trial, course) for trial, course in zip(trials, courses, strict=True)]
    tables = {} if study.form.watching else {"beliefs": _beliefs(followed)}
    forms = [each.study.form for each in sessions]
    if any(form.probes for form in forms):
        rows = [row for each in followed for row in _answers(each)]
        tables["probes"] = pd.DataFrame(rows, columns=_PROBES)
        rows = [row for s in sessions for t in s.trials for row in _left_out(s, t, runs)]
        tables["probes_left_out"] = pd.DataFrame(rows, columns=_LEFT_OUT)
    if any(form.plants for form in forms):
        rows = [row for each in followed for row in _plants(each)]
        tables["plants"] = pd.DataFrame(rows, columns=_PLANTS)
    return tables | score_tables(tables)


def _of_interest(session: Session) -> list[str]:
    plants, probes = session.study.form.plants, session.study.form.probes
    return sorted({*(plants.rules if plants else ()), *(probes.about if probes else ())})


def _answer(question: Question) -> Row:
    """`inferred_wrong` is the one recorded before she was asked."""
    return {
        "probe": question.probe.number,
        "aspect": question.aspect,
        "truth": question.probe.truths[question.index],
        "answer": question.answer,
        "sure": question.sure,
        "inferred_wrong": question.probe.inferred_wrong[question.index],
    }


def _left_out(session: Session, trial: Trial, counted: Container[str]) -> Iterator[Row]:
    """The answers that are in no score. They come from the journals, and need no recording."""
    about = _about(session, trial)
    lost = "" if about["run"] in counted else trial.standing.left_out or "damaged recording"
    with suppress(InputError):  # a trial with a damaged journal can be excluded
        for each in questions(trial.stage.id, read_probes(trial.path), session.events):
            if each.answer and (lost or not each.confirmed):
                yield about | _answer(each) | {"why": lost or "not confirmed"}


def _answers(trial: _Followed) -> Iterator[Row]:
    probes, course = read_probes(trial.trial.path), trial.course
    for each in questions(trial.trial.stage.id, probes, trial.session.events):
        if not each.confirmed:
            continue
        probe, aspect, given = each.probe, each.aspect, _answer(each)
        yield {
            **trial.about,
            **trial.plant(aspect),
            **trial.read(aspect, probe.evidence, partial(_lasting_until, probe.evidence)),
            **given,
            "number": probe.evidence,
            "seconds": course.seconds[probe.evidence],
            "wrong": given["answer"] != given["truth"],
            "acted": course.acted[aspect] <= probe.evidence if aspect in course.acted else None,
        }


def _plants(trial: _Followed) -> Iterator[Row]:
    """Each rule that could be planted, when she first acts on it, or before she may know better."""
    session, course, plants = trial.session, trial.course, trial.session.study.form.plants
    seen_before = any(not each.practice for each in session.trials_before(trial.trial.stage))
    if not plants or (plants.each == "participant" and seen_before):
        return
    truth = session.task(trial.trial.stage).by_name(trial.run.evidence[0].state)
    for aspect in plants.rules:
        told, acted = course.told[aspect], course.acted[aspect]
        number = min(acted, told - 1)
        yield {
            **trial.about,
            **trial.plant(aspect),
            **trial.read(aspect, number, partial(_before, told)),
            "aspect": aspect,
            "truth": truth[aspect],
            "filter_told": plants.tell_filter,
            "number": number,
            "seconds": course.seconds[number],
            "acted": acted < told,
        }


def _beliefs(followed: Sequence[_Followed]) -> pd.DataFrame:
    frames = []
    for each in followed:
        frame = pd.DataFrame(each.course.beliefs).assign(**each.about)
        steps = {evidence.number: evidence.step for evidence in each.run.evidence}
        seconds = frame["number"].map(dict(enumerate(each.course.seconds)))
        frames.append(frame.assign(step=frame["number"].map(steps), seconds=seconds)[_BELIEFS])
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=_BELIEFS)
