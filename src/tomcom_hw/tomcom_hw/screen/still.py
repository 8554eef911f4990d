"""Register one saved picture, and estimate its lens's radial distortion from the markers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import least_squares

from tomcom_hw.screen.fit import check_spread, fit_markers, upright
from tomcom_hw.screen.layout import FEWEST_ON_SCREEN, Marker
from tomcom_hw.screen.lens import Points

# In shares of a marker's side. A corner that misses by far more counts as misplaced.
RESIDUAL_SCALE = 0.02
# Ridge weights of `Distortion.terms`, since a few markers cannot determine all four.
REGULARISATION = (0.01, 0.03, 0.1, 0.1)
# A distortion is believed only if it leaves at most this share of the median residual.
RESIDUAL_RATIO = 0.6
# Markers that differ from their stated size by more than this share are a mistake.
MOST_GROWTH = 0.1

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Distortion:
    size: tuple[int, int]  # of the picture: width, height
    # Of the radius squared and to the fourth, and the centre's offset; all in half diagonals.
    terms: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)

    def undo(self, pixels: ArrayLike) -> Points:
        """In half diagonals from the centre."""
        second, fourth, *centre = self.terms
        half = np.array(self.size) / 2
        points = (np.asarray(pixels, float).reshape(-1, 2) - half) / np.hypot(*half) - centre
        # The terms say nothing of what lies beyond the picture.
        squares = np.minimum((points**2).sum(axis=1, keepdims=True), 1)
        return np.asarray(points * (1 + second * squares + fourth * squares**2), float)


def estimate(
    markers: Sequence[Marker], seen: dict[int, Points], size: tuple[int, int]
) -> tuple[Distortion, float]:
    """The distortion, which is none unless the picture is clearly bent, and the markers' scale.

    Blur and glare make black squares look smaller than they are, which must not pass for a lens.
    All of `markers` must be in `seen`.
    """
    seen, straight = upright(markers, seen), Distortion(size)
    pixels = np.vstack([seen[marker.id] for marker in markers])
    true = np.array([marker.corners for marker in markers]) / markers[0].side
    true -= true.mean(axis=(0, 1))
    outwards = (true - true.mean(axis=1, keepdims=True)).reshape(-1, 2)
    corners = true.reshape(-1, 2)
    guess = cv2.findHomography(straight.undo(pixels), corners, cv2.RANSAC, 0.5)[0]
    if guess is None or not guess.size:
        return straight, 1.0

    def lens(numbers: Numbers) -> Distortion:
        return Distortion(size, tuple(numbers[9:].tolist()) or straight.terms)

    def residuals(numbers: Numbers) -> Numbers:
        """`numbers`: eight of a homography, the markers' growth, and optionally the terms."""
        homography, distortion = np.append(numbers[:8], 1).reshape(3, 3), lens(numbers)
        placed = cv2.perspectiveTransform(distortion.undo(pixels)[None], homography)[0]
        penalty = np.multiply(distortion.terms, REGULARISATION)
        return np.append(placed - corners - numbers[8] * outwards, penalty)

    def solve(start: Numbers) -> tuple[Numbers, float]:
        best = least_squares(residuals, start, loss="cauchy", f_scale=RESIDUAL_SCALE, max_nfev=100)
        return best.x, float(np.median(np.abs(best.fun[: corners.size])))

    flat, flat_residual = solve(np.append(np.ravel(guess)[:8], 0.0))
    bent, bent_residual = solve(np.append(flat, straight.terms))
    numbers = bent if bent_residual < RESIDUAL_RATIO * flat_residual else flat
    return lens(numbers), 1 + float(np.clip(numbers[8], -MOST_GROWTH, MOST_GROWTH))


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
