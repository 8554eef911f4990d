"""What the benchmarks of a running graph share."""

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from _figures import Figure

from tomcom_ros.core import topics
from tomcom_study.recording.reader import Recording
from tomcom_tasks import load_task

# Ten times the pace of a person, so that a short run has enough presses.
PACE = {"person_seconds": 0.21, "robot_seconds": 0.25, "idle_seconds": 0.3, "hint_seconds": 0.5}
FRAME_MS = 16
IDLE_CORES = 0.1
IDLE_SECONDS = 15


def endless_sushi(folder: Path) -> Path:
    file = folder / "endless.yaml"
    text = re.sub(r"(?m)^orders: \d+", "orders: 10000", load_task("sushi").text)
    file.write_text(text, encoding="utf-8")
    return file


def latencies(run: Path, since: int = 0) -> list[float]:
    """Milliseconds from each press's stamp until the recorder had received its decision."""
    recording = Recording(run)
    evidence = recording.read(topics.EVIDENCE)
    pressed = {e.number: e.stamp for e in evidence if e.actor and e.stamp > since}
    received = recording.read_timed(topics.DECISIONS)
    return [(when - pressed[d.number]) / 1e6 for when, d in received if d.number in pressed]


def latency_figures(times: list[float], limit: float, prefix: str = "") -> list[Figure]:
    if not times:
        raise SystemExit("No press led to a decision.")
    return [
        Figure(f"{prefix}presses", len(times)),
        Figure(f"{prefix}p50_ms", float(np.median(times))),
        Figure(f"{prefix}p99_ms", float(np.percentile(times, 99)), limit),
        Figure(f"{prefix}max_ms", max(times)),
    ]


def idle_figure(processes: list[int]) -> Figure:
    """The share of a core that these processes and their children take from now on."""
    before, began = _processor_seconds(processes), time.monotonic()
    time.sleep(IDLE_SECONDS)
    used = _processor_seconds(processes) - before
    return Figure("idle_cores", used / (time.monotonic() - began), IDLE_CORES)


def _processor_seconds(processes: Iterable[int]) -> float:
    seconds = 0.0
    for process in processes:
        user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
        seconds += (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            seconds += _processor_seconds(map(int, children.read_text().split()))
    return seconds
