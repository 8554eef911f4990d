"""Offers of help as the task sees them: what help is possible, and how she answers."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import (
    ACCEPT,
    ACCEPTED,
    BUTTONS_PER_BOARD,
    DECLINE,
    DECLINED,
    HUMAN,
    IGNORED,
    NEXT_ACTION,
    OFFER,
    OVERTAKEN,
    PERSON_BOARD,
    ROBOT,
    SHARED_BOARD,
    WORLD,
    Answer,
    Hint,
    Light,
    Press,
    Step,
)
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.gambles import intended
from tomcom_tasks.model.task import Task
from tomcom_tasks.screen.buttons import lights

ANSWERS = {ACCEPT: ACCEPTED, DECLINE: DECLINED}
# The appearance of their buttons, by the screen's word for each.
_ANSWER_LIGHTS = {
    "accept": {"action": ACCEPT, "colour": "#30b46c", "shape": "circle", "key": "Enter"},
    "decline": {"action": DECLINE, "colour": "#e5484d", "shape": "cross", "key": "Backspace"},
}
HELP_SECONDS = 15  # she waits no longer for help that she has accepted


def takeover(task: Task, state: States, action: int) -> int | None:
    """The robot's action that has the same effect here as this one of hers, if both go well."""
    actions = np.array([action, *task.actions_of(ROBOT)])
    after, _, offered = intended(task, state, actions)
    same = np.flatnonzero((offered & (after == after[0]).all(axis=1) & (actions != action))[1:])
    if not (offered[0] and len(same)):
        return None
    return int(actions[1 + same[task.q_values(state[None], ROBOT)[0, same].argmax()]])


def due_steps(task: Task, state: States) -> list[int]:
    """Her best presses, without those that the robot would make unasked."""
    if task.done(state[None])[0]:
        return []
    robots = task.best_actions(state, ROBOT).tolist()
    best = [action for action in task.best_actions(state, HUMAN).tolist() if action != task.wait]
    return [action for action in best if not robots or takeover(task, state, action) not in robots]


def offer_text(task: Task, state: States, name: str) -> str:
    """An offer to show the step must not name it, since that would be the help already."""
    action = task.action_number(HUMAN, name)
    if takeover(task, state, action) is None:
        return task.say("offer_to_show")
    return task.say("offer_to_do", action=task.actions[action].label)


@lru_cache(maxsize=8)
def answer_lights(task: Task) -> tuple[Light, ...]:
    """Two free buttons of her own or the shared board, or else the last two of her own."""
    used = {(light.board, light.button) for light in lights(task, range(len(task.actions)))}
    own, shared = ([(b, n) for n in range(BUTTONS_PER_BOARD)] for b in (PERSON_BOARD, SHARED_BOARD))
    free = [[place for place in board if place not in used] for board in (own, shared)]
    chosen = next(places for places in (*free, own) if len(places) >= 2)[-2:]
    return tuple(
        Light(actor=HUMAN, label=task.say(word), board=board, button=button, **_ANSWER_LIGHTS[word])
        for word, (board, button) in zip(_ANSWER_LIGHTS, chosen, strict=True)
    )


class OpenOffer:
    """The offer that awaits her answer, if any. It stays open until an `Answer` closes it."""

    def __init__(self) -> None:
        self.hint: Hint | None = None
        self._ended: set[str] = set()

    def shown(self, hint: Hint) -> None:
        if hint.name == OFFER and hint.id not in self._ended and self.hint is None:
            self.hint = hint

    def press(self, press: Press, step: int) -> Answer:
        """`press` is of one of the `ANSWERS`. One from before the offer was meant for another."""
        if self.hint is None or press.stamp < self.hint.stamp or press.actor != HUMAN:
            raise InputError("No offer of help awaits this answer.")
        answer = _answer(self.hint, ANSWERS[press.action], press.stamp, step)
        return replace(answer, source=press.source, sequence=press.sequence)

    def lapse(self, now: int, step: int) -> Answer | None:
        hint = self.hint
        if hint is None or abs(now - hint.stamp) < hint.seconds * NANOSECONDS:
            return None
        return _answer(hint, IGNORED, now, step)

    def overtake(self, stamp: int, step: int) -> Answer | None:
        """The task has ended or paused, or she has got on by herself."""
        return _answer(self.hint, OVERTAKEN, stamp, step) if self.hint else None

    def watch(self, step: Step, done: bool) -> Answer | None:
        """The task's end or a right press of hers overtakes the offer; other steps do not."""
        over = done or (step.actor == HUMAN and not step.loss)
        return self.overtake(step.stamp, step.step - 1) if over else None

    def close(self, answer: Answer) -> None:
        self._ended.add(answer.offer)
        self.hint = None


class AcceptedHelp:
    """The time from her acceptance until the robot has moved or has shown her the step."""

    def __init__(self) -> None:
        self._accepted: Answer | None = None
        self._given = 0  # the stamp of the latest help, which may arrive before her acceptance

    def under_way(self, now: int) -> bool:
        accepted = self._accepted
        if accepted is None or self._given >= accepted.stamp:
            return False
        return abs(now - accepted.stamp) < HELP_SECONDS * NANOSECONDS

    def answered(self, answer: Answer) -> None:
        self._accepted = answer if answer.kind == ACCEPTED else None

    def step(self, step: Step) -> None:
        if step.actor != WORLD:
            self._given = step.stamp

    def shown(self, hint: Hint) -> None:
        if hint.name == NEXT_ACTION:
            self._given = hint.stamp

    def end(self) -> None:
        self._accepted = None


def _answer(hint: Hint, kind: str, stamp: int, step: int) -> Answer:
    return Answer(stamp=stamp, step=step, offer=hint.id, action=hint.action, kind=kind)
