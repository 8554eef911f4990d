"""The latent type of a person: how rational she is, and how attentive to hints."""

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Observation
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
        self.resistance: Floats = np.array(RESISTANCES)[resistance]
        self.level: Ints = level - level.min()
        self.scales: Floats = np.array([1 / spread, 1, spread])[levels > 0]  # [level]
        self.rationality: Floats = parameters.rationality * self.scales[self.level]

    def uptake(self, reliability: float) -> Floats:
        """[type]: p(she takes in a hint of this reliability | type)."""
        return uptake(float(reliability), self.resistance)

    def likelihood(self, states: States, unlisted: Ints, seen: Observation) -> Floats:
        """[state, type]: p(her choice | she believes the state, type)."""
        chances = self.chances(states, unlisted, seen.before, seen.previous, seen.choice)
        return self.model.with_dawdling(chances[:, :, 0], seen)

    def chances(
        self, states: States, unlisted: Ints, truth: States, previous: int, only: int = NOTHING
    ) -> Floats:
        """[state, type, action]: p(her next action | she believes the state, type).

        The last axis holds all her actions, or `only` one.
        """
        model, stray = self.model, self.model.parameters.stray
        terms, offered, habit = model.terms(states), model.offered(truth), model.habits[previous]
        kinds, actions = (self.scales, self.level), (0, len(habit))
        if only != NOTHING:
            actions = only, only + 1
        return _chances(model.rule, *kinds, terms, unlisted, stray, offered, habit, *actions)


@compiled
def uptake(reliability: float, resistance: Floats) -> Floats:
    """`PersonTypes.uptake`."""
    chances = np.empty(len(resistance))
    for k in range(len(chances)):
        chances[k] = reliability / (reliability + (1 - reliability) * resistance[k])
    return chances


def _as_carried(usual: Floats, carried: Floats | None) -> Floats:
    """The chances from her earlier trials, over the kinds that this run's parameters allow."""
    if carried is None:
        return usual
    chances = np.maximum(carried, FLOOR) * (usual > 0)
    return np.asarray(chances / chances.sum())


@compiled
def _chances(
    rule: ChoiceRule,
    scales: Floats,
    levels: Ints,
    terms: Floats,
    unlisted: Ints,
    stray: float,
    offered: Bools,
    habit: Floats,
    first: int,
    last: int,
) -> Floats:
    """For the actions from `first` to before `last`.

    With an unlisted value, the share `stray` ignores the actions' Q.
    """
    chances = np.empty((len(terms), len(levels), last - first))
    indifferent = action_chances(rule, np.zeros((1, terms.shape[1])), offered, habit)[0]
    for level, scale in enumerate(scales):
        scaled = ChoiceRule(rule.rationality * scale, *rule[1:])
        own = action_chances(scaled, terms, offered, habit)
        for t in range(len(levels)):
            for a in range(first, last if levels[t] == level else first):
                for k in range(len(terms)):
                    share = stray if unlisted[k] else 0.0
                    chances[k, t, a - first] = own[k, a] + share * (indifferent[a] - own[k, a])
    return chances
