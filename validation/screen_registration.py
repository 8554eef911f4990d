"""Check the accuracy of screen registration on rendered scenes and, with DATA, on real frames.

Exits with 1 if gaze lands over 3 screen pixels off at the 95th percentile, or a left-out marker
over 0.15 cm.
"""

import argparse
import json
import sys
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tomcom_hw.screen.layout import STAGE, layout_from
from tomcom_hw.screen.marker_table import read_markers
from tomcom_hw.screen.markers import MarkerDetector
from tomcom_hw.screen.picture import read_pictures
from tomcom_hw.screen.still import Still
from tomcom_hw.screen.view import Viewer
from tomcom_ros import InputError
from tomcom_ros.core.records import CameraGaze
from tomcom_sim.stand_ins.scene import Scene, neon_lens

PIXEL_LIMIT = 3.0
CENTIMETRE_LIMIT = 0.15
DICTIONARIES = ("DICT_4X4_50", "DICT_APRILTAG_36h11")
POSES, LOOKS = 4, 25
# What the real frames' source states.
REAL_SIDE, REAL_DICTIONARY = 4.18945, "DICT_4X4_250"
REAL_MARKERS = 60  # that the two frames show whole


def rendered_errors(dictionary: str, scenes: int) -> NDArray[np.float64]:
    """In pixels of a 1920 by 1080 screen. Unknown gaze counts as infinitely far off."""
    layout, lens = layout_from({"dictionary": dictionary}), neon_lens()
    viewer, ids = Viewer(layout, lens), [marker.id for marker in layout.drawn]
    errors = []
    for seed in range(scenes):
        random = np.random.default_rng(seed)
        hidden = random.choice(ids, len(ids) // 4, replace=False).tolist()
        distance = random.uniform(1.2, 2.0)
        scene = Scene(
            layout, lens, seed, distance=distance, sway=5, noise=4, hidden=hidden, clutter=200
        )
        for t in random.uniform(0, 2, POSES):
            view = viewer.view(scene.render(t))
            for true in random.random((LOOKS, 2)):
                x, y = scene.to_camera(t, *true)
                gaze = viewer.locate(view, CameraGaze(x=x, y=y))
                miss = np.linalg.norm(((gaze.x, gaze.y) - true) * STAGE)
                errors.append(miss if gaze.known else np.inf)
    return np.array(errors)


def left_out_errors(folder: Path) -> NDArray[np.float64]:
    """In centimetres, for each marker in each frame, placed by the others alone."""
    markers = read_markers(folder / "markerPositions.csv", REAL_SIDE, REAL_DICTIONARY)
    finder = MarkerDetector(REAL_DICTIONARY, [marker.id for marker in markers])
    errors = []
    for number in (1, 2):
        [picture] = read_pictures(folder / f"episode_coder_initial_{number}.png")
        seen, (height, width) = finder.find(picture), picture.shape
        for left_out in (marker for marker in markers if marker.id in seen):
            still = Still([m for m in markers if m != left_out], seen, (width, height))
            x, y = still.place(seen[left_out.id].mean(axis=0))
            errors.append(np.hypot(x - left_out.x, y - left_out.y))
    return np.array(errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", nargs="?", type=Path, metavar="DATA", help="screen_scene, or a folder above it"
    )
    parser.add_argument("--scenes", type=int, default=25, help="for each dictionary")
    parser.add_argument("--json", action="store_true", help="print one object")
    arguments = parser.parse_args()
    if arguments.scenes < 1:
        parser.error("--scenes must be at least 1.")
    out = sys.stderr if arguments.json else sys.stdout
    cv2.setNumThreads(1)

    real, passed = None, True
    if arguments.data:
        folders = [arguments.data / below for below in ("markers/screen_scene", "screen_scene")]
        try:
            errors = left_out_errors(next(filter(Path.is_dir, folders), arguments.data))
        except InputError as error:
            parser.error(str(error))
        if len(errors) < REAL_MARKERS:
            print(f"FAIL: {len(errors)} of {REAL_MARKERS} markers. Are the data whole?", file=out)
            return 1
        real = {"markers": len(errors), "median_cm": np.median(errors), "worst_cm": errors.max()}
        passed = bool(errors.max() <= CENTIMETRE_LIMIT)
        print(
            f"Real frames, {len(errors)} left-out markers: median {np.median(errors):.3f} cm, "
            f"worst {errors.max():.3f} cm (limit {CENTIMETRE_LIMIT})",
            file=out,
        )
    else:
        print("Real frames: not checked, since DATA was not given.", file=out)

    rendered = {}
    for dictionary in DICTIONARIES:
        errors = rendered_errors(dictionary, arguments.scenes)
        median, high = np.percentile(errors, [50, 95], method="higher").tolist()
        unknown = float(np.isinf(errors).mean())
        figures = {"looks": len(errors), "median_px": median, "p95_px": high, "unknown": unknown}
        rendered[dictionary] = {k: v if np.isfinite(v) else None for k, v in figures.items()}
        passed &= high <= PIXEL_LIMIT
        print(
            f"Rendered, {dictionary}, {len(errors)} looks: median {median:.2f} px, 95th "
            f"percentile {high:.2f} px (limit {PIXEL_LIMIT:g}), {unknown:.1%} unknown",
            file=out,
        )
    if arguments.json:
        print(json.dumps({"passed": passed, "rendered": rendered, "real": real}))
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
