"""The whole picture, and what has changed in it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tomcom_display.drawing.action_states import draw_action_states
from tomcom_display.drawing.arm import draw_arm, draw_reach
from tomcom_display.drawing.belief import draw_awareness, draw_belief
from tomcom_display.drawing.boards import Boards
from tomcom_display.drawing.screen import draw_gaze, draw_hint, draw_screen
from tomcom_display.drawing.shapes import Layer, Shape
from tomcom_ros.core.records import (
    ActionStates,
    Awareness,
    Belief,
    Evidence,
    Hint,
    Lights,
    ReachPlan,
    ScreenGaze,
)
from tomcom_tasks.model.task import Task

# By layer and id. None stands for a shape that is gone.
Changes = dict[tuple[str, int], Shape | None]


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """None stands for what is not known, or no longer so."""

    task: Task | None = None
    angles: tuple[float, ...] | None = None
    reach: ReachPlan | None = None
    lights: Lights | None = None
    gaze: ScreenGaze | None = None
    evidence: Evidence | None = None
    belief: Belief | None = None
    awareness: Awareness | None = None
    action_states: ActionStates | None = None
    hint: Hint | None = None


def _visible(now: Snapshot) -> tuple[bool, ...]:
    """[region], or empty while the evidence is not known to be of this task."""
    with suppress(ValueError):
        if now.task and now.evidence:
            return tuple(now.task.visible(now.task.encode(now.evidence.state)).tolist())
    return ()


class Picture:
    def __init__(self, major: int, boards: Boards) -> None:
        self._major, self._boards = major, boards
        self._layers: dict[str, Layer] = {}
        self._inputs: dict[str, tuple[object, ...]] = {}

    def update(self, now: Snapshot) -> Changes:
        """Draws only the layers whose inputs differ from the last ones."""
        boards, changes = self._boards, Changes()

        def layer(name: str, draw: Callable[..., Layer], *inputs: Any) -> None:
            if self._inputs.get(name) != inputs:
                old, new = self._layers.get(name, []), draw(*inputs)
                self._inputs[name], self._layers[name] = inputs, new
                for number, (before, after) in enumerate(zip_longest(old, new)):
                    if before != after:
                        changes[name, number] = after

        regions = now.task.regions if now.task else ()
        layer("table", lambda: boards.fixtures)
        layer("arm", draw_arm, self._major, now.angles)
        layer("reach", draw_reach, now.reach)
        layer("buttons", boards.draw_buttons, now.lights.lights if now.lights else ())
        attention = now.evidence.attention if now.evidence else ()
        layer("screen", draw_screen, regions, attention, _visible(now))
        layer("gaze", draw_gaze, now.gaze, boards)
        layer("hint", draw_hint, now.hint)
        layer("belief", draw_belief, now.belief, now.task.aspects if now.task else ())
        layer("action_states", draw_action_states, now.action_states)
        layer("awareness", draw_awareness, now.awareness, boards.head)
        return changes

    def whole(self) -> Changes:
        return {
            (name, number): shape
            for name, shapes in self._layers.items()
            for number, shape in enumerate(shapes)
            if shape is not None
        }
