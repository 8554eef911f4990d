"""Who chooses between waiting, offering and helping: the shared planner, or a baseline."""

from collections import Counter
from functools import lru_cache
from typing import Protocol

import numpy as np

from tomcom_inference.action_states.estimator import Estimate
from tomcom_inference.action_states.hmm import (
    ACTIVITY,
    HELP_NEEDED,
    IN_PROGRESS,
    LOWEST,
    SIZES,
)
from tomcom_inference.action_states.model import Acceptance, OfferModel
from tomcom_planner.offers import problem
from tomcom_planner.offers.problem import AGREED, ASK, REPLIES, UNWILLING, WAIT, WILLING
from tomcom_ros.core.records import ACCEPTED, DECLINED, IGNORED
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.pomdp.solver import action_vectors

ROUNDS = 20  # of point-based value iteration
REFUSALS = {ACCEPTED: 0.0, DECLINED: 1.0, IGNORED: 0.5}  # how much of a refusal each reply is


class Strategy(Protocol):
    def reset(self, action: int) -> None:
        """A new step is due."""

    def focus(self, estimate: Estimate) -> int:
        """Of the steps that are due, the one with which she may need help."""

    def observe(self, estimate: Estimate, action: int) -> None:
        """An evidence has passed without an offer."""

    def observe_reply(self, action: int, reply: str) -> None:
        """An offer has had one of the `REPLIES`."""

    def action_values(self) -> tuple[Floats, str]:
        """The value of each of the problem's `ACTIONS`, and why."""


class Willingness:
    """A Beta posterior from her replies. One about the action in question counts twice."""

    def __init__(self, prior: Acceptance) -> None:
        self._prior = prior
        self._replies: Counter[tuple[int, str]] = Counter()

    def count(self, action: int, reply: str) -> None:
        self._replies[action, reply] += 1

    def chance(self, action: int) -> float:
        yes, no = self._prior.accepted, self._prior.declined
        for (about, reply), count in self._replies.items():
            yes += count * (1 + (about == action)) * (reply == ACCEPTED)
            no += count * (1 + (about == action)) * REFUSALS[reply]
        return yes / (yes + no)


@lru_cache(maxsize=8)
def _solved(model: OfferModel, raw: bool) -> tuple[Floats, Floats]:
    """The observation model [action state, reading], and the alpha vectors [state, action, plan].

    One solution serves every acceptance, since that mostly changes only the initial belief.
    """
    sensor = problem.symbols(model.hmm) if raw else problem.confusion(model.hmm)
    starts = [problem.problem(model, sensor, p).start for p in np.linspace(0.1, 0.9, 5)]
    stuck = np.outer(np.linspace(0, 1, 11), np.eye(problem.COUNT)[WILLING[HELP_NEEDED]])
    stuck[:, UNWILLING[HELP_NEEDED]] = 1 - stuck.sum(axis=1)
    beliefs = np.vstack([starts, stuck, np.eye(problem.COUNT)[AGREED]])
    return sensor, action_vectors(problem.problem(model, sensor, 0.5), beliefs, ROUNDS)


class SharedPlanner:
    """It observes the estimated action state, or if `raw` the four features themselves."""

    def __init__(self, model: OfferModel, *, raw: bool) -> None:
        self._model, self._raw = model, raw
        self._sensor, self._plans = _solved(model, raw)
        self._willingness = Willingness(model.acceptance)
        self.reset(0)

    def reset(self, action: int) -> None:
        self._acceptance = self._willingness.chance(action)
        self._pomdp: Pomdp = problem.problem(self._model, self._sensor, self._acceptance)
        self._belief = self._pomdp.start

    def focus(self, estimate: Estimate) -> int:
        busy = estimate.chances[:, [IN_PROGRESS, HELP_NEEDED]].sum(axis=1)
        activity = estimate.features.values[:, ACTIVITY] if self._raw else busy
        return max(estimate.features.due, key=lambda action: activity[action])

    def observe(self, estimate: Estimate, action: int) -> None:
        reading = estimate.chances[action].argmax()
        if self._raw:
            reading = np.ravel_multi_index(tuple(estimate.features.values[action] - LOWEST), SIZES)
        belief = self._pomdp.update(self._belief, WAIT, len(REPLIES) + int(reading))
        # The step is still due, so it is not finished.
        belief[problem.FINISHED] = 0.0
        self._belief = belief / belief.sum() if belief.any() else self._pomdp.start

    def observe_reply(self, action: int, reply: str) -> None:
        self._willingness.count(action, reply)
        self._acceptance = self._willingness.chance(action)
        self._pomdp = problem.problem(self._model, self._sensor, self._acceptance)
        self._belief = self._pomdp.update(self._belief, ASK, REPLIES.index(reply))

    def action_values(self) -> tuple[Floats, str]:
        belief = self._belief
        wanted, unwanted = belief[WILLING[HELP_NEEDED]], belief[UNWILLING[HELP_NEEDED]]
        working = belief[WILLING[IN_PROGRESS]] + belief[UNWILLING[IN_PROGRESS]]
        reason = (
            f"She needs help and wants it with chance {wanted:.0%}, needs it and wants none "
            f"{unwanted:.0%}, is getting on {working:.0%}, and means something else "
            f"{max(0.0, 1 - wanted - unwanted - working):.0%}. "
            f"Her acceptance is {self._acceptance:.0%}."
        )
        return np.tensordot(belief, self._plans, 1).max(axis=1), reason


class Always:
    """It offers at each idle tick at which a step is due, and learns nothing."""

    _choice = WAIT

    def reset(self, action: int) -> None:
        self._choice = WAIT

    def focus(self, estimate: Estimate) -> int:
        return estimate.features.due[0]

    def observe(self, estimate: Estimate, action: int) -> None:
        if self._choice != problem.HELP:
            self._choice = WAIT if estimate.situation.evidence.actor else ASK

    def observe_reply(self, action: int, reply: str) -> None:
        self._choice = problem.HELP if reply == ACCEPTED else WAIT

    def action_values(self) -> tuple[Floats, str]:
        return np.eye(len(problem.ACTIONS))[self._choice], "This policy offers in each pause."
