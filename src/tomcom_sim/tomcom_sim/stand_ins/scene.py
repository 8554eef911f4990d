"""What a scene camera on a moving head sees of the marked screen and the button boards.

The room is in metres, with x right, y down and z from the resting head towards the screen.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tomcom_hw.screen.layout import Layout, Surface, layout_from
from tomcom_hw.screen.lens import Lens, Points
from tomcom_hw.screen.markers import Picture, cells
from tomcom_ros.core.frames import pose_of

Matrix = NDArray[np.float64]

# A page of 1920 pixels on a screen 1.2 m wide.
METRES_PER_STAGE_PIXEL = 1.2 / 1920
BOARD_CENTRES = {
    "robot": (-0.45, 0.45, 0.85),
    "shared": (0.0, 0.45, 0.85),
    "person": (0.45, 0.45, 0.85),
}
BOARD_TILT = np.radians(-50)
NOD = np.radians(-10)
WALL, PAPER, INK, FACE, HAND = 110, 225, 30, 170, 140
TEXTURE_WIDTH = 2000
RAY_STEP = 4
NOISE_SHIFT = 64


def neon_lens() -> Lens:
    """Of the Neon's size and kind. The numbers are typical, and no real unit's."""
    matrix = np.array([[890.0, 0, 812], [0, 890, 604], [0, 0, 1]])
    distortion = np.array([-0.13, 0.11, 0.0002, -0.0003, 0.0, 0.17, 0.05, 0.026])
    return Lens(matrix, distortion, (1600, 1200))


def demo_settings() -> dict[str, Any]:
    """The screen.yaml of `demo_layout`."""

    def board(first: int) -> dict[str, Any]:
        corners = [[-45, 30], [245, 30], [245, 170], [-45, 170]]
        markers = {first + i: corner for i, corner in enumerate(corners)}
        return {"width": 200, "height": 200, "marker_size": 60, "markers": markers}

    return {
        "dictionary": "DICT_4X4_50",
        "boards": {"robot": board(20), "shared": board(24)},
        "corners": {"screen": [[-1070, -480, 880], [-1070, 520, 880], [-1070, -480, 318]]},
    }


def demo_layout() -> Layout:
    return layout_from(demo_settings())


@dataclass(frozen=True)
class _Panel:
    surface: Surface
    to_room: Matrix  # from (x, y, 1) in the surface's units
    texture: Picture
    from_texture: Matrix  # from its pixels to the surface's units


class Scene:
    """`sway` scales the head's motion, `noise` is in grey levels, and a hand covers part of each
    marker in `hidden`. `clutter` things lie about the room and the stage, to keep a detector busy.
    """

    def __init__(
        self,
        layout: Layout,
        lens: Lens,
        seed: int = 0,
        period: float = 2.0,
        *,
        distance: float = 1.4,
        sway: float = 1.0,
        noise: float = 2.0,
        hidden: Collection[int] = (),
        clutter: int = 0,
    ) -> None:
        self._lens, self._seed, self._period, self._sway = lens, seed, period, sway
        random = np.random.default_rng(seed)
        self._phases = random.uniform(0, 2 * np.pi, 6)
        width, height = lens.size
        self._noise = np.empty((height + NOISE_SHIFT, width + NOISE_SHIFT), np.int8)
        self._noise[:] = np.rint(noise * random.standard_normal(self._noise.shape, np.float32))
        self._rays = _ray_map(lens)
        self._room = np.full((height, width), WALL, np.uint8)
        _litter(self._room, clutter, random)
        places = {"": (layout.screen, (0.0, -0.05, distance), 0.0, METRES_PER_STAGE_PIXEL)}
        for name, board in layout.boards.items():
            places[name] = (board, BOARD_CENTRES[name], BOARD_TILT, 0.001)
        self._panels = {}
        for name, (surface, centre, tilt, metres) in places.items():
            axes = _turn(tilt, 0, 0)[:, :2] * metres
            origin = centre - axes @ (surface.width / 2, surface.height / 2)
            camera_pixel = float(np.linalg.norm(centre)) / lens.matrix[0, 0] / metres
            texture = _texture(surface, layout.dictionary, hidden, camera_pixel)
            self._panels[name] = _Panel(surface, np.column_stack([axes, origin]), *texture)

        screen = self._panels[""]
        corners = np.array([[0, 0, 1], [layout.screen.width, layout.screen.height, 1]])
        (left, top, _), (right, bottom, _) = (
            corners @ np.linalg.inv(screen.from_texture).T
        ).astype(int)
        _litter(screen.texture[top:bottom, left:right], clutter // 4, random)

    def render(self, t: float) -> Picture:
        picture = self._room.copy()
        for panel in self._panels.values():
            to_rays = self._to_rays(t, panel) @ panel.from_texture
            rows, columns = panel.texture.shape
            grid = np.mgrid[0:columns:9j, 0:rows:9j].reshape(2, -1).T
            outline = self._project(to_rays, grid)
            left, top = np.clip(outline.min(axis=0) - 4, 0, self._lens.size).astype(int)
            right, bottom = np.clip(outline.max(axis=0) + 4, 0, self._lens.size).astype(int)
            if left < right and top < bottom:
                box = np.s_[top:bottom, left:right]
                where = cv2.perspectiveTransform(self._rays[box], np.linalg.inv(to_rays))
                picture[box] = cv2.remap(
                    panel.texture,
                    where[..., 0],
                    where[..., 1],
                    cv2.INTER_LINEAR,
                    picture[box].copy(),
                    cv2.BORDER_TRANSPARENT,
                )
        moment = round(t / self._period * 10_000) % 10_000
        down, across = map(
            int, np.random.default_rng([self._seed, moment]).integers(NOISE_SHIFT, size=2)
        )
        width, height = self._lens.size
        noise = self._noise[down:, across:][:height, :width]
        return np.asarray(cv2.add(picture, noise, dtype=cv2.CV_8U), np.uint8)

    def to_camera(self, t: float, x: float, y: float, board: str = "") -> tuple[float, float]:
        """The raw pixel of a point that is given in shares of the stage, or of a board."""
        panel = self._panels[board]
        point = np.array([[x * panel.surface.width, y * panel.surface.height]])
        across, down = self._project(self._to_rays(t, panel), point)[0]
        return float(across), float(down)

    def camera(self, t: float, board: str = "") -> Matrix:
        """Its true pose in the frame of the screen, or of a board."""
        panel = self._panels[board]
        right, down, corner = self._to_rays(t, panel).T
        middle = corner + (right * panel.surface.width + down * panel.surface.height) / 2
        return np.asarray(np.linalg.inv(pose_of(middle, right, -down)), float)

    def _to_rays(self, t: float, panel: _Panel) -> Matrix:
        swing = self._sway * np.sin(2 * np.pi * t / self._period + self._phases)
        pitch, yaw, roll = np.radians([1.5, 3.0, 1.5]) * swing[:3]
        from_head = panel.to_room.copy()
        from_head[:, 2] -= np.array([0.03, 0.01, 0.02]) * swing[3:]
        return _turn(NOD + pitch, yaw, roll).T @ from_head

    def _project(self, to_rays: Matrix, points: Points) -> Points:
        seen = points @ to_rays[:, :2].T + to_rays[:, 2]
        return self._lens.pixels(seen[:, :2] / seen[:, 2:])


def _turn(pitch: float, yaw: float, roll: float) -> Matrix:
    return np.asarray(cv2.Rodrigues(np.array([pitch, yaw, roll], float))[0], float)


def _litter(picture: Picture, count: int, random: np.random.Generator) -> None:
    for _ in range(count):
        top, left = random.integers(picture.shape).tolist()
        height, width = random.integers(5, 120, 2).tolist()
        picture[top:, left:][:height, :width] = random.integers(INK, PAPER)


def _ray_map(lens: Lens) -> NDArray[np.float32]:
    """[row, column, xy]. Exact on a grid and interpolated between, which is far quicker."""
    width, height = lens.size
    columns, rows = (-(-length // RAY_STEP) for length in lens.size)
    grid = (np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5) * RAY_STEP - 0.5
    rays = np.nan_to_num(lens.rays(grid), nan=1e3).reshape(rows, columns, 2).astype(np.float32)
    fine = cv2.resize(rays, (columns * RAY_STEP, rows * RAY_STEP))
    return np.asarray(fine[:height, :width], np.float32)


def _texture(
    surface: Surface, dictionary: str, hidden: Collection[int], camera_pixel: float
) -> tuple[Picture, Matrix]:
    """The surface's picture, slightly out of focus, and the way from its pixels to the surface."""
    size = np.array([surface.width, surface.height])
    extent = np.vstack([(0, 0), size, *(marker.corners for marker in surface.markers)])
    margin = max(marker.side for marker in surface.markers) / 6
    low, high = extent.min(axis=0) - margin, extent.max(axis=0) + margin
    scale = TEXTURE_WIDTH / (high[0] - low[0])
    columns, rows = np.ceil((high - low) * scale).astype(int)
    texture = np.full((rows, columns), PAPER, np.float32)

    def paint(corner: Points, far: Points, grey: int) -> None:
        """Edges between pixels get their share, so that they lie exactly where they should."""
        start, end = (corner - low) * scale, (far - low) * scale
        xs, ys = (np.arange(int(start[i]), int(np.ceil(end[i]))) for i in (0, 1))
        across = np.minimum(xs + 1, end[0]) - np.maximum(xs, start[0])
        down = np.minimum(ys + 1, end[1]) - np.maximum(ys, start[1])
        texture[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1] += (grey - PAPER) * np.outer(down, across)

    paint(np.zeros(2), size, FACE)
    for marker in surface.markers:
        black = cells(dictionary, marker.id)
        cell = marker.side / len(black)
        for place in np.argwhere(black.T):
            paint(marker.corners[0] + place * cell, marker.corners[0] + (place + 1) * cell, INK)
        if marker.id in hidden:
            x, y = ((marker.corners[0] - low) * scale).astype(int).tolist()
            cv2.circle(texture, (x, y), int(0.7 * marker.side * scale), (HAND,), cv2.FILLED)
    soft = cv2.GaussianBlur(
        texture.clip(0, 255).astype(np.uint8), (0, 0), 0.7 * camera_pixel * scale
    )
    x, y = low + 0.5 / scale
    return np.asarray(soft, np.uint8), np.array([[1 / scale, 0, x], [0, 1 / scale, y], [0, 0, 1]])
