"""Time screen registration on 1600x1200 frames at 30 Hz with gaze at 200 Hz, and overload it.

Video decoding is not included. Exits with 1 if it takes over half a core, does not keep up, or
lags under overload.
"""

import argparse
import json
import sys
import time
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from tomcom_hw.screen.layout import STAGE
from tomcom_hw.screen.markers import Picture
from tomcom_hw.screen.registrar import Registrar
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import CameraGaze, ScreenGaze
from tomcom_sim.stand_ins.scene import Scene, demo_layout, neon_lens

FRAME_RATE, GAZE_RATE, PERIOD = 30, 200, 2
# Under overload each frame takes this much longer, as on a far slower machine.
OVERLOAD_SECONDS = 0.1
MOST_CORES, MOST_DROPPED, MOST_LAG_MS = 0.5, 0.05, 500
LOOK = (0.3, 0.6)


@dataclass(frozen=True)
class Figures:
    cores: float
    frames: int
    dropped: int
    known: float
    lag_p95_ms: float
    lag_max_ms: float
    error_p95_px: float | None  # includes the head's motion between a sample and its frame


def measure(scene: Scene, pictures: list[Picture], seconds: float, delay: float) -> Figures:
    def picture(number: int) -> Picture:
        time.sleep(delay)
        return pictures[number % len(pictures)]

    frames = [(n / FRAME_RATE, n) for n in range(int(seconds * FRAME_RATE) + 1)]
    times = [n / GAZE_RATE for n in range(int(seconds * GAZE_RATE))]
    looks = [(t, scene.to_camera(t, *LOOK)) for t in times]
    emitted: list[tuple[float, ScreenGaze]] = []
    registrar = Registrar(
        demo_layout(), neon_lens(), lambda gaze: emitted.append((time.perf_counter(), gaze))
    )
    events: list[tuple[float, int | tuple[float, float]]] = [*frames, *looks]
    events.sort(key=lambda timed: timed[0])
    start, used = time.perf_counter(), time.process_time()
    for t, event in events:
        time.sleep(max(0.0, start + t - time.perf_counter()))
        if isinstance(event, int):
            registrar.frame(round(t * NANOSECONDS), partial(picture, event))
        else:
            registrar.gaze(CameraGaze(stamp=round(t * NANOSECONDS), x=event[0], y=event[1]))
    registrar.close()
    cores = (time.process_time() - used) / seconds
    lags = [1000 * (at - start - gaze.stamp / NANOSECONDS) for at, gaze in emitted]
    known = np.array([(gaze.x, gaze.y) for _, gaze in emitted if gaze.known]).reshape(-1, 2)
    errors = np.linalg.norm((known - LOOK) * STAGE, axis=1)
    return Figures(
        cores=cores,
        frames=len(frames),
        dropped=int(str(registrar.details["frames dropped"])),
        known=len(known) / len(looks),
        lag_p95_ms=float(np.percentile(lags, 95)),
        lag_max_ms=max(lags),
        error_p95_px=float(np.percentile(errors, 95)) if len(known) else None,
    )


def describe(name: str, figures: Figures) -> str:
    return (
        f"{name}: {figures.cores:.2f} of a core, {figures.dropped} of {figures.frames} frames "
        f"dropped, {figures.known:.0%} of gaze known, lag {figures.lag_p95_ms:.0f} ms at the 95th "
        f"percentile and {figures.lag_max_ms:.0f} ms at most, "
        f"error {figures.error_p95_px or np.nan:.1f} px at the 95th percentile"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=10, help="of each of the two runs")
    parser.add_argument("--json", action="store_true", help="print one object")
    arguments = parser.parse_args()
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1.")

    scene = Scene(demo_layout(), neon_lens(), period=PERIOD, noise=4, clutter=400)
    pictures = [scene.render(number / FRAME_RATE) for number in range(PERIOD * FRAME_RATE)]
    usual = measure(scene, pictures, arguments.seconds, 0.0)
    overload = measure(scene, pictures, arguments.seconds, OVERLOAD_SECONDS)
    for name, figures in (("At 30 Hz", usual), ("Overloaded", overload)):
        print(describe(name, figures), file=sys.stderr if arguments.json else sys.stdout)
    keeps_up = usual.cores <= MOST_CORES and usual.dropped <= MOST_DROPPED * usual.frames
    passed = keeps_up and overload.dropped > 0 and overload.lag_max_ms <= MOST_LAG_MS
    if arguments.json:
        print(json.dumps({"passed": passed, **asdict(usual), "overload": asdict(overload)}))
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
