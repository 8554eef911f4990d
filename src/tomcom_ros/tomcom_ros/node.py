"""The base of every node: its run, typed topics, catching up and diagnostics."""

import gc
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar, cast

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.timer import Timer

from tomcom_ros.conversion import NANOSECONDS, to_record
from tomcom_ros.errors import InputError, suggest
from tomcom_ros.journal import Journal, earliest_stamp, read_run
from tomcom_ros.messages import message_class, qos, to_message
from tomcom_ros.parameters import Parameters
from tomcom_ros.records import Pause
from tomcom_ros.topics import NAMESPACE, PAUSE, R, Topic

JOURNAL_POLL_SECONDS = 0.25
REPORT_SECONDS = 0.5
SIGNAL_POLL_SECONDS = 0.1
# Messages that were under way as a run began are up to this much older, and worth no warning.
UNDER_WAY_SECONDS = 5
OLD_MESSAGES = (
    "Ignoring messages from before this run. Stop any `ros2 bag play` in this ROS_DOMAIN_ID, "
    "and check that the computers' clocks agree."
)

T = TypeVar("T")


def steady_clock() -> Clock:
    return Clock(clock_type=ClockType.STEADY_TIME)


class BaseNode(Node):
    """`details` and `problem` go to `/diagnostics` twice a second."""

    def __init__(self, name: str) -> None:
        super().__init__(name, namespace=NAMESPACE)
        self.details: dict[str, object] = {}
        self.problem = ""
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 20)
        # Health is reported also while simulated time stands still.
        self.create_timer(REPORT_SECONDS, self._report, clock=steady_clock())

    def create_timer(self, *arguments: Any, **options: Any) -> Timer:
        """Steady unless time is simulated. rclpy's would stall for as long as a clock goes back."""
        if not self.simulated_time:
            options["clock"] = steady_clock()
        return super().create_timer(*arguments, **options)

    @property
    def simulated_time(self) -> bool:
        return bool(self.get_parameter("use_sim_time").value)

    def option(self, name: str, default: T, description: str) -> T:
        """Declare a read-only ROS parameter, and give its value."""
        about = ParameterDescriptor(description=description, read_only=True)
        return cast(T, self.declare_parameter(name, default, about).value)

    def set_parameters_atomically(self, parameter_list: Any) -> Any:
        """As in rclpy, whose refusal of an unknown name gives no cure."""
        for parameter in parameter_list:
            if not self.has_parameter(parameter.name):
                return SetParametersResult(successful=False, reason=self._unknown(parameter.name))
        return super().set_parameters_atomically(parameter_list)

    def check_overrides(self) -> None:
        """Refuse what `-p` or `--params-file` sets in vain; ROS would say nothing."""
        for name in self._parameter_overrides:
            if name in Parameters.model_fields:
                raise InputError(
                    f"A run's folder fixes '{name}' for all nodes. "
                    "Give it to `ros2 launch` or `tomcom` instead."
                )
            if not self.has_parameter(name) and not name.startswith("qos_overrides."):
                raise InputError(self._unknown(name))

    def _unknown(self, name: str) -> str:
        cure = suggest(name, self.get_parameters_by_prefix(""))
        if name in Parameters.model_fields:
            cure = "The node 'planner' has it."
        return f"The node '{self.get_name()}' has no parameter '{name}'. {cure}"

    def is_neighbour(self, status: Any) -> bool:
        """Whether a status on `/diagnostics`, which all namespaces share, is from this one."""
        return status.hardware_id in ("", self.get_namespace())

    def now(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def sender(self, topic: Topic[R]) -> Callable[[R], None]:
        """A function that publishes records; any thread may call it."""
        profile = qos(topic, sending=True)
        publisher = self.create_publisher(message_class(topic), topic.name, profile)
        return lambda record: publisher.publish(to_message(record))

    def listen(self, topic: Topic[R], callback: Callable[[R], None]) -> None:
        def receive(message: Any) -> None:
            callback(to_record(message, topic.record))

        profile = qos(topic, sending=False)
        self.create_subscription(message_class(topic), topic.name, receive, profile)

    def warn(self, text: str) -> None:
        self.get_logger().warning(text)  # type: ignore[no-untyped-call]

    def complain(self, problem: str) -> None:
        """Raise a problem, or clear it with "". Each is logged once."""
        if problem and problem != self.problem:
            self.warn(problem)
        self.problem = problem

    def close(self) -> None:
        """Release what the node holds besides ROS entities."""

    def _report(self) -> None:
        status = DiagnosticStatus(
            name=f"tomcom: {self.get_name()}",
            hardware_id=self.get_namespace(),
            level=DiagnosticStatus.ERROR if self.problem else DiagnosticStatus.OK,
            message=self.problem or "OK",
            values=[KeyValue(key=key, value=str(value)) for key, value in self.details.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)


class RunNode(BaseNode):
    """A node that takes its task and parameters from the run's folder."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        super().__init__(name)
        self.folder = Path(self.option("run", str(folder or ""), "The run's folder."))
        self.run = read_run(self.folder)
        self.settings = Parameters.model_validate_json(self.run.parameters)
        self._followed: list[Callable[[], None]] = []
        self._heard_old = 0.0
        self._earliest = self.run.stamp
        # Simulated time is 0 until it is first heard, and a run that began then would seem old.
        if self.simulated_time:
            self.problem = "Waiting for /clock. Publish it, or set use_sim_time to false."
            self.get_logger().info(self.problem)  # type: ignore[no-untyped-call]
            while not self.now():
                rclpy.spin_once(self, timeout_sec=SIGNAL_POLL_SECONDS)
            self.problem = ""
        self.paused = any(last.paused for last in Journal(self.folder, PAUSE).read_new()[-1:])
        self.listen(PAUSE, self._hear_pause)

    def _hear_pause(self, pause: Pause) -> None:
        if pause.paused != self.paused:
            self.paused = pause.paused
            self.on_pause(pause)

    def on_pause(self, pause: Pause) -> None:
        """Called when `paused` has changed."""

    def listen(self, topic: Topic[R], callback: Callable[[R], None]) -> None:
        """Ignores what is older than the run, so that a playing bag cannot steer it or its arm."""

        def receive(record: R) -> None:
            if not self.predates_run(record.stamp):
                callback(record)

        super().listen(topic, receive)

    def predates_run(self, stamp: int) -> bool:
        """Also complains of a stamp that is far too old."""
        if 0 < stamp < self._earliest:  # unless the clock was set back that far
            margin = UNDER_WAY_SECONDS * NANOSECONDS
            self._earliest = earliest_stamp(self.folder, self.run, self.now(), margin)
            if stamp < self._earliest - margin:
                self._heard_old = monotonic()
                self.complain(self.problem or OLD_MESSAGES)
        return 0 < stamp < self._earliest

    def _report(self) -> None:
        if self.problem == OLD_MESSAGES and monotonic() - self._heard_old > UNDER_WAY_SECONDS:
            self.problem = ""
        super()._report()

    def follow(
        self, topic: Topic[R], number: Callable[[R], int], first: int, callback: Callable[[R], None]
    ) -> None:
        """Deliver a numbered topic in order and exactly once, from number `first` on.

        What was sent before this node started, or was missed, comes from the sender's journal.
        """
        journal = Journal(self.folder, topic)
        expected = first

        def deliver(record: R) -> None:
            nonlocal expected
            if number(record) == expected:
                expected += 1
                callback(record)

        def catch_up() -> None:
            for record in journal.read_new():
                deliver(record)

        def receive(record: R) -> None:
            if number(record) > expected:
                catch_up()
            deliver(record)

        self.listen(topic, receive)
        self.create_timer(JOURNAL_POLL_SECONDS, catch_up)
        self._followed.append(catch_up)
        catch_up()

    def catch_up(self) -> None:
        """Deliver all that the journals of followed topics hold by now."""
        for catch_up in self._followed:
            catch_up()


def quick_executor() -> Executor:
    """The events executor costs a fraction for each message, but early Jazzy lacks it."""
    with suppress(ImportError):
        from rclpy.experimental import EventsExecutor

        return EventsExecutor()
    return SingleThreadedExecutor()


def run_alone(make: Callable[[], BaseNode]) -> None:
    """Run one node as a process of its own, until Ctrl-C or SIGTERM."""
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
        # A run's own nodes lie between a press and its decision.
        executor = quick_executor() if isinstance(node, RunNode) else SingleThreadedExecutor()
        executor.add_node(node)
        gc.freeze()  # a collector that looked at all that start-up made would stall a press
        while not stopping:
            executor.spin_once(SIGNAL_POLL_SECONDS)
    except KeyboardInterrupt:
        pass
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    finally:
        if node is not None:
            node.close()
        rclpy.try_shutdown()
