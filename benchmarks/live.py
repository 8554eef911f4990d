"""Time and weigh `tomcom demo` on sushi: start-up, cache, memory, and idling, also under a launch.

Exits with 1 if a target is missed.
"""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path

from _figures import Figure, report
from _graph import NO_ROS2, ROOT, ROS2, WAYS, Checkout, Graph

from tomcom_ros.install.environment import isolate

START_LIMITS_S = {"first": 180, "warm": 10}
SETTLE_SECONDS = 10  # for the last process to start, and the moves that the robot can make alone
IDLE_SECONDS = 15
IDLE_CORES = 0.1


def cores_used(graph: Graph) -> float:
    def processor_seconds() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in graph.processes)

    before, began = processor_seconds(), time.monotonic()
    time.sleep(IDLE_SECONDS)
    return (processor_seconds() - before) / (time.monotonic() - began)


def measure(folder: Path, task: str) -> list[Figure]:
    cache, figures = folder / "cache", []
    checkout = Checkout(ROOT, folder, TOMCOM_CACHE=str(cache), NUMBA_CACHE_DIR=str(cache / "code"))
    for name, limit in START_LIMITS_S.items():
        with checkout.running("demo", task, folder / name, {}) as graph:
            figures.append(Figure(f"{name}_start_s", (time.time_ns() - graph.began) / 1e9, limit))
    size = sum(file.stat().st_size for file in cache.rglob("*"))
    figures.append(Figure("cache_mb", size / 1e6, 500))
    for way in WAYS:
        with checkout.running(way, task, folder / way, {}, simulated=False) as graph:
            time.sleep(SETTLE_SECONDS)
            figures.append(Figure(f"{way}_idle_cores", cores_used(graph), IDLE_CORES))
    # The largest of all runs, which is the first, since it also compiles.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return [*figures, Figure("peak_memory_mb", peak * 1024 / 1e6, 1000)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="sushi", help="a task file, or a bundled task")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if not ROS2:
        print(NO_ROS2, file=sys.stderr)
    isolate()
    with tempfile.TemporaryDirectory() as folder:
        return report(measure(Path(folder), options.task), options.json)


if __name__ == "__main__":
    sys.exit(main())
