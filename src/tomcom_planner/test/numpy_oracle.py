"""The planner's equations in plain NumPy: the reference for its values, and for its speed.

Nothing is pruned. Each distinct state is looked up once, in one batch for each step ahead, and
beliefs meet the tables in matrix products. See docs/reference/method.md for the equations.

Axes: i belief, k believed state, a and b first and second action, y percept, d group; m and n are
the first and second hint sent, u and v the sets of aspects taken in. Hint 0 is silence.
"""

from itertools import compress, product

import numpy as np

from tomcom_inference import Posterior, Situation
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, SILENCE
from tomcom_tasks.model.arrays import Floats, Ints, States
from tomcom_tasks.model.checking import uncovered
from tomcom_tasks.model.gambles import assumed, consequences, gambles

FLOOR = 1e-6
TIE = 1e-9
KEYS = np.random.default_rng(0).integers(2**63, size=1000)


def option_values(situation: Situation, parameters: Parameters) -> dict[str, float]:
    """G for silence and for each hint that matters, less V* of the true state."""
    oracle = _Oracle(situation, parameters)
    values = oracle.values(situation.posterior, situation.last_press) + oracle.saved
    if parameters.leaf == "debt":
        task, truth = situation.task, situation.truth
        right = situation.posterior.mean[task.offsets[:-1] + truth]
        costs = parameters.hint_cost * task.hint_costs(truth[None])[0]
        least = np.array([right[hint.aspects].min() for hint in task.hints])
        values[1:] -= parameters.caution * (costs * least)[oracle.relevant]
    return dict(zip(oracle.names, values.tolist(), strict=True))


def decision(values: dict[str, float]) -> str:
    """The best hint, or "". Ties go to silence, and then to the earlier hint."""
    highest = max(values.values())
    best = next(name for name, value in values.items() if value >= highest - TIE)
    return "" if best == SILENCE else best


