"""The human model in plain loops over joint beliefs, which are dictionaries of states."""

from collections import defaultdict
from functools import cache
from itertools import product
from math import exp, prod
from operator import ne

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.gambles import gambles


def batch(state):
    return np.array([state], np.int16)


def with_values(state, aspects, source):
    """The state, with some aspects as in `source`."""
    return tuple(int(source[j]) if j in aspects else value for j, value in enumerate(state))


def normalised(pairs):
    summed = defaultdict(float)
    for key, weight in pairs:
        if weight > 0:
            summed[key] += weight
    total = sum(summed.values())
    return {key: weight / total for key, weight in summed.items()}


class PlainPerson:
    def __init__(self, task, parameters):
        self.task, self.parameters = task, parameters
        self.actions = list(task.actions_of(HUMAN))
        self.q = cache(lambda x: task.q_values(batch(x))[0].tolist())
        self.value = cache(lambda x: float(task.value(batch(x))[0]))
        self.done = cache(lambda x: bool(task.done(batch(x))[0]))
        self.readings = cache(lambda x: tuple(task.readings(batch(x))[0].tolist()))
        self.step = cache(self._step)
        self.outcomes = cache(self._outcomes)

    def _step(self, x, a):
        after, reward, offered = self.task.step(batch(x), a)
        if a == self.task.wait:
            reward = [self.q(x)[a] - self.value(x)]
        return tuple(after[0].tolist()), float(reward[0]), bool(offered[0])

    def _outcomes(self, x, a):
        """{state: chance}, after the events that the action sets off."""
        _, chances, reached, _ = self.task.outcomes(batch(x), a)
        if not gambles(self.task)[a]:
            return {tuple(reached[0].tolist()): 1.0}
        ways, shares, settled, _ = self.task.settle(reached)
        return normalised(zip(map(tuple, settled.tolist()), chances[ways] * shares, strict=True))

    def sight(self, x):
        return tuple(value for value, known in zip(x, self.task.known, strict=True) if known)

    def fitting(self, x, a, truth):
        """Those of the `outcomes` that differ least from what she sees."""
        misfit = {y: sum(map(ne, self.sight(y), self.sight(truth))) for y in self.outcomes(x, a)}
        least = min(misfit.values())
        return normalised((y, p) for y, p in self.outcomes(x, a).items() if misfit[y] == least)

    def offered(self, x):
        return [a for a in self.actions if self.step(x, a)[2]]

    def percept_chance(self, y, x):
        return prod(
            sense.reliability if seen == real else (1 - sense.reliability) / (sense.readings - 1)
            for sense, seen, real in zip(self.task.senses, y, self.readings(x), strict=True)
        )

    def action_value(self, belief, a, depth):
        """Q_d(b, a) = E r + sum over y of P(y | b, a) max Q_(d-1)(F(b, a, y), .)."""
        if depth == 1:
            return sum(p * self.q(x)[a] for x, p in belief.items())
        going = {x: p for x, p in belief.items() if not self.done(x)}
        value, by_sight = sum(p * self.step(x, a)[1] for x, p in going.items()), defaultdict(list)
        for x, p in going.items():
            for after, q in self.outcomes(x, a).items():
                sight = self.sight(after) if gambles(self.task)[a] else None
                by_sight[sight].append((after, p * q))
        percepts = product(*(range(sense.readings) for sense in self.task.senses))
        for y, reached in product(percepts, by_sight.values()):
            pairs = [(x, p * self.percept_chance(y, x)) for x, p in reached]
            if chance := sum(p for _, p in pairs):
                after = normalised(pairs)
                value += chance * max(self.action_value(after, b, depth - 1) for b in self.actions)
        return value

    def policy(self, belief, truth, previous=-1):
        """{action: chance}, among those that the true state offers."""
        p, odds = self.parameters, {}
        for a in self.offered(truth):
            habit = self.task.habit_logits({})[previous, a] if previous >= 0 else 0.0
            odds[a] = exp(p.rationality * self.action_value(belief, a, p.person_depth) + habit)
        total = sum(odds.values())
        return {a: (1 - p.lapse) * odd / total + p.lapse / len(odds) for a, odd in odds.items()}

    def likelihood(self, belief, seen):
        chance = self.policy(belief, tuple(seen.before.tolist()), seen.previous)[seen.choice]
        dawdle = self.parameters.dawdle if seen.choice == self.task.wait else 0.0
        return dawdle + (1 - dawdle) * chance
