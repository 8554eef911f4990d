"""The base of a run's nodes: its settings, its pauses, and catching up from its journals."""

from collections.abc import Callable
from pathlib import Path
from time import monotonic

import rclpy

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal, earliest_stamp, read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Pause
from tomcom_ros.core.topics import PAUSE, R, Topic
from tomcom_ros.node.base import SIGNAL_POLL_SECONDS, BaseNode

JOURNAL_POLL_SECONDS = 0.25
# Messages that were under way as a run began are up to this much older, and worth no warning.
UNDER_WAY_SECONDS = 5
OLD_MESSAGES = (
    "Ignoring messages from before this run. Stop any `ros2 bag play` in this ROS_DOMAIN_ID, "
    "and check that the computers' clocks agree."
)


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
