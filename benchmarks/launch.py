"""Time press to decision in the `sim` launch, with each node in a process of its own.

It starts the processes that `ros2 launch tomcom_bringup sim.launch.py` would, so it needs no
`ros2`. For the idle graph it starts all but the simulated person. Exits with 1 on a missed target.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from _figures import Figure, report
from _graph import FRAME_MS, PACE, endless_sushi, idle_figure, latencies, latency_figures

from tomcom_bringup.launch.plan import make_plan
from tomcom_ros.install.environment import isolate, require_ros

START_SECONDS = 300
ROBOT_SECONDS = 10  # for the moves that the robot can make alone


def wait_for_reports(names: set[str]) -> None:
    """A node reports its health once it has started and caught up."""
    from tomcom_bringup.runtime.graph import Graph
    from tomcom_bringup.runtime.operator_node import OperatorNode

    with Graph() as graph:
        operator = graph.add(OperatorNode(lambda _: None))
        graph.spin(lambda: names <= operator.problems.keys(), START_SECONDS)
        if missing := names - operator.problems.keys():
            sys.exit(f"These nodes did not start: {', '.join(sorted(missing))}.")


@contextmanager
def launched(arguments: dict[str, str], without: str = "") -> Iterator[list[int]]:
    plan = make_plan("sim", arguments, os.environ)
    commands = {name: command for name, command in plan.commands().items() if name != without}
    with ExitStack() as stack:
        processes = []
        for command in commands.values():
            process = subprocess.Popen(command, env=plan.environment, stdout=sys.stderr)
            stack.enter_context(process)
            stack.callback(process.terminate)
            processes.append(process.pid)
        wait_for_reports(set(commands))
        yield processes


def measure(folder: Path, seconds: float) -> list[Figure]:
    task, run = str(endless_sushi(folder)), folder / "run"
    pace = ",".join(f"{key}={value}" for key, value in PACE.items())
    began = time.monotonic()
    with launched({"task": task, "recording": str(run), "settings": pace}) as processes:
        figures = [Figure("processes", len(processes)), Figure("start_s", time.monotonic() - began)]
        since = time.time_ns()
        time.sleep(seconds)
    figures += latency_figures(latencies(run, since), FRAME_MS)
    with launched({"task": task, "recording": str(folder / "idle")}, "participant") as processes:
        time.sleep(ROBOT_SECONDS)
        return [*figures, idle_figure(processes)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of cooking")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    isolate()
    require_ros()
    with tempfile.TemporaryDirectory() as folder:
        return report(measure(Path(folder), options.seconds), options.json)


if __name__ == "__main__":
    sys.exit(main())
