"""The base of a run's nodes: its settings, its pauses, and catching up from its journals."""

from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import Any

import rclpy

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal, earliest_stamp, read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import SEED, Attempt, Pause
from tomcom_ros.core.topics import ATTEMPTS, PAUSE, R, Topic
from tomcom_ros.node.base import SIGNAL_POLL_SECONDS, BaseNode
from tomcom_ros.node.links import Links

JOURNAL_POLL_SECONDS = 0.25
# Messages that were under way as a run began are up to this much older, and worth no warning.
UNDER_WAY_SECONDS = 5
OLD_MESSAGES = (
    "Ignoring messages from before this run. Stop any `ros2 bag play` in this ROS_DOMAIN_ID, "
    "and check that the computers' clocks agree."
)


class RunNode(BaseNode):
    """A node that takes its task and parameters from the run's folder.

    Nodes that share `links` call each other directly with whatever they `follow`.
    """

    def __init__(self, name: str, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__(name)
        self.links = links or Links()
        self.folder = Path(self.option("run", str(folder or ""), "The run's folder."))
        self.run = read_run(self.folder)
        self.settings = Parameters.model_validate_json(self.run.parameters)
        self._followed: dict[Topic[Any], Callable[[], None]] = {}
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

    @property
    def awaits_outcomes(self) -> bool:
        """Whether the lab decides outcomes. A simulated person's are always drawn."""
        return self.settings.outcomes != SEED and not self.run.simulated

    def follow_attempts(self, callback: Callable[[Attempt], None]) -> None:
        """Each press that waited, or waits, for its outcome. Its step may arrive before it."""
        if self.awaits_outcomes:
            self.follow_unnumbered(ATTEMPTS, callback)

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

    def report_health(self) -> None:
        if self.problem == OLD_MESSAGES and monotonic() - self._heard_old > UNDER_WAY_SECONDS:
            self.problem = ""
        super().report_health()

    def sender(self, topic: Topic[R]) -> Callable[[R], None]:
        publish = super().sender(topic)

        def send(record: R) -> None:
            if self.links.call_first and self.links.call(topic.name, record):
                self.afterwards(lambda: publish(record))
            else:
                publish(record)

        return send

    def afterwards(self, work: Callable[[], object], *, last: bool = False) -> None:
        """Do it once the process has handled the decision, which is published at once.

        Work keeps its order, except that the `last` follows all the rest.
        """
        earlier, later = self.links.pending

        def work_off() -> None:
            self.links.work_off()
            if earlier or later:
                schedule()

        def schedule() -> None:
            if self.executor is None or not self.links.call_first:
                work_off()
            else:
                self.executor.create_task(work_off)

        (later if last else earlier).append(self._caught(work))
        if len(earlier) + len(later) == 1:
            schedule()

    def finish(self) -> None:
        """On a busy machine, many beliefs may still wait."""
        while any(self.links.pending):
            self.links.work_off()

    def receive_directly(self, topic: str, callback: Callable[[Any], None]) -> None:
        """An error in `callback` is this node's, and does not reach the link that called."""
        self.links.receive(topic, self._caught(callback))

    def follow(
        self,
        topic: Topic[R],
        number: Callable[[R], int],
        first: int,
        callback: Callable[[R], None],
        *,
        skips: bool = False,
    ) -> None:
        """Deliver a numbered topic in order and exactly once, from number `first` on.

        What was sent before this node started, or was missed, comes from the sender's journal.
        With `skips`, a number that is not there either is left out: a lab's node keeps no journal.
        """
        expected = first

        def deliver(record: R) -> None:
            nonlocal expected
            if number(record) == expected or (skips and number(record) > expected):
                expected = number(record) + 1
                callback(record)

        self._follow(topic, lambda record: number(record) > expected, deliver)

    def follow_unnumbered(
        self, topic: Topic[R], callback: Callable[[R], None], known: Iterable[R] = ()
    ) -> None:
        """As `follow`, for records that differ from each other. The `known` ones are left out."""
        delivered = set(known)

        def deliver(record: R) -> None:
            if record not in delivered:
                delivered.add(record)
                callback(record)

        self._follow(topic, lambda record: record not in delivered, deliver)

    def _follow(
        self, topic: Topic[R], after_gap: Callable[[R], bool], deliver: Callable[[R], None]
    ) -> None:
        """`deliver` must drop repeats, as a record comes by call, by topic and by journal."""
        journal = Journal(self.folder, topic)

        def catch_up() -> None:
            for record in journal.read_new():
                deliver(record)

        def receive(record: R) -> None:
            if after_gap(record):
                catch_up()
            deliver(record)

        self.listen(topic, receive)
        self.receive_directly(topic.name, receive)
        self.create_timer(JOURNAL_POLL_SECONDS, catch_up)
        self._followed[topic] = catch_up
        catch_up()

    def catch_up(self, *only: Topic[Any]) -> None:
        """Deliver all that the journals hold by now, of these topics or of all followed ones."""
        for topic in only or self._followed:
            self._followed[topic]()
