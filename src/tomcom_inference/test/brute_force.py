"""The parcel task's posterior over every state and person type, with no approximation."""

from collections import defaultdict
from itertools import product
from math import exp, log, prod
from typing import NamedTuple

import numpy as np
from plain_person import normalised, with_values
from unsure_person import UNKNOWN, UnsurePerson

STAGE, SHELF, SIZE, ADDRESS = range(4)
OTHER = {SIZE: 2, ADDRESS: 3}  # the value that stands for "something else"
# What each of her actions tests or changes.
TOUCHES = {"clear": [SHELF], "pack": [STAGE, SHELF, SIZE]}
FLOOR = 1e-6


class Hypothesis(NamedTuple):
    x: tuple  # the state that she holds, with UNKNOWN where she does not know
    rationality: float
    resistance: float
    then: tuple | None = None  # the state that she was sure of at the remembered press


def as_listed(x):
    """The truth, which is value 0, in place of "something else"."""
    return tuple(0 if OTHER.get(j) == value else value for j, value in enumerate(x))


def as_sure(x, truth):
    """`as_listed`, and the truth where she does not know."""
    return with_values(as_listed(x), [j for j, v in enumerate(x) if v == UNKNOWN], truth)


def uptake(h, reliability):
    odds = reliability / (1 - reliability) / h.resistance
    return odds / (1 + odds)


