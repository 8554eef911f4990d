"""What a fit finds, and how sure it is of each value."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.stats import t as student

from tomcom_ros.core.parameters import Parameters
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.fitting.corrected import Correction
from tomcom_study.analysis.fitting.likelihood import Values
from tomcom_study.analysis.fitting.optimiser import Optimum
from tomcom_study.analysis.fitting.priors import FittedPriors, PriorEstimate
from tomcom_study.analysis.fitting.scores import Score
from tomcom_study.analysis.fitting.unknowns import Unknown, applied
from tomcom_tasks.model.arrays import Floats

Z = 1.96
VAGUE = 1.0  # a standard error above this leaves more than a factor of 7 open either way
FITTED, BOUNDED, UNIDENTIFIED = "fitted", "bounded", "not identified"


@dataclass(frozen=True)
class Estimate:
    """One fitted value. `status` is "fitted", "bounded" or "not identified"; `note` says why."""

    name: str  # a parameter, or `habits.NAME`
    given: float  # before the fit
    status: str
    value: float | None = None  # None if it is not identified
    low: float | None = None  # of the 95% interval; None where that is open
    high: float | None = None
    note: str = ""

    @property
    def brief(self) -> str:
        if self.value is None:
            return self.status
        low, high = ("open" if end is None else f"{end:.3g}" for end in (self.low, self.high))
        return f"{self.value:.3g} [{low}, {high}]"

    @property
    def summary(self) -> str:
        """The value, its interval and the note, to print."""
        return f"{self.brief}. {self.note}" if self.note else self.brief


@dataclass(frozen=True)
class Fit:
    """The estimates for everyone together, and for each participant."""

    pooled: list[Estimate]
    people: dict[str, list[Estimate]]  # of what the pooled fit could identify
    scores: dict[str, Score]
    values: Values  # the pooled estimates, and the settings that go with them
    without: dict[str, Values]  # the same, fitted without this participant
    corrections: list[Correction] = field(default_factory=list)
    population: FittedPriors = field(default_factory=FittedPriors)

    @property
    def priors(self) -> list[PriorEstimate]:
        """For each false value of each rule, the share of people who come with it."""
        return self.population.estimates

    def held_out(self, run: PastRun) -> Parameters:
        """The run's parameters, as fitted to all other participants."""
        return self.population.held_out(run, applied(self.without.get(run.participant, {}), run))


def pooled(
    unknowns: Sequence[Unknown], optimum: Optimum, folds: Sequence[Floats]
) -> list[Estimate]:
    """`folds` are the optima without each participant in turn."""
    half_width = Z * optimum.std_errors
    if (count := len(folds)) > 1:
        # The model's standard errors ignore that people differ. The jackknife does not.
        jackknife = np.sqrt((count - 1) * np.var(folds, axis=0))
        half_width = np.maximum(half_width, student.ppf(0.975, count - 1) * jackknife)
    return [_estimate(each, optimum, j, half_width[j]) for j, each in enumerate(unknowns)]


def personal(unknowns: Sequence[Unknown], optimum: Optimum) -> list[Estimate]:
    note = "Her runs alone say too little about it."
    return [
        _estimate(each, optimum, j, Z * optimum.std_errors[j])
        if optimum.std_errors[j] <= VAGUE and optimum.converged
        else Estimate(each.name, each.given, UNIDENTIFIED, note=note)
        for j, each in enumerate(unknowns)
        if optimum.std_errors[j]
    ]


def _estimate(unknown: Unknown, optimum: Optimum, j: int, half_width: float) -> Estimate:
    name, given = unknown.name, unknown.given
    if not optimum.std_errors[j]:
        note = f"These runs say too little about it, so {given:g} stays."
        if optimum.derivatives.information[j, j] < 1e-12:
            note = "No choice in these runs depends on it."
        return Estimate(name, given, UNIDENTIFIED, note=note)
    value, low, high = (
        unknown.value(optimum.point[j] + each) for each in (0, -half_width, half_width)
    )
    if optimum.std_errors[j] <= VAGUE:
        return Estimate(name, given, FITTED, value, low, high)
    note = f"These runs show that it is {'above' if value > given else 'below'} {given:g}"
    least, most = (given, None) if value > given else (None, given)
    return Estimate(name, given, BOUNDED, value, least, most, f"{note}, but not by how much.")
