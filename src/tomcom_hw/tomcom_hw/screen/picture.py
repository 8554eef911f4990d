"""Read a saved picture, and find its markers however it was exported."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from tomcom_hw.screen.layout import DICTIONARIES, FEWEST_ON_SCREEN, Marker
from tomcom_hw.screen.lens import Points
from tomcom_hw.screen.markers import ALTERED, PLAIN, Appearance, MarkerDetector, Picture
from tomcom_ros.core.errors import InputError, os_errors

# In pixels. A marker at the very edge of a picture lacks the white around it.
MARGIN = 12


class Detection(NamedTuple):
    corners: dict[int, Points]
    appearance: Appearance


def read_pictures(path: Path) -> list[Picture]:
    """Upright, grey and at full contrast. A transparent picture comes on white and on black."""
    with os_errors(path):
        data = path.read_bytes()
    try:
        image = Image.open(BytesIO(data))
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):  # grey, in more than 8 bits
            return [_stretched(np.asarray(image))]
        grey, alpha = np.asarray(image.convert("RGBA").convert("LA"), np.float32).transpose(2, 0, 1)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError(
            f"{path}: this is no picture, or a damaged one. Save it as PNG or JPEG."
        ) from None
    if not np.ptp(alpha):
        return [_stretched(grey)]
    opacity = alpha / alpha.max()
    return [_stretched(opacity * grey + (1 - opacity) * ground) for ground in (255, 0)]


def _stretched(grey: NDArray[Any]) -> Picture:
    levels = np.nan_to_num(grey.astype(np.float32))
    return np.asarray(np.rint((levels - levels.min()) * (255 / (np.ptp(levels) or 1))), np.uint8)


def detect_markers(
    pictures: Sequence[Picture], markers: Sequence[Marker], dictionary: str
) -> Detection:
    """The markers in whichever of the pictures and appearances shows most, the plain one first."""
    finder = MarkerDetector(dictionary, [marker.id for marker in markers], thorough=True)
    best = Detection({}, PLAIN)
    for appearance in (PLAIN, *ALTERED):
        for picture in pictures:
            framed = np.pad(picture, MARGIN, constant_values=0 if appearance.inverted else 255)
            found = finder.find(framed, appearance)
            if len(found) > len(best.corners):
                best = Detection({marker: at - MARGIN for marker, at in found.items()}, appearance)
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
        name: len(MarkerDetector(name, ids, thorough=True).find(pictures[0]))
        for name in families.values()
    }
    best = max(seen, key=seen.__getitem__)
    return best if seen[best] >= FEWEST_ON_SCREEN else None
