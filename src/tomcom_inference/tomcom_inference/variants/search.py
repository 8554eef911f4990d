"""Near variants of the rules, weighed against the filter once it has explained an error badly."""

from collections import Counter, deque
from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from math import log

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Observation
from tomcom_inference.human.choice import ChoiceRule, action_chances
from tomcom_inference.human.model import HumanModel
from tomcom_inference.variants.chain import forward, smoothed
from tomcom_inference.variants.scoring import Noted, choice_chances, rule_of, scores
from tomcom_inference.variants.suspicion import Candidates, Steps, Suspicion
from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import Floats, Ints, States
from tomcom_tasks.model.task import Task

SURPRISING = 2.0  # nats: an error that had a lower chance than this starts a search
FEWEST_RIVALS = 40  # a rule with fewer variants does not make each of them likelier
MEND = 0.05  # per choice that it bears on: the chance that she gives a variant up by herself
ONSET = 0.02  # the same for taking it up, as a share of its prior
LEAST_FOLLOWED = 0.02  # the chance of any variant, below which the search rests
HISTORY = 100  # choices and hints that a search looks back on


class VariantSearch:
    """Give it every observation, with the filter's surprise. While it rests, it only notes them."""

    def __init__(self, model: HumanModel) -> None:
        self._model, self._task = model, model.task
        self._length = max(HISTORY, 4 * model.parameters.hindsight)
        self._history: deque[Noted] = deque(maxlen=self._length)
        self.suspicion: Suspicion | None = None
        self.awake = False

    def fork(self) -> "VariantSearch":
        other = copy(self)
        other._history = self._history.copy()
        return other

    def update(self, seen: Observation, surprise: float) -> None:
        if seen.choice == NOTHING and not seen.hints:
            return
        self._history.append(noted := Noted(seen, surprise))
        left = surprise
        if self.awake and (old := self.suspicion):
            steps, gain = self._followed(old.candidates, old.chances, [noted])
            joined = (
                np.concatenate(e)[-2 * self._length :] for e in zip(old.steps, steps, strict=True)
            )
            self.suspicion = Suspicion(self._task, old.candidates, Steps(*joined))
            left -= log(gain)
        if left > SURPRISING and self._task.losses(seen.before, HUMAN)[seen.choice]:
            self._search(noted)
        if self.awake and self.suspicion:
            self.awake = bool(self.suspicion.chances.sum() >= LEAST_FOLLOWED)

    def _search(self, error: Noted) -> None:
        """Take up the variants that would explain this error, and score them on the history."""
        numbers = self._task.near_variants.may_explain(error.seen.before, error.seen.choice)
        if len(numbers):
            numbers = numbers[scores(self._model, numbers, [error])[1][0]]
        if not len(numbers):
            return
        if old := self.suspicion:
            worth_keeping = np.maximum(old.peaks, old.chances) >= LEAST_FOLLOWED
            numbers = np.union1d(numbers, old.candidates.numbers[worth_keeping])
        aspects, shares = _catalogue(self._task)
        priors = self._model.parameters.variants * shares[numbers]
        candidates = Candidates(numbers, aspects[numbers], priors)
        steps, _ = self._followed(candidates, priors, self._history)
        self.suspicion, self.awake = Suspicion(self._task, candidates, steps), True

    def _followed(
        self, candidates: Candidates, chances: Floats, history: Iterable[Noted]
    ) -> tuple[Steps, float]:
        """The chain's steps from these chances on, and the gain of the last."""
        (numbers, aspects, priors), variants = candidates, self._task.near_variants
        rows, choices = [], {}  # the latter by step, where any candidate bears on it
        for noted in history:
            seen = noted.seen
            for hint in seen.hints:
                told = (aspects[:, None] == hint.aspects).any(axis=1)
                rows.append((seen.number, told, 1 - hint.chance, 0.0))
            if seen.choice != NOTHING:
                if (bears := variants.bearing(seen.before)[numbers]).any():
                    choices[len(rows)] = noted
                rows.append((seen.number, bears, 1 - MEND, ONSET))
        evidence, bearing, kept, onset = map(np.array, zip(*rows, strict=True))
        ratios, explains = np.ones(bearing.shape), np.zeros_like(bearing)
        if at := list(choices):
            ratios[at], explains[at] = scores(self._model, numbers, list(choices.values()))
        keep = np.repeat(kept[:, None], len(numbers), axis=1)
        *found, gains = forward(chances, bearing, keep, onset[:, None] * priors, ratios)
        return Steps(evidence, explains & bearing, bearing, keep, *found), float(gains[-1])

    def mixed(self, suspicion: Suspicion, listed: Floats, truth: States, previous: int) -> Floats:
        """[action]: the chance that she does it next, given the filter's prediction `listed`."""
        model, variants, numbers = (
            self._model,
            self._task.near_variants,
            suspicion.candidates.numbers,
        )
        if not (bearing := variants.bearing(truth)[numbers]).any():
            return listed
        chances = suspicion.chances[bearing] / max(suspicion.chances[bearing].sum(), 1.0)
        q = np.ascontiguousarray(variants.q_values(truth, numbers[bearing]))
        own = action_chances(rule_of(model), q, model.offered(truth), model.habits[previous])
        return np.asarray(max(1 - chances.sum(), 0.0) * listed + chances @ own)


def prepare(task: Task, state: States) -> None:
    """Generate the variants and compile the search, so that no press waits for either."""
    variants = task.near_variants
    if not len(_catalogue(task)[0]):
        return
    if len(numbers := np.flatnonzero(variants.bearing(state))):
        variants.q_values(state, numbers)
    ones, true = np.ones((1, 1)), np.ones((1, 1), np.bool_)
    choice_chances(ChoiceRule(1.0, 0.0, 1, 1), ones[None], true, ones, np.arange(1))
    smoothed(true, ones, *forward(ones[0], true, ones, ones, ones)[:2])


@lru_cache(maxsize=16)
def _catalogue(task: Task) -> tuple[Ints, Floats]:
    """[variant]: its aspect or -1, and its share of the parameter `variants`."""
    rules, numbers = task.near_variants.rules, {a.name: j for j, a in enumerate(task.aspects)}
    rivals = Counter(rules)
    aspects = np.array([numbers.get(rule, -1) for rule in rules], np.int64)
    return aspects, np.array([1 / max(rivals[rule], FEWEST_RIVALS) for rule in rules])
