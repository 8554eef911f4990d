"""Near variants of the rules, weighed against the filter once it has explained an error badly."""

from collections import Counter, deque
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import exp, log
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Observation
from tomcom_inference.human.choice import action_chances
from tomcom_inference.human.model import HumanModel
from tomcom_inference.variants.chain import Link, forward, smoothed
from tomcom_ros.core.records import HUMAN, Variant
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.task import Task

SURPRISING = 2.0  # nats: an error that had a lower chance than this starts a search
FEWEST_RIVALS = 40  # a rule with fewer variants does not make each of them likelier
MEND = 0.05  # per choice that it bears on: the chance that she gives a variant up by herself
ONSET = 0.02  # the same for taking it up, as a share of its prior
LEAST_FOLLOWED = 0.02  # the chance of any variant, below which the search rests
LEAST_NAMED = 0.2
HISTORY = 100  # choices and hints that a search looks back on


class Candidates(NamedTuple):
    """[candidate]."""

    numbers: Ints  # among the task's near variants
    aspects: Ints  # -1 where the task has none for the rule
    priors: Floats


class Entry(NamedTuple):
    number: int  # of the evidence
    link: Link
    explains: Bools  # [candidate]: her choice was an error, and best by it


@dataclass(frozen=True, eq=False)
class Suspicion:
    """The variants that explain any of her errors, and their chances so far."""

    task: Task
    candidates: Candidates
    entries: tuple[Entry, ...] = ()

    @property
    def chances(self) -> Floats:
        """[candidate]: that she holds it now."""
        return self.entries[-1].link.filtered if self.entries else self.candidates.priors

    @cached_property
    def smoothed(self) -> dict[int, Floats]:
        """By the number of an evidence: [candidate], the chance that she held it then."""
        held = smoothed([entry.link for entry in self.entries])
        return {entry.number: chances for entry, chances in zip(self.entries, held, strict=True)}

    @cached_property
    def blame(self) -> dict[int, Floats]:
        """By the number of each error's evidence: [candidate], the chance that it was the cause."""
        errors = (entry for entry in self.entries if entry.explains.any())
        return {each.number: self.smoothed[each.number] * each.explains for each in errors}

    @cached_property
    def peaks(self) -> Floats:
        """[candidate]: the highest chance that it caused any one error."""
        return np.asarray(np.max([0 * self.chances, *self.blame.values()], axis=0))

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


