"""What the eye trackers' stand-ins share: the person who wears them, a clock, and faults."""

import asyncio
import time
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tomcom_hw.screen.layout import load_layout
from tomcom_hw.screen.lens import Lens
from tomcom_sim.stand_ins.scene import Scene, demo_layout

FRAME_RATE = 30
# Where she looks for a board without markers, which the scene does not show.
BELOW_THE_SCREEN = (0.5, 1.4, "")


def common_options(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--port", type=int, default=0, help="any free one unless given")
    parser.add_argument("--scale", type=float, default=1.0, help="of the picture's size")
    parser.add_argument("--period", type=float, default=2.0, help="of the head's motion")
    parser.add_argument("--sway", type=float, default=1.0, help="the size of that motion")
    parser.add_argument("--lab", type=Path, help="show this lab's markers, not the demo's")
    return parser


class Wearer:
    """Times count in seconds from `time.monotonic()`'s zero."""

    def __init__(self, lens: Lens, rate: int, options: Namespace) -> None:
        width, height = (2 * round(side * options.scale / 2) for side in lens.size)
        matrix = np.diag([options.scale, options.scale, 1]) @ lens.matrix
        self.lens = replace(lens, matrix=matrix, size=(width, height))
        self.frames = max(1, round(options.period * FRAME_RATE))
        layout = load_layout(options.lab) if options.lab else demo_layout()
        self.scene = Scene(layout, self.lens, period=self.frames / FRAME_RATE, sway=options.sway)
        self.rate = rate  # gaze samples a second
        self.ahead = 2.5  # the clock's lead in seconds
        self.worn = True
        self.silent = self.babbling = False
        self.camera_off = False
        self._target = (0.5, 0.5, "")
        self._boards = set(layout.boards)
        self._blink = (0.0, 0.0)

    def look(self, x: float, y: float, board: str = "") -> None:
        """Follow a point, in shares of the stage or of a board, through the head's motion."""
        self._target = (x, y, board) if not board or board in self._boards else BELOW_THE_SCREEN

    def blink(self, seconds: float = 0.2) -> None:
        now = time.monotonic()
        self._blink = (now, now + seconds)

    def wear(self, worn: bool) -> None:
        self.worn = worn

    def silence(self, on: bool = True) -> None:
        """Keep every connection open, but send and answer nothing."""
        self.silent = on

    def babble(self, on: bool = True) -> None:
        """Send nonsense in place of gaze and video."""
        self.babbling = on

    def camera(self, on: bool) -> None:
        """Stop or start the video alone."""
        self.camera_off = not on

    def set_clock(self, ahead: float) -> None:
        self.ahead = ahead

    def eyes(self, t: float) -> tuple[float, float, bool]:
        """The gaze in pixels, and whether the eyes are shut."""
        x, y = self.scene.to_camera(t, *self._target)
        return float(x), float(y), self._blink[0] <= t < self._blink[1]

    def pictures(self) -> Iterator[NDArray[np.uint8]]:
        return (self.scene.render(number / FRAME_RATE) for number in range(self.frames))

    async def ticks(self, rate: int) -> AsyncIterator[int]:
        """The number of each tick once it is due. A busy machine delays ticks but skips none."""
        tick = int(time.monotonic() * rate)
        while True:
            tick += 1
            await asyncio.sleep(tick / rate - time.monotonic())
            if not self.silent:
                yield tick

    def lens_settings(self) -> dict[str, Any]:
        return {
            "matrix": self.lens.matrix.tolist(),
            "distortion": self.lens.distortion.ravel().tolist(),
            "size": list(self.lens.size),
            "fisheye": self.lens.fisheye,
        }
