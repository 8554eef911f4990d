"""How well each variant explains her choices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.interface import Observation
from tomcom_inference.human.choice import ChoiceRule, action_chances
from tomcom_inference.human.model import LEAST_LIKELIHOOD, HumanModel
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, compiled


class Noted(NamedTuple):
    seen: Observation
    surprise: float  # the filter's


def rule_of(model: HumanModel) -> ChoiceRule:
    """She is sure of her variant, so she has no reason to look further ahead."""
    return model.rule._replace(percepts=1, second_actions=1)


def scores(model: HumanModel, numbers: Ints, choices: Sequence[Noted]) -> tuple[Floats, Bools]:
    """[choice, i]: its likelihood ratio, and whether it is an error that `numbers[i]` explains.

    A variant gains or loses only by what it changes, and only as far as the filter did not
    foresee that. So a missed move of the robot counts neither for nor against it.
    """
    task, states = model.task, np.array([each.seen.before for each in choices])
    q = np.hstack([task.q_values(states)[:, None], task.near_variants.q_table(states, numbers)])
    offered = np.ascontiguousarray(task.offered(states)[:, : model.action_count])
    habits = model.habits[[each.seen.previous for each in choices]]
    chosen = np.array([each.seen.choice for each in choices])
    chances, best = choice_chances(rule_of(model), np.ascontiguousarray(q), offered, habits, chosen)
    dawdle = np.array([[model.dawdle(each.seen)] for each in choices])
    chances = np.maximum(dawdle + (1 - dawdle) * chances, LEAST_LIKELIHOOD)
    own, most = chances[:, 1:], chances[:, 1:] / chances[:, :1]
    ratios = own * np.exp([[each.surprise] for each in choices])
    return ratios.clip(np.minimum(most, 1), np.maximum(most, 1)), best[:, 1:] & ~best[:, :1]


@compiled
def choice_chances(
    rule: ChoiceRule, q: Floats, offered: Bools, habits: Floats, chosen: Ints
) -> tuple[Floats, Bools]:
    """[choice, i]: its chance by the values `q[choice, i]`, and whether it is best by them."""
    chances, best = np.empty(q.shape[:2]), np.ones(q.shape[:2], np.bool_)
    for t, choice in enumerate(chosen):
        own = action_chances(rule, q[t], offered[t], habits[t])
        for i in range(len(own)):
            chances[t, i] = own[i, choice]
            for a in range(own.shape[1]):
                if offered[t, a] and q[t, i, choice] < q[t, i, a] - TIE:
                    best[t, i] = False
    return chances, best
