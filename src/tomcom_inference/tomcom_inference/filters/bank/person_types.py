"""The latent type of a person: how rational she is, and how attentive to hints."""

import numpy as np

from tomcom_inference.filters.interface import Observation
from tomcom_inference.human.choice import ChoiceRule, action_chances
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled

# What a type divides a hint's odds by: a chance of 0.95 becomes 0.95, 0.5 and 0.05.
RESISTANCES = (1.0, 19.0, 361.0)


class PersonTypes:
    """Each level of rationality with each resistance to hints. Attributes are [type].

    The methods' `states` are held states, and `unlisted` the counts of `as_listed`.
    """

    def __init__(self, model: HumanModel) -> None:
        self.model, parameters = model, model.parameters
        spread, inattentive = parameters.rationality_spread, parameters.inattentive
        levels = np.array([0.25, 0.5, 0.25] if spread > 1 else [0.0, 1.0, 0.0])
        heeds = np.array([1 - inattentive, inattentive / 2, inattentive / 2])
        level, resistance = np.nonzero(np.outer(levels, heeds))
        carried = model.carried
        prior = np.outer(_as_carried(levels, carried.levels), _as_carried(heeds, carried.heeds))
        self.prior: Floats = prior[level, resistance]
        self.usual = levels, heeds
        self.kinds: tuple[Ints, Ints] = level, resistance  # places among all three of each
        self._resistance = np.array(RESISTANCES)[resistance]
        self.level: Ints = level - level.min()
        self.scales: Floats = np.array([1 / spread, 1, spread])[levels > 0]  # [level]
        self.rationality: Floats = parameters.rationality * self.scales[self.level]

    def uptake(self, reliability: float | Floats) -> Floats:
        """[..., type]: p(she takes in a hint of this reliability | type)."""
        return np.asarray(reliability / (reliability + (1 - reliability) * self._resistance))

    def likelihood(self, states: States, unlisted: Ints, seen: Observation) -> Floats:
        """[state, type]: p(her choice | she believes the state, type)."""
        chances = self._by_level(states, unlisted, seen.before, seen.previous)[..., seen.choice]
        return np.asarray(self.model.with_dawdling(chances, seen).T.take(self.level, axis=1))

    def chances(self, states: States, unlisted: Ints, truth: States, previous: int) -> Floats:
        """[state, type, action]: p(her next action | she believes the state, type)."""
        by_level = self._by_level(states, unlisted, truth, previous)
        return np.asarray(by_level.swapaxes(0, 1).take(self.level, axis=1))

    def _by_level(self, states: States, unlisted: Ints, truth: States, previous: int) -> Floats:
        model, stray = self.model, self.model.parameters.stray
        terms, offered, habit = model.terms(states), model.offered(truth), model.habits[previous]
        return _chances_by_level(model.rule, self.scales, terms, unlisted, stray, offered, habit)


def _as_carried(usual: Floats, carried: Floats | None) -> Floats:
    """The chances from her earlier trials, over the kinds that this run's parameters allow."""
    if carried is None:
        return usual
    chances = np.maximum(carried, FLOOR) * (usual > 0)
    return np.asarray(chances / chances.sum())


@compiled
def _chances_by_level(
    rule: ChoiceRule,
    scales: Floats,
    terms: Floats,
    unlisted: Ints,
    stray: float,
    offered: Bools,
    habit: Floats,
) -> Floats:
    """[level, state, action]. With an unlisted value, the share `stray` ignores the actions' Q."""
    chances = np.empty((len(scales), len(terms), len(offered)))
    indifferent = action_chances(rule, np.zeros((1, terms.shape[1])), offered, habit)[0]
    for level, scale in enumerate(scales):
        scaled = ChoiceRule(rule.rationality * scale, *rule[1:])
        own = action_chances(scaled, terms, offered, habit)
        for k in range(len(terms)):
            share = stray if unlisted[k] else 0.0
            for a in range(len(offered)):
                chances[level, k, a] = own[k, a] + share * (indifferent[a] - own[k, a])
    return chances
