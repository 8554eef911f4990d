"""Spinning a node in a process of its own."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

import rclpy
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from tomcom_ros.errors import InputError
from tomcom_ros.node import REPORT_SECONDS, SIGNAL_POLL_SECONDS, BaseNode
from tomcom_ros.run_node import RunNode

# Each step wakes every node at once. Those that no decision waits for have this niceness, at which
# they still get a quarter of a core that another program keeps busy.
GIVES_WAY = 5


def quick_executor() -> Executor:
    """The events executor costs a fraction for each message, but early Jazzy lacks it."""
    with suppress(ImportError):
        from rclpy.experimental import EventsExecutor

        return EventsExecutor()
    return SingleThreadedExecutor()


def run_alone(make: Callable[[], BaseNode], niceness: int = 0) -> None:
    """Run one node as a process of its own, until Ctrl-C or SIGTERM."""
    os.nice(niceness)  # before DDS starts its threads, which inherit it
    node = None
    stopping = False

    def stop(*_: object) -> None:
        # Terminal and launcher may each send one, and the second must not cut `close` short.
        nonlocal stopping
        stopping = True
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        if node is None:
            raise KeyboardInterrupt

    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make()
        node.check_overrides()
        # A run's own nodes lie between a press and its decision, and should sleep when idle.
        # A device's must hear a signal at once.
        own = isinstance(node, RunNode)
        executor = quick_executor() if own else SingleThreadedExecutor()
        executor.add_node(node)
        gc.freeze()  # a collector that looked at all that start-up made would stall a press
        while not stopping:
            executor.spin_once(REPORT_SECONDS if own else SIGNAL_POLL_SECONDS)
    except KeyboardInterrupt:
        pass
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    finally:
        if node is not None:
            node.close()
        rclpy.try_shutdown()
