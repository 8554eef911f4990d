"""Smoothing: what she believed back then, given what she did later, and why she erred."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import cast

import numpy as np

from tomcom_inference.belief.situation import Situation, describe
from tomcom_inference.belief.tracker import Tracker
from tomcom_inference.filters.bank.blame import likeliest_cause
from tomcom_inference.filters.bank.factors import aligned
from tomcom_inference.filters.bank.filter import Bank, Trail
from tomcom_inference.filters.bank.hypotheses import Hypotheses
from tomcom_inference.filters.bank.transitions import Split, Transition
from tomcom_inference.filters.registry import find_filter
from tomcom_inference.variants.hindsight import cause_with_variants, marginals_with_variants
from tomcom_inference.variants.suspicion import Suspicion
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    HUMAN,
    Belief,
    Cause,
    Evidence,
)
from tomcom_tasks.model.task import Task


@dataclass(frozen=True)
class Hindsight:
    """One press of hers, judged with what came after it."""

    evidence: Evidence
    _held: Hypotheses
    _loss: float
    _suspicion: Suspicion | None

    @cached_property
    def belief(self) -> Belief:
        """What she believed as she pressed. The true values are those before the press."""
        held = self._held
        marginals = held.mean, held.unlisted, held.unsure
        marginals = marginals_with_variants(marginals, self.evidence.number, self._suspicion)
        return describe(held.types.model, self.evidence, held.truth, *marginals)

    @cached_property
    def cause(self) -> Cause | None:
        """The likeliest cause, if the press was an error."""
        cause = self._listed_cause()
        return cause_with_variants(cause, self._suspicion) if cause else None

    def _listed_cause(self) -> Cause | None:
        evidence = self.evidence
        if not self._loss:
            return None
        press = self._held.task.action_number(HUMAN, evidence.action)
        return Cause(
            stamp=evidence.stamp,
            number=evidence.number,
            step=evidence.step,
            action=evidence.action,
            loss=self._loss,
            **likeliest_cause(self._held, press)._asdict(),
        )


def has_hindsight(task: Task) -> bool:
    """Only the bank that follows the rules can run backwards. A POMDP has another, for one."""
    return find_filter(task, "bank") is Bank


class Smoother:
    """Fixed-lag smoothing: a backward pass over the trail that the bank's updates have left."""

    def __init__(self, lag: int) -> None:
        self._lag = lag
        self._window: deque[tuple[Evidence, float, Trail]] = deque()
        self._shapes: list[tuple[int, ...]] = []  # of the bank's latest weights
        self._suspicion: Suspicion | None = None

    def update(self, situation: Situation, bank: Bank) -> list[Hindsight]:
        """Call it after every update of the bank. Gives the presses that are settled now.

        They come in batches, which share a backward pass.
        """
        self._shapes, self._suspicion = bank.shapes, situation.suspicion
        if situation.evidence.glance and self._window:  # the lag counts steps and idle ticks
            self._window[-1][-1].extend(bank.trail)
        else:
            self._window.append((situation.evidence, situation.press_loss, list(bank.trail)))
        if situation.done:
            return self.finish()
        return self._settle(self._lag) if len(self._window) >= 2 * self._lag else []

    def finish(self) -> list[Hindsight]:
        """The presses that still wait, judged with the evidence so far."""
        return self._settle(len(self._window)) if self._window else []

    def _settle(self, count: int) -> list[Hindsight]:
        later, settled = [np.ones(shape) for shape in self._shapes], []
        for i, (evidence, loss, trail) in reversed(list(enumerate(self._window))):
            for each in reversed(trail):
                if isinstance(each, Transition):
                    later[each.factor] = each.backward(later[each.factor])
                elif isinstance(each, Split):
                    later = [reduce(lambda a, b: a * b / (a * b).max(), later)]
                elif i < count:
                    weights = aligned(each.weights * np.concatenate(later), each.first)
                    held = replace(each, weights=weights)
                    settled.append(Hindsight(evidence, held, loss, self._suspicion))
        for _ in range(count):
            self._window.popleft()
        return settled[::-1]


def look_back(
    task: Task, parameters: Parameters, evidence: Iterable[Evidence]
) -> Iterator[Hindsight]:
    """Each press of hers in a run, in order. Memory does not grow with the run's length.

    Raises `InputError` on a task whose rules do not say what happens: `buttons` or a POMDP.
    """
    if not has_hindsight(task):
        raise InputError(
            f"Hindsight cannot follow the task {task.name}, whose rules do not say what happens. "
            "Use a Tracker's beliefs instead."
        )
    tracker, smoother = Tracker(task, parameters, make_filter=Bank), Smoother(parameters.hindsight)
    for each in evidence:
        situation = tracker.update(each)
        yield from smoother.update(situation, cast(Bank, tracker.filter))
    yield from smoother.finish()
