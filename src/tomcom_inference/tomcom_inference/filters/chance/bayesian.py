"""The bank for a POMDP file. Each hypothesis is a whole belief, which she keeps by Bayes' rule.

A hint that she may not have taken in, or an observation that she may have missed, splits it.
"""

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Observation, Posterior
from tomcom_inference.filters.weights import condition_on, prune
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.pomdp.task import STATE, PomdpTask

CONVINCED = 0.2  # the chance that she starts sure of one state, rightly or wrongly


class BayesianBank:
    beliefs: Floats  # [hypothesis, state]
    weights: Floats

    def __init__(self, model: HumanModel, task: PomdpTask) -> None:
        self._model, self._task = model, task
        start = model.aspects[STATE].prior if model.parameters.priors else task.pomdp.start
        self._one_hot = np.eye(len(start))
        prior = np.append(1 - CONVINCED, CONVINCED * start)
        self._merge_and_prune(np.vstack([start, self._one_hot]), prior)

    def update(self, seen: Observation) -> Posterior:
        for each in (*seen.hints, *seen.looks):
            if STATE in each.aspects:
                told = np.vstack([self.beliefs, self._one_hot[seen.before[STATE]]])
                weights = np.append((1 - each.chance) * self.weights, each.chance)
                self._merge_and_prune(told, weights)
        surprise = 0.0
        if seen.choice != NOTHING:
            support = self.beliefs.any(axis=0)
            terms = self.beliefs[:, support] @ self._model.terms(self._states(seen.before)[support])
            self.weights, surprise = condition_on(self.weights, self._model.likelihood(terms, seen))
        if seen.press != NOTHING:
            pomdp, notice = self._task.pomdp, self._model.parameters.notice
            noticed = pomdp.update(self.beliefs, seen.press, self._task.observation(seen.after))
            missed = self.beliefs @ pomdp.transitions[seen.press]
            weights = np.append(notice * self.weights, (1 - notice) * self.weights)
            self._merge_and_prune(np.vstack([noticed, missed]), weights)
        return self._posterior(seen.after, surprise)

    def _states(self, truth: States) -> States:
        states = np.tile(truth, (len(self._one_hot), 1))
        states[:, STATE] = np.arange(len(states))
        return states

    def _merge_and_prune(self, beliefs: Floats, weights: Floats) -> None:
        numbers: dict[bytes, int] = {}
        targets = [numbers.setdefault(row.tobytes(), i) for i, row in enumerate(beliefs.round(9))]
        kept, self.weights = prune(np.bincount(targets, weights), self._model.parameters.hypotheses)
        self.beliefs = beliefs[kept]

    def _posterior(self, truth: States, surprise: float) -> Posterior:
        parameters, offsets = self._model.parameters, self._task.offsets
        expected = self.weights @ self.beliefs
        mean = np.zeros(offsets[-1])
        mean[offsets[:-1] + truth] = 1.0
        mean[: len(expected)] = expected
        heaviest, weights = prune(self.weights, parameters.samples)
        likeliest, _ = prune(expected, parameters.states)
        shares = np.ascontiguousarray(self.beliefs[np.ix_(heaviest, likeliest)]) + 1e-300
        shares /= shares.sum(axis=1, keepdims=True)
        return Posterior(weights, shares, self._states(truth)[likeliest], mean, surprise)
