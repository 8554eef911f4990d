"""The nodes of every run, whether a command, a launch file or a study starts it."""

from importlib import import_module
from pathlib import Path
from typing import Any

# By executable. Listeners come first, so that they hear the first message.
NODES = {
    "display": "tomcom_display.node:DisplayNode",
    "recorder": "tomcom_study.recorder_node:RecorderNode",
    "gate": "tomcom_planner.gate_node:GateNode",
    "planner": "tomcom_planner.node:PlannerNode",
    "inference": "tomcom_inference.node:InferenceNode",
    "task": "tomcom_tasks.node:TaskNode",
    "evidence": "tomcom_inference.evidence_node:EvidenceNode",
    "robot": "tomcom_planner.robot_node:RobotNode",
}


def make_node(name: str, folder: Path, **options: object) -> Any:
    """Only this needs ROS."""
    module, kind = NODES[name].split(":")
    return getattr(import_module(module), kind)(folder, **options)
