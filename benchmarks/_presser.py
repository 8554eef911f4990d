"""Another lab's buttons: a node that presses at random, and times the decisions that answer it.

It runs on the Python of the checkout that is measured, and uses only rclpy and tomcom_msgs.
Its argument is the number of hints to wait for. It prints the times as JSON, in milliseconds.
"""

import json
import random
import sys
import time
from typing import Any

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile

from tomcom_msgs.msg import Decision, Hint, Lights, Press, Step

# Varied, so that presses do not fall in step with the browser's frames.
GAP_SECONDS = (0.15, 0.25)
PATIENCE_SECONDS = 60


class Presser:
    def __init__(self) -> None:
        self._shown = 0
        self._node = node = rclpy.create_node("presser", namespace="tomcom")
        self._random = random.Random(0)
        self._offered: list[str] = []
        self._pressed: dict[int, int] = {}  # by step: the stamp of our press
        self._decided: dict[int, int] = {}  # by step: when its first decision came
        self._sequence = 0
        self._presses = node.create_publisher(Press, "buttons/presses", 10)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(Lights, "buttons/lights", self._on_lights, latched)
        node.create_subscription(Decision, "decisions", self._on_decision, 100)
        node.create_subscription(Step, "task/steps", self._on_step, 100)
        node.create_subscription(Hint, "hints/shown", self._on_shown, 100)

    def _on_lights(self, lights: Any) -> None:
        self._offered = [light.action for light in lights.lights if light.actor == "human"]

    def _on_decision(self, decision: Any) -> None:
        self._decided.setdefault(decision.step, time.time_ns())

    def _on_step(self, step: Any) -> None:
        if step.actor == "human":
            self._pressed[step.step] = step.header.stamp.sec * 10**9 + step.header.stamp.nanosec

    def _on_shown(self, _: Any) -> None:
        self._shown += 1

    def press_until(self, hints: int) -> None:
        """Until so many hints have been shown, or none for a long time."""
        shown, since = self._shown, time.monotonic()
        while self._shown < hints and time.monotonic() - since < PATIENCE_SECONDS:
            self._listen(self._random.uniform(*GAP_SECONDS))
            if self._offered:
                self._press(self._random.choice(self._offered))
            if self._shown > shown:
                shown, since = self._shown, time.monotonic()

    def _press(self, action: str) -> None:
        self._sequence += 1
        press = Press(source="presser", sequence=self._sequence, actor="human", action=action)
        press.header.stamp.sec, press.header.stamp.nanosec = divmod(time.time_ns(), 10**9)
        self._presses.publish(press)

    def _listen(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            rclpy.spin_once(self._node, timeout_sec=left)

    def latencies(self) -> list[float]:
        answered = self._pressed.keys() & self._decided.keys()
        return [(self._decided[step] - self._pressed[step]) / 1e6 for step in sorted(answered)]


def main(hints: int) -> None:
    rclpy.init(args=["--ros-args", "--disable-external-lib-logs"])
    presser = Presser()
    presser.press_until(hints)
    print(json.dumps(presser.latencies()))
    rclpy.shutdown()


if __name__ == "__main__":
    main(int(sys.argv[1]))
