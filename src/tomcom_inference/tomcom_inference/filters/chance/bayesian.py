"""The bank for a POMDP file. Each hypothesis is a whole belief, which she keeps by Bayes' rule.

A hint that she may not have taken in, or an observation that she may have missed, splits it.
"""

import numpy as np

from tomcom_inference.filters.chance.pruning import pruned
from tomcom_inference.filters.interface import NOTHING, Observation, Posterior
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.pomdp.task import STATE, PomdpTask

CONVINCED = 0.2  # the chance that she starts sure of one state, rightly or wrongly


class BayesianBank:
    beliefs: Floats  # [hypothesis, state]
    weights: Floats

    def __init__(self, model: HumanModel, task: PomdpTask) -> None:
        self._model, self._task = model, task
        start = task.pomdp.start
        self._sure = np.eye(len(start))
        self._keep(np.vstack([start, self._sure]), np.append(1 - CONVINCED, CONVINCED * start))

    def update(self, seen: Observation) -> Posterior:
        for each in (*seen.hints, *seen.looks):
            if STATE in each.aspects:
                told = np.vstack([self.beliefs, self._sure[seen.before[STATE]]])
                self._keep(told, np.append((1 - each.chance) * self.weights, each.chance))
        surprise = 0.0
        if seen.choice != NOTHING:
            held = self.beliefs.any(axis=0)
            terms = self.beliefs[:, held] @ self._model.terms(self._states(seen.before)[held])
            weights = self.weights * self._model.likelihood(terms, seen)
            self.weights, surprise = weights / weights.sum(), float(-np.log(weights.sum()))
        if seen.press != NOTHING:
            pomdp, notice = self._task.pomdp, self._model.parameters.notice
            noticed = pomdp.update(self.beliefs, seen.press, self._task.observation(seen.after))
            missed = self.beliefs @ pomdp.transitions[seen.press]
            weights = np.append(notice * self.weights, (1 - notice) * self.weights)
            self._keep(np.vstack([noticed, missed]), weights)
        return self._posterior(seen.after, surprise)

    def _states(self, truth: States) -> States:
        states = np.tile(truth, (len(self._sure), 1))
        states[:, STATE] = np.arange(len(states))
        return states

    def _keep(self, beliefs: Floats, weights: Floats) -> None:
        """Merge equal hypotheses, and keep the heaviest."""
        numbers: dict[bytes, int] = {}
        went = [numbers.setdefault(row.tobytes(), i) for i, row in enumerate(beliefs.round(9))]
        kept, self.weights = pruned(np.bincount(went, weights), self._model.parameters.hypotheses)
        self.beliefs = beliefs[kept]

    def _posterior(self, truth: States, surprise: float) -> Posterior:
        parameters, offsets = self._model.parameters, self._task.offsets
        expected = self.weights @ self.beliefs
        mean = np.zeros(offsets[-1])
        mean[offsets[:-1] + truth] = 1.0
        mean[: len(expected)] = expected
        heaviest, weights = pruned(self.weights, parameters.samples)
        likeliest, _ = pruned(expected, parameters.states)
        shares = np.ascontiguousarray(self.beliefs[np.ix_(heaviest, likeliest)]) + 1e-300
        shares /= shares.sum(axis=1, keepdims=True)
        return Posterior(weights, shares, self._states(truth)[likeliest], mean, surprise)
