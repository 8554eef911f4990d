"""The variants that are being followed, and what her choices so far say about them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tomcom_inference.variants.chain import smoothed
from tomcom_ros.core.records import Variant
from tomcom_tasks.model.arrays import Bools, Floats, Ints
from tomcom_tasks.model.task import Task

LEAST_NAMED = 0.2


class Candidates(NamedTuple):
    """[candidate]."""

    numbers: Ints  # among the task's near variants
    aspects: Ints  # -1 where the task has none for the rule
    priors: Floats


class Steps(NamedTuple):
    """[step of the chain, candidate]. Each hint is a step, and so is each choice."""

    numbers: Ints  # [step]: of the evidence
    explains: Bools  # her choice was an error, and best by the candidate
    bearing: Bools
    keep: Floats
    predicted: Floats
    filtered: Floats


@dataclass(frozen=True, eq=False)
class Suspicion:
    """The variants that explain any of her errors, and their chances so far."""

    task: Task
    candidates: Candidates
    steps: Steps

    @property
    def chances(self) -> Floats:
        """[candidate]: that she holds it now."""
        return np.asarray(self.steps.filtered[-1])

    @cached_property
    def held(self) -> Floats:
        """[aspect]: the chance that she holds a variant of it now."""
        return self.by_aspect(self.chances)

    @cached_property
    def _smoothed(self) -> Floats:
        return smoothed(*self.steps[2:])

    @cached_property
    def smoothed(self) -> dict[int, Floats]:
        """By the number of an evidence: [candidate], the chance that she held it then."""
        return dict(zip(self.steps.numbers.tolist(), self._smoothed, strict=True))

    @cached_property
    def blame(self) -> dict[int, Floats]:
        """By the number of each error's evidence: [candidate], the chance that it was the cause."""
        numbers, explains = self.steps[:2]
        errors = np.flatnonzero(explains.any(axis=1))
        return {int(numbers[t]): self._smoothed[t] * explains[t] for t in errors}

    @cached_property
    def peaks(self) -> Floats:
        """[candidate]: the highest chance that it caused any one error."""
        return np.asarray((self._smoothed * self.steps.explains).max(axis=0))

    @cached_property
    def found(self) -> tuple[Variant, ...]:
        return self.named(self.peaks)

    def by_aspect(self, chances: Floats) -> Floats:
        """[aspect]: the sum of its candidates' chances."""
        sums = np.bincount(self.candidates.aspects + 1, chances, len(self.task.aspects) + 1)
        return np.minimum(sums[1:], 1.0)

    def named(self, chances: Floats) -> tuple[Variant, ...]:
        """The candidates that these chances make likely, the likeliest first."""
        task, (numbers, aspects, _) = self.task, self.candidates
        return tuple(
            Variant(
                aspect=task.aspects[aspects[i]].name if aspects[i] >= 0 else "",
                chance=float(chances[i]),
                **task.near_variants.describe(int(numbers[i]))._asdict(),
            )
            for i in np.argsort(-chances, kind="stable").tolist()
            if chances[i] >= LEAST_NAMED
        )
