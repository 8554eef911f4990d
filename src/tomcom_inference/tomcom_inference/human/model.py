"""The model of the person: what she perceives, what her actions seem worth, and how she picks."""

from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from tomcom_inference.filters.bank.merging import distinct, hash_keys, hash_states
from tomcom_inference.filters.interface import NOTHING, Observation, Posterior
from tomcom_inference.human.choice import ChoiceRule, action_chances
from tomcom_inference.human.ignorance import Ignorance, held_states
from tomcom_inference.human.priors import Carried, with_priors
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.gambles import consequences, gambles
from tomcom_tasks.model.task import Task
from tomcom_tasks.pomdp.person_values import solved_values

FLOOR = 1e-6  # the least probability; 0 has no logit, and no evidence could raise it
LEAST_LIKELIHOOD = 1e-12  # keeps the surprise finite when no belief explains her choice
MAX_PERCEPTS = 256
MAX_SIGHTS = 16  # outcomes of one action that she tells apart at depth 2
FEW_RULES = 5  # up to which all that she may have wrong at once are weighed together


class HumanModel:
    """What a filter is built from: the task, the run's parameters, and her rule of choice."""

    def __init__(self, task: Task, parameters: Parameters) -> None:
        self.task = task
        self.parameters = parameters
        self.aspects = with_priors(task, parameters.priors)  # a filter takes its priors from here
        self.carried = Carried.parse(task, parameters.carried)
        self._may_not_know = any(
            a.unsure != 0 or a.fading != 0 or a.suspect != 0 for a in task.aspects
        )
        self.action_count = len(task.actions_of(HUMAN))
        # [sense]: the chance of the right reading, and of each wrong one.
        self.right_reading = np.clip([s.reliability for s in task.senses], FLOOR, 1 - FLOOR)
        others = np.array([sense.readings - 1 for sense in task.senses])
        self.wrong_reading = (1 - self.right_reading) / others
        self._plans = solved_values(task) if parameters.person_values == "solver" else None
        deep = parameters.person_depth == 2 and not self._plans
        self._percepts = self._all_percepts() if deep else None
        self.terms_are_q = not deep and not self._plans
        self._sights = _most_sights(task) if deep else 1
        self._bearing: tuple[bytes, Bools] = b"", task.fixed  # the latest, with its state
        percepts, second_actions = 1, 1
        if self._percepts is not None:
            percepts, second_actions = self._sights * len(self._percepts), self.action_count
        elif self._plans:  # whole plans take the place of second actions
            second_actions = self._plans(task.start[None]).shape[-1]
        self.rule = ChoiceRule(parameters.rationality, parameters.lapse, percepts, second_actions)
        # [previous action, next action]: logits. The last row is zeros, for the index NOTHING.
        habits = task.habit_logits(parameters.habit_weights)
        self.habits = np.vstack([habits, np.zeros(self.action_count)])

    def _all_percepts(self) -> Ints:
        counts = [sense.readings for sense in self.task.senses]
        if prod(counts) > MAX_PERCEPTS:
            raise InputError(
                f"{self.task.name}: at depth 2 she would weigh more than {MAX_PERCEPTS} "
                "percepts. Set person_depth to 1, or use fewer senses."
            )
        return np.array(list(product(*map(range, counts))), np.int64)

    def percept_chance(self, readings: Ints, percepts: Ints) -> Floats:
        """p(percepts | the true readings). Both are [..., sense], and they broadcast."""
        by_sense = np.where(readings == percepts, self.right_reading, self.wrong_reading)
        return np.asarray(by_sense.prod(axis=-1))

    def q_values(self, held: States) -> Floats:
        """[state, action]: what each action is worth on what she knows."""
        if (rows := self._unsure_rows(held)) is None:
            return self.task.q_values(held)
        q = np.empty((len(held), self.action_count))
        q[rows] = self.ignorance.plans.q_values(held[rows])
        if not rows.all():
            q[~rows] = self.task.q_values(held[~rows])
        return q

    @cached_property
    def ignorance(self) -> Ignorance:
        """Its first use may solve the task anew."""
        return Ignorance(self.task, self.aspects, self.parameters)

    def _unsure_rows(self, held: States) -> Bools | None:
        """[state]: whether she does not know something in it. None if that is so in none."""
        if not self._may_not_know:
            return None
        rows = np.asarray((held == self.task.sizes).any(axis=1))
        return rows if rows.any() else None

    def terms(self, states: States) -> Floats:
        """[state, (action, percept, second action)], whose average gives any belief's values.

        With t the average over a belief, Q(a) is the sum over percepts of the largest t among
        second actions. At depth 1 only the first axis is left, and t is Q.

        A held state's values already count on all that she will find out, at either depth.
        """
        if self.terms_are_q:
            return self.q_values(states)
        if (rows := self._unsure_rows(states)) is None:
            return self._deep_terms(states)
        terms = np.zeros((len(states), self.action_count, *self.rule[2:]))
        terms[rows, :, 0] = self.q_values(states[rows])[:, :, None]
        if not rows.all():
            terms[~rows] = self._deep_terms(states[~rows]).reshape(-1, *terms.shape[1:])
        return terms.reshape(len(states), -1)

    def _deep_terms(self, states: States) -> Floats:
        task = self.task
        if self._plans:
            return self._plans(states).reshape(len(states), -1)
        assert self._percepts is not None
        count = self.action_count
        terms = np.zeros((len(states), count, self._sights, len(self._percepts), count))
        for action in range(count):
            rows, chances, after, rewards = consequences(task, states, action)
            if action == task.wait:
                # Waiting costs its loss, and shows her no more than a press would.
                rewards = (task.q_values(states)[:, action] - task.value(states))[rows]
            values = chances[:, None] * (rewards[:, None] + task.q_values(after))
            perceived = self.percept_chance(task.readings(after)[:, None], self._percepts)
            parts = perceived[:, :, None] * values[:, None, :]
            if gambles(task)[action] or len(rows) > len(states):
                np.add.at(terms[:, action], (rows, self._sights_of(states[rows], after)), parts)
            else:
                terms[:, action, 0] = parts
        terms[task.done(states)] = 0.0
        return terms.reshape(len(states), -1)

    def _sights_of(self, before: States, after: States) -> Ints:
        """[outcome]: a number for its `known` aspects, among those with the same ones before."""
        known = self.task.known
        _, origins = np.unique(before * known, axis=0, return_inverse=True)
        seen = np.column_stack([origins.ravel(), after * known])
        pairs, numbers = np.unique(seen, axis=0, return_inverse=True)
        ranks = np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0])
        return np.asarray(np.minimum(ranks, self._sights - 1)[numbers.ravel()])

    def advantages(self, states: States, truth: States) -> Floats:
        """[state, offered action]: its value less that of her best, if she holds the state."""
        firsts, numbers = distinct(hash_states(states, hash_keys(len(truth))))
        values = self.terms(states[firsts])
        if not self.terms_are_q:
            values = values.reshape(len(firsts), -1, *self.rule[2:]).max(axis=3).sum(axis=2)
        values = values[:, self.offered(truth)]
        return np.asarray((values - values.max(axis=1, keepdims=True, initial=-np.inf))[numbers])

    def bearing(self, truth: States) -> Bools:
        """[aspect]: whether an unlisted belief about it can lead her astray in this state.

        If many rules matter, one can only where another of its values changes her best actions.
        """
        task = self.task
        if self._bearing[0] != truth.tobytes():
            bearing = task.matters(truth)
            rules = np.flatnonzero(bearing & task.fixed & ~task.known)
            if len(rules) > FEW_RULES:
                sizes = np.diff(task.offsets)[rules]
                aspects, starts = np.repeat(rules, sizes), np.cumsum(sizes) - sizes
                rows, varied = np.arange(len(aspects)), np.tile(truth, (len(aspects) + 1, 1))
                varied[rows, aspects] = rows - np.repeat(starts, sizes)
                best = self.advantages(varied, truth) >= -TIE
                bearing[rules] = np.logical_or.reduceat((best[:-1] != best[-1]).any(axis=1), starts)
            self._bearing = truth.tobytes(), bearing
        return self._bearing[1]

    def offered(self, truth: States) -> Bools:
        """[action]: what she can choose. She sees the lit buttons, so the truth decides."""
        return self.task.offered(truth[None])[0, : self.action_count]

    def chances(self, terms: Floats, truth: States, previous: int = NOTHING) -> Floats:
        """[belief, action]: p(action | belief), from each belief's average of `terms`."""
        return action_chances(self.rule, terms, self.offered(truth), self.habits[previous])

    def predict(self, posterior: Posterior, truth: States, previous: int = NOTHING) -> Floats:
        """[action]: the posterior predictive distribution of her next action."""
        held = held_states(self.task, posterior.states, posterior.unknown)
        terms = posterior.shares @ self.terms(held)
        return posterior.weights @ self.chances(terms, truth, previous)

    def dawdle(self, seen: Observation) -> float:
        """The chance that she makes this choice whatever she believes: only waiting has one."""
        return self.parameters.dawdle if seen.choice == self.task.wait else 0.0

    def likelihood(self, terms: Floats, seen: Observation) -> Floats:
        """[belief]: p(`seen.choice` | belief), from each belief's average of `terms`.

        It is above 0. Do not ask when she made no choice.
        """
        chances = self.chances(terms, seen.before, seen.previous)[:, seen.choice]
        return self.with_dawdling(chances, seen)

    def with_dawdling(self, chances: Floats, seen: Observation) -> Floats:
        """The likelihood of her choice, from its chance under the choice rule."""
        if dawdle := self.dawdle(seen):
            chances = dawdle + (1 - dawdle) * chances
        return np.maximum(chances, LEAST_LIKELIHOOD)

    def log_likelihood_gradient(
        self, belief: Floats, share: Floats, states: States, seen: Observation
    ) -> tuple[float, Floats]:
        """The log-likelihood of her choice, and its gradient by the belief's logarithms."""
        terms = self.terms(states)
        expected = share @ terms
        likelihood = float(self.likelihood(expected[None], seen)[0])
        # Each maximum is linear near the belief: keep the second action that attains it.
        shape = (self.action_count, *self.rule[2:])
        best = expected.reshape(shape).argmax(axis=-1)[None, ..., None]
        values = np.take_along_axis(terms.reshape(-1, *shape), best, axis=-1).sum(axis=(2, 3))
        offered, habit = self.offered(seen.before), self.habits[seen.previous]
        (softmax,) = action_chances(self.rule._replace(lapse=0.0), expected[None], offered, habit)
        by_value = -softmax[seen.choice] * softmax
        by_value[seen.choice] += softmax[seen.choice]
        by_value *= self.rule.rationality * (1 - self.rule.lapse) * (1 - self.dawdle(seen))
        by_state = share * ((values - share @ values) @ by_value) / likelihood
        entries = (self.task.offsets[:-1] + states).ravel()
        gradient = np.bincount(entries, np.repeat(by_state, states.shape[1]), len(belief))
        return float(np.log(likelihood)), gradient.astype(np.float64)


def _most_sights(task: Task) -> int:
    """An upper bound on the outcomes of one action of hers that differ in the `known` aspects."""
    counts = np.diff(task.action_rules.first_outcome[task.action_rules.first_case])
    counts *= 1 + len(task.planned_events)
    hers = (counts * gambles(task))[: len(task.actions_of(HUMAN))]
    return int(np.clip(hers.max(), 1, MAX_SIGHTS))
