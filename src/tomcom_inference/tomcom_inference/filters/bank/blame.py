"""Why she made an error, given the weights that hindsight gives to her beliefs at that press."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.factors import in_context
from tomcom_inference.filters.bank.hypotheses import Hypotheses
from tomcom_ros.core.records import (
    BELIEF_CAUSE,
    GUESS_CAUSE,
    SLIP_CAUSE,
    SOMETHING_ELSE,
    UNLISTED_CAUSE,
)
from tomcom_tasks.model.arrays import TIE, Bools, Floats, States
from tomcom_tasks.model.faults import root_causes
from tomcom_tasks.model.parts import UNKNOWN
from tomcom_tasks.model.task import Task


class Blame(NamedTuple):
    """As in the message `Cause`."""

    kind: str
    aspect: str
    value: str
    chance: float


def likeliest_cause(held: Hypotheses, press: int) -> Blame:
    """A false belief about one aspect, a guess at whatever she did not know, or else a slip."""
    task, believed = held.task, dict[int, dict[str, float]]()
    guessed = np.zeros(len(task.aspects))
    for j, chances in _blame(held, press).items():
        guessed[j] = chances.pop(UNKNOWN, 0.0)
        believed[j] = chances
    wrong = np.array([sum(believed.get(j, {}).values()) for j in range(len(guessed))])
    owned = np.flatnonzero(wrong + guessed)
    slipped = np.maximum(1 - np.bincount(held.owner[owned], (wrong + guessed)[owned]), 0).prod()
    if max(guessed.sum(), (wrong + guessed).max()) <= slipped:
        return Blame(SLIP_CAUSE, "", "", float(slipped))
    if guessed.sum() > wrong.max():
        name = task.aspects[guessed.argmax()].name
        return Blame(GUESS_CAUSE, name, "", min(float(guessed.sum()), 1.0))
    j = int(wrong.argmax())
    value = max(believed[j], key=believed[j].__getitem__)
    kind = BELIEF_CAUSE if value in task.aspects[j].values else UNLISTED_CAUSE
    return Blame(kind, task.aspects[j].name, value, min(float(wrong[j]), 1.0))


def _seems_right(task: Task, states: States, press: int) -> Bools:
    return np.asarray(task.q_values(states)[:, press] >= task.value(states) - TIE)


def _blame(held: Hypotheses, press: int) -> dict[int, dict[str, float]]:
    """{aspect: {value: the chance that holding it caused the error}}; the rest is a slip."""
    task, truth = held.task, held.truth
    states = beliefs = held.listed[0]
    reasoned = alone = _seems_right(task, states, press)
    if held.split:  # the press may take false beliefs in several factors
        others = in_context(states, held.first, held.owner, held.mode)
        beliefs = np.where(alone[:, None], states, others)
        reasoned = _seems_right(task, beliefs, press)
    wrong = (states != truth) & reasoned[:, None]
    rows, aspects = np.nonzero(wrong)
    mended = beliefs[rows]
    mended[np.arange(len(rows)), aspects] = truth[aspects]
    decisive = np.zeros_like(wrong)
    decisive[rows, aspects] = ~_seems_right(task, mended, press)
    # The false beliefs share the blame if none is decisive alone.
    guilty = np.where(decisive.any(axis=1, keepdims=True), decisive, wrong & alone[:, None])
    guesses = _guesses(held, press, held.unknown & ~reasoned[:, None])
    reasoned = reasoned | guesses.any(axis=1)
    unlisted = (held.states != states) & ~held.unknown
    guilty |= unlisted & ~reasoned[:, None] & held.types.model.bearing(truth)
    shares = held.masses / np.maximum(guilty.sum(axis=1), 1)
    blame: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    rows, aspects = np.nonzero(guilty)
    for row, j in zip(rows, root_causes(task, aspects, wrong[rows]).tolist(), strict=True):
        values = (*task.aspects[j].values, SOMETHING_ELSE)
        blame[j][values[held.states[row, j]]] += float(shares[row])
    for j in np.flatnonzero(guesses.any(axis=0)).tolist():
        blame[j][UNKNOWN] += float(held.masses @ guesses[:, j])
    return blame


def _guesses(held: Hypotheses, press: int, unknown: Bools) -> Bools:
    """[hypothesis, aspect]: the one that she guessed at, of those `unknown`.

    The press was a guess if it was best on what she knew, or right for some value of one of them.
    The aspect is the one whose truth would have put her off it most.
    """
    task, guesses = held.task, np.zeros_like(unknown)
    rows, aspects = np.nonzero(unknown)
    if not len(rows):
        return guesses

    def advantage(states: States) -> Floats:
        q = held.types.model.q_values(states)
        return np.asarray(q[:, press] - q.max(axis=1))

    def with_values(states: States, values: States) -> States:
        varied = states[rows]
        varied[np.arange(len(rows)), aspects] = values
        return varied

    sizes, fits = np.diff(task.offsets)[aspects], np.zeros(len(rows), np.bool_)
    for value in range(sizes.max()):
        fits |= _seems_right(task, with_values(held.listed[0], np.minimum(value, sizes - 1)), press)
    before = advantage(held.held)[rows]
    drops = np.full(unknown.shape, -np.inf)
    drops[rows, aspects] = np.where(
        fits | (before >= -TIE),
        before - advantage(with_values(held.held, held.truth[aspects])) + fits * TIE,
        -np.inf,
    )
    guessing = np.flatnonzero(drops.max(axis=1) > -np.inf)
    guesses[guessing, drops[guessing].argmax(axis=1)] = True
    return guesses
