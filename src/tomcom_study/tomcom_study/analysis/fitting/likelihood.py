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
from tomcom_study.analysis.fitting.optimiser import Derivatives
from tomcom_study.analysis.fitting.unknowns import Unknown, applied
from tomcom_study.analysis.sweep import sweep
from tomcom_tasks import parse_task
from tomcom_tasks.model.arrays import Floats

# The step of the finite differences. With less, the bank's pruning would show as noise.
STEP = 0.02

Values = Mapping[str, float]
Query = tuple[str, tuple[float, ...]]  # a participant, and a point on each unknown's scale


@dataclass(frozen=True)
class Passes:
    run: Observed
    settings: Sequence[Parameters]


def surprises(job: Passes) -> list[list[float]]:
    """[setting, choice]: -log of the probability with which the filter predicted the choice."""
    task, pooled, rows = parse_task(job.run.task), cache(job.run.pooled), []
    for parameters in job.settings:
        tracker = Tracker(task, parameters.changed({"variants": 0}))  # they change no surprise
        situations = map(tracker.update_or_raise, pooled(parameters.gaze_width))
        rows.append([each.posterior.surprise for each in situations if each.seen.choice != NOTHING])
    return rows


@dataclass(frozen=True)
class Workers:
    """Runs passes of the filter. The fields are the arguments of `sweep`."""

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
    """Remembers each participant's derivatives at each point, so that all searches share them."""

    def __init__(
        self, runs: Sequence[Observed], unknowns: Sequence[Unknown], workers: Workers
    ) -> None:
        self._runs, self._unknowns, self._workers = runs, unknowns, workers
        self._known: dict[Query, Derivatives] = {}
        self._rounds = 0

    def values(self, point: Iterable[float]) -> dict[str, float]:
        return {each.name: each.value(x) for each, x in zip(self._unknowns, point, strict=True)}

    def derivatives(self, wanted: Sequence[tuple[Sequence[str], Floats]]) -> list[Derivatives]:
        """For each group of participants, the derivatives of their joint likelihood at a point."""
        groups = [
            [(person, tuple(point.tolist())) for person in people] for people, point in wanted
        ]
        new = list(dict.fromkeys(q for group in groups for q in group if q not in self._known))
        if new:
            self._rounds += 1
            shifts = STEP * np.eye(len(self._unknowns) + 1)[:, 1:]
            asked = [(person, list(map(self.values, shifts + point))) for person, point in new]
            answers = self._workers.ask(self._runs, asked, f"Fitting, round {self._rounds}")
            self._known.update(zip(new, map(_differentiate, answers), strict=True))
        return [_joint([self._known[query] for query in group]) for group in groups]


def _joint(parts: Sequence[Derivatives]) -> Derivatives:
    nats, gradient, information = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
    return Derivatives(float(nats), gradient, information)


def _differentiate(nats: Floats) -> Derivatives:
    scores = (nats[1:] - nats[0]) / STEP
    information = scores @ scores.T
    # A forward difference gives the gradient half a step further on, so correct for that.
    gradient = scores.sum(axis=1) - STEP / 2 * information.diagonal()
    return Derivatives(float(nats[0].sum()), gradient, information)
