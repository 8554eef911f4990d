"""The kinds of people that the bank tells apart: how rational, and how attentive to hints."""

import numpy as np

from tomcom_inference.filters.interface import Observation
from tomcom_inference.human.choice import ChoiceRule, choose_all
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Bools, Floats, States, compiled

# What a kind divides a hint's odds by: a chance of 0.95 becomes 0.95, 0.5 and 0.05.
RESISTANCES = (1.0, 19.0, 361.0)


class PersonTypes:
    """Every level of rationality with every resistance to hints. Arrays are by kind."""

    def __init__(self, model: HumanModel) -> None:
        self.model, parameters = model, model.parameters
        spread, inattentive = parameters.rationality_spread, parameters.inattentive
        levels = np.array([0.25, 0.5, 0.25] if spread > 1 else [0.0, 1.0, 0.0])
        prior = np.outer(levels, [1 - inattentive, inattentive / 2, inattentive / 2])
        level, resistance = np.nonzero(prior)
        self.prior: Floats = prior[level, resistance]
        self._resistance = np.array(RESISTANCES)[resistance]
        self._level = level - level.min()
        self._scales = np.array([1 / spread, 1, spread])[levels > 0]
        self.rationality: Floats = parameters.rationality * self._scales[self._level]

    def uptake(self, reliability: float | Floats) -> Floats:
        """The chance that she takes in a hint. The more reliable it is, the less kinds differ."""
        return np.asarray(reliability / (reliability + (1 - reliability) * self._resistance))

    def likelihood(self, states: States, astray: Bools, seen: Observation) -> Floats:
        """[state, kind]: the chance of her choice. `astray` is where a belief is unlisted."""
        chances = self._by_level(states, astray, seen.before, seen.previous)[..., seen.choice]
        return np.asarray(self.model.with_dawdling(chances, seen).T.take(self._level, axis=1))

    def chances(self, states: States, astray: Bools, truth: States, previous: int) -> Floats:
        """[state, kind, action]: the chance that she does it next."""
        by_level = self._by_level(states, astray, truth, previous)
        return np.asarray(by_level.swapaxes(0, 1).take(self._level, axis=1))

    def _by_level(self, states: States, astray: Bools, truth: States, previous: int) -> Floats:
        model = self.model
        terms, lit, habit = model.terms(states), model.offered(truth), model.habits[previous]
        strays = np.where(astray, model.parameters.stray, 0.0)
        return _choose_by_level(model.rule, self._scales, terms, strays, lit, habit)


@compiled
def _choose_by_level(
    rule: ChoiceRule, scales: Floats, terms: Floats, strays: Floats, offered: Bools, habit: Floats
) -> Floats:
    """[level, state, action]. With the chance `strays[state]` all actions seem worth alike."""
    chances = np.empty((len(scales), len(terms), len(offered)))
    blind = choose_all(rule, np.zeros((1, terms.shape[1])), offered, habit)[0]
    for level, scale in enumerate(scales):
        scaled = ChoiceRule(rule.rationality * scale, rule.lapse, rule.percepts, rule.seconds)
        own = choose_all(scaled, terms, offered, habit)
        for k in range(len(terms)):
            for a in range(len(offered)):
                chances[level, k, a] = own[k, a] + strays[k] * (blind[a] - own[k, a])
    return chances
