"""The button node in a process of its own, against three stand-in boards. Exits 1 on a miss."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import monotonic

import psutil
from diagnostic_msgs.msg import DiagnosticArray

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.processes import Process
from tomcom_hw.lab import write_settings
from tomcom_ros.core import topics
from tomcom_ros.core.records import BOARDS, HUMAN, Light, Lights, Press, PressAck
from tomcom_ros.install.environment import isolate
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins.board import demo_settings
from tomcom_sim.stand_ins.process import StandIn

PRESSES = 100
IDLE_SECONDS = 5.0
REPORT_SECONDS = 2.0


class Task(BaseNode):
    """Lights one button, answers every press, and keeps the node's last report."""

    def __init__(self) -> None:
        super().__init__("task")
        self.heard_at = 0.0
        self.health = ""
        self._ack = self.sender(topics.ACKS)
        self.listen(topics.PRESSES, self._on_press)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_report, 20)
        light = Light(
            actor=HUMAN, action="a", label="", colour="#ffffff", shape="", key="", board="person"
        )
        self.sender(topics.LIGHTS)(Lights(step=0, lights=(light,)))

    def _on_press(self, press: Press) -> None:
        self.heard_at = monotonic()
        self._ack(PressAck(source=press.source, sequence=press.sequence, accepted=True))

    def _on_report(self, report: DiagnosticArray) -> None:
        if report.status[0].name == "tomcom: buttons":
            self.health = report.status[0].message


def measure(graph: Graph, board: StandIn, node: psutil.Process) -> bool:
    task = graph.add(Task())

    def wait(condition: Callable[[], bool]) -> float:
        start = monotonic()
        graph.spin(condition, 60)
        if not condition():
            sys.exit(f"Gave up waiting. The node says: {task.health}")
        return monotonic() - start

    def delay() -> float:
        wait(lambda: not board.call("pending"))
        graph.spin(lambda: False, 0.02)
        start = monotonic()
        board.call("tap", button=0)
        wait(lambda: task.heard_at > start)
        return 1000 * (task.heard_at - start)

    wait(lambda: task.health == "OK" and any(board.call("colours")))
    cuts = quantiles([delay() for _ in range(PRESSES)], n=20)
    print(f"press to task: median {cuts[9]:.1f} ms, 95th percentile {cuts[18]:.1f} ms")
    node.cpu_percent()
    graph.spin(lambda: False, IDLE_SECONDS)
    print(f"idle: {node.cpu_percent():.1f}% of a core")

    slowest = 0.0
    cures: dict[str, Callable[[], object]] = {
        "unplug": lambda: board.call("plug"),
        "silence": lambda: board.call("silence", on=False),
        "junk": lambda: None,
        "reset": lambda: None,
    }
    for fault, cure in cures.items():
        board.call(fault)
        seconds = wait(lambda: task.health != "OK")
        print(f"{fault}: reported after {seconds:.2f} s (target: {REPORT_SECONDS:g} s)")
        slowest = max(slowest, seconds)
        cure()
        wait(lambda: task.health == "OK")
    return slowest <= REPORT_SECONDS


def main() -> int:
    isolate()
    with ExitStack() as stack:
        lab = Path(stack.enter_context(TemporaryDirectory()))
        boards = {role: stack.enter_context(StandIn("board")) for role in BOARDS}
        write_settings(lab / "buttons.yaml", demo_settings(boards))
        node = stack.enter_context(Process("buttons", {"lab": str(lab)}).start())
        stack.callback(node.kill)
        graph = stack.enter_context(Graph())
        return 0 if measure(graph, boards["person"], psutil.Process(node.pid)) else 1


if __name__ == "__main__":
    sys.exit(main())
