"""What she may not know, how she comes not to, and the task as she then plans it.

A *held* state has an aspect's count of values in its place where she does not know it. Only the
`HumanModel` and the tasks here can read one.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ROBOT
from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.arrays import Bools, Floats, States
from tomcom_tasks.model.parts import UNKNOWN, Aspect
from tomcom_tasks.model.rules import effects
from tomcom_tasks.model.task import Task
from tomcom_tasks.solvers.general import solve, solve_briefly
from tomcom_tasks.solvers.unknowns import UnsureTasks, with_unknowns


class Ignorance:
    """Arrays are [aspect]. Raises `InputError` if the task file asks for more than can be solved.

    Where only the parameters would, they are left out, and she is sure of those aspects.
    """

    def __init__(self, task: Task, aspects: Sequence[Aspect], parameters: Parameters) -> None:
        self._task, self._aspects = task, aspects
        self.sizes: States = task.sizes
        self._most_rows = max(parameters.states, parameters.samples)
        self._guesses_for = lru_cache(maxsize=256)(self._quantiles)
        stated, usual = _rates(task, aspects, parameters)
        rates = stated + usual
        if not (tasks := self._solved(rates, required=False) if usual.any() else None):
            rates, tasks = stated, self._solved(stated, required=True)
        self.at_start: Floats = rates[0]  # the chance
        self.fading: Floats = rates[1]  # per second
        self.suspect: Floats = rates[2]  # the chance, once it has changed under a cover
        self.possible: Bools = np.asarray(rates.any(axis=0))
        self.anywhere = tasks is not None
        self.plans, self.follows = tasks or (task, task)

    def _solved(self, rates: Floats, required: bool) -> UnsureTasks | None:
        aspects = np.flatnonzero(rates.any(axis=0)).tolist()
        guesses = tuple((j, self._aspects[j].guess.tobytes()) for j in aspects)
        tasks = _solved(self._task, guesses, required) if guesses else None
        if guesses and required and not tasks:
            names = ", ".join(self._aspects[j].name for j in aspects)
            raise InputError(
                f"{self._task.name} is too large to solve for a person who may not know {names}. "
                "Remove 'unsure' and 'fades_after' from some of these."
            )
        return tasks

    @cached_property
    def guesses(self) -> Floats:
        """Her belief while she does not know, aspect after aspect as in `Task.offsets`."""
        return np.concatenate([aspect.guess for aspect in self._aspects])

    @cached_property
    def _likeliest(self) -> States:
        return np.array([aspect.guess.argmax() for aspect in self._aspects], np.int16)

    def guessed(self, held: States) -> tuple[States, Bools | None]:
        """The held states with her likeliest guess where she does not know, and those places."""
        if not (self.anywhere and (unknown := held == self.sizes).any()):
            return held, None
        return np.where(unknown, self._likeliest, held), unknown

    def spread(self, held: States, weights: Floats) -> tuple[States, Floats, Bools | None]:
        """A `Posterior`'s states, weights and `unknown`, for beliefs that are these held states.

        One in which she does not know comes once for each of a few guesses. So a program that
        ignores `unknown` still finds her expected belief in each value, as far as the rows suffice.
        """
        if not (self.anywhere and (unknown := held == self.sizes).any()):
            return held, weights, None
        unsure = unknown.any(axis=1)
        room = 1 + max(self._most_rows - len(held), 0) // int(unsure.sum())
        if room == 1:
            return np.where(unknown, self._likeliest, held), weights, unknown
        guesses, chances = self._guesses_for(unknown.any(axis=0).tobytes(), room)
        counts = np.where(unsure, len(chances), 1)
        rows = np.repeat(np.arange(len(held)), counts)
        own = np.arange(len(rows)) - (counts.cumsum() - counts)[rows]
        states = np.where(unknown[rows], guesses[own], held[rows])
        return states, weights[rows] * np.where(unsure[rows], chances[own], 1.0), unknown[rows]

    def _quantiles(self, mask: bytes, most: int) -> tuple[States, Floats]:
        """Her guesses about the aspects of the mask, quantile by quantile, and their chances."""
        aspects = np.flatnonzero(np.frombuffer(mask, np.bool_)).tolist()
        sums = [self._aspects[j].guess.cumsum() for j in aspects]
        cuts = np.unique(np.concatenate([[0.0], *sums]).round(12))
        if len(cuts) > most + 1:
            cuts = np.linspace(0, 1, most + 1)
        guesses = np.zeros((len(cuts) - 1, len(self.sizes)), np.int16)
        for j, own in zip(aspects, sums, strict=True):
            guesses[:, j] = np.searchsorted(own, (cuts[:-1] + cuts[1:]) / 2)
        return guesses, np.diff(cuts)


def held_states(task: Task, states: States, unknown: Bools | None) -> States:
    """Those of a `Posterior`, or of `Ignorance.guessed`."""
    if unknown is None:
        return states
    return np.where(unknown, task.sizes, states).astype(np.int16, copy=False)


def _rates(task: Task, aspects: Sequence[Aspect], parameters: Parameters) -> tuple[Floats, Floats]:
    """[at start / fading / suspect, aspect]: as the task file states, and by the parameters."""
    shown, in_view, others = np.zeros((3, len(aspects)), np.bool_)
    tests = np.diff(task.region_rules.first_test[task.region_rules.first_case])
    for region, count in zip(task.regions, tests.tolist(), strict=True):
        shown[region.aspects] = True
        in_view[region.aspects] |= not count
    moves = task.actions_of(ROBOT)
    others[task.set_by_world] = others[effects(task.action_rules, moves.start, moves.stop)[0]] = (
        True
    )
    stated, usual = np.zeros((2, 3, len(aspects)))
    for j, aspect in enumerate(aspects):
        if aspect.known or len(aspect.values) < 2 or UNKNOWN in aspect.values:
            continue
        own = aspect.unsure, aspect.fading, aspect.suspect
        stated[:, j] = [each or 0.0 for each in own]
        if shown[j]:
            defaults = (
                parameters.unsure * (aspect.prior.max() < 1),
                parameters.fading,
                parameters.suspect * (others[j] and not in_view[j]),
            )
            usual[:, j] = np.where([each is None for each in own], defaults, 0.0)
    return stated, usual


@lru_cache(maxsize=16)
def _solved(
    task: Task, guesses: tuple[tuple[int, bytes], ...], required: bool
) -> UnsureTasks | None:
    with suppress(MistakeError):
        chances = {j: np.frombuffer(guess) for j, guess in guesses}
        tasks = with_unknowns(task, chances, solve if required else solve_briefly)
        tasks.plans.value(task.start[None])
        return tasks
    return None
