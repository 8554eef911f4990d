"""The node that sends a single run's markers to Lab Streaming Layer. A study's console has none."""

from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.records import TaskState
from tomcom_ros.node.process import LOW_PRIORITY, run_alone
from tomcom_ros.node.run import RunNode
from tomcom_study.lsl.markers import TrialMarkers
from tomcom_study.lsl.stream import MarkerStream
from tomcom_study.session.store.clock import FINISHED

POLL_SECONDS = 0.05


class LslNode(RunNode):
    def __init__(self, folder: Path | None = None) -> None:
        super().__init__("lsl", folder)
        self._stream, self._trial = MarkerStream(), TrialMarkers(self.folder)
        self._stream.follow(self._trial)
        self.listen(topics.STATE, self._on_state)
        self.create_timer(POLL_SECONDS, self._poll)

    def _on_state(self, state: TaskState) -> None:
        if state.done:
            self._trial.end(state.stamp, FINISHED)

    def _poll(self) -> None:
        self._stream.poll()
        self.complain(self._stream.problem)

    def close(self) -> None:
        self._stream.follow(None)
        self._stream.close()


def main() -> None:
    run_alone(LslNode, LOW_PRIORITY)


if __name__ == "__main__":
    main()
