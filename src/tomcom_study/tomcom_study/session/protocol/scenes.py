"""The scenes of a FetchFruit study, and the actor's paths in them, which the plan freezes."""

from dataclasses import dataclass
from functools import lru_cache
from math import dist
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, TypeAdapter

from tomcom_ros.files.document import MistakeError, Section
from tomcom_sim.fetch_fruit import actor
from tomcom_sim.fetch_fruit.room import FRUIT_HIGH, FRUIT_LOW, LEAST_APART, STEP_SECONDS, in_view
from tomcom_sim.fetch_fruit.scenarios import SCENARIOS

FETCH_FRUIT = "fetch_fruit"
Motion = Literal["original", "false_projective", "public_self"]
MOTIONS = {generator.__name__: generator for generator in actor.GENERATORS.values()}
STILL_SECONDS, AFTER_SECONDS = 1.5, 1.0  # for which the picture stands before and after the motion
NEAREST = 3.0  # metres; the picture does not show the floor before that

Spot = tuple[
    Annotated[float, Field(ge=FRUIT_LOW[0], le=FRUIT_HIGH[0])],
    Annotated[float, Field(ge=NEAREST, le=FRUIT_HIGH[1])],
]


class Scene(Section):
    """Each fruit's place, in metres to her right and ahead of her."""

    target: Spot
    other: Spot
    filler: bool = False


PUBLISHED = {
    name: Scene(target=each.fruits[0].tolist(), other=each.fruits[1].tolist())
    for name, each in SCENARIOS.items()
}
# The paper has four fillers, and does not give their layouts.
FILLERS = {
    "Filler-1": Scene(target=(-1.0, 5.5), other=(0.6, 3.5), filler=True),
    "Filler-2": Scene(target=(0.6, 3.2), other=(-1.2, 5.5), filler=True),
    "Filler-3": Scene(target=(-0.8, 4.5), other=(2.5, 5.0), filler=True),
    "Filler-4": Scene(target=(2.6, 5.0), other=(-0.7, 3.5), filler=True),
}


@dataclass(frozen=True)
class Film:
    """A scene with each motion's path: x, y and heading at every step."""

    fruits: tuple[tuple[float, float], ...]  # the target first
    seen: tuple[bool, ...]
    filler: bool
    paths: dict[str, list[tuple[float, float, float]]]

    @property
    def analysed(self) -> bool:
        """As in the paper, not if she sees neither fruit, since she can then only guess."""
        return any(self.seen) and not self.filler

    def seconds(self, motion: str) -> float:
        return (len(self.paths[motion]) - 1) * STEP_SECONDS


_FILMS = TypeAdapter(dict[str, Film])


def films_text(scenes: dict[str, Scene]) -> str:
    """What the plan holds in place of a task file."""
    films = {}
    for name, scene in scenes.items():
        if dist(scene.target, scene.other) < LEAST_APART - 1e-9:
            raise MistakeError(("scenes", name), f"Put the fruits {LEAST_APART:g} m apart or more.")
        try:
            films[name] = _film(scene.target, scene.other, scene.filler)
        except RuntimeError:
            raise MistakeError(("scenes", name), "The actor misses this fruit. Move it.") from None
    if not any(film.analysed for film in films.values()):
        raise MistakeError(("scenes",), "Add a scene that is no filler, with a fruit in her view.")
    return _FILMS.dump_json(films).decode()


@lru_cache(maxsize=128)
def _film(target: tuple[float, float], other: tuple[float, float], filler: bool) -> Film:
    fruits, paths = np.array([target, other]), {}
    for motion, generator in MOTIONS.items():
        # Rounded, so that another computer finds the same plan.
        poses = actor.fetch(fruits, 0, generator).poses[:, :3].round(3) + 0.0
        paths[motion] = [(x, y, heading) for x, y, heading in poses.tolist()]
    return Film((target, other), tuple(in_view(fruits).tolist()), filler, paths)


@lru_cache(maxsize=8)
def parse_films(text: str) -> dict[str, Film]:
    return _FILMS.validate_json(text)
