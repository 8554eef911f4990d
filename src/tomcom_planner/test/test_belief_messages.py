"""The planner decides from a `Belief` message as it does from the filter itself."""

from dataclasses import replace
from itertools import islice, product
from math import nan, prod

import numpy as np
import pytest

from tomcom_inference import Tracker, evidence_of
from tomcom_inference.belief.inference import Inference
from tomcom_inference.belief.reading import independent_states
from tomcom_planner import Assistant
from tomcom_planner.chain import Chain
from tomcom_ros.core.records import NEXT_ACTION, SOMETHING_ELSE, Belief, BeliefFactor
from tomcom_sim import simulate
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task

SUSHI = load_task("sushi")
(START,) = evidence_of(SUSHI, SUSHI.parameters, [])


def marginals_of(belief):
    return Belief(number=belief.number, step=belief.step, aspects=belief.aspects)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("sushi", {"say_unexplained": True}),
        ("sushi", {"filter": "linearised"}),
        ("sushi", {"policy": "learned"}),
        ("sushi", {"policy": "threshold", "offers": True}),
        ("grid_world", {"filter": "particle"}),
        ("buttons", {}),
        ("gearbox", {}),
    ],
)
def test_a_published_belief_loses_nothing(name, changes):
    task = load_task(name)
    parameters = task.parameters.changed({"seed": 2, **changes})
    direct, read = (
        Assistant(task, parameters),
        Chain(task, parameters.changed({"inference": False})),
    )
    for evidence in islice(Episode(task, parameters, "muddled").evidence(), 25):
        situation, decision = direct.update(evidence)
        again = read.update(evidence, situation.belief())
        assert again.decision == decision
        assert again.situation.belief() == situation.belief()
        assert again.situation.awareness() == situation.awareness()


def test_a_published_belief_keeps_the_suspicion_of_an_unlisted_recipe():
    parameters = SUSHI.parameters.changed({"seed": 2, "glance_seconds": 0})
    direct = Assistant(SUSHI, parameters)
    read, suspecting = Chain(SUSHI, parameters.changed({"inference": False})), 0
    for evidence in Episode(SUSHI, parameters, "unlisted").evidence():
        situation, decision = direct.update(evidence)
        belief = situation.belief()
        assert read.update(evidence, belief).decision == decision
        if (suspecting := suspecting + any(belief.suspected)) == 5:
            return
    pytest.fail("No variant was suspected.")


def random_marginals(random, uncertain):
    truth, sizes = SUSHI.encode(START.state), np.diff(SUSHI.offsets)
    free = np.flatnonzero(~SUSHI.known & (SUSHI.matters(truth) | ~SUSHI.fixed))
    marginals = [np.eye(size)[value] for size, value in zip(sizes, truth, strict=True)]
    for j in random.permutation(free)[:uncertain]:
        marginals[j] = random.dirichlet(np.ones(sizes[j]))
    return truth, marginals


@pytest.mark.parametrize("seed", range(5))
def test_few_marginals_give_their_exact_product(seed):
    random = np.random.default_rng(seed)
    truth, marginals = random_marginals(random, 2)
    states, weights = independent_states(dict(enumerate(marginals)), truth, 10_000, random)
    exact = {
        state: prod(chances[value] for chances, value in zip(marginals, state, strict=True))
        for state in product(*(np.flatnonzero(each).tolist() for each in marginals))
    }
    assert dict(zip(map(tuple, states.tolist()), weights, strict=True)) == pytest.approx(exact)


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_keeps_each_marginal_and_nearly_each_pair(seed):
    random = np.random.default_rng(seed)
    truth, marginals = random_marginals(random, 99)
    states, weights = independent_states(dict(enumerate(marginals)), truth, 256, random)
    assert len(states) <= 256
    for j, chances in enumerate(marginals):
        assert np.bincount(states[:, j], weights, len(chances)) == pytest.approx(
            chances, abs=1 / 256
        )
    right = states == truth
    exact = np.array([chances[value] for chances, value in zip(marginals, truth, strict=True)])
    errors = (right.T * weights) @ right - np.outer(exact, exact)
    assert abs(errors[~np.eye(len(exact), dtype=bool)]).max() < 0.06


BELIEF = Tracker(SUSHI, SUSHI.parameters).update(START).belief()


def with_first(**changes):
    first, *rest = BELIEF.aspects
    return replace(marginals_of(BELIEF), aspects=(replace(first, **changes), *rest))


def read(belief):
    return Inference(SUSHI, SUSHI.parameters).read(START, belief)


