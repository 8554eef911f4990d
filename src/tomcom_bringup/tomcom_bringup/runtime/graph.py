"""Nodes composed in one process, on a ROS domain of their own."""

import gc
import os
from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic
from typing import TypeVar

import rclpy
from rclpy.signals import SignalHandlerOptions

from tomcom_bringup.runtime.processes import NO_LOG_FILE
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Lights
from tomcom_ros.core.signals import on_ending
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.process import quick_executor, spin_once
from tomcom_ros.node.run import RunNode

N = TypeVar("N", bound=BaseNode)
SETTLE_SECONDS = 0.3
DISCOVERY_SECONDS = 1.0


def hears_itself() -> bool:
    """Whether a message gets from a publisher to a subscriber at all."""
    heard: list[Lights] = []
    with Graph() as graph:
        node = graph.add(BaseNode("doctor"))
        node.listen(topics.LIGHTS, heard.append)
        node.sender(topics.LIGHTS)(Lights(step=0, lights=()))
        graph.spin(lambda: bool(heard), 10)
    return bool(heard)


def refuse_busy_domain(seconds: float = DISCOVERY_SECONDS) -> None:
    """A second run would take the first one's presses, and send it its own."""
    with Graph() as graph:
        node = graph.add(BaseNode("newcomer"))

        def busy() -> bool:
            return any(
                node.count_publishers(each.name) for each in (topics.RUN, topics.ROBOT_LAYOUT)
            )

        graph.spin(busy, seconds)
        if busy():
            raise InputError(
                f"A run or an arm's driver is up in ROS domain {os.environ['ROS_DOMAIN_ID']}. "
                "End it, or choose another domain."
            )
    if graph.interrupted:
        raise KeyboardInterrupt


class Graph:
    """A context in which Ctrl-C, SIGTERM and SIGHUP end `spin`. It closes every node."""

    def __init__(self) -> None:
        self.interrupted = False
        self._nodes: list[BaseNode] = []
        self._errors: list[Exception] = []
        self._stack = ExitStack()

    def __enter__(self) -> "Graph":
        rclpy.init(args=["--ros-args", NO_LOG_FILE], signal_handler_options=SignalHandlerOptions.NO)
        self._stack.callback(rclpy.try_shutdown)
        self._executor = quick_executor()
        # Otherwise it keeps publishers alive, whose latched messages would reach the next graph.
        self._stack.callback(self._executor.shutdown)
        self._stack.enter_context(on_ending(self._interrupt))
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            for node in self._nodes:
                self._stack.callback(self._close, node)

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True

    def add(self, node: N) -> N:
        self._nodes.append(node)
        node.errors = self._errors
        self._executor.add_node(node)
        return node

    def _close(self, node: BaseNode) -> None:
        self._executor.remove_node(node)
        try:
            node.close()
        finally:
            node.destroy_node()  # type: ignore[no-untyped-call]

    def spin(self, until: Callable[[], bool], seconds: float) -> None:
        # What start-up made stays for good; a collector that looked at it would stall a press.
        gc.freeze()
        end = monotonic() + seconds
        while not self.interrupted and not until() and monotonic() < end:
            spin_once(self._executor, 0.05, self._errors)

    def settle(self) -> None:
        """Start nothing new, and let the messages that are under way arrive."""
        for node in self._nodes:
            for timer in node.timers:
                timer.cancel()
            if isinstance(node, RunNode):
                node.catch_up()
        for node in self._nodes:
            node.finish()
        end = monotonic() + SETTLE_SECONDS
        while monotonic() < end:
            spin_once(self._executor, 0.02, self._errors)