class VariantSearch:
    """Give it every observation, with the filter's surprise. While it rests, it only notes them."""

    def __init__(self, model: HumanModel) -> None:
        self._model, self._task = model, model.task
        self._history: deque[tuple[Observation, float]] = deque(
            maxlen=max(HISTORY, 4 * model.parameters.hindsight)
        )
        self.suspicion: Suspicion | None = None
        self.awake = False

    def fork(self) -> "VariantSearch":
        other = copy(self)
        other._history = self._history.copy()
        return other

    def update(self, seen: Observation, surprise: float) -> None:
        if seen.choice == NOTHING and not seen.hints:
            return
        self._history.append((seen, surprise))
        left = surprise
        if self.awake and self.suspicion:
            self.suspicion = self._extended(self.suspicion, seen, surprise)
            left -= log(self.suspicion.entries[-1].link.gain)
        if left > SURPRISING and self._task.losses(seen.before, HUMAN)[seen.choice]:
            self._search(seen)
        if self.awake and self.suspicion:
            self.awake = bool(self.suspicion.chances.sum() >= LEAST_FOLLOWED)

    def _search(self, seen: Observation) -> None:
        """Take up the variants that would explain this error, and score them on the history."""
        variants = self._task.near_variants
        if not len(numbers := np.flatnonzero(variants.bearing(seen.before))):
            return
        numbers = numbers[self._is_best(variants.q_values(seen.before, numbers), seen)]
        if not len(numbers):
            return
        if old := self.suspicion:
            worth_keeping = np.maximum(old.peaks, old.chances) >= LEAST_FOLLOWED
            numbers = np.union1d(numbers, old.candidates.numbers[worth_keeping])
        aspects, shares = _catalogue(self._task)
        priors = self._model.parameters.variants * shares[numbers]
        suspicion = Suspicion(self._task, Candidates(numbers, aspects[numbers], priors))
        for each in self._history:
            suspicion = self._extended(suspicion, *each)
        self.suspicion, self.awake = suspicion, True

    def _extended(self, suspicion: Suspicion, seen: Observation, surprise: float) -> Suspicion:
        (numbers, aspects, priors), chances = suspicion.candidates, suspicion.chances
        entries, ones = list(suspicion.entries), np.ones(len(numbers))
        for hint in seen.hints:
            told = (aspects[:, None] == hint.aspects).any(axis=1)
            link = forward(chances, told, ones - hint.chance, 0 * ones, ones)
            entries.append(Entry(seen.number, link, ones < 0))
            chances = link.filtered
        if seen.choice != NOTHING:
            bearing = self._task.near_variants.bearing(seen.before)[numbers]
            ratios, explains = ones.copy(), ones < 0
            if bearing.any():
                ratios[bearing], explains[bearing] = self._score(numbers[bearing], seen, surprise)
            link = forward(chances, bearing, ones - MEND, ONSET * priors, ratios)
            entries.append(Entry(seen.number, link, explains))
        return replace(suspicion, entries=tuple(entries[-2 * (self._history.maxlen or 0) :]))

    def _score(self, numbers: Ints, seen: Observation, surprise: float) -> tuple[Floats, Bools]:
        """[i]: the likelihood ratio of her choice, and whether it is an error that i explains.

        A variant gains or loses only by what it changes, and only as far as the filter did not
        foresee that. So a missed move of the robot counts neither for nor against it.
        """
        task = self._task
        q = np.vstack(
            [task.q_values(seen.before[None]), task.near_variants.q_values(seen.before, numbers)]
        )
        chances = self._chances(q, seen.before, seen.previous)[:, seen.choice]
        true, own = np.split(self._model.with_dawdling(chances, seen), [1])
        ratios = np.clip(own / exp(-surprise), np.minimum(own / true, 1), np.maximum(own / true, 1))
        best = self._is_best(q, seen)
        return ratios, best[1:] & ~best[0]

    def _is_best(self, q: Floats, seen: Observation) -> Bools:
        offered = q[:, self._model.offered(seen.before)]
        return np.asarray(q[:, seen.choice] >= offered.max(axis=1) - TIE)

    def _chances(self, q: Floats, truth: States, previous: int) -> Floats:
        """[row, action]. She is sure of her variant, so she has no reason to look further ahead."""
        model = self._model
        rule = model.rule._replace(percepts=1, second_actions=1)
        return action_chances(rule, q, model.offered(truth), model.habits[previous])

    def mixed(self, suspicion: Suspicion, listed: Floats, truth: States, previous: int) -> Floats:
        """[action]: the chance that she does it next, given the filter's prediction `listed`."""
        variants, numbers = self._task.near_variants, suspicion.candidates.numbers
        if not (bearing := variants.bearing(truth)[numbers]).any():
            return listed
        chances = suspicion.chances[bearing] / max(suspicion.chances[bearing].sum(), 1.0)
        own = self._chances(variants.q_values(truth, numbers[bearing]), truth, previous)
        return np.asarray(max(1 - chances.sum(), 0.0) * listed + chances @ own)


def prepare(task: Task, state: States) -> None:
    """Generate the variants and compile their values, so that no press waits for either."""
    variants = task.near_variants
    _catalogue(task)
    if len(numbers := np.flatnonzero(variants.bearing(state))):
        variants.q_values(state, numbers)


@lru_cache(maxsize=16)
def _catalogue(task: Task) -> tuple[Ints, Floats]:
    """[variant]: its aspect or -1, and its share of the parameter `variants`."""
    rules, numbers = task.near_variants.rules, {a.name: j for j, a in enumerate(task.aspects)}
    rivals = Counter(rules)
    aspects = np.array([numbers.get(rule, -1) for rule in rules], np.int64)
    return aspects, np.array([1 / max(rivals[rule], FEWEST_RIVALS) for rule in rules])
