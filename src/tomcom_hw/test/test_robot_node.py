"""The arm's node in a process of its own, driven as a lab would drive it."""

import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from tomcom_bringup.runtime.graph import Graph
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.kinematics import link_frames
from tomcom_hw.robot.node import ArmNode
from tomcom_msgs.action import PressButton
from tomcom_msgs.msg import RobotStatus
from tomcom_ros.core import topics
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins.process import StandIn
from tomcom_sim.stand_ins.ur_bench import REST, demo_settings, pressed_button

Result = PressButton.Result


class Operator(BaseNode):
    def __init__(self, graph):
        super().__init__("operator")
        self._graph = graph
        self.statuses, self.joints, self.poses, self.reports, self.phases = [], [], [], [], []
        for kind, name, heard in (
            (RobotStatus, "robot/status", self.statuses),
            (JointState, "joint_states", self.joints),
            (PoseStamped, "robot/tool_pose", self.poses),
        ):
            self.create_subscription(kind, name, heard.append, qos_profile_sensor_data)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._hear, 20)
        self._confirm = self.create_client(Trigger, "robot/confirm")
        self._press = ActionClient(self, PressButton, "robot/press")

    def _hear(self, report):
        self.reports += [status for status in report.status if status.name == "tomcom: ur5"]

    def until(self, condition):
        self._graph.spin(condition, 60)
        assert condition()

    def answer(self, future):
        self.until(future.done)
        return future.result()

    def confirm(self):
        self.until(lambda: self.statuses and self._confirm.service_is_ready())
        return self.answer(self._confirm.call_async(Trigger.Request()))

    def press(self, board, button):
        self.until(lambda: self.statuses and self._press.server_is_ready())
        goal = PressButton.Goal(board=board, button=button)
        sent = self._press.send_goal_async(goal, lambda m: self.phases.append(m.feedback.phase))
        return self.answer(sent)

    def result(self, goal):
        return self.answer(goal.get_result_async())


@pytest.fixture(scope="module")
def stand_in():
    with StandIn("ur", "5.11") as robot:
        yield robot


@pytest.fixture
def robot(stand_in, tmp_path):
    stand_in.call("reset")
    write_settings(tmp_path / "robot.yaml", demo_settings(stand_in.about["address"]))
    return stand_in


@pytest.fixture
def graph():
    with Graph() as graph:
        yield graph


@pytest.fixture
def operator(graph):
    return graph.add(Operator(graph))


@pytest.fixture
def launch(tmp_path):
    processes = []

    def launch():
        command = [sys.executable, "-m", "tomcom_hw.robot.node", "--ros-args"]
        command += ["-p", f"lab:={tmp_path}", "-p", "motion:=true"]
        processes.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.communicate()


def gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))


def test_by_default_it_only_reads_and_reports_an_arm_that_comes_and_goes(
    robot, graph, operator, tmp_path
):
    robot.call("vanish")
    graph.add(ArmNode(tmp_path))
    operator.until(lambda: operator.reports)
    assert operator.reports[-1].level == DiagnosticStatus.ERROR
    assert "No state" in operator.reports[-1].message
    assert not operator.statuses

    robot.call("appear")
    operator.until(lambda: operator.reports[-1].level == DiagnosticStatus.OK)
    operator.until(lambda: operator.joints and operator.poses and operator.statuses)
    joints, tool, status = operator.joints[-1], operator.poses[-1], operator.statuses[-1]
    assert [name.removesuffix("_joint") for name in joints.name] == [
        *("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
    ]
    assert tool.header.frame_id == status.header.frame_id == "base"
    point, turn = tool.pose.position, tool.pose.orientation
    flange = link_frames(5, np.array(joints.position))[-1]
    assert [point.x, point.y, point.z] == pytest.approx(REST[:3])
    assert flange[:3, 3] == pytest.approx(list(status.position), abs=1e-4)
    rotation = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    assert flange[:3, :3] == pytest.approx(rotation, abs=1e-4)
    assert (status.safety, status.ready) == ("normal", False)

    answer = operator.confirm()
    assert not answer.success
    assert "motion:=true" in answer.message
    assert operator.result(operator.press("robot", 0)).result.code == Result.NOT_READY
    assert robot.call("state")["ports"] == [30004]
    assert not robot.call("state")["controlled"]

    robot.call("silence")
    operator.until(lambda: "No state" in operator.reports[-1].message)


def test_it_presses_when_composed_with_other_nodes(robot, graph, operator, tmp_path):
    graph.add(ArmNode(tmp_path, motion=True))
    assert operator.confirm().success
    assert operator.result(operator.press("robot", 2)).result.code == Result.DONE
    robot.call("safety", mode="emergency")
    operator.until(lambda: operator.reports and "emergency stop" in operator.reports[-1].message)
    answer = operator.confirm()
    assert not answer.success
    assert "Release the button" in answer.message


def test_no_move_is_on_offer_while_the_link_is_down(robot, graph, operator, tmp_path):
    offered = [""]
    operator.listen(topics.ROBOT_PROPOSAL, lambda proposal: offered.append(proposal.text))
    graph.add(ArmNode(tmp_path, motion=True))
    operator.until(lambda: "press the robot's buttons" in offered[-1])
    robot.call("vanish")
    operator.until(lambda: not offered[-1])
    robot.call("appear")
    operator.until(lambda: "press the robot's buttons" in offered[-1])


def test_a_session_from_confirmation_to_ctrl_c(robot, operator, launch):
    process = launch()
    assert operator.result(operator.press("shared", 4)).result.code == Result.NOT_READY
    assert operator.confirm().success

    goal = operator.press("shared", 4)
    assert operator.result(operator.press("robot", 0)).result.code == Result.REFUSED
    done = operator.result(goal)
    assert (done.status, done.result.code) == (GoalStatus.STATUS_SUCCEEDED, Result.DONE)
    assert operator.phases == ["approach", "press", "retract"]
    down = [status for status in operator.statuses if pressed_button(status.position)]
    assert {(s.board, s.button, pressed_button(s.position)) for s in down} == {
        ("shared", 4, ("shared", 4))
    }
    assert {status.phase for status in down} <= {"press", "retract"}
    operator.until(lambda: operator.statuses[-1].phase == operator.statuses[-1].board == "")

    robot.call("stick")
    goal = operator.press("robot", 8)
    goal.cancel_goal_async()
    done = operator.result(goal)
    assert (done.status, done.result.code) == (GoalStatus.STATUS_CANCELED, Result.CANCELLED)
    assert operator.statuses[-1].ready

    operator.press("robot", 8)
    operator.until(lambda: operator.statuses[-1].phase == "approach")
    children = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0
    assert len(children) == 2
    assert gone(children)
    assert robot.call("state")["program"] == "stopped"


def test_when_the_node_is_killed_its_children_die_and_the_watchdog_halts_the_move(
    robot, operator, launch, tmp_path
):
    settings = demo_settings(robot.about["address"])
    settings["limits"]["speed"] = 0.005
    write_settings(tmp_path / "robot.yaml", settings)
    process = launch()
    assert operator.confirm().success
    operator.press("robot", 0)
    operator.until(lambda: robot.call("state")["moving"])
    children = psutil.Process(process.pid).children()
    process.kill()
    operator.until(lambda: gone(children) and not robot.call("state")["moving"])
    assert robot.call("state")["events"][-1] == ["watchdog"]


def test_without_its_file_the_node_says_how_to_make_one(launch):
    process = launch()
    assert "tomcom calibrate robot" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
