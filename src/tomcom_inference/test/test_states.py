"""The few states and hypotheses that are scored, against all of them."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from tiny_tasks import all_states, multiplied_out, parcel, random_belief, track

from tomcom_inference.filters.bank.merging import distinct, hash_keys, hash_states, merge_and_prune
from tomcom_inference.human.states import likely_states, state_shares
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task


@cache
def cooking(name):
    task = load_task("sushi")
    parameters = task.parameters.changed({"policy": "none", "seed": 2, "glance_seconds": 0})
    evidence = list(Episode(task, parameters, "mistaken").evidence())[:-1]
    return track(task, evidence, filter=name, samples=256 if name == "bank" else 1)


def distance(one, other):
    """Total variation."""
    return np.abs(one - other).sum() / 2


def test_with_room_for_all_states_the_shares_are_the_joint_belief():
    task = load_task("grid_world")
    belief = random_belief(task, np.random.default_rng(0))
    states, free = likely_states(task, belief, task.start, 352)
    assert sorted(states.tolist()) == all_states(task).tolist()
    shares = state_shares(belief[None], task.offsets, states, free)[0]
    assert shares == pytest.approx(multiplied_out(task, belief, states))


def test_what_she_knows_or_does_not_need_stays_at_the_truth():
    task = parcel()
    belief = random_belief(task, np.random.default_rng(0))
    states, _ = likely_states(task, belief, task.start, 256)
    assert sorted(states.tolist()) == [[0, *pair, 0] for pair in product(range(3), range(2))]


def test_all_variants_of_the_open_orders_meet_the_likeliest_places_however_unlikely():
    situation = cooking("bank")[10]
    task, truth = situation.task, situation.truth
    belief = np.full(task.offsets[-1], 1e-9)
    belief[task.offsets[:-1] + truth] = 1
    pot, board = (belief[task.offsets[j] : task.offsets[j + 1]] for j in (2, 3))
    for place in (pot, board):
        place[:] = np.random.default_rng(len(place)).dirichlet(np.ones(len(place)))
    states, _ = likely_states(task, belief, truth, 256)
    recipes = np.flatnonzero(situation.matters & task.fixed)
    variants = list(product(*(range(len(task.aspects[j].values)) for j in recipes)))
    best = np.argsort(-np.outer(pot, board), axis=None)[: 256 // len(variants)]
    places = [divmod(i, len(board)) for i in best.tolist()]
    expected = sorted([*place, *variant] for place in places for variant in variants)
    assert len(recipes) == 2
    assert sorted(states[:, [2, 3, *recipes]].tolist()) == expected


def enumerated(task, belief, truth, least=1e-6):
    """Every state of at least this chance, and those chances."""
    states, chances = truth[None], np.ones(1)
    for j in np.flatnonzero(task.matters(truth) & ~task.known):
        crossed = np.outer(chances, belief[task.offsets[j] : task.offsets[j + 1]])
        rows, values = np.nonzero(crossed >= least)
        states, chances = states[rows], crossed[rows, values]
        states[:, j] = values
    return states, chances


def test_256_states_predict_her_choice_as_enumeration_does():
    distances = []
    for situation in cooking("linearised")[::4]:
        model, task, truth = situation.model, situation.task, situation.truth
        belief = situation.posterior.mean
        states, free = likely_states(task, belief, truth, 256)
        for j in np.flatnonzero(situation.matters & task.fixed):
            assert len(set(states[:, j])) == len(task.aspects[j].values)
        everything, chances = enumerated(task, belief, truth)
        assert chances.sum() > 0.98
        few = state_shares(belief[None], task.offsets, states, free) @ model.terms(states)
        many = chances[None] @ model.terms(everything) / chances.sum()
        distances.append(distance(model.chances(few, truth), model.chances(many, truth)))
    assert np.mean(distances) < 0.02
    assert np.max(distances) < 0.1


def test_the_30_heaviest_hypotheses_predict_her_choice_as_the_whole_bank_does():
    whole = cooking("bank")
    cut = track(whole[0].task, [situation.evidence for situation in whole], samples=30)
    distances = [distance(a.prediction, b.prediction) for a, b in zip(whole, cut, strict=True)]
    assert max(len(situation.posterior.weights) for situation in whole) > 100
    assert np.mean(distances) < 0.01
    assert np.max(distances) < 0.05


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_distinct_states_are_kept_in_order_of_first_appearance(count):
    states = np.random.default_rng(0).integers(2, size=(count, 10), dtype=np.int16)
    firsts, targets = distinct(hash_states(states, hash_keys(10)))
    assert list(map(tuple, states[firsts])) == list(dict.fromkeys(map(tuple, states)))
    assert np.array_equal(states[firsts][targets], states)


@pytest.mark.parametrize("cap", [1, 7, 40, 1000])
def test_the_heaviest_are_those_that_a_stable_sort_puts_first(cap):
    random = np.random.default_rng(cap)
    names, masses = random.integers(60, size=200), random.integers(3, size=200) * 1.0
    firsts, merged, targets = merge_and_prune(hash_keys(60)[names], masses, cap)
    totals = {name: masses[names == name].sum() for name in names.tolist()}
    best = sorted(filter(totals.get, totals), key=lambda name: -totals[name])[:cap]
    assert dict(zip(names[firsts], merged, strict=True)) == {name: totals[name] for name in best}
    assert np.array_equal(targets >= 0, np.isin(names, best))
    assert np.array_equal(names[firsts][targets[targets >= 0]], names[targets >= 0])
