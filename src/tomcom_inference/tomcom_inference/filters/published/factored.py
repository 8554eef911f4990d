"""Factored beliefs: one distribution for each aspect, joined into a vector of *entries*."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tomcom_inference.filters.interface import Disclosure, Observation, Posterior
from tomcom_inference.filters.published.conditioning import Update
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_inference.human.outcome_memory import OutcomeMemory
from tomcom_inference.human.states import likely_states, state_shares
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.gambles import deciding_events, fitting_chances, gambles
from tomcom_tasks.model.rules import Case, Outcome, apply, pack
from tomcom_tasks.model.tries import tried


class Factored:
    """What the particle and linearised filters share. Methods work along the last axis."""

    def __init__(self, model: HumanModel) -> None:
        self.model = model
        self.task = task = model.task
        self.offsets = task.offsets
        self.sizes = np.diff(task.offsets)
        self.aspect_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.known = task.known[self.aspect_of]
        self.prior = np.concatenate([aspect.prior for aspect in model.aspects])
        self._at_start = np.concatenate(
            [model.carried.listed(j, aspect.prior) for j, aspect in enumerate(model.aspects)]
        )
        self.concentration = np.array([a.concentration for a in model.aspects])[self.aspect_of]
        self._glanced: dict[bytes, float] = {}  # by a look's aspects: its chance in this turn
        self._outcomes = OutcomeMemory(task, model.parameters.heed_outcome)

    def one_hot(self, state: States) -> Floats:
        belief = np.zeros(self.offsets[-1])
        belief[self.offsets[:-1] + state] = 1.0
        return belief

    def initial_belief(self, truth: States) -> Floats:
        """The prior, except that she sees what events changed before the first action."""
        seen = self.task.known | (truth != self.task.start)
        return np.where(seen[self.aspect_of], self.one_hot(truth), self._at_start)

    def entries(self, aspects: Ints) -> Bools:
        """[entry]: whether it belongs to one of these aspects and can be in doubt."""
        chosen = np.zeros(len(self.sizes), np.bool_)
        chosen[aspects] = True
        return chosen[self.aspect_of] & ~self.known

    def totals(self, vectors: Floats) -> Floats:
        """For each entry, the sum over its aspect."""
        return np.add.reduceat(vectors, self.offsets[:-1], axis=-1)[..., self.aspect_of]

    def normalise(self, beliefs: Floats, truth: States) -> Floats:
        """Each aspect normalised and floored, with the known aspects at their true values."""
        by_entry = beliefs.reshape(-1, beliefs.shape[-1]).T.copy()
        _normalise(by_entry, self.offsets, self.task.known, truth, FLOOR)
        return by_entry.T.copy().reshape(beliefs.shape)

    def scaled(self, belief: Floats, entries: Ints, factors: Floats, truth: States) -> Floats:
        """[row]: the belief, normalised after some entries were multiplied by that row."""
        by_entry = np.repeat(belief[:, None], len(factors), axis=1)
        by_entry[entries] *= factors.T
        _normalise(by_entry, self.offsets, self.task.known, truth, FLOOR)
        return by_entry.T

    def look_likelihoods(self, seen: Observation) -> list[Floats]:
        """Call it for each observation. A look that glances have cut into parts counts as one."""
        earlier, factors = self._glanced, []
        for look in seen.looks:
            before = earlier.get(key := look.aspects.tobytes(), 0.0)
            whole = replace(look, chance=before + (1 - before) * look.chance)
            factor = self.look_likelihood(whole, seen.before)
            if before:
                factor /= self.look_likelihood(replace(look, chance=before), seen.before)
            factors.append(factor)
            self._glanced = self._glanced | {key: whole.chance}
        if not seen.glance:
            self._glanced = {}
        return factors

    def look_likelihood(self, look: Disclosure, truth: States) -> Floats:
        """[entry]: p [the value is true] + (1 - p) / n, for a look with the chance p."""
        chance = min(look.chance, 1 - FLOOR)
        factors = chance * self.one_hot(truth) + (1 - chance) / self.sizes[self.aspect_of]
        return np.where(self.entries(look.aspects), factors, 1.0)

    def after_try(self, beliefs: Floats, seen: Observation) -> Floats:
        """With the chance `heed_outcome`, without the values that her press has refuted."""
        if len(aspects := tried(self.task, seen.press)):
            self._outcomes, news = self._outcomes.after(seen, aspects)
            factors = np.ones(self.offsets[-1])
            for j, false in news.items():
                factors[self.offsets[j] + np.flatnonzero(false)] = FLOOR**2  # far below the floor
            if (factors < 1).any():
                heeded = self.normalise(beliefs * factors, seen.before)
                return self._outcomes.heed * heeded + (1 - self._outcomes.heed) * beliefs
        return beliefs

    def press_update(self, action: int) -> Update:
        """Condition on the action's being possible, and apply its outcomes."""
        rules = self.task.action_rules
        first, last = rules.first_case[action : action + 2]
        return Update(rules, int(first), np.ones(last - first), 0.0)

    def press_updates(self, seen: Observation) -> Iterator[Update]:
        """`press_update` and then its events, with the outcomes that fit the `known` aspects."""
        update = self.press_update(seen.press)
        if not gambles(self.task)[seen.press]:
            yield update
            return
        task, rules, count = self.task, update.rules, len(update.weights)
        first = rules.first_outcome[update.first : update.first + count + 1]
        outcomes, cases = (
            np.arange(first[0], first[-1]),
            np.repeat(np.arange(count), np.diff(first)),
        )
        pressed = apply(rules, seen.before[None], np.zeros_like(outcomes), outcomes)
        ways, chances, settled, _ = task.settle(pressed, deciding_events(task, seen.press))
        chances = chances * rules.chance[outcomes[ways]]
        chances = fitting_chances(task, cases[ways], chances, settled, seen.after)
        conditioned = rules.chance.copy()
        conditioned[outcomes] = np.bincount(ways, chances)
        yield update._replace(rules=rules._replace(chance=conditioned))
        for j in np.flatnonzero((settled != pressed[ways]).any(axis=0) & ~task.known).tolist():
            yield self._event_update(j, pressed[ways, j], settled[:, j], chances)

    def _event_update(self, j: int, old: States, new: States, chances: Floats) -> Update:
        """Events turn the values `old[way]` of aspect j into `new[way]`, and leave the others."""
        size = int(self.sizes[j])
        moves = FLOOR**2 * np.eye(size)
        np.add.at(moves, (old, new), chances)
        cases = [
            Case(
                {j: frozenset([value])},
                tuple(
                    Outcome({j: (j, [v] * size)}, 0.0, row[v]) for v in np.flatnonzero(row).tolist()
                ),
            )
            for value, row in enumerate(moves / moves.sum(axis=1, keepdims=True))
        ]
        return Update(pack([cases], self.sizes.tolist()), 0, np.ones(size), 0.0)

    def sense_updates(self, truth: States) -> Iterator[Update]:
        """For each sense, condition on its true reading."""
        rules = self.task.sense_rules
        for s, reading in enumerate(self.task.readings(truth[None])[0]):
            right, wrong = self.model.right_reading[s], self.model.wrong_reading[s]
            first, last = rules.first_case[s : s + 2]
            weights = np.where(rules.result[first:last] == reading, right, wrong)
            yield Update(rules, int(first), weights, float(wrong if reading else right))

    def shares(self, beliefs: Floats, mean: Floats, truth: States) -> tuple[Floats, States]:
        """[belief, state] shares, on the states that are likely under `mean`."""
        states, free = likely_states(self.task, mean, truth, self.model.parameters.states)
        return state_shares(np.ascontiguousarray(beliefs), self.offsets, states, free), states

    def posterior(self, samples: Floats, mean: Floats, truth: States, surprise: float) -> Posterior:
        shares, states = self.shares(samples, mean, truth)
        return Posterior(np.full(len(samples), 1 / len(samples)), shares, states, mean, surprise)


@compiled
def _normalise(by_entry: Floats, offsets: Ints, known: Bools, truth: States, floor: float) -> None:
    """In place on [entry, belief]. With beliefs along the inner axis, the loops are vectorised."""
    scales = np.empty(by_entry.shape[1])
    for j in range(len(known)):
        own = by_entry[offsets[j] : offsets[j + 1]]
        if known[j]:
            own[:] = 0.0
            own[truth[j]] = 1.0
            continue
        for least in (floor, 0.0):
            scales[:] = 0.0
            for value in range(len(own)):
                for i in range(len(scales)):
                    scales[i] += own[value, i]
            for i in range(len(scales)):
                scales[i] = 1 / max(scales[i], 1e-300)
            for value in range(len(own)):
                for i in range(len(scales)):
                    own[value, i] = max(scales[i] * own[value, i], least)
