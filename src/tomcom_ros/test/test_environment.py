"""Each case runs in a process of its own, since isolation lasts for the life of a process."""

import json
import os
import re
import subprocess
import sys

import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.install import environment

ISOLATE = "import json, os; from tomcom_ros.install.environment import *; isolate()\n"
REPORT = "print(json.dumps(dict(os.environ)), flush=True)\n"


def run(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env={**os.environ, **variables}, text=True)


def test_isolation_drops_every_way_to_another_machine():
    outward = {
        "ROS_STATIC_PEERS": "127.0.0.1",
        "ROS_DISCOVERY_SERVER": "127.0.0.1:11811",
        "FASTRTPS_DEFAULT_PROFILES_FILE": "lab.xml",
    }
    after = json.loads(run(ISOLATE + REPORT, ROS_AUTOMATIC_DISCOVERY_RANGE="SUBNET", **outward))
    assert after["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert after.pop("FASTRTPS_DEFAULT_PROFILES_FILE").endswith("loopback.xml")
    assert after.pop("FASTDDS_DEFAULT_PROFILES_FILE").endswith("loopback.xml")
    assert not outward.keys() & after.keys()
    assert 1 <= int(after["ROS_DOMAIN_ID"]) <= 101


def test_the_callers_domain_is_avoided_even_when_it_is_free():
    free = json.loads(run(ISOLATE + REPORT))["ROS_DOMAIN_ID"]
    assert json.loads(run(ISOLATE + REPORT, ROS_DOMAIN_ID=free))["ROS_DOMAIN_ID"] != free


def test_a_second_call_keeps_the_domain():
    first, second = run(ISOLATE + REPORT + "isolate()\n" + REPORT).splitlines()
    assert json.loads(first)["ROS_DOMAIN_ID"] == json.loads(second)["ROS_DOMAIN_ID"]


def test_processes_that_start_together_get_different_domains():
    command = [sys.executable, "-c", ISOLATE + REPORT + "input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **pipes) for _ in range(4)]
    try:
        domains = {json.loads(process.stdout.readline())["ROS_DOMAIN_ID"] for process in processes}
    finally:
        for process in processes:
            process.communicate("\n")
    assert len(domains | {os.environ["ROS_DOMAIN_ID"]}) == 5


def test_running_out_of_domains_is_explained(monkeypatch):
    held = int(os.environ["ROS_DOMAIN_ID"])
    monkeypatch.delenv("ROS_DOMAIN_ID")
    monkeypatch.setattr(environment, "_DOMAINS", [held])
    monkeypatch.setattr(os, "getpid", lambda: -1)
    with pytest.raises(InputError, match="End one of them"):
        environment.isolate()


def test_isolating_loads_no_ros():
    assert run(ISOLATE + "import sys; print('rclpy' in sys.modules)") == "False\n"


@pytest.mark.parametrize(
    ("module", "cure"), [("rclpy.node", "Source ROS 2"), ("tomcom_msgs.msg", "make setup")]
)
def test_a_missing_part_of_ros_is_named_with_its_cure(module, cure, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"{module.partition('.')[0]}.*{cure}"):
        environment.require_ros()


def test_a_message_makes_the_round_trip():
    code = """
require_ros()
import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from tomcom_msgs.msg import Step

rclpy.init()
node = rclpy.create_node("probe")
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
heard = rclpy.Future()
node.create_subscription(Step, "steps", heard.set_result, latched)
node.create_publisher(Step, "steps", latched).publish(Step(action="wait"))
rclpy.spin_until_future_complete(node, heard, timeout_sec=60)
print(heard.result().action)
rclpy.shutdown()
"""
    assert run(ISOLATE + code) == "wait\n"


def test_no_message_comes_through_shared_memory_which_a_killed_node_can_leave_broken():
    code = """
import rclpy
rclpy.init()
node = rclpy.create_node("probe")
print(os.environ["ROS_DOMAIN_ID"], open("/proc/self/maps").read())
"""
    domain, maps = run(ISOLATE + code).split(maxsplit=1)
    first = 7400 + 250 * int(domain)
    ports = {int(port) for port in re.findall(r"fastrtps_port(\d+)", maps)}
    assert not ports & set(range(first, first + 250))
