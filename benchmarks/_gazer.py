"""A tracker at 200 Hz, and a press every two seconds. It runs until it is ended.

Her gaze never leaves the places of the sushi kitchen, so nearly every glance brings news.
"""

import random
import time

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data

from tomcom_msgs.msg import Lights, Press, ScreenGaze

RATE = 200
FIXATION, TURN = 60, 400  # in samples
PLACES = (0.09, 0.26, 0.42, 0.58, 0.73)  # in shares of the screen's width


def main() -> None:
    rclpy.init(args=["--ros-args", "--disable-external-lib-logs"])
    node = rclpy.create_node("gazer", namespace="tomcom")
    samples = node.create_publisher(ScreenGaze, "gaze/screen", qos_profile_sensor_data)
    presses = node.create_publisher(Press, "buttons/presses", 10)
    lights: list[Lights] = []
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(Lights, "buttons/lights", lights.append, latched)
    draws, began, count, x = random.Random(0), time.monotonic(), 0, PLACES[0]
    while True:
        count += 1
        time.sleep(max(0, began + count / RATE - time.monotonic()))
        x = x if count % FIXATION else draws.choice(PLACES)
        sample = ScreenGaze(known=True, x=x, y=0.4, confidence=1.0)
        sample.header.stamp.sec, sample.header.stamp.nanosec = divmod(time.time_ns(), 10**9)
        samples.publish(sample)
        if not count % FIXATION:
            rclpy.spin_once(node, timeout_sec=0)
        if lights and not count % TURN:
            hers = [light.action for light in lights[-1].lights if light.actor == "human"]
            action = draws.choice(hers)
            presses.publish(
                Press(
                    header=sample.header,
                    source="gazer",
                    sequence=count,
                    actor="human",
                    action=action,
                )
            )


if __name__ == "__main__":
    main()