def test_values_may_come_in_any_order_and_impossible_ones_be_left_out():
    first, j = BELIEF.aspects[0], int(np.flatnonzero(~SUSHI.known)[0])
    values = (SOMETHING_ELSE, first.values[1], first.values[0])
    situation = read(with_first(values=values, probabilities=(0.5, 0.3, 0.2)))
    assert situation.belief_in(j)[:2].tolist() == [0.2, 0.3]
    assert (situation.unlisted[j], situation.failure) == (0.5, "")


def test_many_particles_are_resampled_and_keep_their_distribution():
    states = np.reshape(BELIEF.states, (len(BELIEF.weights), -1))
    weights = np.repeat(np.array(BELIEF.weights) / 1000, 1000)
    particles = np.repeat(states, 1000, axis=0).ravel()
    found = read(replace(BELIEF, weights=tuple(weights), states=tuple(particles))).posterior
    assert len(found.weights) <= 256
    for state, weight in zip(states, BELIEF.weights, strict=True):
        same = (found.states == state).all(axis=1)
        assert found.weights[same].sum() == pytest.approx(weight, abs=1 / 256)


def test_help_that_she_has_accepted_needs_no_belief():
    task = load_task("fetch")
    steps = (trace for trace in simulate(task, task.parameters, "stuck", 20))
    trace = next(t for t in steps if any(d.helping and d.hint == NEXT_ACTION for d in t.decisions))
    chain = Chain(task, trace.parameters)
    for evidence, decided in zip(trace.evidence, trace.decisions, strict=True):
        helps = decided.helping and decided.hint == NEXT_ACTION
        lacking = Belief(number=0, step=0, aspects=(), failure="Late.") if helps else None
        assert chain.update(evidence, lacking).decision.hint == decided.hint


RULE = int(np.flatnonzero(SUSHI.fixed)[0])


def with_factors(*changes):
    factor = BeliefFactor(aspects=(RULE,), values=(0, 1), weights=(0.5, 0.5))
    return replace(BELIEF, factors=tuple(replace(factor, **each) for each in changes))


TWO = BELIEF.aspects[0].values[:2]


@pytest.mark.parametrize(
    ("belief", "cause"),
    [
        (replace(BELIEF, aspects=()), "nothing for the aspect"),
        (replace(BELIEF, aspects=BELIEF.aspects * 2), "an aspect twice"),
        (replace(BELIEF, aspects=(*BELIEF.aspects, replace(BELIEF.aspects[0], name="x"))), "'x'"),
        (replace(BELIEF, step=3), "another step"),
        (with_first(values=TWO, probabilities=(nan, 1)), "NaN"),
        (with_first(values=TWO, probabilities=(-1, 2)), "outside 0 to 1"),
        (with_first(values=TWO, probabilities=(0.2, 0.2)), "do not sum to 1"),
        (with_first(values=TWO, probabilities=(1,)), "shape"),
        (with_first(values=(), probabilities=()), "do not sum to 1"),
        (with_first(values=TWO[:1] * 2, probabilities=(0.5, 0.5)), "twice"),
        (with_first(values=("moon",), probabilities=(1,)), "the value 'moon'"),
        (replace(BELIEF, states=BELIEF.states[1:]), "do not fit"),
        (replace(BELIEF, states=()), "do not fit"),
        (replace(BELIEF, weights=()), "do not fit"),
        (replace(BELIEF, shares=(1.0,)), "do not fit"),
        (replace(BELIEF, states=(65535, *BELIEF.states[1:])), "values that their aspects lack"),
        (replace(BELIEF, weights=(nan,) * len(BELIEF.weights)), "NaN"),
        (with_factors({"aspects": (999,)}), "that the task lacks"),
        (with_factors({"aspects": (int(SUSHI.known.argmax()),)}), "that is known"),
        (with_factors({}, {}), "twice among its factors"),
        (with_factors({"values": (0,)}), "do not fit"),
        (with_factors({"values": (0, 99)}), "values that their aspects lack"),
        (with_factors({"weights": (0.5, 0.1)}), "do not sum to 1"),
        (with_factors({"weights": (), "values": ()}), "do not sum to 1"),
        (replace(BELIEF, uptake=(0.5,)), "an uptake"),
        (replace(BELIEF, prediction=(1.0,)), "a prediction"),
        (replace(BELIEF, rationality=nan), "a rationality"),
        (replace(BELIEF, surprise=nan), "a surprise"),
    ],
)
def test_a_malformed_belief_is_named_and_means_silence(belief, cause):
    chain = Chain(SUSHI, SUSHI.parameters.changed({"inference": False, "hint_cost": 0}))
    decision = chain.update(START, belief).decision
    assert decision.hint == ""
    assert "malformed" in decision.reason and cause in decision.reason
