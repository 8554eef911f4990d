"""Read a saved picture, and find its markers however it was exported."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tomcom_hw.screen.layout import DICTIONARIES, FEWEST_ON_SCREEN, Marker
from tomcom_hw.screen.lens import Points
from tomcom_hw.screen.markers import ALTERED, PLAIN, Appearance, Finder, Picture
from tomcom_ros.errors import InputError

# In pixels. A marker at the very edge of a picture lacks the white around it.
MARGIN = 12


class Sighting(NamedTuple):
    corners: dict[int, Points]
    appearance: Appearance


def read_pictures(path: Path) -> list[Picture]:
    """The picture in grey, at full contrast. A transparent one comes on white and on black."""
    try:
        data = np.frombuffer(path.read_bytes(), np.uint8)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    # Only the second keeps transparency, and only the first turns a photograph upright.
    grey, whole = _decode(data, cv2.IMREAD_ANYDEPTH), _decode(data, cv2.IMREAD_UNCHANGED)
    if grey is None or whole is None:
        raise InputError(f"{path}: this is no picture, or a damaged one. Save it as PNG or JPEG.")
    if whole.shape[2:] != (4,) or not np.ptp(whole[..., 3]):
        return [_stretched(grey)]
    white = whole[..., 3].max()
    grey = cv2.cvtColor(whole.astype(np.float32), cv2.COLOR_BGRA2GRAY)
    opacity = whole[..., 3].astype(np.float32) / white
    return [_stretched(opacity * grey + (1 - opacity) * ground) for ground in (white, 0)]


def _decode(data: NDArray[np.uint8], flags: int) -> NDArray[Any] | None:
    # Decoders log what the error says better. OpenCV 4 keeps these functions at its top.
    log: Any = getattr(cv2.utils, "logging", cv2)
    level = log.getLogLevel()
    log.setLogLevel(0)
    picture = None
    with suppress(cv2.error):
        picture = cv2.imdecode(data, flags)
    log.setLogLevel(level)
    return picture if picture is not None and picture.size else None


def _stretched(grey: NDArray[Any]) -> Picture:
    levels = np.nan_to_num(grey.astype(np.float32))
    return np.asarray(np.rint((levels - levels.min()) * (255 / (np.ptp(levels) or 1))), np.uint8)


def sight(pictures: Sequence[Picture], markers: Sequence[Marker], dictionary: str) -> Sighting:
    """The markers in whichever of the pictures and appearances shows most, the plain one first."""
    finder = Finder(dictionary, [marker.id for marker in markers], thorough=True)
    best = Sighting({}, PLAIN)
    for appearance in (PLAIN, *ALTERED):
        for picture in pictures:
            framed = np.pad(picture, MARGIN, constant_values=0 if appearance.inverted else 255)
            found = finder.find(framed, appearance)
            if len(found) > len(best.corners):
                best = Sighting({marker: at - MARGIN for marker, at in found.items()}, appearance)
            if len(found) == len(markers):
                return best
    return best


def likely_dictionary(pictures: Sequence[Picture], markers: Sequence[Marker]) -> str | None:
    """The smallest dictionary in which most of the markers show, if any shows enough."""
    highest = max(marker.id for marker in markers)
    # A larger dictionary of one family starts with the smaller ones' markers.
    families: dict[str, str] = {}
    for name, count in DICTIONARIES.items():
        if count > highest:
            families.setdefault(name.removesuffix(f"_{count}"), name)
    ids = [marker.id for marker in markers]
    seen = {
        name: len(Finder(name, ids, thorough=True).find(pictures[0])) for name in families.values()
    }
    best = max(seen, key=seen.__getitem__)
    return best if seen[best] >= FEWEST_ON_SCREEN else None
