"""What a belief filter is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from tomcom_inference.filters.weights import point_masses
from tomcom_ros.core.seeds import Stream, generator
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States

NOTHING = -1  # in place of an action


@dataclass(frozen=True)
class Disclosure:
    """With this chance she takes in the truth about these aspects."""

    aspects: Ints
    chance: float


@dataclass(frozen=True)
class Reading:
    """A hint, and the shares of its reading time that had passed at the last evidence and now."""

    hint: Disclosure
    before: float = 0.0
    now: float = 1.0


@dataclass(frozen=True)
class Observation:
    """One evidence in the task's numbers. The fields are in the order in which things happened."""

    before: States
    hints: tuple[Disclosure, ...]
    looks: tuple[Disclosure, ...]
    previous: int  # her last press before this one, for habits
    choice: int  # what she chose of her own accord, which may be `wait`
    press: int  # what she did to the world
    after: States
    changes: Disclosure  # what the robot, the world or chance changed, which she may have missed
    seed: int  # of the run
    number: int  # of the evidence
    # With `await_reading`: `hints`, and the earlier ones that she may still be reading.
    readings: tuple[Reading, ...] = ()
    glance: bool = False  # between presses: it brings only hints and looks, and no turn has passed
    seconds: float = 0.0  # since the last evidence

    @cached_property
    def random(self) -> np.random.Generator:
        """The same in every replay."""
        return generator(self.seed, Stream.FILTER, self.number)


class Factors(NamedTuple):
    """Her belief as independent parts. Each row is a state with the truth outside its factor."""

    owner: Ints  # [aspect]: its factor, or -1 if she surely has it right
    first: Ints  # [factor]: its first row; and last, how many there are
    states: States
    weights: Floats  # [row]; each factor's sum to 1


class Latents(Protocol):
    """What a filter may learn beyond the listed beliefs. `Situation` explains each member."""

    @property
    def unlisted(self) -> Floats: ...

    @property
    def unsure(self) -> Floats: ...

    @property
    def rationality(self) -> float: ...

    @property
    def factors(self) -> Factors | None: ...

    def uptake(self, reliabilities: Floats, about: Bools) -> Floats: ...

    def predict(self, previous: int) -> Floats: ...


@dataclass(frozen=True)
class Posterior:
    """A distribution over her beliefs: weighted beliefs, each spread over one set of states."""

    weights: Floats  # [belief]
    shares: Floats  # [belief, state]; each row sums to 1
    states: States
    mean: Floats  # her expected belief, aspect after aspect as in `Task.offsets`
    surprise: float  # -log of the chance that was given to her choice
    latents: Latents | None = None
    failure: str = ""  # why the filter gave nothing; the other fields then say nothing about her
    # [state, aspect]: she does not know it, and `states` has one of her guesses. None is nowhere.
    unknown: Bools | None = None
    # [aspect]: the part of `unlisted` that is a variant which has explained an error. None is 0.
    suspected: Floats | None = None

    @property
    def sure(self) -> bool:
        """Whether belief i is certain of state i, for every i."""
        shares = self.shares
        count = len(shares)
        return count == shares.shape[1] and (
            shares is point_masses(count) or count == np.count_nonzero(shares) == shares.trace()
        )


class BeliefFilter(Protocol):
    """Built as `Filter(model, start)` from the `HumanModel` and the true state at the start.

    The first observation is that start, with no action. Draw random numbers from
    `Observation.random` alone, or replay will not be exact.
    """

    def update(self, seen: Observation) -> Posterior: ...
