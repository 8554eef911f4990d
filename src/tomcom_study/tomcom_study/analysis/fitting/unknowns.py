"""The parameters that can be fitted, each on a scale on which a step of 1 is a large change."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.parameters import Parameters
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.fitting.observed import Observed
from tomcom_tasks import parse_task

HABITS, PRIORS = "habits", "priors"
HABIT = f"{HABITS}."  # and the habit's name
NAMES = ("rationality", "lapse", HABITS, "process_noise", "gaze_width", PRIORS)
# Within the parameters' own limits, and off 0, which has no logarithm.
LIMITS = {
    "rationality": (1e-3, 1000.0),
    "lapse": (1e-5, 1 - 1e-5),
    "process_noise": (1e-4, 100.0),
    "gaze_width": (1e-3, 1.0),
}
HABIT_LIMITS = (-1e5, 1e5)
MARGIN = 0.1  # keeps the start off a limit, beyond which the gradient is 0


@dataclass(frozen=True)
class Unknown:
    name: str
    given: float  # its value before the fit

    @property
    def start(self) -> float:
        low, high = self._limits
        inside = np.clip(self.given, *LIMITS.get(self.name, HABIT_LIMITS))
        return float(np.clip(self._point(inside), low + MARGIN, high - MARGIN))

    def value(self, point: float) -> float:
        point = float(np.clip(point, *self._limits))
        if self.name.startswith(HABIT):
            return point
        value = expit(point) if self.name == "lapse" else np.exp(point)
        return float(np.clip(value, *LIMITS[self.name]))

    @property
    def _limits(self) -> tuple[float, float]:
        low, high = LIMITS.get(self.name, HABIT_LIMITS)
        return self._point(low), self._point(high)

    def _point(self, value: float) -> float:
        if self.name.startswith(HABIT):
            return value
        return float(logit(value) if self.name == "lapse" else np.log(value))


def find_unknowns(runs: Sequence[Observed], only: Collection[str]) -> list[Unknown]:
    """Each starts from its value in the first run that has it."""
    given = {name: getattr(runs[0].parameters, name) for name in LIMITS}
    for run in runs:
        for name, habit in parse_task(run.task).habits.items():
            given.setdefault(HABIT + name, run.parameters.habit_weights.get(name, habit.weight))
    known = [*NAMES, *(name for name in given if name not in NAMES)]
    for name in only:
        if name not in known:
            raise InputError(f"'{name}' cannot be fitted. {suggest(name, known)}")
    return [
        Unknown(name, value)
        for name, value in sorted(given.items(), key=lambda pair: NAMES.index(_kind(pair[0])))
        if name in only or _kind(name) in only
    ]


def _kind(name: str) -> str:
    return HABITS if name.startswith(HABIT) else name


def obstacle(unknown: Unknown, runs: Sequence[Observed]) -> str:
    """Why these runs cannot identify the unknown whatever people did; "" if they may."""
    if unknown.name == "process_noise" and runs[0].parameters.filter == "bank":
        return "Only the linearised filter has it. To fit that one, set filter=linearised."
    if unknown.name == "gaze_width" and not any(run.has_gaze for run in runs):
        return "These runs hold no raw gaze."
    return ""


def as_changes(values: Mapping[str, float], habits: Mapping[str, float]) -> dict[str, object]:
    """Values by unknown, as values by parameter. `habits` are the weights that are set already."""
    changes: dict[str, object] = {n: value for n, value in values.items() if _kind(n) != HABITS}
    fitted = {n.removeprefix(HABIT): value for n, value in values.items() if _kind(n) == HABITS}
    if fitted:
        changes[HABITS] = ",".join(
            f"{name}={np.format_float_positional(weight, 6, trim='-')}"
            for name, weight in {**habits, **fitted}.items()
        )
    return changes


def applied(values: Mapping[str, float], run: PastRun) -> Parameters:
    """The run's parameters with these values. Habits of other tasks are left out."""
    names = {HABIT + name for name in parse_task(run.task).habits}
    own = {name: value for name, value in values.items() if name in names or _kind(name) != HABITS}
    return run.parameters.changed(as_changes(own, run.parameters.habit_weights))
