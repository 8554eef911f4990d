"""The hints that matter now, and the lasting false beliefs that they can correct."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tomcom_inference import Situation
from tomcom_tasks.model.arrays import Bools, Floats, Ints
from tomcom_tasks.model.parts import HintDefinition
from tomcom_tasks.model.task import Task

SMALL_CELLS = 100_000  # hints times aspects, up to which many sets of options are cached


@dataclass(frozen=True)
class Options:
    """Option 0 is silence, and option m is `hints[m - 1]`."""

    hints: tuple[HintDefinition, ...]
    numbers: Ints  # of `hints` in the task
    aspects: list[list[int]]  # [hint]
    about: Bools  # [option, aspect]
    disclosure: Ints  # [option]: hints about the same aspects share one, and 0 discloses nothing
    discloses: Bools  # [disclosure, aspect]
    # A false belief about a fixed aspect lasts, so it has a cost beyond the horizon: the debt.
    groups: Bools  # [group, aspect]: fixed aspects that every hint tells all or none of
    corrects: Bools  # [disclosure, group]

    def covering(self, chances: Floats) -> list[float]:
        """[hint]: the sum of `chances[aspect]` over what it tells, up to 1."""
        chance = chances.tolist().__getitem__
        return [min(sum(map(chance, aspects)), 1.0) for aspects in self.aspects]

    def least(self, chances: list[float]) -> list[float]:
        """[hint]: the least of `chances[aspect]` over what it tells."""
        return [min(map(chances.__getitem__, aspects)) for aspects in self.aspects]


def options(situation: Situation) -> Options:
    task = situation.task
    small = len(task.hints) * len(task.aspects) <= SMALL_CELLS
    return (_cached_small if small else _cached_large)(task, situation.matters.tobytes())


def _options(task: Task, relevance: bytes) -> Options:
    matters = np.frombuffer(relevance, np.bool_)
    numbers = [i for i, hint in enumerate(task.hints) if matters[hint.aspects].any()]
    about = np.pad(task.hint_aspects[numbers], ((1, 0), (0, 0)))
    discloses, disclosure = _distinct_rows(about)
    lasting = np.flatnonzero(discloses.any(axis=0) & task.fixed)
    corrected_by, group = _distinct_rows(discloses[:, lasting].T)
    groups = np.zeros((len(corrected_by), len(task.aspects)), np.bool_)
    groups[group, lasting] = True
    return Options(
        hints=tuple(task.hints[i] for i in numbers),
        numbers=np.array(numbers, np.int64),
        aspects=[task.hints[i].aspects.tolist() for i in numbers],
        about=about,
        disclosure=disclosure,
        discloses=discloses,
        groups=groups,
        corrects=np.ascontiguousarray(corrected_by.T),
    )


_cached_small = lru_cache(maxsize=256)(_options)
_cached_large = lru_cache(maxsize=1)(_options)


def _distinct_rows(rows: Bools) -> tuple[Bools, Ints]:
    """As `np.unique` along the first axis with its inverse, but quick on wide rows."""
    keys = np.array([row.tobytes() for row in rows], object)
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.ascontiguousarray(rows[firsts]), inverse.astype(np.int64)
