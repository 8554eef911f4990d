"""Her choice once the bank is split: what each factor adds to the advantage of each action.

That is looked up with the other factors at their likeliest, and the additions are summed. A sum
misses a press that takes two false beliefs, such as the wrong variant of a step on top of a fault
that she does not know of. So the few factors that bear most on a press are joined to score it.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tomcom_inference.filters.bank import coupling
from tomcom_inference.filters.bank.factors import in_context
from tomcom_inference.filters.bank.transitions import involved
from tomcom_inference.filters.interface import Observation
from tomcom_inference.human.relations import relations
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States

if TYPE_CHECKING:
    from tomcom_inference.filters.bank.hypotheses import Hypotheses

LEAST_LOGIT = -30.0  # so that a product of many odds stays in range
MOST_JOINED = 128  # combinations of hypotheses
LEAST_BEARING = 1e-4  # expected change of an action's odds, under which no factor is joined


class _Rows(NamedTuple):
    """The hypotheses of all factors, each with the other factors at their likeliest."""

    first: Ints
    weights: Floats  # [row, type]
    strays: Bools
    states: States
    advantages: Floats  # [row, offered action]; row 0 has every factor at its likeliest


def predict(now: "Hypotheses", previous: int) -> Floats:
    """[action]: the posterior predictive distribution of her next action."""
    offered = now.types.model.offered(now.truth)
    chances = np.zeros(len(offered))
    if offered.any():
        chances[offered] = coupling.predict(_coupling(now, _rows(now), previous))
    return chances


def likelihoods(now: "Hypotheses", seen: Observation) -> tuple[Floats, list[int]]:
    """[hypothesis, type]: p(her choice | both), for factor 0 and the factors that are listed."""
    rows, first = _rows(now), now.first
    choice = int(np.count_nonzero(now.types.model.offered(now.truth)[: seen.choice]))
    if len(members := _closest(now, rows, seen.choice)) < 2:
        return coupling.likelihoods(_coupling(now, rows, seen.previous), choice)
    sizes = np.diff(first)[members]
    rows = _with_product(now, rows, members)
    chances, factors = coupling.likelihoods(_coupling(now, rows, seen.previous), choice)
    if factors and factors[-1] == len(first) - 1:  # the product
        weights = rows.weights[first[-1] :].reshape(*sizes, -1) + 1e-300
        joint = weights * chances[first[-1] :].reshape(weights.shape)
        for axis, f in enumerate(members):
            others = tuple(i for i in range(len(members)) if i != axis)
            chances[first[f] : first[f + 1]] = joint.sum(axis=others) / weights.sum(axis=others)
        factors = [*factors[:-1], *members]
    return chances[: first[-1]], factors


def _rows(now: "Hypotheses") -> _Rows:
    _, unlisted = now.listed
    states = in_context(now.held, now.first, now.owner, now.held_mode)
    advantages = now.types.model.advantages(states, now.truth)
    return _Rows(now.first, now.weights, unlisted > 0, states, advantages)


def _closest(now: "Hypotheses", rows: _Rows, action: int) -> list[int]:
    """The factors to join: those with the action's own rules, and then by their bearing on it.

    The actions that change the same aspects count with it, as they may be variants of one step.
    """
    model, task = now.types.model, now.task
    alike = relations(task).alike[action][model.offered(now.truth)]
    odds = np.exp(model.parameters.rationality * rows.advantages[:, alike])
    bearing = np.add.reduceat(now.masses * abs(odds - odds[0]).max(axis=1), now.first[:-1])
    own = involved(task.action_rules, action, task.known, now.truth) & task.fixed
    bearing[now.owner[own & ~now.marginalised.mask]] += 1
    members, count, sizes = [], 1, np.diff(now.first).tolist()
    for f in np.argsort(-bearing, kind="stable")[: (bearing > LEAST_BEARING).sum()].tolist():
        if sizes[f] > 1 and count * sizes[f] <= MOST_JOINED:
            members.append(f)
            count *= sizes[f]
    return members


def _with_product(now: "Hypotheses", rows: _Rows, members: list[int]) -> _Rows:
    """With the members' product as one more factor, while they themselves add nothing."""
    first, by_type = now.first, now.weights[0]
    picks = (
        np.indices(np.diff(first)[members].tolist()).reshape(len(members), -1)
        + first[members, None]
    )
    states = np.tile(rows.states[0], (picks.shape[1], 1))
    strays, advantages = rows.strays.copy(), rows.advantages.copy()
    for f, picked in zip(members, picks, strict=True):
        np.copyto(states, rows.states[picked], where=now.owner == f)
        strays[picked], advantages[picked] = False, advantages[0]
    product = _Rows(
        first[-1:] + len(states),
        by_type * (now.weights[picks] / by_type).prod(axis=0),
        rows.strays[picks].any(axis=0),
        states,
        now.types.model.advantages(states, now.truth),
    )
    parts = [rows._replace(strays=strays, advantages=advantages), product]
    return _Rows._make(map(np.concatenate, zip(*parts, strict=True)))


def _coupling(now: "Hypotheses", rows: _Rows, previous: int) -> coupling.Coupling:
    types, advantages = now.types, rows.advantages
    parameters, habit = types.model.parameters, types.model.habits[previous]
    habit = habit[types.model.offered(now.truth)]
    rationalities = parameters.rationality * types.scales[:, None]
    changed = abs(advantages - advantages[0]) > TIE
    # Most hypotheses change few actions, and an exponential is dear.
    logits = np.maximum(rationalities * advantages[0], LEAST_LOGIT)
    ratios, (i, a) = np.ones((len(logits), *changed.shape)), changed.nonzero()
    own = np.maximum(rationalities * advantages[i, a], LEAST_LOGIT)
    ratios[:, i, a] = np.exp(own - logits[:, a])
    return coupling.Coupling(
        first=rows.first,
        weights=rows.weights,
        level=types.level,
        odds=np.exp(logits),
        ratios=ratios,
        affects=np.logical_or.reduceat(changed, rows.first[:-1]),
        strays=rows.strays,
        habit=np.exp(np.maximum(habit - habit.max(), LEAST_LOGIT)),
        lapse=parameters.lapse,
        stray=parameters.stray,
        strata=coupling.strata(len(rows.first) - 1, coupling.DRAWS),
    )
