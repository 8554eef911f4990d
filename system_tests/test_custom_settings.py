"""`custom.NAME` reaches a plug-in from wherever a parameter can be given, and is recorded."""

import json
from pathlib import Path

import pytest
from my_lab import install
from study_samples import STUDY, TASK, write_study

from tomcom_bringup.cli import main
from tomcom_bringup.launch.plan import make_plan
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_ros.core.journal import read_run
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_study import read_runs
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_tasks import parse_task

TIMED = ["--task=corridor.yaml", "--policy=timed", "--participant=informed", "--episodes=1"]
CONDITIONS = """\
parameters: {custom: {atStep: 1, label: mine}}
conditions:
  early: {hints: timed}
  late: {hints: timed, parameters: {custom.atStep: 2}}
"""
TWO_TIMES = STUDY.replace(STUDY[STUDY.index("conditions:") : STUDY.index("consent:")], CONDITIONS)


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path, TWO_TIMES)
    Path("early.yaml").write_text("custom:\n  atStep: 1\n")


@pytest.fixture
def result(capsys):
    def run(*arguments):
        capsys.readouterr()
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_each_layer_goes_over_the_one_before(result):
    def hints(*options):
        outcome = result("simulate", *TIMED, *options)
        return outcome["hints"], outcome["failed"]

    assert hints() == (0, 1)
    Path("corridor.yaml").write_text(TASK + "parameters: {custom.atStep: 99}\n")
    assert hints() == (0, 0)
    assert hints("--params=early.yaml") == (1, 0)
    assert hints("--params=early.yaml", "--set=custom.atStep=99") == (0, 0)


@pytest.mark.long
def test_a_sweep_keeps_no_result_of_another_value(result):
    def hints(step):
        found = result("evaluate", *TIMED, "--cores=1", f"--set=custom.atStep={step}")
        assert f"custom.atstep={step}" in Path(found["report"]).read_text()
        return {each["condition"]: each["hints_per_100"] for each in found["conditions"]}["timed"]

    assert hints(1) > 0 == hints(99)


def test_conditions_differ_in_it_and_their_recordings_replay(result, capsys):
    runs = read_runs(rehearse("doors.yaml", Path("study"), 1, None, "informed").path)
    assert {
        run.condition: (dict(run.parameters.custom), [hint.step for hint in run.hints])
        for run in runs
    } == {
        "early": ({"atstep": 1, "label": "mine"}, [1]),
        "late": ({"atstep": 2, "label": "mine"}, [2]),
    }
    assert result("replay", runs[0].recording)["differences"] == 0
    main(["replay", runs[0].recording, "--set=custom.atStep=99"])
    assert "custom.atstep" in capsys.readouterr().out
    given = ["--set=custom.atStep=3", "--only=lapse", "--cores=1", "--out=fitted.yaml"]
    result("fit", runs[0].recording, *given)
    assert read_parameter_file(Path("fitted.yaml"))["custom.atstep"] == 3


def test_a_launch_records_it():
    given = {"task": "corridor.yaml", "params_file": "early.yaml", "settings": "custom.b=true"}
    make_plan("sim", given | {"recording": "run"}, {})
    assert json.loads(read_run(Path("run")).parameters)["custom"] == {"atstep": 1, "b": True}


def test_the_planner_shows_it_to_ros():
    pytest.importorskip("rclpy", reason="needs ROS 2")
    from tomcom_bringup.runtime.graph import Graph
    from tomcom_planner.node import PlannerNode

    folder = new_run(parse_task(TASK), load_study("doors.yaml").parameters("late"), Path("run"))
    with Graph() as graph:
        planner = graph.add(PlannerNode(folder))
        assert planner.get_parameter("custom.atstep").value == 2
        assert planner.describe_parameter("custom.label").read_only
