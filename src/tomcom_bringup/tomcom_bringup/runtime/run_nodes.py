"""The nodes of every run, whether a command, a launch file or a study starts it."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from tomcom_ros.core.parameters import OPTIONAL_NODES, Parameters
from tomcom_ros.node.links import Links

# By name. Listeners come first, so that they hear the first message.
NODES = {
    "display": "tomcom_display.node:DisplayNode",
    "recorder": "tomcom_study.recorder_node:RecorderNode",
    "gate": "tomcom_planner.gate_node:GateNode",
    "planner": "tomcom_planner.node:PlannerNode",
    "belief": "tomcom_planner.belief_node:BeliefNode",
    "inference": "tomcom_inference.node:InferenceNode",
    "evidence": "tomcom_inference.evidence_node:EvidenceNode",
    "task": "tomcom_tasks.node:TaskNode",
    "robot": "tomcom_planner.robot_node:RobotNode",
}
LINKS = ("gate", "planner", "belief", "inference", "evidence", "task")  # the chain, from its end


def links_of(parameters: Parameters) -> tuple[str, ...]:
    """Those that are switched on. `belief` reads a lab's beliefs where no planner of ours does."""
    on = {name: getattr(parameters, name) for name in OPTIONAL_NODES}
    on["belief"] = not any(on.values())
    return tuple(name for name in LINKS if on.get(name, True))


def make_node(name: str, folder: Path | None, **options: object) -> Any:
    """Only this needs ROS. Without `folder`, the node takes it from its parameter `run`."""
    module, kind = NODES[name].split(":")
    return getattr(import_module(module), kind)(folder, **options)


def linked_nodes(
    names: Sequence[str], folder: Path | None, **options: Mapping[str, object]
) -> Iterator[Any]:
    """Makes these nodes in turn, with `options` by name. The links call each other directly."""
    links = Links(names)
    for name in names:
        linked = {"links": links} if name in LINKS else {}
        yield make_node(name, folder, **linked, **options.get(name, {}))


def core_nodes(folder: Path, **display: object) -> Iterator[Any]:
    """Makes the display with these options, the recorder, and the links that are switched on."""
    first = make_node("display", folder, **display)
    yield first
    yield make_node("recorder", folder)
    yield from linked_nodes(links_of(first.settings), folder)
