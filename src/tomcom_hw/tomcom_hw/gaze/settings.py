"""`gaze.yaml` in the lab folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from tomcom_hw.lab import settings_in
from tomcom_ros.files.document import MistakeError, Section

if TYPE_CHECKING:
    from tomcom_hw.screen.lens import Lens

FILE = "gaze.yaml"
Row = tuple[float, float, float]
Pixels = Annotated[int, Field(gt=0)]


class LensSettings(Section):
    """The scene camera's intrinsics, as OpenCV writes them."""

    matrix: tuple[Row, Row, Row]
    distortion: tuple[float, ...]
    size: tuple[Pixels, Pixels]
    fisheye: bool = False

    def build(self) -> "Lens":
        from tomcom_hw.screen.lens import Lens  # needs OpenCV

        return Lens(np.array(self.matrix), np.array(self.distortion), self.size, self.fisheye)


class GazeSettings(Section):
    model: Literal["neon", "invisible", "core", "export"]
    address: str = ""
    port: int = Field(0, ge=1, le=65535)
    lens: LensSettings | None = None
    min_confidence: float = Field(0.6, ge=0, le=1)
    closed_eye: float = Field(0.004, ge=0, le=0.02)  # metres between the lids
    folder: Path | None = None
    repeat: bool = False


NEEDED = {
    "neon": ("address", "port"),
    "invisible": ("address", "port", "lens"),
    "core": ("address", "port", "lens"),
    "export": ("folder",),
}


def load_settings(lab: Path) -> GazeSettings:
    """Raises `InputError` with the line and the cure."""
    with settings_in(lab / FILE, GazeSettings) as settings:
        _check(settings)
    if settings.folder:
        settings.folder = lab / settings.folder.expanduser()
    return settings


def _check(settings: GazeSettings) -> None:
    for key in NEEDED[settings.model]:
        if not getattr(settings, key):
            raise MistakeError(
                ("model",), f"This model needs '{key}'. Add it, as config/lab/{FILE} shows."
            )
    if not all(c.isascii() and (c.isalnum() or c in ".-_") for c in settings.address):
        raise MistakeError(
            ("address",), "Write only an IPv4 address or a host name here, and the port in 'port'."
        )
    if lens := settings.lens:
        (fx, _, _), (_, fy, _), last = lens.matrix
        if fx <= 0 or fy <= 0 or last != (0, 0, 1):
            raise MistakeError(
                ("lens", "matrix"), "Write the rows [fx, 0, cx], [0, fy, cy] and [0, 0, 1] here."
            )
        # Pupil Core's lens is a fisheye at 1920x1080 only, which is easily overlooked.
        if len(lens.distortion) not in ((4,) if lens.fisheye else (5, 8)):
            raise MistakeError(
                ("lens", "distortion"),
                "Write 5 or 8 coefficients here, or 4 together with 'fisheye: true'.",
            )
