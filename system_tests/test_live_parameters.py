"""A run's parameters through the services that `ros2 param` calls."""

import pytest
from bag_rig import set_parameter, until

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_inference.evidence_node import EvidenceNode
from tomcom_planner.node import PlannerNode
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import CHANGEABLE, definitions
from tomcom_ros.node.base import BaseNode
from tomcom_tasks import load_task


@pytest.fixture
def graph(tmp_path):
    sushi = load_task("sushi")
    new_run(sushi, sushi.parameters.changed({"idle_seconds": 0.05}), tmp_path)
    with Graph() as graph:
        yield graph


def test_each_is_declared_with_its_description_unit_and_range(graph, tmp_path):
    planner = graph.add(PlannerNode(tmp_path))
    for each in definitions():
        about = planner.describe_parameter(each.name)
        ranges = [*about.integer_range, *about.floating_point_range]
        assert about.description == each.description
        assert each.unit in about.additional_constraints
        assert [(r.from_value, r.to_value) for r in ranges] == [each.limits] * bool(each.limits)
        assert about.read_only == (each.name not in CHANGEABLE)


def test_a_bad_change_is_refused_with_the_reason_and_leaves_no_trace(graph, tmp_path):
    planner, operator = graph.add(PlannerNode(tmp_path)), graph.add(BaseNode("operator"))
    for node, name, value, reason in [
        ("planner", "hint_cost", -1.0, "out of range"),
        ("planner", "hint_cost", float("nan"), "out of range"),
        ("planner", "hint_cost", "dear", "Wrong parameter type"),
        ("planner", "hint_cots", 2.0, "Did you mean 'hint_cost'?"),
        ("planner", "policy", "treshold", "Did you mean 'threshold'?"),
        ("planner", "policy", "oracle", "simulat"),
        ("planner", "seed", 3, "read-only"),
        ("operator", "hint_cost", 2.0, "The node 'planner' has it."),
    ]:
        result = set_parameter(graph, operator, name, value, of=node)
        assert not result.successful
        assert reason in result.reason
    assert planner.wanted == planner.settings
    assert not Journal(tmp_path, topics.CHANGES).read_new()


def test_a_change_counts_once_whichever_node_restarts(graph, tmp_path):
    planner, journal = PlannerNode(tmp_path), Journal(tmp_path, topics.EVIDENCE)
    operator, evidence = graph.add(BaseNode("operator")), []
    assert set_parameter(graph, operator, "hint_cost", 4, graph.add(planner).get_name()).successful
    for count in (3, 6):
        node = graph.add(EvidenceNode(tmp_path))
        until(graph, lambda n=count: evidence.extend(journal.read_new()) or len(evidence) >= n)
        for timer in node.timers:
            timer.cancel()
    assert [change for each in evidence for change in each.changes] == ["hint_cost=4.0"]
    assert graph.add(PlannerNode(tmp_path)).get_parameter("hint_cost").value == 4.0
