"""The gaze node in a process of its own, against full-size stand-ins. Exits 1 on a slow report."""

import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

import psutil
from diagnostic_msgs.msg import DiagnosticArray

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.processes import Process
from tomcom_hw.lab import write_settings
from tomcom_ros.core import topics
from tomcom_ros.core.records import ScreenGaze
from tomcom_ros.install.environment import isolate
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins.process import StandIn

STEADY_SECONDS = 5.0
REPORT_SECONDS = 2.0
# Each fault, as the calls that begin and end it.
FAULTS = {
    "silence": (("silence", {"on": True}), ("silence", {"on": False})),
    "junk": (("babble", {"on": True}), ("babble", {"on": False})),
    "no video": (("camera", {"on": False}), ("camera", {"on": True})),
    "vanishing": (("vanish", {}), ("appear", {})),
}


class Listener(BaseNode):
    def __init__(self) -> None:
        super().__init__("listener")
        self.healthy = False
        self.samples: list[tuple[bool, float]] = []  # known, and age in milliseconds
        self.listen(topics.GAZE, self._on_gaze)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_report, 20)

    def _on_gaze(self, sample: ScreenGaze) -> None:
        self.samples.append((sample.known, (self.now() - sample.stamp) / 1e6))

    def _on_report(self, report: DiagnosticArray) -> None:
        if report.status[0].name == "tomcom: gaze":
            self.healthy = report.status[0].message == "OK"

    def tracking(self) -> bool:
        return self.healthy and bool(self.samples) and self.samples[-1][0]


def measure(graph: Graph, listener: Listener, device: StandIn, node: psutil.Process) -> bool:
    def seconds_until(condition: Callable[[], bool], limit: float = 30) -> float:
        start = monotonic()
        graph.spin(condition, limit)
        return monotonic() - start

    def cores() -> float:
        before = sum(node.cpu_times()[:2])
        seconds = seconds_until(lambda: False, STEADY_SECONDS)
        return (sum(node.cpu_times()[:2]) - before) / seconds

    listener.healthy = False
    seconds_until(listener.tracking)
    listener.samples.clear()
    busy = cores()
    known, ages = zip(*listener.samples, strict=True)
    print(f"  {sum(known)} of {len(known)} known, {median(ages):.0f} ms old, {busy:.2f} cores")
    passed = True
    for name, (begin, end) in FAULTS.items():
        device.call(begin[0], **begin[1])
        reported = seconds_until(lambda: not listener.healthy)
        if name == "vanishing":
            print(f"  without a device: {cores():.2f} cores")
        device.call(end[0], **end[1])
        recovered = seconds_until(listener.tracking)
        print(f"  {name}: reported in {reported:.1f} s, well again in {recovered:.1f} s")
        passed &= reported <= REPORT_SECONDS and listener.tracking()
    return passed


def main() -> int:
    isolate()
    passed = True
    with Graph() as graph, TemporaryDirectory() as lab:
        listener = graph.add(Listener())
        for name in ("neon", "pupil_core"):
            print(name)
            with StandIn(name) as device:
                write_settings(Path(lab) / "gaze.yaml", device.about)
                with Process("gaze", {"lab": lab}).start() as node:
                    try:
                        passed &= measure(graph, listener, device, psutil.Process(node.pid))
                    finally:
                        node.terminate()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
