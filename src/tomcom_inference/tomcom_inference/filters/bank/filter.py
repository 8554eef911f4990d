"""A discrete Bayes filter over (hypothesis, person type).

A hypothesis has a value for each aspect, of which she is sure, rightly or wrongly, or else "does
not know". Each prediction step branches the hypotheses and merges equal ones; her choice is the
only observation. The filter is exact except that it keeps at most `hypotheses` of them, and
marginalises out each fixed aspect that does not matter now, such as a recipe that nobody ordered.

When many false beliefs matter at once and their combinations do not fit, it splits into factors
for the rest of the run. Each factor is then predicted by itself, as if she had the others right.
"""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from math import expm1, log, prod

import numpy as np

from tomcom_inference.filters.bank.factors import Factor, in_context, partition, stacked
from tomcom_inference.filters.bank.hypotheses import Hypotheses, Marginalised
from tomcom_inference.filters.bank.merging import hash_keys
from tomcom_inference.filters.bank.person_types import PersonTypes
from tomcom_inference.filters.bank.revision import BeliefRevision
from tomcom_inference.filters.bank.senses import Percept
from tomcom_inference.filters.bank.split_choice import likelihoods
from tomcom_inference.filters.bank.transitions import (
    Split,
    Transition,
    any_unknown,
    any_wrong,
    as_held,
    branch,
    condition_on,
    follow_press,
    involved,
    truth_patch,
    with_truth,
)
from tomcom_inference.filters.interface import NOTHING, Observation, Posterior, Reading
from tomcom_inference.filters.weights import point_masses
from tomcom_inference.human.model import FEW_RULES, FLOOR, HumanModel
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.gambles import Expected, expected_outcomes
from tomcom_tasks.model.rules import touched
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.tries import can_refute, tried

TYPE_FLOOR = 1e-6  # the least probability of a person type, since her attention may change
LEAST_DOUBT = 0.1  # the chance of a false belief below which her insight is left out, for speed

Trail = list[Transition | Split | Hypotheses]


@lru_cache(maxsize=4096)
def _touched(task: Task, action: int) -> Ints:
    return touched(task.action_rules, action)