class BruteForce:
    """`chances` is {Hypothesis: chance}.

    `unsure`, `fading` and `suspect` are {aspect: its chance or rate}.
    """

    def __init__(self, task, parameters, remember=None, unsure=None, fading=None, suspect=None):
        unsure = {ADDRESS: parameters.unsure} | (unsure or {})
        self.fading, self.suspect = fading or {}, suspect or {}
        self.task, self.parameters, self.remember = task, parameters, remember
        p, self.priors = parameters, [list(aspect.prior) for aspect in task.aspects]
        for j in OTHER:
            self.priors[j] = [*((1 - p.unlisted) * task.aspects[j].prior), p.unlisted]
        usual, spread = p.rationality, p.rationality_spread
        levels = normalised([(usual / spread, 1), (usual, 2), (usual * spread, 1)])
        resistances = {1: 1 - p.inattentive, 19: p.inattentive / 2, 361: p.inattentive / 2}
        self.people = {r: UnsurePerson(task, p.changed({"rationality": r})) for r in [0, *levels]}
        self.person = self.people[usual]
        starts = [
            {UNKNOWN: (share := unsure.get(j, 0))} | dict(enumerate((1 - share) * np.array(prior)))
            for j, prior in enumerate(self.priors)
        ]
        self.chances = normalised(
            (Hypothesis(x, r, k), levels[r] * resistances[k] * prod(map(dict.get, starts, x)))
            for x in product(*starts)
            for r, k in product(levels, resistances)
        )
        self.fits = {j: np.ones(len(self.priors[j])) for j in OTHER}

    def predict(self, outcomes):
        self.chances = normalised(
            (Hypothesis(y, *h[1:]), p * q) for h, p in self.chances.items() for y, q in outcomes(h)
        )

    def disclose(self, disclosure, truth, chance=lambda h, chance: chance):
        def outcomes(h):
            p = chance(h, disclosure.chance)
            return [(h.x, 1 - p), (with_values(h.x, disclosure.aspects.tolist(), truth), p)]

        self.predict(outcomes)

    def redrawn(self, x, j):
        """Each value of a fixed aspect, by its prior and by its worst fit so far."""
        odds = self.priors[j] * self.fits[j]
        return [
            ((*x[:j], v, *x[j + 1 :]), odd) for v, odd in enumerate((odds / odds.sum()).tolist())
        ]

    def policies(self, truth, previous):
        """{(state, rationality): [action]}"""
        result, matters = {}, self.task.matters(np.array(truth, np.int16))
        for x, rationality in {h[:2] for h in self.chances}:
            own, indifferent = (
                self.people[r].policy({as_listed(x): 1}, truth, previous) for r in (rationality, 0)
            )
            stray = self.parameters.stray * any(x[j] == OTHER[j] and matters[j] for j in OTHER)
            result[x, rationality] = np.array(
                [
                    (1 - stray) * own.get(a, 0) + stray * indifferent.get(a, 0)
                    for a in self.person.actions
                ]
            )
        return result

    def condition_on(self, seen):
        policies = self.policies(tuple(seen.before.tolist()), seen.previous)
        dawdle = self.parameters.dawdle * (seen.choice == self.task.wait)
        joint = {
            h: p * (dawdle + (1 - dawdle) * policies[h[:2]][seen.choice])
            for h, p in self.chances.items()
        }
        self.chances = normalised(joint.items())
        types = self.by(lambda h: h[1:3])
        self.chances = normalised(
            (h, p * max(1, 1e-6 / types[h[1:3]])) for h, p in self.chances.items()
        )
        return -log(sum(joint.values()))

    def update(self, seen):
        """Returns the surprise."""
        person, truth = self.person, tuple(seen.after.tolist())
        for j, rate in self.fading.items():
            self.forget(j, 1 - exp(-rate * seen.seconds))
        for hint in seen.hints:
            for j in set(hint.aspects) & set(self.fits):
                self.fits[j][1:] = np.minimum(self.fits[j][1:], 1 - hint.chance)
            self.disclose(hint, seen.before, uptake)
        for look in seen.looks:
            self.disclose(look, seen.before)
        surprise = self.condition_on(seen) if seen.choice >= 0 else 0.0
        if seen.number == self.remember:
            self.chances = {h._replace(then=h.x): p for h, p in self.chances.items()}
        if seen.press >= 0:
            self.try_out(seen.press, tuple(seen.before.tolist()))
            self.predict(lambda h: self.pressed(h.x, seen.press, truth))
        self.disclose(seen.changes, truth)
        for j, chance in self.suspect.items():
            if seen.press < 0 and seen.before[j] != truth[j] and self.task.covered(seen.after)[j]:
                self.forget(j, chance)
        if person.readings(with_values(truth, [SIZE], {SIZE: 1})) != person.readings(truth):
            self.fits[SIZE][1:] = np.minimum(self.fits[SIZE][1:], 0.2)
        for j in (SHELF, SIZE):
            self.predict(lambda h, j=j: self.found_out(h.x, j, truth))
        self.predict(lambda h: self.sensed(h.x, truth))
        for j in OTHER:
            if seen.press >= 0 and self.task.matters(seen.after)[j]:
                self.drift(j, self.task.aspects[j].drift)
        return surprise

    def forget(self, j, p):
        self.predict(lambda h: [(h.x, 1 - p), (with_values(h.x, [j], {j: UNKNOWN}), p)])

    def found_out(self, x, j, truth):
        """If the sense tells values apart, she takes one that fits in place of not knowing."""
        readings, guess = self.person.readings, self.person.guess(j)
        fitting = [v for v in guess if readings(with_values(truth, [j], {j: v})) == readings(truth)]
        if x[j] != UNKNOWN or len(fitting) == len(guess):
            return [(x, 1)]
        values = normalised([(truth[j], FLOOR), *((v, guess[v]) for v in fitting)])
        return [(x, 0.2), *((with_values(x, [j], {j: v}), 0.8 * p) for v, p in values.items())]

    outcomes_seen = refuted = frozenset()

    def try_out(self, action, before):
        """She sees whether the stage moves on, which tests the size or the address."""
        name = self.task.actions[action].name
        if name == "clear":
            return
        j = SIZE if name == "pack" else max(OTHER)
        values = range(OTHER[j])
        stages = [self.person.step(with_values(before, [j], {j: v}), action)[0] for v in values]
        false = [stage[STAGE] != stages[before[j]][STAGE] for stage in stages]
        if (outcome := (name, *false)) in self.outcomes_seen:
            return
        self.outcomes_seen |= {outcome}
        false.append(sum(false) == len(false) - 1)
        self.refuted |= {(j, value) for value in np.flatnonzero(false).tolist()}

        def outcomes(h):
            if h.x[j] == UNKNOWN or not false[h.x[j]]:
                return [(h.x, 1)]
            ways = [(y, p) for y, p in self.redrawn(h.x, j) if not false[y[j]]]
            ways = [(y, p * (0.01 if (j, y[j]) in self.refuted else 1)) for y, p in ways]
            ways = normalised([*ways, (with_values(h.x, [j], before), FLOOR)])
            return [(h.x, 0.01), *((y, 0.99 * p) for y, p in ways.items())]

        self.predict(outcomes)

    def pressed(self, x, action, truth):
        """Of the outcomes that she expects, those that fit the stage, if any does."""
        ways = [way for way in self.person.ways(as_listed(x), action) if way.offered]
        if not ways:
            return [(with_values(x, [STAGE, *TOUCHES[self.task.actions[action].name]], truth), 1)]
        ways = [way for way in ways if way.after[STAGE] == truth[STAGE]] or ways
        kept = [j for j in OTHER if x[j] != UNKNOWN]
        return normalised(
            (with_values(with_values(way.after, kept, x), [STAGE], truth), way.chance)
            for way in ways
        ).items()

    def sensed(self, x, truth):
        readings = self.person.readings
        only_true_size_fits = readings(with_values(truth, [SIZE], {SIZE: 1})) != readings(truth)

        def fits(y):
            identified = y[SIZE] == OTHER[SIZE] and only_true_size_fits
            return readings(as_sure(y, truth)) == readings(truth) and not identified

        if fits(x):
            return [(x, 1)]
        ways = [(with_values(x, [SHELF], truth), 1), *self.redrawn(x, SIZE)]
        ways = [(y, p) for y, p in ways if fits(y)]
        ways = normalised([*ways, (with_values(x, [SHELF, SIZE], truth), FLOOR)])
        return [(x, 0.2), *((y, 0.8 * p) for y, p in ways.items())]

    def drift(self, j, p):
        self.predict(lambda m: [(m.x, 1 - p), *((y, p * q) for y, q in self.redrawn(m.x, j))])

    def by(self, key):
        """{key(hypothesis): chance}"""
        return defaultdict(float, normalised((key(h), p) for h, p in self.chances.items()))

    def marginal(self, j, when="x"):
        """[value]: her expected belief."""
        chances, guess = self.by(lambda h: getattr(h, when)[j]), self.person.guess(j)
        return [chances[v] + chances[UNKNOWN] * guess.get(v, 0) for v in range(len(self.priors[j]))]

    def unsure(self, j, when="x"):
        return self.by(lambda h: getattr(h, when)[j])[UNKNOWN]
