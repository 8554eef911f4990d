"""Spinning the nodes of a process."""

import gc
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from time import monotonic

import rclpy
from rclpy.duration import Duration
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from tomcom_ros.core.errors import InputError, explain
from tomcom_ros.core.signals import ignore_ending, on_ending
from tomcom_ros.node.base import DIAGNOSTICS, REPORT_SECONDS, SIGNAL_POLL_SECONDS, BaseNode
from tomcom_ros.node.run import RunNode

# Each step wakes every node at once. Those that no decision waits for have this niceness, at which
# they still get a quarter of a core that another program keeps busy.
LOW_PRIORITY = 5
# A launch ends all its processes at once, and kills those that take 15 s.
LINGER_SECONDS = 8


def quick_executor() -> Executor:
    """The events executor costs a fraction for each message, but Humble lacks it."""
    with suppress(ImportError):
        from rclpy.experimental import EventsExecutor

        return EventsExecutor()
    return SingleThreadedExecutor()


def spin_once(executor: Executor, seconds: float, errors: list[Exception]) -> None:
    """Raises the first error that a callback has left in `errors`, which its node holds too."""
    executor.spin_once(seconds)
    if errors:
        first = errors[0]
        errors.clear()
        raise first


def run_alone(make: Callable[[], BaseNode], niceness: int = 0) -> None:
    """Run one node as a process of its own."""
    run_process(lambda: [make()], niceness)


def run_process(make: Callable[[], Iterable[BaseNode]], niceness: int = 0) -> None:
    """Run these nodes until Ctrl-C, SIGTERM or SIGHUP."""
    os.nice(niceness)  # before DDS starts its threads, which inherit it
    started = stopping = False

    def stop(_: int) -> None:
        # Terminal and launcher may each send one, and the second must not cut `close` short.
        nonlocal stopping
        first, stopping = not stopping, True
        if first and not started:
            raise KeyboardInterrupt

    try:
        with ExitStack() as stack:
            stack.callback(ignore_ending)
            stack.enter_context(on_ending(stop))
            _start_ros()
            stack.callback(rclpy.try_shutdown)
            nodes: list[BaseNode] = []
            errors: list[Exception] = []
            stack.callback(_await_receipts, nodes)
            for node in make():
                stack.callback(node.close)
                node.errors = errors
                nodes.append(node)
            started = True
            # A run's own nodes lie between a press and its decision, and should sleep when idle.
            # A device's must hear a signal at once.
            own = isinstance(nodes[0], RunNode)
            executor = quick_executor() if own else SingleThreadedExecutor()
            for node in nodes:
                node.check_overrides(nodes)
                executor.add_node(node)
                node.report_health()
            gc.freeze()  # a collector that looked at all that start-up made would stall a press
            while not stopping:
                spin_once(executor, REPORT_SECONDS if own else SIGNAL_POLL_SECONDS, errors)
            for node in nodes:
                node.finish()
            end = monotonic() + LINGER_SECONDS
            while any(node.awaits_others() for node in nodes) and monotonic() < end:
                spin_once(executor, SIGNAL_POLL_SECONDS, errors)
    except KeyboardInterrupt:
        pass
    except (InputError, OSError) as error:
        print(explain(error) if isinstance(error, OSError) else error, file=sys.stderr)
        sys.exit(2)


def _await_receipts(nodes: Iterable[BaseNode]) -> None:
    """DDS drops what a busy listener has not read when it learns that the sender has gone."""
    end = monotonic() + LINGER_SECONDS
    for node in nodes:
        for publisher in node.publishers if isinstance(node, RunNode) else ():
            if publisher.topic_name != DIAGNOSTICS:
                publisher.wait_for_all_acked(Duration(seconds=max(0, end - monotonic())))


def _start_ros() -> None:
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(
            f"ROS cannot start: {str(error).partition(', at ')[0]}. "
            "If it cannot write its log, name another folder in ROS_LOG_DIR."
        ) from None
