"""One who may not know some aspects, in plain loops: what she expects, and what that is worth.

It knows nothing of the widened rules, and asks the task only about ordinary states.
"""

from functools import cache
from typing import NamedTuple

from plain_person import PlainPerson, batch, with_values

from tomcom_ros.core.records import HUMAN

UNKNOWN = -1


class Way(NamedTuple):
    chance: float
    after: tuple
    offered: bool
    reward: float


def put(x, j, value):
    return with_values(x, [j], {j: value})


class UnsurePerson(PlainPerson):
    def __init__(self, task, parameters):
        super().__init__(task, parameters)
        self.plan = plan_for(task)
        self.guess, self.ways = self.plan.guess, self.plan.ways

    def action_value(self, belief, a, depth):
        (x,) = belief
        return self.plan.q(x)[a] if UNKNOWN in x else super().action_value(belief, a, depth)


class Plan:
    """Value iteration over all that she may come to hold. It does not foresee events."""

    def __init__(self, task):
        self.task, self.values = task, {}
        self.presses = [a for a in range(len(task.actions)) if a != task.wait]
        self.ways, self.q, self.guess = cache(self._ways), cache(self._q), cache(self._guess)

    def _guess(self, j):
        prior = self.task.aspects[j].prior.tolist()
        return {v: p if max(prior) < 1 else 1 / len(prior) for v, p in enumerate(prior)}

    def _ways(self, x, a):
        if UNKNOWN not in x:
            offered = bool(self.task.offered(batch(x))[0, a])
            _, chances, after, rewards = self.task.outcomes(batch(x), a)
            each = zip(chances.tolist(), after.tolist(), rewards.tolist(), strict=True)
            return [Way(p, tuple(y), offered, reward) for p, y, reward in each]
        j = max(j for j, value in enumerate(x) if value == UNKNOWN)
        given = {v: self.ways(put(x, j, v), a) for v in self.guess(j)}
        untouched = all(way.after[j] == v for v, ways in given.items() for way in ways)

        def but_rewards(ways):
            return [(p, put(y, j, UNKNOWN) if untouched else y, o) for p, y, o, _ in ways]

        if all(but_rewards(ways) == but_rewards(given[0]) for ways in given.values()):
            return [
                Way(*way, sum(p * given[v][i].reward for v, p in self.guess(j).items()))
                for i, way in enumerate(but_rewards(given[0]))
            ]
        return [w._replace(chance=p * w.chance) for v, p in self.guess(j).items() for w in given[v]]

    def completions(self, x):
        if UNKNOWN not in x:
            return [x]
        j = x.index(UNKNOWN)
        return [y for v in self.guess(j) for y in self.completions(put(x, j, v))]

    def shows(self, x, j):
        """Whether a sense that reads it gives a reading, or a coverable region is open."""
        task, states = self.task, batch(x).repeat(len(ys := self.completions(x)), axis=0)
        states[:] = ys
        sensed = task.readings(states).any(axis=0)
        rules = task.region_rules
        return any(sensed[s] and j in each.aspects for s, each in enumerate(task.senses)) or any(
            j in region.aspects
            and rules.first_test[rules.first_case[r]] < rules.first_test[rules.first_case[r + 1]]
            and any(task.visible(y)[r] for y in states)
            for r, region in enumerate(task.regions)
        )

    def options(self, x):
        looks = [
            [Way(p, put(x, j, v), True, 0.0) for v, p in self.guess(j).items()]
            for j, value in enumerate(x)
            if value == UNKNOWN and self.shows(x, j)
        ]
        presses = (self.ways(x, a) for a in self.presses)
        return [*looks, *(ways for ways in presses if any(way.offered for way in ways))]

    def done(self, x):
        return all(self.task.done(batch(y))[0] for y in self.completions(x))

    def worth(self, ways):
        return sum(way.chance * (way.reward + self.value(way.after)) for way in ways)

    def value(self, x):
        if x not in self.values:
            self.solve(x)
        return self.values[x]

    def solve(self, start):
        options, todo = {}, [start]
        while todo:
            if (x := todo.pop()) in self.values:
                continue
            if UNKNOWN not in x or self.done(x):
                self.values[x] = 0.0 if UNKNOWN in x else float(self.task.value(batch(x))[0])
            else:
                self.values[x], options[x] = -1000.0, self.options(x)
                todo += [way.after for ways in options[x] for way in ways]
        rising = True
        while rising:
            rising = False
            for x in reversed(options):
                best = max(map(self.worth, options[x]), default=-1000.0)
                rising |= best > self.values[x] + 1e-13
                self.values[x] = max(best, self.values[x])

    def _q(self, x):
        task = self.task
        if self.done(x):
            return [0.0] * len(task.actions_of(HUMAN))
        q = [self.worth(self.ways(x, a)) for a in task.actions_of(HUMAN) if a != task.wait]
        if task.wait is not None:
            q.append(self.value(x) - task.turn_cost * (max(q) >= self.value(x) - 1e-9))
        return q


plan_for = cache(Plan)
