"""What the `learned` policy knows about each hint. It reads what happened, and no filter."""

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.filters.interface import NOTHING
from tomcom_planner.policies.learning.learner import State
from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import TIE, Bools, Floats, States
from tomcom_tasks.model.task import Task

FEATURES = {
    "about": ("rule", "state"),
    "style": ("explanation", "flash"),
    "told": ("no", "yes"),
    "unseen": ("no", "yes"),
    "errors": ("0", "1", "2+"),
    "last": ("fine", "unexplained", "among others", "this alone"),
}
_FINE, _UNEXPLAINED, _AMONG_OTHERS, _ALONE = range(4)


class History:
    """Give it each observation in order. Its arrays have one entry for each of the task's hints."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._about = task.hint_aspects
        self._constant_features = [
            ("rule" if task.fixed[hint.aspects].all() else "state", hint.style)
            for hint in task.hints
        ]
        self._told = np.zeros(len(task.aspects), np.bool_)
        self._missed = np.zeros(len(task.aspects))  # the chance that she missed its last change
        self._former: dict[int, int] = {}  # the value before that change
        self._errors = np.zeros(len(task.hints), np.int64)
        self._last = np.zeros(len(task.hints), np.int64)
        self.matters = np.zeros(len(task.hints), np.bool_)
        self.just_told = np.zeros(len(task.hints), np.bool_)  # one of its aspects, by any hint
        self.losses: Floats = np.zeros(len(task.hints))  # her last choice's, where blamed

    def update(self, situation: Situation) -> None:
        seen, told = situation.seen, np.zeros_like(self._told)
        for hint in seen.hints:
            told[hint.aspects] = True
        self.just_told = self._about @ told
        self._told |= told
        self._missed[told] = self._errors[self.just_told] = self._last[self.just_told] = 0
        for look in seen.looks:
            self._missed[look.aspects] *= 1 - look.chance
        self.losses = np.zeros(len(self._about))
        if seen.choice == seen.press != NOTHING and not situation.press_loss:
            self._last[:] = _FINE  # also after a check
        elif seen.choice != NOTHING:
            self._assign_loss(seen.before, seen.choice)
        for j in seen.changes.aspects.tolist():
            self._former[j], self._told[j] = int(seen.before[j]), False
            self._missed[j] = not self._task.known[j]
        self.matters = self._about @ self._task.matters(seen.after)

    def _assign_loss(self, state: States, choice: int) -> None:
        self._last[:] = _FINE
        if not (loss := self._task.losses(state, HUMAN)[choice]):
            return
        explaining = self._explaining_aspects(state, choice)
        blamed = self._about @ explaining
        if blamed.any():
            self._errors += blamed
            self._last[blamed] = _ALONE if explaining.sum() == 1 else _AMONG_OTHERS
        else:
            blamed = self._about @ self._task.matters(state)
            self._last[blamed] = _UNEXPLAINED
        self.losses = loss * blamed

    def _explaining_aspects(self, state: States, choice: int) -> Bools:
        """[aspect]: whether her choice is optimal for its former value, or one of its prior."""
        task = self._task
        explaining = np.zeros(len(state), np.bool_)
        doubtful = self._about.any(axis=0) & task.matters(state) & ~task.known
        others = [
            (j, value)
            for j in doubtful.nonzero()[0].tolist()
            for value, chance in enumerate(task.aspects[j].prior.tolist())
            if value != state[j] and (chance or value == self._former.get(j))
        ]
        if others:
            aspects, values = np.array(others).T
            states = np.repeat(state[None], len(others), axis=0)
            states[np.arange(len(others)), aspects] = values
            returns = task.q_values(states, HUMAN)
            right = returns[:, choice] >= returns.max(axis=1) - TIE
            explaining[aspects[right & task.offered(states)[:, choice]]] = True
        return explaining

    def states(self) -> list[State]:
        """[hint]: its value of each of the `FEATURES`."""
        columns = (~(self._about @ ~self._told), self._about @ (self._missed > 0.5))
        told, unseen, errors, last = (FEATURES[n] for n in ("told", "unseen", "errors", "last"))
        numbers = np.array([*columns, np.minimum(self._errors, 2), self._last]).T.tolist()
        return [
            (*constant, told[t], unseen[u], errors[e], last[n])
            for constant, (t, u, e, n) in zip(self._constant_features, numbers, strict=True)
        ]
