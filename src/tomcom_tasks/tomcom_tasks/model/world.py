"""One run of a task: its true state, and the steps that change it."""

from collections.abc import Sequence
from copy import copy
from itertools import pairwise

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.records import (
    HUMAN,
    ROBOT,
    WORLD,
    Attempt,
    Evidence,
    Pause,
    Press,
    Step,
    TaskState,
)
from tomcom_ros.core.seeds import Stream, generator
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.doubts import knowledge_at_start
from tomcom_tasks.model.parts import OutcomeName
from tomcom_tasks.model.rules import Rules, apply, fitting, match, match_all
from tomcom_tasks.model.task import EVENT, Task, draw_outcome


def draw_event(task: Task, state: States, seed: int, number: int) -> States | None:
    """The state after the run's event with this number, or None if none fits."""
    rules = task.event_rules
    if not (cases := [case for case in match_all(rules, state[None])[0].tolist() if case >= 0]):
        return None
    case = generator(seed, Stream.EVENTS, number).choice(cases)
    return _after(rules, state, rules.likeliest[case])


def _after(rules: Rules, state: States, outcome: int) -> States:
    rows, outcomes = np.zeros(1, np.int64), np.array([outcome], np.int64)
    return np.asarray(apply(rules, state[None], rows, outcomes)[0])


