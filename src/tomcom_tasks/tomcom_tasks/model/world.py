"""One run of a task: its true state, and the steps that change it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT, Evidence, Pause, Press, Step, TaskState
from tomcom_ros.core.seeds import Stream, generator
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.rules import apply, match_all
from tomcom_tasks.model.task import Task


class World:
    """One run of a task, with its true `state`.

    The same seed and the same presses give the same steps, which is how a node catches up.
    """

    def __init__(self, task: Task, seed: int) -> None:
        self.task = task
        self.step = 0
        self.reward = 0.0
        self._seed = seed
        self._events = 0
        self._stamp = 0  # of the last step
        self.state = self._after_events(task.begin(seed))

    @property
    def done(self) -> bool:
        return bool(self.task.done(self.state[None])[0])

    def offered(self) -> list[int]:
        """The actions of both actors that have a lit button."""
        if self.done:
            return []
        offered = np.flatnonzero(self.task.offered(self.state[None])[0]).tolist()
        return [action for action in offered if action != self.task.wait]

    def press(self, press: Press, pauses: Sequence[Pause] = ()) -> Step:
        """Take an action. One that is not offered raises `InputError` and changes nothing.

        `pauses` are the run's marks in their order. A task's clock stands still in a pause.
        """
        task = self.task
        if press.actor not in (HUMAN, ROBOT):
            raise InputError(f"'{press.actor}' is no actor. Write {HUMAN} or {ROBOT}.")
        action = task.action_number(press.actor, press.action)
        if action not in self.offered():
            raise InputError(self._refusal(press))
        loss = task.losses(self.state, press.actor)[task.actions_of(press.actor).index(action)]
        seconds = self._seconds_until(press.stamp, pauses)
        after, reward = task.play(self.state, action, self._seed, self.step, seconds)
        self.state = self._after_events(after)
        self.step += 1
        self.reward += reward
        self._stamp = press.stamp
        return Step(
            stamp=press.stamp,
            step=self.step,
            actor=press.actor,
            action=press.action,
            reward=reward,
            loss=float(loss),
            state=task.decode(self.state),
            source=press.source,
            sequence=press.sequence,
        )

    def first_evidence(self, stamp: int = 0) -> Evidence:
        """Evidence number 0. Ask before the first press."""
        return Evidence(stamp=stamp, number=0, step=0, state=self.task.decode(self.state))

    def describe(self, stamp: int) -> TaskState:
        return TaskState(
            stamp=stamp,
            step=self.step,
            aspects=tuple(aspect.name for aspect in self.task.aspects),
            values=self.task.decode(self.state),
            reward=self.reward,
            done=self.done,
        )

    def _seconds_until(self, stamp: int, pauses: Sequence[Pause]) -> float:
        """Since the last step, without the pauses. The clock starts at the first step."""
        spans = ((a.stamp, b.stamp) for a, b in pairwise(pauses) if a.paused)
        paused = sum(max(0, min(end, stamp) - max(begin, self._stamp)) for begin, end in spans)
        return max(0, stamp - self._stamp - paused) / NANOSECONDS if self.step else 0.0

    def _refusal(self, press: Press) -> str:
        if self.done:
            return f"The task is over before '{press.action}'. End with step {self.step}."
        actions = [self.task.actions[i] for i in self.offered()]
        names = ", ".join(a.name for a in actions if a.actor == press.actor) or "nothing"
        return f"The {press.actor} cannot '{press.action}' after step {self.step}, only: {names}."

    def _after_events(self, state: States) -> States:
        """Let the world make its own moves, such as a new order."""
        rules = self.task.event_rules
        while self._events < self.task.event_limit:
            cases = match_all(rules, state[None])[0]
            if cases.max(initial=-1) < 0:
                break
            case = generator(self._seed, Stream.EVENTS, self._events).choice(cases[cases >= 0])
            state = apply(rules, state[None], np.zeros(1, np.int64), rules.likeliest[[case]])[0]
            self._events += 1
        return state
