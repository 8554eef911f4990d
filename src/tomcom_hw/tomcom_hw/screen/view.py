"""What one frame of the scene camera shows, and where a gaze point in it lands."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import cycle

import numpy as np

from tomcom_hw.screen.fit import Fit, NoFitError, fit_surface
from tomcom_hw.screen.layout import Layout, Surface
from tomcom_hw.screen.lens import Lens, Points
from tomcom_hw.screen.markers import ALTERED, PLAIN, Appearance, MarkerDetector, Picture
from tomcom_ros.core.records import CameraGaze, ScreenGaze

# For x and y of a look that is known to miss the screen, but has no place in its plane.
OFF_SCREEN = -1.0
# Of the frames that lack the screen, one in this many is searched for altered markers.
SEARCH_EVERY = 4


@dataclass(frozen=True)
class View:
    screen: Fit | None = None
    boards: dict[str, Fit] = field(default_factory=dict)
    trouble: str = ""  # why there is no screen


def unknown(sample: CameraGaze) -> ScreenGaze:
    return ScreenGaze(stamp=sample.stamp, known=False, confidence=0.0)


class Viewer:
    """Where plain markers show no screen, it finds mirrored or inverted ones in a few frames."""

    def __init__(self, layout: Layout, lens: Lens) -> None:
        self._layout, self._lens = layout, lens
        surfaces = [layout.screen, *layout.boards.values()]
        self._finder = MarkerDetector(
            layout.dictionary, [m.id for s in surfaces for m in s.markers]
        )
        self._altered: Appearance | None = None  # as the screen last appeared
        self._searches = cycle(
            [a for each in ALTERED for a in (*[None] * (SEARCH_EVERY - 1), each)]
        )

    def view(self, picture: Picture) -> View:
        (height, width), size = picture.shape[:2], self._lens.size
        if (width, height) != tuple(size):
            return View(trouble=f"frames are {width}x{height}, the lens is for {size[0]}x{size[1]}")
        plain = self._view(picture, PLAIN)
        if plain.screen:
            self._altered = None
            return plain
        boards = plain.boards  # printed, so they stay plain beside an inverted screen
        for appearance in filter(None, self._candidates()):
            altered = self._view(picture, appearance)
            boards = altered.boards | boards
            if altered.screen:
                self._altered = appearance
                return View(altered.screen, boards)
        return replace(plain, boards=boards)

    def _candidates(self) -> Iterator[Appearance | None]:
        yield self._altered
        yield next(self._searches)

    def _view(self, picture: Picture, appearance: Appearance) -> View:
        found = self._finder.find(picture, appearance)
        rays = self._lens.rays(list(found.values())).reshape(-1, 4, 2)
        seen = dict(zip(found, rays, strict=True))
        boards = {}
        for name, board in self._layout.boards.items():
            with suppress(NoFitError):  # boards are out of view most of the time
                boards[name] = fit_surface(board, seen)
        try:
            return View(fit_surface(self._layout.screen, seen), boards)
        except NoFitError as error:
            return View(None, boards, str(error))

    def locate(self, view: View, sample: CameraGaze) -> ScreenGaze:
        if not sample.known or not (view.screen or view.boards):
            return unknown(sample)
        ray = self._lens.rays((sample.x, sample.y))
        if not np.isfinite(ray).all():
            return unknown(sample)
        screen = self._layout.screen
        away = ScreenGaze(
            stamp=sample.stamp, x=OFF_SCREEN, y=OFF_SCREEN, confidence=sample.confidence
        )
        at = view.screen.place(ray)[0] if view.screen else np.full(2, np.nan)
        on_screen = _beside(screen, at) == 0
        gaps = {n: _beside(self._layout.boards[n], f.place(ray)[0]) for n, f in view.boards.items()}
        for name in sorted(gaps, key=gaps.__getitem__):
            # A board can stand before the screen, but the room round it hides nothing.
            if gaps[name] <= (0 if on_screen else self._layout.boards[name].margin):
                return replace(away, board=name)
        if not view.screen:
            return unknown(sample)
        if np.isnan(at).any():
            return away
        return replace(away, x=float(at[0] / screen.width), y=float(at[1] / screen.height))


def _beside(surface: Surface, at: Points) -> float:
    """How far a point lies outside the surface."""
    x, y = at.tolist()
    return np.inf if np.isnan(x) else float(max(0, -x, -y, x - surface.width, y - surface.height))
