"""The arm's node against its stand-in: rate, cost, a press, and how soon faults are reported."""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import psutil
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.processes import Process
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.confirmation import CALL_AGAIN, READING_SECONDS
from tomcom_msgs.action import PressButton
from tomcom_ros.core import topics
from tomcom_ros.core.records import RobotStatus
from tomcom_ros.install.environment import isolate
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins.process import StandIn
from tomcom_sim.stand_ins.ur_bench import demo_settings

WINDOW_SECONDS = 4.0
REPORT_LIMIT_SECONDS = 2.0


def measure(graph: Graph, robot: StandIn, process: psutil.Process) -> bool:
    probe = graph.add(BaseNode("probe"))
    statuses: list[RobotStatus] = []
    health = [""]

    def hear(report: Any) -> None:
        health.extend(s.message for s in report.status if s.name == "tomcom: ur5")

    def seconds_until(condition: Callable[[], object]) -> float:
        began = monotonic()
        graph.spin(lambda: bool(condition()), 30)
        if not condition():
            raise SystemExit(f"Timed out. The node says: {health[-1]}")
        return monotonic() - began

    def cpu() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))

    def confirm() -> float:
        seconds_until(lambda: "robot/confirm" in health[-1] and service.service_is_ready())
        call = service.call_async(Trigger.Request())
        seconds = seconds_until(call.done)
        if call.result().message.endswith(CALL_AGAIN):
            graph.spin(lambda: False, 1.1 * READING_SECONDS)
            seconds = seconds_until(service.call_async(Trigger.Request()).done)
        seconds_until(lambda: health[-1] == "OK")
        return seconds

    probe.listen(topics.ROBOT_STATUS, statuses.append)
    probe.create_subscription(DiagnosticArray, "/diagnostics", hear, 20)
    service: Any = probe.create_client(Trigger, "robot/confirm")
    action: Any = ActionClient(probe, PressButton, "robot/press")
    print(f"confirmation: {confirm():.2f} s")

    count, used = len(statuses), cpu()
    graph.spin(lambda: False, WINDOW_SECONDS)
    print(f"rate: {(len(statuses) - count) / WINDOW_SECONDS:.1f} Hz")
    print(f"ready and at rest: {(cpu() - used) / WINDOW_SECONDS:.2f} cores")

    used, goal = cpu(), action.send_goal_async(PressButton.Goal(board="shared", button=4))
    seconds = seconds_until(goal.done) + seconds_until(goal.result().get_result_async().done)
    print(f"press: {seconds:.2f} s, {(cpu() - used) / seconds:.2f} cores")

    slowest = 0.0
    for fault in ("vanish", "silence", "freeze", "junk", "nonsense"):
        robot.call(fault)
        seconds = seconds_until(lambda: health[-1] != "OK")
        print(f"{fault} is on /diagnostics after {seconds:.2f} s")
        slowest = max(slowest, seconds)
        robot.call("reset")
        confirm()
    return slowest <= REPORT_LIMIT_SECONDS


def main() -> int:
    isolate()
    with StandIn("ur") as robot, TemporaryDirectory() as lab, Graph() as graph:
        write_settings(Path(lab) / "robot.yaml", demo_settings(robot.about["address"]))
        with Process("ur5", {"lab": lab, "motion": True}).start() as node:
            try:
                return 0 if measure(graph, robot, psutil.Process(node.pid)) else 1
            finally:
                node.terminate()


if __name__ == "__main__":
    sys.exit(main())
