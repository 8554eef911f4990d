"""The compiled planner against the NumPy oracle, and that against plain loops."""

from functools import cache

import numpy as np
import numpy_oracle
import pytest
from plain_person import PlainPerson, normalised, with_values
from tiny_tasks import PARCEL, doors, hammered, parcel, random_run, seals, track

from tomcom_planner.policies.lookahead.policy import Lookahead
from tomcom_ros.core.records import SILENCE
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task, parse_task

PRICED = """hints:
  glimpse: {about: address, reliability: 0.4, cost: 0.3}
  lesson: {about: size, reliability: 1, cost: [{when: {shelf: empty}, cost: 0.5}, {cost: 2}]}
  mumble: {about: size, reliability: 0.1, cost: 0}
"""
TINY = {
    "parcel": parcel,
    "doors": doors,
    "seals": seals,
    "hammered": hammered,
    "priced": lambda: parse_task(PARCEL.replace("hints:\n", PRICED)),
}
depths = pytest.mark.parametrize("depth", [1, 2])
leaves = pytest.mark.parametrize("leaf", ["debt", "published"])


class PlainPlanner:
    """The recursion for G_d as it is written. A sample is a weight and a joint belief."""

    def __init__(self, situation, parameters):
        self.task, self.parameters = situation.task, parameters
        self.person = PlainPerson(self.task, parameters)
        self.uptake = situation.uptake
        self.hints = [h for h in self.task.hints if situation.matters[h.aspects].any()]

    def value(self, samples, x, previous, hint, depth):
        person, value = self.person, 0.0
        if hint:
            value -= self.cost(hint, x)
            samples = [
                *((w * self.uptake(hint), self.told(b, hint.aspects, x)) for w, b in samples),
                *((w * (1 - self.uptake(hint)), b) for w, b in samples),
            ]
        policies = [person.policy(b, x, previous) for _, b in samples]
        ways = [(a, *way) for a in person.offered(x) for way in person.outcomes(x, a).items()]
        for a, after, chance in ways:
            joint = [(w * pi[a], b) for (w, b), pi in zip(samples, policies, strict=True)]
            p = sum(w for w, _ in joint)
            weighed = [(w / p, b) for w, b in joint]
            if person.done(after):
                future = 0.0
            elif depth == 1:
                future = -self.debt(weighed, x)
            else:
                moved = [(w, self.moved(b, a, after)) for w, b in weighed]
                last = previous if a == self.task.wait else a
                future = max(self.value(moved, after, last, h, 1) for h in (None, *self.hints))
            value += p * chance * (person.q(x)[a] - person.value(x) + future)
        return value

    def cost(self, hint, x):
        factors = self.task.hint_costs(np.array([x], np.int16))[0]
        return self.parameters.hint_cost * factors[self.task.hints.index(hint)]

    def told(self, belief, aspects, x):
        return normalised((with_values(state, aspects, x), p) for state, p in belief.items())

    def moved(self, belief, a, truth):
        known, pairs = self.task.known.nonzero()[0], []
        for state, p in belief.items():
            fitting, possible = self.person.fitting(state, a, truth), self.person.step(state, a)[2]
            after = with_values(max(fitting, key=fitting.get), known, truth)
            fit = self.person.percept_chance(self.person.readings(truth), after)
            pairs.append((after, p * fit * (1 if possible else 1e-6)))
        return normalised(pairs)

    def debt(self, samples, x):
        owed = 0.0
        for j in np.flatnonzero(self.task.fixed) if self.parameters.leaf == "debt" else []:
            if prices := [self.cost(h, x) / self.uptake(h) for h in self.hints if j in h.aspects]:
                pairs = [(state, w * p) for w, b in samples for state, p in b.items()]
                false = sum(p for state, p in pairs if state[j] != x[j])
                owed += min(*prices, self.parameters.debt * false)
        return owed


