"""Draw markers, and find them in a picture."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tomcom_hw.screen.lens import Points

Picture = NDArray[np.uint8]  # [row, column], grey

LIVE_WINDOW = 15
# In grey levels. At OpenCV's 7, sensor noise makes so many specks that they double the time.
LIVE_THRESHOLD = 13


class Appearance(NamedTuple):
    """How a picture's markers differ from the dictionary's."""

    mirrored: bool = False
    inverted: bool = False  # white on black, as a browser's dark mode draws them


PLAIN = Appearance()
ALTERED = (Appearance(inverted=True), Appearance(mirrored=True), Appearance(True, True))


def _dictionary(name: str) -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, name))


def cells(dictionary: str, marker: int) -> NDArray[np.bool_]:
    """[row, column], true where the marker is black. Its border is included."""
    book = _dictionary(dictionary)
    return np.asarray(book.generateImageMarker(marker, book.markerSize + 2) == 0, bool)


class MarkerDetector:
    """`thorough` tries three threshold windows: it finds more, and takes three times as long."""

    def __init__(self, dictionary: str, expected: Iterable[int], *, thorough: bool = False) -> None:
        parameters = cv2.aruco.DetectorParameters()
        parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
        if not thorough:
            parameters.adaptiveThreshWinSizeMin = LIVE_WINDOW
            parameters.adaptiveThreshWinSizeMax = LIVE_WINDOW
            parameters.adaptiveThreshConstant = LIVE_THRESHOLD
        self._detector = cv2.aruco.ArucoDetector(_dictionary(dictionary), parameters)
        self._expected = set(expected)

    def find(self, picture: Picture, appearance: Appearance = PLAIN) -> dict[int, Points]:
        """The corners of each expected marker, in `picture`. One that shows twice is left out."""
        plain = ~picture if appearance.inverted else picture
        if appearance.mirrored:
            plain = np.ascontiguousarray(plain[:, ::-1])
        corners, found, _ = self._detector.detectMarkers(plain)
        if appearance.mirrored:
            corners = [square * (-1, 1) + (picture.shape[1] - 1, 0) for square in corners]
        # OpenCV 4 gives a column or None, and OpenCV 5 a row.
        ids = [] if found is None else [int(marker) for marker in np.ravel(found)]
        times = Counter(ids)
        return {
            marker: np.asarray(square, float).reshape(4, 2)
            for marker, square in zip(ids, corners, strict=True)
            if marker in self._expected and times[marker] == 1
        }
