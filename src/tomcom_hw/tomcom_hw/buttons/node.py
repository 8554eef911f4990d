"""The node of the button boards: `buttons/lights` in, `buttons/presses` out."""

from pathlib import Path
from threading import Event, RLock, Thread
from time import monotonic

from tomcom_hw.buttons import settings
from tomcom_hw.lab import default_lab
from tomcom_ros.core import topics
from tomcom_ros.core.records import Lights, Press, PressAck, RobotStatus
from tomcom_ros.install.extras import require
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.process import run_alone

IDLE_SECONDS = 0.25
BUSY_SECONDS = 0.005
ANSWER_SECONDS = 1.2


class ButtonsNode(BaseNode):
    """A thread of its own serves the ports, so that a busy executor delays no stamp."""

    def __init__(self, lab: Path | None = None) -> None:
        super().__init__("buttons")
        lab = Path(self.option("lab", str(lab or default_lab()), "The lab folder."))
        require("buttons", "serial")
        from tomcom_hw.buttons.driver import Driver

        self._driver = Driver(settings.load(lab), lab, self.now, self.warn)
        self._lock = RLock()
        self._closing = Event()
        self._sent: dict[Press, float] = {}
        self._presses = PressSender(self, self._on_answer)
        self.listen(topics.LIGHTS, self._on_lights)
        self.listen(topics.ROBOT_STATUS, self._on_robot)
        self._thread = Thread(target=self._serve, name="buttons", daemon=True)
        self._thread.start()

    def _on_lights(self, lights: Lights) -> None:
        with self._lock:
            self._driver.show(lights.lights)

    def _on_robot(self, status: RobotStatus) -> None:
        with self._lock:
            self._driver.attribution.reaches.observe(status)

    def _on_answer(self, press: Press, ack: PressAck) -> None:
        with self._lock:
            self._sent.pop(press, None)
            if ack.accepted:
                self._driver.answer(press.source, press.sequence)
            else:
                self._driver.decline(press.source, press.sequence, ack.reason)

    def _forward(self) -> None:
        for press in self._driver.memory.waiting:
            if press not in self._sent:
                self._sent[press] = monotonic()
                self._presses.send(press)

    def _serve(self) -> None:
        try:
            while not self._closing.is_set():
                with self._lock:
                    self._driver.poll()
                    self._forward()
                    self._report_health()
                    seconds = BUSY_SECONDS if self._driver.undecided else IDLE_SECONDS
                self._driver.ports.wait(seconds)
        except Exception as error:
            # Ctrl-C during start-up ends ROS without a `close`, and publishing then raises.
            if self.context.ok():
                self.complain(f"The driver has stopped: {error!r}. Restart this node.")
                raise

    def _report_health(self) -> None:
        problems = self._driver.problems()
        if any(monotonic() - sent > ANSWER_SECONDS for sent in self._sent.values()):
            problems.append("The task does not answer a press. Is its node running?")
        self.details = self._driver.details()
        self.complain(" ".join(problems))

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        with self._lock:
            self._driver.close()


def main() -> None:
    run_alone(ButtonsNode)


if __name__ == "__main__":
    main()
