"""Which button each action has, and its appearance. Both stay the same for the whole run.

What both partners can do lies on the shared board, and the rest on each one's own. Actions that are
never offered together may share a button. A button's colour follows from its place on its board.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product

import numpy as np

from tomcom_ros.core.records import (
    BUTTONS_PER_BOARD,
    HUMAN,
    PERSON_BOARD,
    ROBOT,
    ROBOT_BOARD,
    SHARED_BOARD,
    Light,
)
from tomcom_tasks.model.arrays import Bools
from tomcom_tasks.model.rules import effects
from tomcom_tasks.model.task import Task

COLOURS = (
    "#e5484d", "#3e8bff", "#30b46c", "#f5c518", "#a05cf0",
    "#f78c1f", "#1fc8d4", "#f266b5", "#e8ecf2",
)  # fmt: skip
SHAPES = ("circle", "square", "triangle", "diamond", "star", "hexagon", "cross")
KEYS = "1234567890qwertyuiopasdfghjklzxcvbnm"
OWN_BOARD = {HUMAN: PERSON_BOARD, ROBOT: ROBOT_BOARD}

Button = tuple[str, int]


def lights(task: Task, actions: Iterable[int]) -> tuple[Light, ...]:
    """The lights of some of the task's actions."""
    every = _all_lights(task)
    return tuple(every[number] for number in actions)


def actions_without_button(task: Task, touch: bool = False) -> list[str]:
    """The actions for which the boards have no room. With `touch`, hers need none."""
    needing = task.actions_of(ROBOT) if touch else range(len(task.actions))
    every = lights(task, (number for number in needing if number != task.wait))
    return [light.action for light in every if not light.board]


@lru_cache(maxsize=8)
def _all_lights(task: Task) -> list[Light]:
    taken = {action.key.lower() for action in task.actions}
    spare = iter(key for key in KEYS if key not in taken)
    buttons = _Layout(task).buttons
    every = []
    for number, action in enumerate(task.actions):
        board, button = buttons.get(number, ("", number))
        # Equal colours on her two boards differ in shape.
        shape = button + 3 * (board == SHARED_BOARD)
        every.append(
            Light(
                actor=action.actor,
                action=action.name,
                label=action.label,
                colour=COLOURS[button % len(COLOURS)],
                shape=SHAPES[shape % len(SHAPES)],
                key=action.key or (next(spare, "") if action.actor == HUMAN else ""),
                board=board,
                button=button if board else 0,
            )
        )
    return every


class _Layout:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._allowed = [self._values_allowed(number) for number in range(len(task.actions))]
        hers, _ = effects(task.action_rules, 0, len(task.actions_of(HUMAN)))
        # Aspects that cannot change while the robot reaches for a button.
        self._steady = np.ones(len(task.aspects), np.bool_)
        self._steady[[*hers, *task.set_by_world]] = False
        self.buttons: dict[int, Button] = {}
        self._users: dict[Button, list[int]] = {}
        robots = {task.actions[number].name: number for number in task.actions_of(ROBOT)}
        for number in task.actions_of(HUMAN):
            shared = robots.get(task.actions[number].name)
            if shared is not None and (self._allowed[number] == self._allowed[shared]).all():
                self._place([number, shared], SHARED_BOARD)
        # With `touch` she needs no board, so the robot has first pick of the shared one.
        for actor in (ROBOT, HUMAN) if task.parameters.touch else (HUMAN, ROBOT):
            for number, board in product(task.actions_of(actor), (OWN_BOARD[actor], SHARED_BOARD)):
                if number not in self.buttons and number != task.wait:
                    self._place([number], board)

    def _values_allowed(self, action: int) -> Bools:
        """[belief entry]: whether any case of the action allows that value."""
        rules = self._task.action_rules
        cases = np.arange(*rules.first_case[action : action + 2])
        return np.asarray((rules.passes[cases // 64] >> (cases % 64)[:, None] & 1).any(axis=0))

    def _exclusive(self, one: int, other: int) -> bool:
        task = self._task
        common = np.logical_or.reduceat(
            self._allowed[one] & self._allowed[other], task.offsets[:-1]
        )
        # The robot's button must keep its meaning whatever the person does during a reach.
        reached_for = ROBOT in (task.actions[one].actor, task.actions[other].actor)
        return bool((~common & (self._steady | (not reached_for))).any())

    def _place(self, actions: list[int], board: str) -> None:
        """Take the least used button whose actions are never offered together with these."""
        buttons = [(board, number) for number in range(BUTTONS_PER_BOARD)]
        for button in sorted(buttons, key=lambda button: len(self._users.get(button, []))):
            users = self._users.setdefault(button, [])
            if all(self._exclusive(action, user) for action in actions for user in users):
                users += actions
                self.buttons |= dict.fromkeys(actions, button)
                return
