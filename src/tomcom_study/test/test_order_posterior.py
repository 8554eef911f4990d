"""The model of demonstrations and its sampler, against enumeration."""

from itertools import permutations, product

import numpy as np
import pytest

from tomcom_study.demonstrations import model
from tomcom_study.demonstrations.graph import learn_graph
from tomcom_study.demonstrations.model import Constants, data_of, log_likelihood, log_prior
from tomcom_study.demonstrations.orders import closure, order_of, reduction
from tomcom_study.demonstrations.sampler import precedences, sample_orders


def every_order(count):
    found = {}
    for bits in product((False, True), repeat=count * (count - 1) // 2):
        edges = np.zeros((count, count), bool)
        edges[np.triu_indices(count, 1)] = bits
        for names in permutations(range(count)):
            before = closure(edges)[np.ix_(names, names)]
            found[before.tobytes()] = before
    return list(found.values())


def chance(before, style, sequence, constants):
    data = data_of([sequence], len(before), constants)
    return np.exp(log_likelihood(order_of(before), style, data))


@pytest.mark.parametrize("style", model.STYLES)
@pytest.mark.parametrize("held", [(0, 1, 2, 3), (0, 1, 3)])
def test_the_chances_of_all_sequences_add_up_to_one(style, held):
    for before in every_order(4)[::20]:
        chances = [chance(before, style, each, Constants()) for each in permutations(held)]
        assert sum(chances) == pytest.approx(1)


def test_where_threads_only_merge_the_right_sequences_are_equally_likely():
    before = np.zeros((5, 5), bool)
    before[[0, 1, 2, 3], [1, 2, 4, 4]] = True
    right = [(0, 1, 2, 3, 4), (0, 1, 3, 2, 4), (0, 3, 1, 2, 4), (3, 0, 1, 2, 4)]
    faultless = Constants(populations=((1 - 1e-9, 1e-9),))
    chances = [chance(before, model.EVEN_SEQUENCES, each, faultless) for each in right]
    assert chances == pytest.approx([1 / 4] * 4)


def test_the_samples_agree_with_the_exact_posterior():
    sequences = [[0, 1, 2, 3], [1, 0, 2, 3], [0, 3, 2]]
    data, votes = data_of(sequences, 4, Constants()), precedences(sequences, 4)
    orders = every_order(4)
    assert len(orders) == 219
    orders = [each for each in orders if not (reduction(each) & (votes < votes.T)).any()]
    weights = [
        np.exp(log_prior(order, data))
        * np.dot(model.STYLE_PRIOR, [np.exp(log_likelihood(order, s, data)) for s in model.STYLES])
        for order in map(order_of, orders)
    ]
    sampled = sample_orders(sequences, 4, Constants()).mean(axis=0)
    assert sampled == pytest.approx(np.average(orders, axis=0, weights=weights), abs=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_a_random_graph_is_found_although_a_third_of_the_runs_hold_a_mistake(seed):
    random = np.random.default_rng(seed)
    edges = reduction(np.triu(random.random((8, 8)) < 0.3, 1))
    sequences = []
    for _ in range(150):
        done = []
        while len(done) < 8:
            left = [step for step in range(8) if step not in done]
            done.append(random.choice([step for step in left if not edges[left, step].any()]))
        place, mistake = random.integers(1, 8), random.integers(9)
        if mistake == 0:
            done.insert(random.integers(place), done.pop(place))
        elif mistake == 1:
            done.pop(place)
        elif mistake == 2:
            done.append(done[place])
        sequences.append(list(map(str, done)))
    graph = learn_graph(sequences, Constants())
    steps = list(map(int, graph.steps))
    assert (graph.edges == edges[np.ix_(steps, steps)]).all()
