"""Register one saved picture, whose lens is not known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tomcom_hw.screen.distortion import Distortion, estimate
from tomcom_hw.screen.fit import check_spread, fit_markers
from tomcom_hw.screen.layout import FEWEST_ON_SCREEN, Marker
from tomcom_hw.screen.lens import Points


class Still:
    """One picture's place in its markers' own coordinates. Raises `NoFitError`."""

    def __init__(
        self, markers: Sequence[Marker], seen: dict[int, Points], size: tuple[int, int]
    ) -> None:
        self._markers = markers
        shown = [marker for marker in markers if marker.id in seen]
        enough = len(shown) > FEWEST_ON_SCREEN
        self._distortion, scale = estimate(shown, seen, size) if enough else (Distortion(size), 1.0)
        self.undistorted = any(self._distortion.terms)
        straight = {marker.id: self._distortion.undo(seen[marker.id]) for marker in shown}
        as_seen = [replace(marker, side=scale * marker.side) for marker in markers]
        self.fit = fit_markers(as_seen, straight, FEWEST_ON_SCREEN)

    def place(self, pixel: ArrayLike) -> tuple[float, float]:
        """NaN beyond the horizon. Raises `NoFitError` if only unseen markers are near it."""
        point = self.fit.place(self._distortion.undo(pixel))[0]
        if np.isfinite(point).all():
            corners = np.vstack([marker.corners for marker in self._markers])
            x, y = point.clip(corners.min(axis=0), corners.max(axis=0)).tolist()
            check_spread([m for m in self._markers if m.id in self.fit.ids], [(x, y)])
        return float(point[0]), float(point[1])
