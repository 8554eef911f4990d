"""The base of every node: typed topics, options and diagnostics."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar, cast

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.timer import Timer

from tomcom_ros.core.conversion import to_record
from tomcom_ros.core.custom import is_custom
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.topics import NAMESPACE, Publish, R, Topic
from tomcom_ros.node.messages import message_class, qos, to_message

DIAGNOSTICS = "/diagnostics"
PREFIX = "tomcom: "  # of a node's name on /diagnostics
REPORT_SECONDS = 0.5
SIGNAL_POLL_SECONDS = 0.1

T = TypeVar("T")


def steady_clock() -> Clock:
    return Clock(clock_type=ClockType.STEADY_TIME)


class BaseNode(Node):
    """`details` and `problem` go to `/diagnostics` twice a second."""

    def __init__(self, name: str) -> None:
        # Set by whoever spins the node and raises these. rclpy's executor would log their stacks.
        self.errors: list[Exception] | None = None
        super().__init__(name, namespace=NAMESPACE)
        self.details: dict[str, object] = {}
        self.problem = self._alarm = ""
        self._diagnostics = self.create_publisher(DiagnosticArray, DIAGNOSTICS, 20)
        # Health is reported also while simulated time stands still.
        self.create_timer(REPORT_SECONDS, self.report_health, clock=steady_clock())

    def create_timer(
        self, timer_period_sec: float, callback: Any, *rest: Any, **options: Any
    ) -> Timer:
        """Steady unless time is simulated. rclpy's would stall for as long as a clock goes back."""
        if not self.simulated_time:
            options["clock"] = steady_clock()
        return super().create_timer(timer_period_sec, self._caught(callback), *rest, **options)

    def create_subscription(
        self, msg_type: Any, topic: str, callback: Any, *rest: Any, **options: Any
    ) -> Any:
        return super().create_subscription(
            msg_type, topic, self._caught(callback), *rest, **options
        )

    def _caught(self, callback: Callable[..., T]) -> Callable[..., T | None]:
        """Errors that have a message for the user, such as a full disk, go to `errors`."""

        @wraps(callback)
        def call(*arguments: Any) -> T | None:
            try:
                return callback(*arguments)
            except (InputError, OSError) as error:
                if self.errors is None:
                    raise
                self.errors.append(error)
                return None

        return call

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

    def check_overrides(self, others: Iterable["BaseNode"]) -> None:
        """Refuse what `-p` or `--params-file` sets in vain; ROS would say nothing.

        `others` share the process, and so its arguments.
        """
        for name in self._parameter_overrides:
            if name in Parameters.model_fields or is_custom(name):
                raise InputError(
                    f"A run's folder fixes '{name}' for all nodes. "
                    "Give it to `ros2 launch` or `tomcom` instead."
                )
            declared = any(node.has_parameter(name) for node in (self, *others))
            if not declared and not name.startswith("qos_overrides."):
                raise InputError(self._unknown(name))

    def _unknown(self, name: str) -> str:
        cure = suggest(name, self.get_parameters_by_prefix(""))
        if name in Parameters.model_fields:
            cure = "The node 'planner' has it."
        return f"The node '{self.get_name()}' has no parameter '{name}'. {cure}"

    def watch_health(self, callback: Callable[[str, str], None], *, foreign: bool = True) -> None:
        """Pass on each report from this namespace: the node's name, and its problem or "".

        `foreign` includes nodes that are not tomcom's, such as a lab's own driver.
        """

        def receive(report: Any) -> None:
            for status in report.status:
                near = status.hardware_id in ("", self.get_namespace())
                if near and (foreign or status.name.startswith(PREFIX)):
                    well = status.level == DiagnosticStatus.OK
                    callback(status.name.removeprefix(PREFIX), "" if well else status.message)

        self.create_subscription(DiagnosticArray, DIAGNOSTICS, receive, 100)

    def now(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def sender(self, topic: Topic[R]) -> Callable[[R], None]:
        """A function that publishes records; any thread may call it."""
        profile = qos(topic, sending=True)
        publisher = self.create_publisher(message_class(topic), topic.name, profile)
        return lambda record: publisher.publish(to_message(record))

    def publisher(self, *topics: Topic[Any]) -> Publish:
        """As `sender`, for a link that hands out records of several topics."""
        senders = {topic: self.sender(topic) for topic in topics}
        return lambda topic, record: senders[topic](record)

    def listen(self, topic: Topic[R], callback: Callable[[R], None]) -> None:
        def receive(message: Any) -> None:
            callback(to_record(message, topic.record))

        profile = qos(topic, sending=False)
        self.create_subscription(message_class(topic), topic.name, receive, profile)

    def warn(self, text: str) -> None:
        self.get_logger().warning(text)  # type: ignore[no-untyped-call]

    def complain(self, problem: str) -> None:
        """Raise a problem, or clear it with "". Each is logged once."""
        new, self.problem = problem != self.problem, problem
        if problem and new:
            self.warn(problem)
            self.report_health()  # or one that is soon cleared would go unseen

    def raise_alarm(self, failure: str) -> None:
        """The first failure is reported at once and for good, whenever there is no `problem`."""
        if failure and not self._alarm:
            self._alarm = failure
            self.report_health()

    def finish(self) -> None:
        """Publish what still waits, since the node is about to close."""

    def awaits_others(self) -> bool:
        """Whether its process should listen on for other processes, which are ending too."""
        return False

    def close(self) -> None:
        """Release what the node holds besides ROS entities."""

    def report_health(self) -> None:
        problem = self.problem or self._alarm
        status = DiagnosticStatus(
            name=PREFIX + self.get_name(),
            hardware_id=self.get_namespace(),
            level=DiagnosticStatus.ERROR if problem else DiagnosticStatus.OK,
            message=problem or "OK",
            values=[KeyValue(key=key, value=str(value)) for key, value in self.details.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)
