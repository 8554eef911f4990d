"""`tomcom train` and `tomcom rules`, and a live run that goes on learning."""

import json

import pytest
from task_samples import SNACK

from tomcom_bringup.cli import main
from tomcom_planner.policies.learning.table_file import parse_table


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "snack.yaml").write_text(SNACK)

    def run(command, status=0):
        assert main([*command.split(), "--json"]) == status
        printed = capfd.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def test_a_trained_table_has_a_curve_prints_as_rules_and_is_never_overwritten(run, tmp_path):
    assert "tomcom train --task" in run("simulate --task snack.yaml --policy learned", 2)
    assert "Did you mean 'hasty'" in run("train --participant mistaken --participant hasti", 2)
    trained = run("train --task snack.yaml --episodes 4")
    assert "Simulated people" in (tmp_path / trained["curve"]).read_text()
    assert len((tmp_path / "learned_curve.csv").read_text().splitlines()) == 5
    assert run("rules learned.yaml")["rules"] == trained["rules"]
    assert "learned.yaml: the file exists" in run("train --episodes 1", 2)
    use = "simulate --episodes 1 --policy learned --set learned_table=learned.yaml"
    assert run(f"{use} --task snack.yaml")["actions"]
    assert "learnt for snack, not for sushi" in run(use, 2)


@pytest.mark.parametrize("command", ["train", "offers learn snack.yaml"])
def test_a_file_that_cannot_be_written_is_refused_before_the_work(run, tmp_path, command):
    assert "name too long" in run(f"{command} --out {'x' * 300}.yaml", 2)
    assert "is a folder" in run(f"{command} --out .", 2)
    assert [path.name for path in tmp_path.iterdir()] == ["snack.yaml"]


def test_a_live_run_that_learns_replays_exactly_and_gives_its_table(run, tmp_path):
    pytest.importorskip("rclpy", reason="needs ROS 2")
    from bag_rig import QUICK, until

    from tomcom_bringup.runtime.graph import Graph
    from tomcom_bringup.runtime.run_folder import new_run
    from tomcom_bringup.runtime.run_nodes import core_nodes, make_node
    from tomcom_ros.core import topics
    from tomcom_ros.core.journal import Journal, read_run
    from tomcom_sim.node import ParticipantNode
    from tomcom_tasks import load_task

    sushi, settings = load_task("sushi"), {"learning_rate": 0.1, "exploration": 0.3}
    parameters = sushi.parameters.changed(QUICK | settings | {"policy": "learned"})
    folder = new_run(sushi, parameters, tmp_path / "bag")
    with Graph() as graph:
        for node in core_nodes(folder):
            graph.add(node)
        graph.add(make_node("robot", folder))
        graph.add(ParticipantNode(folder))
        until(graph, lambda: len(Journal(folder, topics.DECISIONS).read_new()) > 15)
        graph.settle()
    assert run("replay bag")["differences"] == 0
    assert run("replay bag --seed 5")["differences"] > 0
    assert "learning_rate was 0" in run("train bag --set learning_rate=0", 2)
    assert run("train bag --out next.yaml")["runs"] == 1
    texts = (
        json.loads(read_run(folder).parameters)["learned_table"],
        (tmp_path / "next.yaml").read_text(),
    )
    before, after = (
        sum(row.times_silent for row in parse_table(text, "table").rows.values()) for text in texts
    )
    assert after > before
