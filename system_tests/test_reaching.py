"""The robot node and the real arm node, with a person who acts too and with an operator."""

import os
import pty

import pytest

from tomcom_bringup.runtime.devices import DeviceNodes
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.operator_node import OperatorNode
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.node import ArmNode
from tomcom_hw.robot.settings import read_robot
from tomcom_planner.robot_node import RobotNode
from tomcom_ros.core import topics
from tomcom_ros.core.journal import create_run
from tomcom_ros.node.presses import PressSender
from tomcom_sim.stand_ins import ur_bench
from tomcom_sim.stand_ins.process import StandIn
from tomcom_tasks import parse_task
from tomcom_tasks.node import TaskNode

# Either can light the lamp, and the person can also hum.
LAMP = """
format: 1
name: lamp
aspects:
  lamp: {values: [dark, lit]}
  door: {values: [shut, open]}
actions:
  light: {who: both, when: {lamp: dark}, set: {lamp: lit}}
  hum: {}
  leave: {when: {lamp: lit}, set: {door: open}}
goal: {door: open}
"""


@pytest.mark.parametrize(("hers", "presses"), [("hum", True), ("light", False)])
def test_a_reach_goes_on_unless_her_press_takes_its_precondition_away(tmp_path, hers, presses):
    folder, lab, statuses = tmp_path / "run", tmp_path / "lab", []
    create_run(folder, LAMP, parse_task(LAMP).parameters, 0)
    with StandIn("ur") as arm:
        settings = ur_bench.demo_settings(arm.about["address"])
        settings["limits"]["speed"] = 0.08  # leaves her time, even on a busy machine
        write_settings(lab / "robot.yaml", settings)
        with DeviceNodes(lab, motion=True), Graph() as graph:

            def wait(condition):
                graph.spin(condition, 120)
                assert condition()

            operator = graph.add(OperatorNode(print))
            operator.listen(topics.ROBOT_STATUS, statuses.append)
            person = PressSender(operator)
            graph.add(TaskNode(folder))
            graph.add(RobotNode(folder, arm=True))
            wait(lambda: len(statuses) > 100 and operator.reaches_arm())
            operator.confirm()
            wait(lambda: statuses[-1].phase == "approach")
            person.press("human", hers)
            wait(lambda: not statuses[-1].phase)
    touched = {ur_bench.pressed_button(status.position) for status in statuses} - {None}
    assert touched == ({("shared", 0)} if presses else set())
    assert statuses[-1].ready


def test_only_a_typed_word_confirms_and_a_dead_button_gets_three_tries(tmp_path, monkeypatch):
    monkeypatch.setattr("tomcom_planner.motion.arm_node.RETRY_SECONDS", 0.1)
    folder, said, statuses = tmp_path / "run", [], []
    create_run(folder, LAMP, parse_task(LAMP).parameters, 0)
    ours, theirs = pty.openpty()
    with (
        StandIn("ur") as arm,
        Graph() as graph,
        os.fdopen(ours, "wb", 0) as keys,
        os.fdopen(theirs) as stdin,
    ):
        monkeypatch.setattr("sys.stdin", stdin)
        # A file of the last release, with its rest pose just above the button.
        settings = ur_bench.demo_settings(arm.about["address"])
        del settings["taught_with"]
        settings["rest"] = [*ur_bench.BUTTONS["shared", 0][:2], 0.13, *ur_bench.TOOL_DOWN]
        arm.call("place", pose=settings["rest"])
        write_settings(tmp_path / "robot.yaml", settings)

        def wait(condition):
            graph.spin(condition, 120)
            assert condition(), said

        def question():
            wait(lambda: any("type 'move'" in text for text in said))
            text = next(text for text in said if "type 'move'" in text)
            said.clear()
            return text

        def events(kind):
            return [event for event in arm.call("state")["events"] if event[0] == kind]

        operator = graph.add(OperatorNode(said.append))
        operator.listen(topics.ROBOT_STATUS, statuses.append)
        operator.confirm_at_terminal()
        graph.add(ArmNode(tmp_path, motion=True))
        robot = graph.add(RobotNode(folder, arm=True))
        assert "does not say what it was taught with" in question()
        keys.write(b"move\n")
        wait(lambda: "After 3 tries" in robot.problem)
        assert "taught with" not in question()
        assert read_robot(tmp_path).taught_with.serial == ur_bench.SERIAL
        assert "no board reported it" in robot.problem
        assert (len(events("move")), statuses[-1].ready) == (3 * 4, False)

        # Half of the answer comes before the stop, and a bare Enter after it.
        keys.write(b"move")
        arm.call("safety", mode="protective")
        assert "clears the protective stop" in question()
        keys.write(b"\n")
        question()
        assert not (operator.confirming or events("unlock"))
        keys.write(b"move\n")
        wait(lambda: statuses[-1].phase and not robot.problem)
