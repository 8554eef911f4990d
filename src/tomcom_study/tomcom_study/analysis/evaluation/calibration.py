"""Predicted probabilities against outcomes, summed in bins for a reliability diagram."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tomcom_inference import Situation
from tomcom_ros.core.records import HUMAN, Belief
from tomcom_tasks.model.parts import UNKNOWN

BINS = 10
# What a chance is measured against.
TRUE_BELIEF, HINDSIGHT, NEXT_PRESS, NEXT_ERROR = REFERENCES = (
    "true belief",
    "hindsight",
    "next press",
    "next error",
)


@dataclass(frozen=True)
class Bin:
    reference: str
    bin: int
    count: int
    predicted: float  # these three are sums
    observed: float
    squared_error: float


class Calibration:
    def __init__(self) -> None:
        self._pairs: dict[str, list[tuple[float, float]]] = {each: [] for each in REFERENCES}

    def press(
        self, before: Situation, action: int, hindsight: Belief | None, held: Sequence[str] | None
    ) -> None:
        """`before` is the last situation before her press, and `held` her true belief in it."""
        task = before.task
        later = {
            aspect.name: aspect.probabilities[aspect.values.index(aspect.truth)]
            for aspect in (hindsight.aspects if hindsight else ())
        }
        for j in np.flatnonzero(before.matters & ~task.known).tolist():
            aspect, truth = task.aspects[j], before.truth[j]
            false = before.belief_in(j) @ aspect.false_values(truth) + before.unlisted[j]
            if held is not None:
                wrong = held[j] not in (aspect.values[truth], UNKNOWN)
                self._pairs[TRUE_BELIEF].append((false, wrong))
            elif hindsight:
                self._pairs[HINDSIGHT].append((false, 1 - later[aspect.name]))
        offered = task.offered(before.truth[None])[0]
        lit = [a for a in task.actions_of(HUMAN) if offered[a] and a != task.wait]
        if total := before.prediction[lit].sum():
            chances, errors = before.prediction[lit] / total, before.knowledge.losses > 0
            self._pairs[NEXT_PRESS] += zip(chances, np.equal(lit, action), strict=True)
            self._pairs[NEXT_ERROR].append((chances @ errors[lit], errors[action]))

    def bins(self) -> list[Bin]:
        bins = []
        for reference, pairs in self._pairs.items():
            predicted, observed = np.array(pairs, float).reshape(-1, 2).T
            numbers = np.clip((predicted * BINS).astype(int), 0, BINS - 1)
            for number in np.unique(numbers).tolist():
                p, y = predicted[numbers == number], observed[numbers == number]
                bins.append(Bin(reference, number, len(p), p.sum(), y.sum(), (p - y) @ (p - y)))
        return bins
