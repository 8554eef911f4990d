"""A simulated run of any length, recorded with all that a run with devices sends, at full rates."""

import struct
from collections.abc import Iterator
from heapq import merge
from itertools import takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState
from visualization_msgs.msg import Marker, MarkerArray

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import CameraGaze, Lights, Press, PressAck, RobotStatus, Run, Step
from tomcom_ros.core.topics import Topic
from tomcom_ros.node.messages import to_message
from tomcom_sim.episode.loop import Episode
from tomcom_study.recorder_node import channels
from tomcom_study.recording.bag_writer import BagWriter
from tomcom_tasks import Task, World
from tomcom_tasks.screen.buttons import lights

GAZE_HZ, ARM_HZ = 200, 125
STAMP = struct.Struct("<iI")  # after the four bytes that begin a message

Played = list[tuple[Topic[Any], Any]]
Sent = tuple[int, str, bytes]  # when, on which topic, and what


def play(task: Task, seconds: int) -> Played:
    played: Played = []
    episode = Episode(task, task.parameters, "mistaken", lambda *message: played.append(message))
    if not any(each.stamp > seconds * NANOSECONDS for each in episode.evidence()):
        raise SystemExit(f"The task was over within {seconds} s.")
    return played


def write_run(folder: Path, task: Task, played: Played, seconds: int) -> None:
    """The first seconds of `played`, as a recording and as its log.csv."""
    end = seconds * NANOSECONDS
    folder.mkdir()
    bag = BagWriter(folder, channels(_full_name))
    sent = merge(_events(task, played), _gaze(played), *_streams(end), key=itemgetter(0))
    for stamp, name, data in takewhile(lambda each: each[0] <= end, sent):
        bag.write(_full_name(name), stamp, data)
    bag.close()
    steps = [each for topic, each in played if topic is topics.STEPS and each.stamp <= end]
    rows = [f"{each.stamp / NANOSECONDS},{each.actor},{each.action}\n" for each in steps]
    (folder / "log.csv").write_text("".join(["time,actor,action\n", *rows]))


def _full_name(name: str) -> str:
    return name if name.startswith("/") else f"{topics.NAMESPACE}/{name}"


def _events(task: Task, played: Played) -> Iterator[Sent]:
    run = Run(version="", task=task.text, parameters=task.parameters.model_dump_json())
    world = World(task, task.parameters.seed)
    for topic, each in [(topics.RUN, run), *played]:
        records: Played = [] if topic is topics.GAZE else [(topic, each)]
        if isinstance(each, Step):
            world.press(press := Press(actor=each.actor, action=each.action))
            records += [
                (topics.PRESSES, press),
                (topics.ACKS, PressAck(source="", sequence=each.step, accepted=True)),
                (topics.STATE, world.describe(each.stamp)),
                (topics.LIGHTS, Lights(step=each.step, lights=lights(task, world.offered()))),
            ]
        for on, record in records:
            yield each.stamp, on.name, serialize_message(to_message(record))


def _gaze(played: Played) -> Iterator[Sent]:
    """An episode gives each look once, at its end."""
    stamp, period = 0, NANOSECONDS // GAZE_HZ
    for look in (each for topic, each in played if topic is topics.GAZE):
        data = serialize_message(to_message(look))
        while stamp + period <= look.stamp:
            stamp += period
            restamped = data[:4] + STAMP.pack(*divmod(stamp, NANOSECONDS)) + data[4 + STAMP.size :]
            yield stamp, topics.GAZE.name, restamped


def _streams(end: int) -> list[Iterator[Sent]]:
    """Replay only passes over these, so each repeats one message of the usual size."""

    def repeated(name: str, rate: int, message: object) -> Iterator[Sent]:
        data = serialize_message(message)
        return ((stamp, name, data) for stamp in range(0, end, NANOSECONDS // rate))

    joints = {"name": ["shoulder_pan_joint"] * 6, "position": [0.0] * 6, "velocity": [0.0] * 6}
    status = RobotStatus(position=(0,) * 3, orientation=(0,) * 4, safety="normal", ready=True)
    return [
        repeated(topics.CAMERA_GAZE.name, GAZE_HZ, to_message(CameraGaze())),
        repeated(topics.ROBOT_STATUS.name, ARM_HZ, to_message(status)),
        repeated("joint_states", ARM_HZ, JointState(**joints)),
        repeated("robot/tool_pose", ARM_HZ, PoseStamped()),
        repeated("/diagnostics", 25, DiagnosticArray(status=[DiagnosticStatus(name="x" * 200)])),
        repeated("markers", 2, MarkerArray(markers=[Marker()] * 30)),
    ]
