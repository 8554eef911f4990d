"""Small POMDPs for the tests."""

import re
from pathlib import Path

import numpy as np

from tomcom_tasks.pomdp.model import Pomdp

MANUAL = (Path(__file__).resolve().parents[3] / "docs/reference/pomdp.md").read_text(
    encoding="utf-8"
)
TIGER = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)[0]


def random_pomdp(seed, states=3, actions=2, observations=2, discount=0.5):
    random = np.random.default_rng(seed)

    def chances(*shape):
        table = random.dirichlet(np.full(shape[-1], 0.4), shape[:-1])
        table *= table > 0.05  # some things never happen
        return table / table.sum(axis=-1, keepdims=True)

    return Pomdp(
        chances(actions, states, states),
        chances(actions, states, observations),
        random.uniform(-1, 1, (actions, states)),
        discount,
        chances(states),
    )


def exact_q(pomdp, beliefs, horizon):
    """[belief, action], by trying every sequence. Beliefs need not sum to 1."""
    q = beliefs @ pomdp.rewards.T
    if horizon > 1:
        later = np.einsum("bs,ast,ato->baot", beliefs, pomdp.transitions, pomdp.observations)
        best = exact_q(pomdp, later.reshape(-1, beliefs.shape[1]), horizon - 1).max(axis=1)
        q = q + pomdp.discount * best.reshape(later.shape[:3]).sum(axis=2)
    return q
