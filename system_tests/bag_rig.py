"""A short live run to record, and a stand-in for `ros2 bag play --clock`."""

import time
from pathlib import Path

import yaml
from command_line import QUICK
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosbags.rosbag2 import Reader
from rosgraph_msgs.msg import Clock

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_bringup.runtime.run_nodes import core_nodes, make_node
from tomcom_msgs import msg
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.node.base import BaseNode
from tomcom_sim.node import ParticipantNode
from tomcom_study.recording.reader import Recording
from tomcom_tasks import load_task

ROOT = Path(__file__).resolve().parents[1]


def until(graph, condition):
    graph.spin(condition, 240)
    assert condition()


def set_parameter(graph, node, name, value, of="planner"):
    """Through the service that `ros2 param set` calls."""
    client = node.create_client(SetParameters, f"{of}/set_parameters")
    until(graph, client.service_is_ready)
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    answer = client.call_async(SetParameters.Request(parameters=parameters))
    until(graph, answer.done)
    return answer.result().results[0]


def record_short_run(folder):
    """Hints are free at first. Then the operator changes their cost, and then the policy."""
    sushi = load_task("sushi")
    new_run(sushi, sushi.parameters.changed({**QUICK, "seed": 1, "hint_cost": 0}), folder)
    journal, decisions = Journal(folder, topics.DECISIONS), []

    def decide(number):
        goal = len(decisions) + number
        until(graph, lambda: decisions.extend(journal.read_new()) or len(decisions) >= goal)

    with Graph() as graph:
        _, recorder, *_ = map(graph.add, core_nodes(folder))
        graph.add(make_node("robot", folder))
        graph.add(ParticipantNode(folder))
        operator = graph.add(BaseNode("operator"))
        decide(8)
        for name, value in {"hint_cost": 1000, "policy": "none"}.items():
            assert set_parameter(graph, operator, name, value).successful
            decide(6)
        graph.settle()
        until(graph, lambda: recorder.flush() or _is_whole(folder))
    return folder


def _is_whole(folder):
    """On a busy machine the last step's beliefs may still be under way when a run ends."""
    steps, evidence, decisions = (
        Journal(folder, topic).read_new()
        for topic in (topics.STEPS, topics.EVIDENCE, topics.DECISIONS)
    )
    believed = [each.number for each in Recording(folder, mended=False).read(topics.BELIEF)]
    last = evidence[-1]
    return last.step == len(steps) and believed[-1:] == [last.number] == [decisions[-1].number]


class BagPlayer(BaseNode):
    """Like rosbag2's player, it offers the recorded QoS with a depth of 10, and sends /clock."""

    def __init__(self, graph, folder):
        super().__init__("rosbag2_player")
        self._graph = graph
        about = yaml.safe_load((folder / "metadata.yaml").read_text())
        self._by_topic = {}
        for each in about["rosbag2_bagfile_information"]["topics_with_message_count"]:
            topic = each["topic_metadata"]
            package, _, kind = topic["type"].split("/")
            (offered,) = yaml.safe_load(topic["offered_qos_profiles"])
            profile = QoSProfile(
                depth=10,
                reliability=ReliabilityPolicy(offered["reliability"]),
                durability=DurabilityPolicy(offered["durability"]),
            )
            if package == "tomcom_msgs":
                publisher = self.create_publisher(getattr(msg, kind), topic["name"], profile)
                self._by_topic[topic["name"]] = publisher
        self._clock_publisher = self.create_publisher(Clock, "/clock", 10)
        with Reader(folder) as reader:
            played = [c for c in reader.connections if c.topic in self._by_topic]
            self.messages = [(c.topic, t, bytes(data)) for c, t, data in reader.messages(played)]
        graph.add(self)

    def wait_for_listener(self):
        """What --delay is for."""
        needed = [self._by_topic[f"/tomcom/{name}"] for name in ("run", "evidence", "decisions")]
        until(self._graph, lambda: all(each.get_subscription_count() for each in needed))

    def play(self, messages, rate):
        began, first = time.monotonic(), messages[0][1]
        for topic, stamp, data in messages:
            due = began + (stamp - first) / 1e9 / rate
            while (left := due - time.monotonic()) > 0:
                self.executor.spin_once(left)
            clock = Clock()
            clock.clock.sec, clock.clock.nanosec = divmod(stamp, 10**9)
            self._clock_publisher.publish(clock)
            self._by_topic[topic].publish(data)
