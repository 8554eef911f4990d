"""Gaze, the robot node, the arm's node and ur_rtde: a reach bends only for a watching person."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from visualization_msgs.msg import Marker, MarkerArray

from tomcom_bringup.runtime.devices import DeviceNodes
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.operator_node import OperatorNode
from tomcom_display.markers_node import MarkersNode
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.paths import distance_to_line
from tomcom_inference.evidence_node import EvidenceNode
from tomcom_planner.motion import arm_node
from tomcom_planner.robot_node import RobotNode
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.records import ScreenGaze
from tomcom_ros.node.presses import PressSender
from tomcom_sim.stand_ins import ur_bench
from tomcom_sim.stand_ins.process import StandIn
from tomcom_tasks import parse_task
from tomcom_tasks.node import TaskNode

# The robot's moves lie on neighbouring buttons, and it has one to make after each of hers.
LAMPS = """
format: 1
name: lamps
aspects:
  lamp: {values: [off, dark, red, green]}
  round: {values: [0, 1, 2, 3]}
actions:
  red: {who: robot, when: {lamp: dark}, set: {lamp: red}}
  green: {who: robot, when: {lamp: dark}, set: {lamp: green}, reward: -5}
  next:
    when: {lamp: {not: dark}}
    set: {lamp: dark, round: {map: {0: 1, 1: 2, 2: 3}}}
goal: {round: 3, lamp: red}
parameters: {legible: true}
"""


class Lab:
    """She and the boards are played by this, and all else is real."""

    def __init__(self, graph, folder, arm):
        self.arm, self.folder, self._graph = arm, folder, graph
        self.statuses, self.plans, self.drawn, self.board = [], [], set(), ""
        self.node = node = graph.add(OperatorNode(print))
        node.listen(topics.ROBOT_STATUS, self.statuses.append)
        node.listen(topics.REACH_PLANS, self.plans.append)
        node.create_subscription(MarkerArray, "markers", self._on_markers, 100)
        self._presses, look = PressSender(node), node.sender(topics.GAZE)
        node.create_timer(0.02, lambda: look(ScreenGaze(stamp=node.now(), board=self.board)))

    def _on_markers(self, array):
        self.drawn |= {m.id for m in array.markers if (m.ns, m.action) == ("reach", Marker.ADD)}

    def wait(self, condition):
        self._graph.spin(condition, 120)
        assert condition()

    def reach(self, board):
        """The plan, how far the tool left the straight line, and the step's evidence."""
        self.board, since = board, self.node.now()
        self.wait(lambda: self.robot._arm._watched.board(since) == board)
        self.statuses.clear()
        self.drawn.clear()
        self._presses.press("human", "next")
        self.wait(lambda: any(status.phase == "retract" for status in self.statuses))
        self._presses.press("robot", "red")
        journal, evidence = Journal(self.folder, topics.EVIDENCE), []

        def counted():
            evidence.extend(e for e in journal.read_new() if e.actor == "robot" and e.stamp > since)
            return evidence and not self.statuses[-1].phase

        self.wait(counted)
        path = np.reshape(self.plans[-1].path, (-1, 3)).tolist()
        approach = [status.position for status in self.statuses if status.phase == "approach"]
        for point in approach:
            assert min(distance_to_line(point, *leg) for leg in pairwise(path)) < 0.002
        assert ("robot", 0) in {ur_bench.pressed_button(each.position) for each in self.statuses}
        aside = max(distance_to_line(point, path[0], path[-1]) for point in approach)
        return self.plans[-1], aside, evidence[0]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    # Gaze stays fresh however long a busy machine holds it up.
    monkeypatch.setattr("tomcom_planner.motion.reach.WINDOW_SECONDS", 600)
    monkeypatch.setattr("tomcom_planner.motion.reach.MOST_SAMPLES", 5)
    monkeypatch.setattr("tomcom_inference.legibility.reaching.GLANCE_SECONDS", 600)
    folder = tmp_path / "run"
    with StandIn("ur") as arm:
        settings = ur_bench.demo_settings(arm.about["address"])
        settings["limits"]["speed"] = 0.2
        write_settings(tmp_path / "robot.yaml", settings)
        with DeviceNodes(tmp_path, motion=True), Graph() as graph:
            lab = Lab(graph, folder, arm)
            lab.wait(lambda: len(lab.statuses) > 100 and lab.node.reaches_arm())
            # As in a study, the arm's node is older than the run.
            create_run(folder, LAMPS, parse_task(LAMPS).parameters, lab.node.now())
            for node in (TaskNode(folder), EvidenceNode(folder), MarkersNode()):
                graph.add(node)
            lab.robot = graph.add(RobotNode(folder, arm=True))
            lab.node.confirm()
            lab.wait(lambda: lab.statuses[-1].ready and lab.robot._arm._layout)
            yield lab


def test_the_reach_bends_for_a_watching_person_and_not_otherwise(lab, monkeypatch):
    plan, aside, evidence = lab.reach(board="")
    assert (plan.via, evidence.arm_revealed, lab.drawn) == ((), 0, {0, 1})
    assert aside < 0.001

    plan, aside, evidence = lab.reach(board="robot")
    assert plan.reason.startswith("Bent")
    assert aside > 0.01
    assert evidence.arm_revealed > 0
    assert len(lab.drawn) > 5

    # A bend that the driver refuses is made straight.
    planned = arm_node.plan_reach
    monkeypatch.setattr(
        arm_node, "plan_reach", lambda *given: replace(planned(*given), via=(-0.48, -0.08, 0.9))
    )
    plan, aside, _ = lab.reach(board="robot")
    assert "outside the workspace" in plan.reason
    assert aside < 0.001
    assert [event[0] for event in lab.arm.call("state")["events"]].count("servo") == 1
