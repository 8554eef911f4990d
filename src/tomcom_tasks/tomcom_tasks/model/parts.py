"""What a task consists of, besides its rules."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, Ints

WAIT = "wait"
UNKNOWN = "?"  # a value that is never true, and that she holds while she does not know


@dataclass(frozen=True, eq=False)
class Aspect:
    name: str
    label: str
    values: tuple[str, ...]
    known: bool  # the person always knows it
    fixed: bool  # nothing changes it: it is one of the task's rules, such as a recipe
    prior: Floats  # her expected belief at the start
    concentration: float  # of a Dirichlet around the prior
    drift: float  # chance per action that her belief falls back on the prior
    value_labels: tuple[str, ...]  # what she reads for each value
    # None leaves each of these to the parameter of its name.
    unsure: float | None = 0.0  # chance that she starts not knowing it
    fading: float | None = 0.0  # rate per second at which she comes not to know it
    suspect: float | None = 0.0  # chance that she doubts it once it has changed under a cover

    @cached_property
    def guess(self) -> Floats:
        """[value]: her belief while she does not know: her prior, or even if that is certain."""
        if UNKNOWN in self.values:
            return np.array([float(name == UNKNOWN) for name in self.values])
        count = len(self.values)
        return self.prior if self.prior.max() < 1 else np.full(count, 1 / count)

    def false_values(self, truth: int) -> Bools:
        """[value]: whether holding it is a false belief."""
        false = self._possibly_false.copy()
        false[truth] = False
        return false

    @cached_property
    def _possibly_false(self) -> Bools:
        return np.array([name != UNKNOWN for name in self.values])


@dataclass(frozen=True)
class Action:
    name: str
    actor: str
    label: str
    key: str


@dataclass(frozen=True)
class OutcomeName:
    name: str
    label: str
    drawn: bool  # from the seed, also in a run whose outcomes the lab decides


@dataclass(frozen=True)
class ClockEvent:
    name: str
    label: str
    at: float  # the earliest second of the run
    after: float  # seconds for which its condition must have held
    limit: int  # how often it can happen in a run


@dataclass(frozen=True, eq=False)
class Sense:
    name: str
    readings: int  # how many there are; reading 0 is the one where no case fits
    reliability: float
    aspects: Ints  # those on which it depends
    shown: tuple[int, ...] = ()  # the aspects that the screen uncovers at any reading but 0
    texts: tuple[str, ...] = ()  # or else its label, and what she reads for reading 1, 2, ...


@dataclass(frozen=True, eq=False)
class Region:
    name: str
    label: str
    box: tuple[float, float, float, float]  # left, top, width, height, as shares of the screen
    aspects: Ints


@dataclass(frozen=True, eq=False)
class HintDefinition:
    """A hint that the task allows, as opposed to a `Hint` given. It reveals its aspects' values."""

    name: str
    text: str
    reliability: float  # chance that she takes it in
    aspects: Ints
    seconds: float | None = None  # on the screen; without it, the parameter hint_seconds
    style: str = "explanation"  # or "flash", which shows its aspects in place and has no card


@dataclass(frozen=True, eq=False)
class Habit:
    weight: float
    favours: Floats  # [her previous action, her next]: how often the weight is added


@dataclass(frozen=True)
class OrderedStep:
    """A box in the drawing of a task that consists of steps."""

    name: str
    label: str
    who: str  # human, robot or both
    after: tuple[str, ...]
    notes: tuple[str, ...]
