"""The buttons by which she reports an outcome. They are lit while all of the task's are dark."""

from itertools import chain, repeat

from tomcom_ros.core.records import (
    BUTTONS_PER_BOARD,
    HUMAN,
    OUTCOME,
    PERSON_BOARD,
    SHARED_BOARD,
    Attempt,
    Light,
)
from tomcom_tasks.model.task import Task
from tomcom_tasks.screen.buttons import COLOURS, KEYS, SHAPES, lights

# Without red and green, which would seem to say which outcome is the good one.
NEUTRAL = (COLOURS[1], *COLOURS[3:])


def outcome_lights(task: Task, attempt: Attempt) -> tuple[Light, ...]:
    """Buttons and keys that the task leaves free come first, so that a double tap does nothing.

    Those of the press itself are never used.
    """
    every = lights(task, [a for a in range(len(task.actions)) if a != task.wait])
    (own,) = lights(task, [task.action_number(attempt.actor, attempt.action)])
    used = {(it.board, it.button) for it in every}
    typed = {it.key.lower() for it in every}
    places = [(b, n) for b in (PERSON_BOARD, SHARED_BOARD) for n in range(BUTTONS_PER_BOARD)]
    # The arm may still be at the shared board.
    places.sort(key=lambda place: (place[0] != PERSON_BOARD, place in used))
    places = [place for place in places if place != (own.board, own.button)]
    keys = sorted((key for key in KEYS if key != own.key.lower()), key=typed.__contains__)
    parts = (
        attempt.outcomes,
        attempt.labels,
        chain(places, repeat(("", 0))),
        chain(keys, repeat("")),
    )
    return tuple(
        Light(
            actor=HUMAN,
            action=OUTCOME + name,
            label=label,
            colour=NEUTRAL[i % len(NEUTRAL)],
            shape=SHAPES[i % len(SHAPES)],
            key=key,
            board=board,
            button=button,
        )
        for i, (name, label, (board, button), key) in enumerate(zip(*parts, strict=False))
    )
