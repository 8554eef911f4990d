"""The replay node: it decides again on what `ros2 bag play` publishes.

It publishes only under `replay/` and on `/diagnostics`, and has no client, so it cannot move
the arm or show a hint.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rclpy.qos import QoSProfile

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import to_record
from tomcom_ros.core.parameters import parse_settings
from tomcom_ros.core.records import Evidence, Run
from tomcom_ros.core.topics import R, Topic
from tomcom_ros.node.base import REPORT_SECONDS, BaseNode, steady_clock
from tomcom_ros.node.messages import message_class
from tomcom_ros.node.process import run_alone
from tomcom_study.replay.playback import Outcome, Playback

BELIEF = replace(topics.BELIEF, name="replay/belief")
AWARENESS = replace(topics.AWARENESS, name="replay/awareness")
DECISIONS = replace(topics.DECISIONS, name="replay/decisions")
RECOMPUTED: dict[Topic[Any], Topic[Any]] = {
    topics.BELIEF: BELIEF,
    topics.AWARENESS: AWARENESS,
    topics.DECISIONS: DECISIONS,
}
# The middleware holds this many messages while the node warms up or lags: a day of one a second.
BACKLOG = 100_000
LIVE_RUN = (
    "A live run shares this namespace, and a bag's messages would mix with its own. "
    "End it, or replay in another ROS_DOMAIN_ID."
)


class ReplayNode(BaseNode):
    def __init__(self, settings: Sequence[str] = ()) -> None:
        super().__init__("replay")
        # ROS cannot tell the type of an empty array, so an empty text stands for no setting.
        about = "Parameters to decide with instead of the recorded ones, each as KEY=VALUE."
        settings = self.option("settings", [*settings] or [""], about)
        self._playback = Playback(parse_settings(filter(None, settings)))
        self._senders = {topic: self.sender(own) for topic, own in RECOMPUTED.items()}
        self.listen(topics.RUN, self._on_run)
        self._queue(topics.EVIDENCE, self._on_evidence)
        self._queue(topics.USED_BELIEF, lambda used: self._publish(self._playback.add_belief(used)))
        self._queue(topics.DECISIONS, self._playback.add_decision)
        # The bag's clock stands still before, between and after playing.
        self.create_timer(REPORT_SECONDS, self._check, clock=steady_clock())

    def _queue(self, topic: Topic[R], callback: Callable[[R], None]) -> None:
        self.create_subscription(
            message_class(topic),
            topic.name,
            lambda message: callback(to_record(message, topic.record)),
            QoSProfile(depth=BACKLOG),
        )

    def _on_run(self, run: Run) -> None:
        self._publish(self._playback.add_run(run))

    def _on_evidence(self, evidence: Evidence) -> None:
        self._publish(self._playback.add_evidence(evidence))

    def _publish(self, outcomes: Sequence[Outcome]) -> None:
        for each in outcomes:
            for topic in self._senders.keys() & each.published.keys():
                self._senders[topic](each.published[topic])
            self.details["evidence"] = each.evidence.number

    def _check(self) -> None:
        live = ("task", self.get_namespace()) in self.get_node_names_and_namespaces()
        self.details.update(self._playback.counts())
        self.complain(LIVE_RUN if live else self._playback.problem)


def main() -> None:
    run_alone(ReplayNode)


if __name__ == "__main__":
    main()
