"""The recorder node: every topic goes into a rosbag2 in the run's folder."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Hint, Stamped
from tomcom_ros.core.topics import Delivery, Topic
from tomcom_ros.node import frames
from tomcom_ros.node.base import steady_clock
from tomcom_ros.node.messages import message_class, qos
from tomcom_ros.node.polled import take_waiting
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import JOURNAL_POLL_SECONDS, RunNode
from tomcom_study.recording.bag_reader import Bag
from tomcom_study.recording.bag_writer import BagWriter, Channel
from tomcom_study.recording.reader import NUMBERED, decoded
from tomcom_study.recording.serializing import channel, serialized
from tomcom_study.recording.steady_time import StepWatch

# A killed recorder loses at most this much, and a power cut as much again.
FLUSH_SECONDS = 0.5

# One of each link and of the display. A lab's own node, which may go on running, has none of these.
OURS: tuple[Topic[Any], ...] = (
    topics.STEPS,
    topics.EVIDENCE,
    topics.AWARENESS,
    topics.HINTS,
    topics.HINTS_SHOWN,
)

# Topics of standard types.
STANDARD: tuple[tuple[str, Any, Delivery], ...] = (
    ("/diagnostics", DiagnosticArray, Delivery.EVENT),
    ("joint_states", JointState, Delivery.STREAM),
    ("robot/tool_pose", PoseStamped, Delivery.STREAM),
    ("markers", MarkerArray, Delivery.EVENT),
)
if frames.TFMessage:
    STANDARD += (
        (frames.MOVING, frames.TFMessage, Delivery.EVENT),
        (frames.FIXED, frames.TFMessage, Delivery.LATCHED),
    )


def channels(resolve: Callable[[str], str]) -> list[Channel]:
    """Of every topic. `resolve` gives a topic's full name."""
    kinds = [(each.name, each.type_name, each.delivery) for each in topics.ALL]
    for name, kind, delivery in STANDARD:
        kinds.append((name, f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}", delivery))
    return [channel(resolve(name), type_name, delivery) for name, type_name, delivery in kinds]


class RecorderNode(RunNode):
    def __init__(self, folder: Path | None = None) -> None:
        super().__init__("recorder", folder)
        self._names = {topic: self.resolve_topic_name(topic.name) for topic in topics.ALL}
        self._raw: dict[str, Any] = {}  # the subscriptions, by topic
        for name, kind, delivery in STANDARD:
            self._record(kind, self.resolve_topic_name(name), delivery)
        self._simulated = self.simulated_time
        self._bag = BagWriter(self.folder, channels(self.resolve_topic_name))
        earlier, shown = Bag(self.folder), topics.HINTS_SHOWN
        self._watch = StepWatch(self.now, earlier.ahead, self._bag.last_time)
        if not self._count(topics.RUN):
            self._write_record(topics.RUN, self.run)
        # Replay needs these whole, so gaps are filled from the journals.
        for topic, counter in NUMBERED.items():
            write = partial(self._write_record, topic)
            foreign = topic is topics.DECISIONS and not self.settings.planner
            start = self._count(topic) + (topic is topics.STEPS)  # steps count from 1
            self.follow(topic, attrgetter(counter), start, write, skips=foreign)
        hints = earlier.messages((self._names[shown], shown.type_name))
        self._shown = {decoded(file, each, shown, Hint).id for file, each in hints}
        self._shown_journal = Journal(self.folder, topics.HINTS_SHOWN)
        self.listen(topics.HINTS_SHOWN, self._on_shown)
        self.create_timer(JOURNAL_POLL_SECONDS, self._catch_up_shown)
        for topic in topics.ALL:
            if topic not in (*NUMBERED, topics.RUN, topics.HINTS_SHOWN):
                self._record(message_class(topic), self._names[topic], topic.delivery)
        self.flush()
        self.create_timer(FLUSH_SECONDS, self.flush, clock=steady_clock())

    def flush(self) -> None:
        """Readers now find all that it has heard."""
        self._bag.flush()

    def _count(self, topic: Topic[Any]) -> int:
        return self._bag.count(self._names[topic])

    def _on_shown(self, hint: Hint) -> None:
        if hint.id not in self._shown:
            self._shown.add(hint.id)
            self._write_record(topics.HINTS_SHOWN, hint)

    def _catch_up_shown(self) -> None:
        """Analyses count these, so those shown while this node was down must not be missing."""
        for hint in self._shown_journal.read_new():
            self._on_shown(hint)

    def _record(self, kind: Any, name: str, delivery: Delivery) -> None:
        profile = qos(Topic(name, Stamped, delivery), sending=False)
        write = partial(self._write, name)
        self._raw[name] = self.create_subscription(kind, name, write, profile, raw=True)

    def _write_record(self, topic: Topic[Any], record: Stamped) -> None:
        time, ahead = self._time()
        self._bag.write(self._names[topic], time, serialized(topic, record), ahead)

    def _write(self, name: str, data: bytes) -> None:
        time, ahead = self._time()
        self._bag.write(name, time, data, ahead)

    def _time(self) -> tuple[int, int]:
        return (self.now(), 0) if self._simulated else self._watch.read()

    def awaits_others(self) -> bool:
        """Whether a link or the display is still there, and so may have more to tell."""
        ours = (*OURS, topics.DECISIONS) if self.settings.planner else OURS
        return any(self.count_publishers(each.name) for each in ours)

    def close(self) -> None:
        with closing(self._bag):
            for name, subscription in self._raw.items():
                for data in take_waiting(subscription):
                    self._write(name, data)
            self.catch_up()
            self._catch_up_shown()


def main() -> None:
    run_alone(RecorderNode)


if __name__ == "__main__":
    main()
