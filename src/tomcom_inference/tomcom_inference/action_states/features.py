"""The four features of each of her actions, from the task and the evidence."""

from dataclasses import dataclass

import numpy as np

from tomcom_inference.belief.situation import Situation
from tomcom_inference.filters.interface import NOTHING
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import ACCEPTED, DECLINED, HUMAN, ROBOT, Evidence
from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.offers import due_steps, takeover
from tomcom_tasks.model.rules import touched
from tomcom_tasks.model.task import Task

UNRELATED, IDLE, RELATED = -1, 0, 1
# Shares of the time since the last evidence.
RELATED_SHARE = 0.2  # with her gaze on an action's regions, to be busy with it
UNRELATED_SHARE = 0.6  # with her gaze on other things, to be busy with those
TRACKED_SHARE = 0.5  # with any gaze, for the tracker to count as working
LIKELY = 0.25  # the chance that she presses it next, from which she may be doing an action


@dataclass(frozen=True)
class Features:
    """The actions are hers but for `wait`, in the task's order."""

    values: Ints  # [action, feature]
    due: list[int]
    progress: bool  # she has just made a step that was no error


class FeatureMaker:
    """Give it the situation after every evidence of a run."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._count = count = len(task.actions_of(HUMAN)) - (task.wait is not None)
        rules = task.action_rules
        self._sets = np.zeros((count, len(task.aspects)), np.bool_)
        self._regions = np.zeros((count, len(task.regions)))
        for action in range(count):
            first, last = rules.first_effect[rules.first_outcome[rules.first_case[action:][:2]]]
            self._sets[action, rules.effect_target[first:last]] = True
            about = touched(rules, action)
            self._regions[action] = [np.isin(r.aspects, about).any() for r in task.regions]
        self._effects: dict[int, tuple[Bools, States]] = {}  # what each last changed, and to what
        self._due: list[int] = []
        self._intended = np.zeros(count, np.bool_)  # the actions that she may be doing
        self._stamp = 0
        self._tracked = self._robot_acted = False

    def update(self, situation: Situation) -> Features:
        task, seen = self._task, situation.seen
        erred = situation.press_loss > 0
        due = due_steps(task, situation.truth)
        features = np.column_stack(
            [
                self._preconditions(situation),
                self._reaction(situation.evidence),
                self._activity(situation, erred),
                self._visible(situation, due),
            ]
        )
        self._due, self._stamp = due, situation.evidence.stamp
        self._intended = situation.prediction[: self._count] >= LIKELY
        self._intended[due] = True
        return Features(features.astype(np.int64), due, seen.press != NOTHING and not erred)

    def _preconditions(self, situation: Situation) -> Bools:
        posterior = situation.posterior
        possible = self._task.offered(posterior.states)[:, : self._count]
        return np.asarray(posterior.weights @ posterior.shares @ possible > 0.5)

    def _reaction(self, evidence: Evidence) -> Ints:
        """[action]: her reaction, for the offered action or else for all that she may intend."""
        self._robot_acted |= bool(evidence.offer or evidence.hints or evidence.dictated)
        value = {ACCEPTED: 1, DECLINED: -1}.get(evidence.answer, evidence.reaction)
        about = self._intended
        if evidence.offer:
            about = np.arange(self._count) == self._task.action_number(HUMAN, evidence.offer)
        reaction = np.asarray(about * value * self._robot_acted)
        self._robot_acted |= evidence.actor == ROBOT
        return reaction

    def _activity(self, situation: Situation, erred: bool) -> Ints:
        gaze, press = self._gaze(situation.evidence), situation.seen.press
        if press == NOTHING:
            return np.where(self._intended, gaze, UNRELATED)
        activity = np.full(self._count, UNRELATED)
        if erred:  # a wrong press that sets the same things was a try at the right one
            activity[[a for a in self._due if (self._sets[a] & self._sets[press]).any()]] = RELATED
        activity[press] = RELATED
        return activity

    def _gaze(self, evidence: Evidence) -> Ints:
        """[action]: her activity. If the tracker worked since her press, lost gaze is elsewhere."""
        seconds = (evidence.stamp - self._stamp) / NANOSECONDS - evidence.paused
        if seconds <= 0 or not evidence.number:
            return np.full(self._count, IDLE)
        attention = np.array(evidence.attention or [0.0] * len(self._task.regions))
        # A covered screen has no blind time either, so only a look shows that the tracker works.
        looked = bool(attention.any() or evidence.away or evidence.arm_attention)
        tracked = looked and evidence.blind < (1 - TRACKED_SHARE) * seconds
        self._tracked = tracked or (self._tracked and evidence.actor != HUMAN)
        own = self._regions @ attention
        other = attention.sum() - own + evidence.away + evidence.blind * self._tracked
        related, unrelated = own >= RELATED_SHARE * seconds, other >= UNRELATED_SHARE * seconds
        return np.select([related, unrelated], [RELATED, UNRELATED], IDLE)

    def _visible(self, situation: Situation, due: list[int]) -> Bools:
        """An action's effects show from when it is done until they are undone or due again."""
        task, seen, evidence = self._task, situation.seen, situation.evidence
        self._effects = {
            action: (changed, state)
            for action, (changed, state) in self._effects.items()
            if action not in due and changed.any() and (state == seen.after)[changed].all()
        }
        done = [] if seen.press == NOTHING else [seen.press]
        if evidence.actor == ROBOT:
            move = task.action_number(ROBOT, evidence.action)
            intended = np.flatnonzero(self._intended).tolist()
            done = [action for action in intended if takeover(task, seen.before, action) == move]
        for action in done:
            self._effects[action] = (seen.before != seen.after) & self._sets[action], seen.after
        return np.isin(np.arange(self._count), list(self._effects))