@leaves
@depths
@pytest.mark.parametrize(("name", "person_depth"), [("priced", 1), ("doors", 2), ("hammered", 1)])
def test_the_oracle_follows_the_recursion(name, person_depth, depth, leaf):
    task = TINY[name]()
    settings = {"planner_depth": depth, "leaf": leaf, "person_depth": person_depth}
    parameters = task.parameters.changed(settings | {"hint_cost": 0.4, "debt": 1, "caution": 0})
    evidence = random_run(task, 1, 5)
    for situation in track(task, evidence, filter="particle", samples=3, **settings):
        if situation.done:
            break
        plain, posterior = PlainPlanner(situation, parameters), situation.posterior
        states = list(map(tuple, posterior.states.tolist()))
        samples = [
            (weight, dict(zip(states, shares, strict=True)))
            for weight, shares in zip(posterior.weights, posterior.shares, strict=True)
        ]
        here = (samples, tuple(situation.truth.tolist()), situation.last_press)
        expected = {
            h.name if h else SILENCE: plain.value(*here, h, depth) for h in (None, *plain.hints)
        }
        assert numpy_oracle.option_values(situation, parameters) == pytest.approx(expected)


def agreed_hints(situations, **settings):
    """The hints chosen, once each option's value is found to be the oracle's."""
    hints = []
    for situation in situations:
        if not situation.done:
            parameters = situation.model.parameters.changed(settings)
            decision = Lookahead().decide(situation, parameters)
            expected = numpy_oracle.option_values(situation, parameters)
            assert {o.name: o.value for o in decision.options} == pytest.approx(expected, abs=1e-9)
            assert decision.hint == numpy_oracle.decision(expected)
            hints.append(decision.hint)
    return hints


@cache
def unassisted(task_name, participant, name):
    task = load_task(task_name)
    episode = Episode(
        task, task.parameters.changed({"policy": "none", "glance_seconds": 0}), participant
    )
    return track(task, list(episode.evidence())[:40], filter=name)


@leaves
@depths
@pytest.mark.parametrize("name", ["bank", "linearised"])
def test_the_planner_agrees_with_the_oracle_on_sushi(name, depth, leaf):
    situations = unassisted("sushi", "muddled", name)[::3]
    hints = [
        hint
        for cost in (0.1, 1.5)  # cheap hints are seldom pruned, dear ones often
        for hint in agreed_hints(situations, planner_depth=depth, leaf=leaf, hint_cost=cost)
    ]
    assert "" in hints
    assert any(hints)


@leaves
@depths
@pytest.mark.parametrize("name", ["bank", "linearised"])
def test_the_planner_agrees_with_the_oracle_on_the_grid_world(name, depth, leaf):
    task = load_task("grid_world")
    situations = track(task, random_run(task, 0, 15), filter=name)
    hints = [
        hint
        for cost in (0.1, 1.5)
        for hint in agreed_hints(situations, planner_depth=depth, leaf=leaf, hint_cost=cost)
    ]
    assert task.parameters.person_depth == 2
    assert "" in hints
    assert any(hints)


@pytest.mark.parametrize("name", ["bank", "linearised"])
def test_the_planner_agrees_with_the_oracle_on_gambles_at_her_depth_2(name):
    task = hammered()
    situations = track(task, random_run(task, 2, 10), filter=name, person_depth=2)
    assert len(agreed_hints(situations, hint_cost=0.3)) > 2


@pytest.mark.parametrize(("cost", "debt"), [(0, 3), (0.3, 0.2), (0.5, 3), (1.5, 3), (1.5, 30)])
@pytest.mark.parametrize("name", ["bank", "particle"])
@pytest.mark.parametrize("task_name", TINY)
def test_pruning_loses_nothing_whatever_the_costs(task_name, name, cost, debt):
    task = TINY[task_name]()
    situations = [
        situation
        for seed in range(4)
        for situation in track(task, random_run(task, seed, 10), filter=name, particles=100)
    ]
    assert len(agreed_hints(situations, hint_cost=cost, debt=debt)) > 5