class _Oracle:
    def __init__(self, situation: Situation, parameters: Parameters) -> None:
        self.task = task = situation.task
        self.parameters, self.truth = parameters, situation.truth
        self.rationality = situation.rationality
        self.knowledge = situation.knowledge
        self.checks = np.zeros((1, 1), np.bool_)  # [true state, action], for the last action
        self.held, self.model, self.rules = situation.held, situation.model, task
        if situation.posterior.unknown is not None:
            self.rules = situation.model.ignorance.follows
        self.actions = np.array(task.actions_of(HUMAN))
        matters = task.matters(self.truth)
        self.relevant = np.array([matters[hint.aspects].any() for hint in task.hints], np.bool_)
        hints = list(compress(task.hints, self.relevant))
        self.names = [SILENCE, *(hint.name for hint in hints)]
        about = [frozenset(), *(frozenset(hint.aspects.tolist()) for hint in hints)]
        disclosures, aspects = list(dict.fromkeys(about)), range(len(self.truth))
        self.discloses = np.array([[j in told for j in aspects] for told in disclosures])
        self.uptake = np.array([1.0, *map(situation.uptake, hints)])
        self.taken = np.zeros((len(about), len(disclosures)))  # [m, u]
        self.taken[range(len(about)), list(map(disclosures.index, about))] = self.uptake
        self.taken[:, 0] += 1 - self.uptake
        self.debt = parameters.debt * (parameters.leaf == "debt")
        correctors = [tuple(j in told and task.fixed[j] for told in about) for j in aspects]
        distinct = [each for each in dict.fromkeys(correctors) if any(each) and self.debt]
        self.corrects = np.array(distinct, np.bool_).reshape(-1, len(about))  # [d, m]
        groups = [[each == own for own in correctors] for each in distinct]
        self.groups = np.array(groups, np.bool_).reshape(-1, len(aspects))  # [d, aspect]
        unlisted = [min(1, situation.unlisted[list(told)].sum()) for told in about]
        self.saved = self.debt * self.uptake * unlisted
        if (held := situation.posterior.suspected) is not None and parameters.leaf == "debt":
            self.saved += (
                task.turn_cost * self.uptake * [min(1, held[list(t)].sum()) for t in about]
            )

    def values(self, posterior: Posterior, last_press: int) -> Floats:
        task, truth, weights = self.task, self.truth, posterior.weights
        states, told = self.unique(np.where(self.discloses[:, None], truth, self.held))
        means = posterior.shares @ self.table(states)[told]  # [u, i, column]
        first = weights[:, None] * self.policy(means, truth[None], np.array([last_press]))
        loss, cost = self.losses(truth[None])[0], self.costs(truth[None])[0]
        if self.knowledge.has_doubts:
            self.checks = self.knowledge.checks[None]
            loss = loss * ~self.knowledge.checks
        if self.parameters.planner_depth == 1:
            chance, false = (np.tensordot(self.taken, x, 1) for x in self.totals(first, means))
            return np.asarray(self.leaf(chance[None], false[None], truth[None])[0] - cost)

        # Each outcome of each action that she can take, in the true state and every believed one.
        acts = np.flatnonzero(task.offered(truth[None])[0, self.actions])
        truths, luck = task.steps(truth[None], acts)[0][:, 0], np.ones(len(acts))
        if gambles(task).any():
            ways = [consequences(task, truth[None], a) for a in acts]
            _, lucks, reached, _ = zip(*ways, strict=True)
            acts = np.repeat(acts, list(map(len, lucks)))
            truths, luck = np.concatenate(reached), np.concatenate(lucks)
        after, _, possible = self.rules.steps(states, acts)
        for x in np.flatnonzero(gambles(self.rules)[acts]):
            after[x] = assumed(self.rules, states, acts[x], truths[x])[0]
        after = np.where(task.known, truths[:, None], after)
        if self.rules is not task:
            found = (after == np.diff(task.offsets)) & uncovered(task, truths)[:, None]
            after = np.where(found, truths[:, None], after)
        if self.knowledge.has_doubts:
            later = (self.knowledge.after(HUMAN, *each) for each in zip(acts, truths, strict=True))
            self.checks = np.array([each.checks for each in later])
        likelihood = self.percept(self.readings(after), task.readings(truths)[:, None])
        likelihood = likelihood * np.where(possible, 1, FLOOR)
        beliefs = posterior.shares * likelihood[:, told][:, :, None]  # [a, u, i, k]
        beliefs /= beliefs.sum(axis=-1, keepdims=True)

        twice = np.where(self.discloses[:, None], truths[:, None, None], after[:, None])
        states, retold = self.unique(twice)
        rows = retold[:, :, told].swapaxes(1, 2)  # [a, u, v, k]
        table = self.table(states)
        # One first action at a time, which keeps the gathered table in the processor's cache.
        means = np.stack([b[:, None] @ table[r] for b, r in zip(beliefs, rows, strict=True)])
        previous = np.where(acts == task.wait, last_press, acts)
        so_far = (first[:, :, acts] * luck).transpose(2, 0, 1)  # [a, u, i]
        both = so_far[:, :, None, :, None] * self.policy(means, truths, previous)
        chance, false = (self.sent(x) for x in self.totals(both, means))
        p = so_far.sum(axis=-1) @ self.taken.T  # [a, m]
        second = self.leaf(chance, false, truths)
        future = (second - p[:, :, None] * self.costs(truths)[:, None]).max(axis=-1)
        return np.asarray(-cost - loss[acts] @ p + ~task.done(truths) @ future)

    def sent(self, x: Floats) -> Floats:
        """From [a, u, v, ...] to [a, m, n, ...]."""
        by_second = self.taken @ x.reshape(*x.shape[:3], -1)
        by_first: Floats = self.taken @ by_second.reshape(*x.shape[:2], -1)
        return by_first.reshape(len(x), len(self.names), len(self.names), *x.shape[3:])

    def totals(self, joint: Floats, means: Floats) -> tuple[Floats, Floats]:
        """Over all beliefs: each action's chance, and that together with each false belief."""
        wrong = means[..., means.shape[-1] - len(self.groups) :]
        return joint.sum(axis=-2), joint.swapaxes(-1, -2) @ wrong

    def costs(self, truths: States) -> Floats:
        """[true state, m]."""
        factors = self.task.hint_costs(truths)[:, self.relevant]
        return np.hstack([np.zeros((len(truths), 1)), self.parameters.hint_cost * factors])

    def leaf(self, chance: Floats, false: Floats, truths: States) -> Floats:
        """Minus her last action's loss, and minus each debt unless that action ends the task."""
        each = (len(truths), *[1] * (chance.ndim - 2))
        after = self.task.steps(truths, self.actions)[0].swapaxes(0, 1)
        ends = 1.0 * self.task.done(after.reshape(-1, len(self.truth))).reshape(len(truths), -1)
        for a in np.flatnonzero(gambles(self.task)[self.actions]):
            rows, luck, reached, _ = consequences(self.task, truths, a)
            ends[:, a] = np.bincount(rows, luck * self.task.done(reached))
        goes_on = 1 - ends.reshape(*each, -1)
        prices = self.costs(truths) / np.maximum(self.uptake, 1e-300)
        caps = np.where(self.corrects & (self.uptake > 0), prices[:, None], self.debt).min(axis=-1)
        correcting = caps.reshape(*each, 1, len(self.groups)) * chance[..., None]
        owed = np.minimum(correcting, self.debt * false).sum(axis=-1) * goes_on
        losses = self.losses(truths) * ~self.checks
        return np.asarray(-(chance * losses.reshape(*each, -1) + owed).sum(axis=-1))

    def policy(self, means: Floats, truths: States, previous: Ints) -> Floats:
        """pi(a | b): a softmax with habits and lapses, over what the true state offers."""
        p, count = self.parameters, len(self.actions)
        q = means[..., : means.shape[-1] - len(self.groups)]
        if p.person_depth == 2:
            q = q.reshape(*q.shape[:-1], count, -1, count).max(axis=-1).sum(axis=-1)
        shape = (len(truths), *[1] * (q.ndim - 2), count)
        offered = self.task.offered(truths)[:, :count].reshape(shape)
        habits = self.task.habit_logits({})
        habit = np.where(previous[:, None] >= 0, habits[previous], 0).reshape(shape)
        pi: Floats = self.rationality * q + np.where(offered, habit, -np.inf)
        pi -= pi.max(axis=-1, keepdims=True)
        np.exp(pi, out=pi)
        pi *= (1 - p.lapse) / pi.sum(axis=-1, keepdims=True)
        pi += p.lapse * offered / offered.sum(axis=-1, keepdims=True)
        return pi

    def table(self, states: States) -> Floats:
        """[state, column]: all that is averaged over a belief. The last columns flag groups."""
        wrong = ((states != self.truth) & (states != np.diff(self.task.offsets))) @ self.groups.T
        if not (unsure := (states == np.diff(self.task.offsets)).any(axis=1)).any():
            return np.hstack([self.sure_table(states), wrong])
        table = self.sure_table(np.where(unsure[:, None], self.truth, states))
        by_action = table.reshape(len(states), len(self.actions), -1)
        by_action[unsure] = 0  # what she does not know is valued alike at both depths
        by_action[unsure, :, : len(self.actions)] = self.model.q_values(states[unsure])[..., None]
        return np.hstack([by_action.reshape(table.shape), wrong])

    def sure_table(self, states: States) -> Floats:
        task, q = self.task, self.task.q_values(states)
        if self.parameters.person_depth == 2:
            after, reward, _ = task.steps(states, self.actions)
            if task.wait is not None:
                reward[task.wait] = q[:, task.wait] - task.value(states)
            then = task.q_values(after.reshape(-1, len(self.truth))).reshape(*reward.shape, -1)
            returns = np.where(task.done(states)[:, None], 0, reward[..., None] + then)
            percepts = np.array(list(product(*(range(s.readings) for s in task.senses))))
            seen = self.percept(self.readings(after)[:, :, None], percepts)
            q = self.with_gambles(np.einsum("aky,akb->kayb", seen, returns), states, percepts)
        return q

    def with_gambles(self, table: Floats, states: States, percepts: Ints) -> Floats:
        """[k, (a, y, b)]. After a gamble her percept also holds the known aspects."""
        task, chancy = self.task, np.flatnonzero(gambles(self.task)[self.actions])
        if not len(chancy):
            return table.reshape(len(states), -1)
        sizes = np.diff(task.offsets)[task.known]
        by_sight = np.zeros((*table.shape[:2], sizes.prod(), *table.shape[2:]))
        by_sight[:, :, 0] = table
        for a in chancy:
            by_sight[:, a] = 0
            for k, luck, after, reward in zip(*consequences(task, states, a), strict=True):
                seen = self.percept(self.readings(after), percepts)
                returns = (reward + task.q_values(after[None])[0]) * ~task.done(states[k : k + 1])
                sight = np.ravel_multi_index(after[task.known], sizes)
                by_sight[k, a, sight] += luck * np.outer(seen, returns)
        return by_sight.reshape(len(states), -1)

    def percept(self, readings: Ints, percepts: Ints) -> Floats:
        """O(y | x), from what the senses should read in x."""
        right = np.clip([sense.reliability for sense in self.task.senses], FLOOR, 1 - FLOOR)
        wrong = (1 - right) / np.array([sense.readings - 1 for sense in self.task.senses])
        return np.asarray(np.where(readings == percepts, right, wrong).prod(axis=-1))

    def readings(self, states: States) -> Ints:
        flat = self.rules.readings(states.reshape(-1, len(self.truth)))
        return flat.reshape(*states.shape[:-1], len(self.task.senses))

    def losses(self, truths: States) -> Floats:
        return self.task.value(truths)[:, None] - self.task.q_values(truths)

    def unique(self, states: States) -> tuple[States, Ints]:
        """The distinct states, and each one's row among them. Random keys sort fastest."""
        flat = states.reshape(-1, len(self.truth))
        keys = flat @ KEYS[: len(self.truth)]
        _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
        return flat[first], rows.reshape(states.shape[:-1])
