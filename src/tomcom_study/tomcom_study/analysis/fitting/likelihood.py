"""The likelihood of her choices, from passes of the very filter that runs live."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tomcom_inference import Tracker
from tomcom_inference.filters.interface import NOTHING
from tomcom_ros.core.parameters import Parameters
from tomcom_study.analysis.fitting.observed import Observed
from tomcom_study.analysis.fitting.optimiser import Slope
from tomcom_study.analysis.fitting.unknowns import Unknown, applied
from tomcom_study.analysis.sweep import sweep
from tomcom_tasks import parse_task
from tomcom_tasks.model.arrays import Floats

# Of the finite differences. With less, the bank's pruning would show as noise.
STEP = 0.02

Values = Mapping[str, float]
Question = tuple[str, tuple[float, ...]]  # a participant, and a place on each unknown's scale


@dataclass(frozen=True)
class Passes:
    run: Observed
    settings: Sequence[Parameters]


def surprises(job: Passes) -> list[list[float]]:
    """[setting, choice]: -log of the chance that the filter gave to it beforehand."""
    task, pooled, rows = parse_task(job.run.task), cache(job.run.pooled), []
    for parameters in job.settings:
        situations = map(Tracker(task, parameters).update_or_raise, pooled(parameters.gaze_width))
        rows.append([each.posterior.surprise for each in situations if each.seen.choice != NOTHING])
    return rows


@dataclass(frozen=True)
class Workers:
    """As in `sweep`."""

    keep: Path | None = None
    cores: int | None = None
    cluster: str | None = None

    def ask(
        self, runs: Sequence[Observed], asked: Sequence[tuple[str, Sequence[Values]]], title: str
    ) -> list[Floats]:
        """For each participant and her settings, the surprises [setting, choice] in her runs."""
        jobs = [
            (i, Passes(run, [applied(values, run) for values in settings]))
            # Task by task, since only a few tasks' tables stay in memory.
            for run in sorted(runs, key=lambda run: run.task)
            for i, (person, settings) in enumerate(asked)
            if person == run.participant
        ]
        work = [job for _, job in jobs]
        done = sweep(
            surprises, work, self.keep, title=title, cores=self.cores, cluster=self.cluster
        )
        parts: list[list[list[list[float]]]] = [[] for _ in asked]
        for (i, _), rows in zip(jobs, done, strict=True):
            parts[i].append(rows)
        return [np.concatenate(own, axis=1) for own in parts]


class Likelihood:
    """Remembers each participant's slope at each place, so that all searches share them."""

    def __init__(
        self, runs: Sequence[Observed], unknowns: Sequence[Unknown], workers: Workers
    ) -> None:
        self._runs, self._unknowns, self._workers = runs, unknowns, workers
        self._slopes: dict[Question, Slope] = {}
        self._rounds = 0

    def values(self, place: Iterable[float]) -> dict[str, float]:
        return {each.name: each.value(x) for each, x in zip(self._unknowns, place, strict=True)}

    def slopes(self, wanted: Sequence[tuple[Sequence[str], Floats]]) -> list[Slope]:
        """For each group of participants, their joint slope at a place."""
        groups = [
            [(person, tuple(place.tolist())) for person in people] for people, place in wanted
        ]
        new = list(dict.fromkeys(q for group in groups for q in group if q not in self._slopes))
        if new:
            self._rounds += 1
            shifts = STEP * np.eye(len(self._unknowns) + 1)[:, 1:]
            asked = [(person, list(map(self.values, shifts + place))) for person, place in new]
            answers = self._workers.ask(self._runs, asked, f"Fitting, round {self._rounds}")
            self._slopes.update(zip(new, map(_slope, answers), strict=True))
        return [_joint([self._slopes[question] for question in group]) for group in groups]


def _joint(slopes: Sequence[Slope]) -> Slope:
    nats, gradient, information = (np.sum(each, axis=0) for each in zip(*slopes, strict=True))
    return Slope(float(nats), gradient, information)


def _slope(nats: Floats) -> Slope:
    scores = (nats[1:] - nats[0]) / STEP
    information = scores @ scores.T
    # A forward difference is the slope half a step further on.
    gradient = scores.sum(axis=1) - STEP / 2 * information.diagonal()
    return Slope(float(nats[0].sum()), gradient, information)