class World:
    """One run of a task, with its true `state`.

    The same seed, presses and reported outcomes give the same steps. It keeps no time: an event of
    the task's clock is a press by the actor `world`, and a `Schedule` says when that is due.
    """

    def __init__(self, task: Task, seed: int) -> None:
        self.task = task
        self.step = 0
        self.reward = 0.0
        self.outcome = ""  # the name of the last step's, if the task lists outcomes for it
        self.fired = np.zeros(len(task.clock), np.int64)  # [event of the clock]: how often
        self._seed = seed
        self._events = 0
        self._stamp = 0  # of the last step
        self.state = self._after_events(task.begin(seed))
        self.knowledge = knowledge_at_start(task, self.state)

    @property
    def done(self) -> bool:
        return bool(self.task.done(self.state[None])[0])

    @property
    def plans(self) -> Task:
        """The task with the values that hold for the number of events that are left."""
        return self.task.after_events(self._events)

    def offered(self) -> list[int]:
        """The actions of both actors that have a lit button."""
        if self.done:
            return []
        offered = np.flatnonzero(self.task.offered(self.state[None])[0]).tolist()
        return [action for action in offered if action != self.task.wait]

    def possible_events(self) -> list[int]:
        """The events of the clock that could fire now, if their time had come."""
        task = self.task
        if not task.clock or self.done:
            return []
        fits = np.flatnonzero(fitting(task.clock_rules, self.state[None])[0]).tolist()
        return [i for i in fits if self.fired[i] < task.clock[i].limit]

    def loss(self, press: Press) -> float:
        """What the choice gives up, whatever its luck. Raises `InputError` as `press` does."""
        return self._loss(press.actor, self._action(press))

    def _loss(self, actor: str, action: int) -> float:
        losses = self.plans.losses(self.state, actor)
        return float(losses[action - self.task.actions_of(actor).start])

    def attempt(self, press: Press) -> Attempt | None:
        """The outcomes among which a lab would decide, or None if it has none to decide."""
        names = self._outcomes(press)
        if len(names) < 2 or names[0].drawn:
            return None
        return Attempt(
            stamp=press.stamp,
            step=self.step + 1,
            actor=press.actor,
            action=press.action,
            outcomes=tuple(each.name for each in names),
            labels=tuple(each.label for each in names),
            source=press.source,
            sequence=press.sequence,
        )

    def press(self, press: Press, pauses: Sequence[Pause] = (), outcome: str = "") -> Step:
        """Take an action. One that is not offered raises `InputError` and changes nothing.

        `pauses` are the run's marks in their order. A task's clock stands still in a pause.
        `outcome` names how the action turned out; without it, that is drawn from the seed.
        """
        action = EVENT if press.actor == WORLD else self._action(press)
        loss = 0.0 if press.actor == WORLD else self._loss(press.actor, action)
        after, reward, self.outcome = self._play(press, action, pauses, outcome)
        self.state = self._after_events(after)
        self.step += 1
        self.reward += reward
        self._stamp = press.stamp
        step = Step(
            stamp=press.stamp,
            step=self.step,
            actor=press.actor,
            action=press.action,
            reward=reward,
            loss=loss,
            state=self.task.decode(self.state),
            source=press.source,
            sequence=press.sequence,
        )
        step, self.knowledge = self.knowledge.judge(step)
        return step

    def retake(
        self, past: Step | Evidence, pauses: Sequence[Pause] = (), outcome: str = ""
    ) -> Step:
        """Take a recorded step again, with this outcome or one that explains its record."""
        press = Press(stamp=past.stamp, actor=past.actor, action=past.action)

        def fits(name: str) -> bool:
            step = copy(self).press(press, pauses, name)
            earned = past.reward if isinstance(past, Step) else step.reward
            return (step.state, step.reward) == (past.state, earned)

        if names := [each.name for each in self._outcomes(press)]:
            outcome = outcome or next(filter(fits, ["", *names]), "")
        return self.press(press, pauses, outcome)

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

    def _action(self, press: Press) -> int:
        if press.actor not in (HUMAN, ROBOT):
            cure = f"{HUMAN}, {ROBOT} or {WORLD}" if self.task.clock else f"{HUMAN} or {ROBOT}"
            raise InputError(f"'{press.actor}' is no actor. Write {cure}.")
        action = self.task.action_number(press.actor, press.action)
        task = self.task
        lit = task.takes_late_presses if self.done else task.offered(self.state[None])[0, action]
        if action == task.wait or not lit:
            raise InputError(self._refusal(press))
        return action

    def _outcomes(self, press: Press) -> list[OutcomeName]:
        """Those that the task lists for the press in this state, as in `Task.outcomes`."""
        task, rules = self.task, self.task.action_rules
        if press.actor == WORLD or not task.outcome_names:
            return []
        action = self._action(press)
        case = match(rules, self.state[None], action, action + 1)[0, 0]
        numbers = range(*rules.first_outcome[case : case + 2])
        return [task.outcome_names[i] for i in numbers if i in task.outcome_names]

    def _play(
        self, press: Press, action: int, pauses: Sequence[Pause], outcome: str
    ) -> tuple[States, float, str]:
        """The state before any event, the reward, and the name of the outcome."""
        task, names = self.task, [each.name for each in self._outcomes(press)]
        folded = [name.casefold() for name in names]
        if outcome and outcome.casefold() not in folded:
            cure = f"It has: {', '.join(names)}." if names else "Nothing is left to chance there."
            where = f"'{press.action}' after step {self.step}"
            raise InputError(f"'{outcome}' is no outcome of {where}. {cure}")
        if press.actor == WORLD:
            return self._fire(press.action), 0.0, ""
        drawn = ""
        if names:
            _, chances, after, rewards = task.outcomes(self.state[None], action)
            if outcome:
                i = folded.index(outcome.casefold())
                return after[i], float(rewards[i]), names[i]
            drawn = names[draw_outcome(chances, self._seed, self.step)]
        seconds = self._seconds_until(press.stamp, pauses)
        return *task.play(self.state, action, self._seed, self.step, seconds), drawn

    def _fire(self, name: str) -> States:
        task, names = self.task, [event.name for event in self.task.clock]
        if name not in names:
            cure = suggest(name, names) if names else f"Write {HUMAN} or {ROBOT} as the actor."
            raise InputError(f"The clock of {task.name} has no event '{name}'. {cure}")
        if (event := names.index(name)) not in self.possible_events():
            why = "its 'when' does not hold"
            if self.fired[event] >= task.clock[event].limit:
                why = "it has reached its limit"
            why = "the task is over" if self.done else why
            raise InputError(f"'{name}' cannot happen after step {self.step}: {why}.")
        self.fired = self.fired + (np.arange(len(names)) == event)  # anew, as copies share it
        rules = task.clock_rules
        return _after(rules, self.state, rules.likeliest[rules.first_case[event]])

    def _seconds_until(self, stamp: int, pauses: Sequence[Pause]) -> float:
        """Since the last step, without the pauses. The clock starts at the first step."""
        paused = 0
        for begin, end in pairwise(pauses):
            if begin.paused:
                paused += max(0, min(end.stamp, stamp) - max(begin.stamp, self._stamp))
        return max(0, stamp - self._stamp - paused) / NANOSECONDS if self.step else 0.0

    def _refusal(self, press: Press) -> str:
        if self.done:
            return f"The task is over before '{press.action}'. End with step {self.step}."
        actions = [self.task.actions[i] for i in self.offered()]
        names = ", ".join(a.name for a in actions if a.actor == press.actor) or "nothing"
        return f"The {press.actor} cannot '{press.action}' after step {self.step}, only: {names}."

    def _after_events(self, state: States) -> States:
        """Let the world make its own moves, such as a new order."""
        while self._events < self.task.event_limit:
            if (after := draw_event(self.task, state, self._seed, self._events)) is None:
                break
            state = after
            self._events += 1
        return state
