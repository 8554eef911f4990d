"""The markers that a page draws round its stage, so that an eye tracker can find it."""

from pathlib import Path

from tomcom_hw.screen.layout import PAGE, load_layout
from tomcom_ros.install.extras import require


def border(lab: Path) -> dict[str, object] | None:
    """In the stage's pixels. None if the lab has printed markers only. Raises `InputError`."""
    layout = load_layout(lab)
    if not layout.drawn:
        return None
    require("gaze", "cv2")
    from tomcom_hw.screen.markers import cells

    markers = [
        {"x": m.x, "y": m.y, "side": m.side, "cells": cells(layout.dictionary, m.id).tolist()}
        for m in layout.drawn
    ]
    return {"size": PAGE, "markers": markers}