class Bank:
    """`trail` lists the last update's steps and, among them, her belief before her press."""

    def __init__(self, model: HumanModel, start: States) -> None:
        self._model = model
        self._task = task = model.task
        self._types = types = PersonTypes(model)
        self._revision = revision = BeliefRevision(model)
        self._drifting = [j for j in revision.priors if task.aspects[j].drift]
        self._ignorance = ignorance = model.ignorance
        self._nothing = ignorance.sizes + 1  # the hypothesis in which she knows nothing
        self._fading = [(np.array([j]), rate) for j, rate in enumerate(ignorance.fading) if rate]
        self._sensed = [
            (s, j)
            for s, sense in enumerate(task.senses)
            for j in sense.aspects[ignorance.possible[sense.aspects]].tolist()
        ]
        self._keys, self._known = hash_keys(len(start)), np.flatnonzero(task.known)
        self._matters = b""
        self._factors = [Factor(start[None].copy(), types.prior[None].copy())]
        self._now: Hypotheses | None = None  # all factors together, until one changes
        self._owner = np.zeros(len(start), np.int64)  # [aspect]: its factor
        self._parts: Ints | None = None  # the same if it were split, once there are many rules
        # She sees what events changed at the start. The other priors begin as marginals.
        unseen = [j for j in revision.priors if task.fixed[j] or start[j] == task.start[j]]
        widest = max((len(task.aspects[j].values) for j in revision.priors), default=0)
        given = np.zeros((len(start), widest + 2, len(types.prior)))
        for j in unseen:
            given[j, : len(revision.priors[j])] = revision.at_start(j)[:, None]
        self._marginalised = Marginalised(np.isin(np.arange(len(start)), unseen), given)
        self.trail: Trail = []
        self._marginalise(start)
        self._compile(start)

    def _compile(self, start: States) -> None:
        """Call the compiled steps that a run may first need in its middle."""
        states, weights, aspects = start[None].copy(), self._types.prior[None], np.arange(1)
        with_truth(states, self._task.known, start)
        any_unknown(states, self._task.sizes)
        as_held(states, start, self._task.sizes)
        self._types.uptake(1.0)
        expected = Expected(np.arange(1), np.ones(1), states, np.ones(1, np.bool_))
        patch = truth_patch(aspects, start)
        fixed, sizes = self._task.fixed, self._ignorance.sizes
        follow_press(states, weights.copy(), expected, fixed, sizes, patch, self._keys, 1)
        self._revision.compile(states)

    def update(self, seen: Observation) -> Posterior:
        self.trail = []
        for aspect, rate in self._fading if seen.seconds else ():
            self._predict_disclosure(aspect, -expm1(-rate * seen.seconds), self._nothing)
        if seen.choice != NOTHING and self._model.parameters.insight:
            self._predict_insight(seen.before)
        for hint in seen.hints:
            self._revision.note_hint(hint, seen.before)
        for reading in seen.readings or map(Reading, seen.hints):
            self._predict_reading(reading, seen.before)
        for look in seen.looks:
            self._predict_disclosure(look.aspects, look.chance, seen.before)
        if seen.press != NOTHING:
            self.trail.append(self._hypotheses(seen.before))
        surprise = self._condition_on_choice(seen) if seen.choice != NOTHING else 0.0
        if seen.press != NOTHING:
            self._predict_press(seen)
        states, weights = self._factors[0]
        if any_wrong(states, seen.after, self._known):
            self._replace(0, with_truth(states, self._task.known, seen.after), weights)
        if len(seen.changes.aspects):
            self._predict_disclosure(seen.changes.aspects, seen.changes.chance, seen.after)
        if self._ignorance.anywhere:
            self._predict_suspicion(seen)
        self._marginalise(seen.after)
        if self._task.senses and not seen.glance:  # she reads them once a turn
            self._predict_senses(seen.after)
        if seen.press != NOTHING:
            self._predict_drift()
        now = self._hypotheses(seen.after)
        states, weights, unknown = self._ignorance.spread(
            *now.sample(self._model.parameters.samples)
        )
        shares = point_masses(len(weights))
        return Posterior(weights, shares, states, now.mean, surprise, now, unknown=unknown)

    def fork(self) -> "Bank":
        """An independent copy. It shares the arrays, which are replaced and never written to."""
        other = copy(self)
        other._revision, other._factors = copy(self._revision), copy(self._factors)
        return other

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        """[factor]: how many hypotheses and person types it has."""
        return [factor.weights.shape for factor in self._factors]

    def _hypotheses(self, truth: States) -> Hypotheses:
        now, rest = self._now, (self._owner, self._marginalised, self._parts)
        if now is None or now.truth is not truth or now.marginalised is not self._marginalised:
            rows = stacked(self._factors, self._owner, truth)
            self._now = now = Hypotheses(self._types, truth, *rows, *rest)
        return now

    def _replace(self, f: int, states: States, weights: Floats) -> None:
        self._factors[f], self._now = Factor(states, weights), None

    def _holding(self, aspects: Ints) -> Iterable[tuple[int, Ints]]:
        """Each factor that holds any of these aspects, and which of them."""
        if len(self._factors) == 1:
            return [(0, aspects)]
        owners = self._owner[aspects]
        if len(factors := set(owners.tolist())) == 1:
            return [(f, aspects) for f in factors - {0}]
        return [(f, aspects[owners == f]) for f in sorted(factors - {0})]

    def _states(self, f: int, context: States) -> States:
        """The hypotheses of factor f, with the values of `context` in all other factors."""
        states = self._factors[f].states
        return with_truth(states, self._owner != f, context) if f else states

    def _condition_on_choice(self, seen: Observation) -> float:
        """Returns the surprise, -log p(choice | all that came before)."""
        now = self._hypotheses(seen.before)
        if now.split:
            chances, others = likelihoods(now, seen)
            likelihood = self._model.with_dawdling(chances, seen)
            self._condition_factors(others, now, likelihood)
            likelihood = likelihood[:1].copy()
        else:
            likelihood = self._types.likelihood(now.held, now.listed[1], seen)
        states, weights = self._factors[0]
        weights, rows, chance = condition_on(weights, likelihood, TYPE_FLOOR)
        self._replace(0, states, weights)
        self.trail.append(Transition(0, len(rows), rows, rows, likelihood))
        return -log(chance)

    def _condition_factors(self, factors: list[int], now: Hypotheses, likelihood: Floats) -> None:
        """Bayes' rule for each type by itself, since only factor 0 learns about the types."""
        first = now.first
        means = np.add.reduceat(now.weights * likelihood, first[:-1]) / now.weights[0]
        relative, rows = likelihood / np.repeat(means, np.diff(first), axis=0), np.arange(first[-1])
        for f in factors:
            states, weights = self._factors[f]
            own, count = relative[first[f] : first[f + 1]], len(states)
            self._replace(f, states, weights * own)
            self.trail.append(Transition(f, count, rows[:count], rows[:count], own))

    def _predict(self, f: int, patches: States, chances: Floats) -> None:
        """One prediction step of factor f, with the arguments of `branch`."""
        cap = self._model.parameters.hypotheses
        self._step(f, *branch(*self._factors[f], patches, chances, self._keys, cap))

    def _step(
        self, f: int, states: States, weights: Floats, source: Ints, target: Ints, factors: Floats
    ) -> None:
        self.trail.append(Transition(f, len(self._factors[f].states), source, target, factors))
        self._replace(f, states, weights)

    def _predict_disclosure(self, aspects: Ints, chance: float | Floats, truth: States) -> None:
        """She takes on `truth` about these aspects with this chance, which may be [type]."""
        for j in self._apart.intersection(aspects.tolist()):
            given = (1 - chance) * self._marginalised.given[j]
            given[truth[j]] += chance
            aspects = aspects[aspects != j]
            self._marginalised = self._marginalised.changed(j, given)
        for f, own in self._holding(aspects):
            if any_wrong(self._factors[f].states, truth, own):
                self._predict(f, truth_patch(own, truth), np.array(chance, np.float64, ndmin=3))

    def _predict_suspicion(self, seen: Observation) -> None:
        """She may doubt what has changed under a cover, as she knows that she was not watching."""
        missed = (seen.before != seen.after) & (self._ignorance.suspect > 0)
        if seen.press != NOTHING:
            missed[_touched(self._task, seen.press)] = False
        if len(aspects := np.flatnonzero(missed & self._task.covered(seen.after))):
            self._predict_disclosure(aspects, self._model.parameters.suspect, self._nothing)

    def _predict_reading(self, reading: Reading, truth: States) -> None:
        """If she takes a hint in, she is as likely to at any moment of its reading time."""
        if reading.now > reading.before:
            uptake = self._types.uptake(reading.hint.chance)
            chance = uptake * (reading.now - reading.before) / (1 - uptake * reading.before)
            self._predict_disclosure(reading.hint.aspects, chance, truth)

    def _predict_insight(self, truth: States) -> None:
        """She may find out by herself what a hint would tell her."""
        task, chance = self._task, self._model.parameters.insight
        wrong = 1 - self._hypotheses(truth).mean[task.offsets[:-1] + truth]
        doubted = (wrong > LEAST_DOUBT) & task.matters(truth)
        # Not a hint whose rule she has right, as that would correct a fault once for each rule.
        telling = task.hint_aspects @ doubted & ~(task.hint_aspects @ (task.fixed & ~doubted))
        for h in np.flatnonzero(telling).tolist():
            self._predict_disclosure(task.hints[h].aspects, chance, truth)

    def _predict_press(self, seen: Observation) -> None:
        """She learns from the press's outcome, and applies its effects to her belief."""
        task, cap = self._task, self._model.parameters.hypotheses
        touched, refutes = _touched(task, seen.press), can_refute(task, seen.press)
        if refutes or len(self._factors) > 1:
            concerned = involved(task.action_rules, seen.press, task.known, seen.before)
            if refutes:
                tries = tried(task, seen.press)
                self._predict_try(tries[(self._joint & concerned)[tries]], seen)
            if len(self._factors) > 1:
                touched = concerned.nonzero()[0]
        for f, own in self._holding(touched[self._joint[touched]]):
            states, rules, sizes = self._states(f, seen.before), task, task.sizes
            if self._ignorance.anywhere and any_unknown(states, sizes):
                rules = self._ignorance.follows
            held = as_held(states, seen.before, sizes)
            outcomes = expected_outcomes(rules, held, seen.press, seen.after)
            kept = task.fixed | (self._owner != f) if f else task.fixed
            # If she did what she believed impossible, she sees how things really stand.
            patch, weights = truth_patch(own, seen.after), self._factors[f].weights
            step = follow_press(states, weights, outcomes, kept, sizes, patch, self._keys, cap)
            self._step(f, *step)

    def _predict_try(self, aspects: Ints, seen: Observation) -> None:
        if (identified := self._revision.note_try(aspects, seen)) is None:
            return
        for f, own in self._holding(aspects):
            states = self._states(f, seen.before)
            if revision := self._revision.after_try(states, own, identified, seen):
                self._predict(f, *revision)

    def _predict_senses(self, truth: States) -> None:
        """She revises her belief for each sense in turn whose reading contradicts it."""
        revision = self._revision
        percept = revision.perceive(truth, self._joint)
        for s, j in self._sensed:
            if found := revision.finding_out(self._factors[self._owner[j]].states, s, j, percept):
                self._predict(self._owner[j], *found)
        if len(self._factors) > 1:
            self._predict_senses_apart(percept)
            return
        contradicted = revision.contradicted(states := self._factors[0].states, percept)
        for s in sorted(set(contradicted.nonzero()[0].tolist())):
            if self._factors[0].states is not states:
                contradicted = revision.contradicted(states := self._factors[0].states, percept)
            if len(rows := contradicted[s].nonzero()[0]):
                self._predict(0, *revision.after_sense(states, rows, s, percept, self._joint))

    def _predict_senses_apart(self, percept: Percept) -> None:
        """For each factor, with the others at their likeliest, since a sense may read many."""
        now, revision = self._hypotheses(percept.truth), self._revision
        firsts = now.first[:-1]
        contradicted = revision.contradicted(
            in_context(now.states, now.first, now.owner, now.mode), percept
        )
        for s in np.flatnonzero(contradicted.any(axis=1)).tolist():
            read = self._task.senses[s].aspects
            wrong = contradicted[s] & (now.states[:, read] != now.truth[read]).any(axis=1)
            # A contradiction of the likeliest state may need every other factor to go along.
            along = np.add.reduceat(now.masses * contradicted[s], firsts)
            along = np.clip(along, FLOOR, 1) if contradicted[s, 0] else np.ones(len(firsts))
            for f in np.flatnonzero(np.logical_or.reduceat(wrong, firsts)).tolist():
                states, joint = self._states(f, now.mode), self._joint & (self._owner == f)
                if len(rows := revision.contradicted(states, percept)[s].nonzero()[0]):
                    patches, chances = revision.after_sense(states, rows, s, percept, joint)
                    self._predict(f, patches, chances * along.prod() / along[f])

    def _predict_drift(self) -> None:
        """With an aspect's chance `drift`, she draws its value anew."""
        revision = self._revision
        for j in self._drifting:
            if j not in self._apart:
                self._predict(self._owner.item(j), revision.value_patches[j], revision.drift(j))

    def _marginalise(self, truth: States) -> None:
        """Marginalise out the fixed aspects that no longer matter, and bring back those that do."""
        matters = self._task.matters(truth)
        if matters.tobytes() == self._matters:
            return
        self._matters, needed = matters.tobytes(), matters | ~self._task.fixed
        for j in np.flatnonzero(~needed & ~self._marginalised.mask).tolist():
            if j in self._revision.priors:
                states, weights = self._factors[f := self._owner[j]]
                joint = np.full((len(self._revision.priors[j]), weights.shape[1]), 1e-300)
                np.add.at(joint, states[:, j], weights)
                self._marginalised = self._marginalised.changed(j, joint / joint.sum(axis=0))
                self._predict(f, truth_patch(np.array([j]), truth), np.ones((1, 1, 1)))
        if len(self._factors) == 1:
            self._make_room(needed, truth)
        for j in np.flatnonzero(self._marginalised.mask & needed).tolist():
            patches = self._revision.value_patches[j]
            chances = self._marginalised.given[j, : len(patches)][None].copy()
            self._predict(self._owner[j], patches, chances)
            self._marginalised = self._marginalised.changed(j, None)
        self._joint = ~self._marginalised.mask  # [aspect]: whether the hypotheses hold its value
        self._apart = set(np.flatnonzero(self._marginalised.mask).tolist())  # the others

    def _make_room(self, needed: Bools, truth: States) -> None:
        """Split, if many `needed` aspects are in doubt and their combinations overflow."""
        priors = self._revision.priors
        counts = [self._revision.count(j) for j in priors if needed[j]]
        many = len(counts) > FEW_RULES
        if not (many or self._task.plans_rules_apart):
            return
        self._parts = parts = partition(self._task, priors)
        self._now = None
        if many and prod(counts) > self._model.parameters.hypotheses:
            self._owner, self._factors = parts, self._factors * (parts.max() + 1)
            self.trail.append(Split())
            for f in range(len(self._factors) if len(self._factors[0].states) > 1 else 0):
                others = np.flatnonzero(parts != f)
                self._predict(f, truth_patch(others, truth), np.ones((1, 1, 1)))
