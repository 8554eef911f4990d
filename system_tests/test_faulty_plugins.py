"""A plug-in that fails costs a hint, and never the run."""

import json
from dataclasses import replace
from math import inf

import faulty_lab
import psutil
import pytest
from command_line import SET_QUICK, tomcom
from faulty_lab import CRASHES, DECISIONS, POSTERIORS, STEPS, VALUES

from tomcom_bringup.cli import main
from tomcom_inference import evidence_of
from tomcom_planner import Assistant
from tomcom_ros import InputError, Press
from tomcom_ros.core import topics
from tomcom_ros.plugins import guard
from tomcom_sim import simulate
from tomcom_study.analysis.evaluation.simulated import EpisodeJob, play
from tomcom_study.analysis.sweep import sweep
from tomcom_study.recording.reader import Recording
from tomcom_tasks import World, parse_task

STAIRS = "format: 1\nname: stairs\nfamily: stairs\n"
HANGS = ("sleep", "spin", "hold the interpreter")
LOSSES = (*HANGS, "die", "killed")
WRONG_WAY = [Press(actor="human", action="right")] * STEPS


@pytest.fixture
def lab(tmp_path, monkeypatch, request):
    """Gives the task with these further keys. Only a hang is given little time."""
    fault = request.node.callspec.params["fault"]
    faulty_lab.install(tmp_path, monkeypatch, fault)
    monkeypatch.setattr(guard, "_warned_at", {})
    monkeypatch.setattr(guard, "FIRST_CALL_FACTOR", 1)
    limit = f"parameters: {{plugin_seconds: {0.5 if fault in HANGS else 60}}}\n"
    return lambda keys="": parse_task(STAIRS + limit + keys, str(tmp_path))


def run(task, **changes):
    parameters = task.parameters.changed(changes)
    assistant = Assistant(task, parameters)
    updates = [assistant.update(each) for each in evidence_of(task, parameters, WRONG_WAY)]
    return assistant.failure, *zip(*updates, strict=True)


def silenced(fault):
    """The step of the fault, and after the loss of its process the plug-in's rest."""
    return list(range(3, 4 + guard.BACKOFF * (fault in LOSSES)))


@pytest.mark.parametrize("fault", [*CRASHES, *DECISIONS])
def test_a_failing_policy_is_silent_named_and_asked_again(lab, fault, caplog):
    children = psutil.Process().children()
    failure, _, decisions = run(lab(), policy="wobbly")
    assert failure.startswith("The policy 'wobbly' failed. It ")
    assert caplog.messages == [failure]
    assert [each.step for each in decisions if each.reason == failure] == silenced(fault)
    assert not any(each.hint or each.takeover for each in decisions)
    assert [each.value for each in decisions[-2].options] == [0, -inf]
    assert set(psutil.Process().children()) <= set(children)


@pytest.mark.parametrize("fault", ["raise", "exit", "die", "spin", *POSTERIORS])
def test_a_failing_filter_draws_no_hint_and_keeps_its_history(lab, fault):
    failure, situations, decisions = run(lab(), filter="leaky", policy="deviation")
    assert failure.startswith("The filter 'leaky' failed. It ")
    assert [each.evidence.step for each in situations if each.failure] == silenced(fault)
    assert all(
        (decisions[step].hint, decisions[step].reason) == ("", failure) for step in silenced(fault)
    )
    assert situations[-1].posterior.surprise == STEPS - (fault in CRASHES)


@pytest.mark.parametrize("fault", ["raise", "exit", "die", "sleep", *VALUES])
def test_the_general_solver_stands_in_for_a_failing_family(lab, fault):
    failure, _, decisions = run(lab("own: yes"))
    assert failure.startswith("The family 'stairs' failed. It ")
    assert decisions == run(lab())[2]


@pytest.mark.parametrize("fault", ["nan"])
def test_without_values_presses_count_but_nothing_is_guessed(lab, fault):
    task = lab("own: yes\nlamps: 30")
    world = World(task, 0)
    assert [world.press(press).loss for press in WRONG_WAY[:5]] == [2, 2, 0, 0, 0]
    assert task.robot_move(world.state, 0, 5) is None
    failure, _, decisions = run(task, policy="deviation")
    assert "count of errors stop" in failure
    assert not any(each.hint for each in decisions)


@pytest.mark.parametrize("fault", ["raise", "exit", "none"])
def test_a_plugin_that_cannot_be_loaded_is_named_before_the_run(lab, fault):
    with pytest.raises(InputError, match="The family 'stairs' cannot be loaded"):
        lab("broken: yes")
    with pytest.raises(InputError, match="The policy 'missing' cannot be loaded"):
        run(lab(), policy="missing")


@pytest.mark.parametrize("fault", ["die"])
def test_a_live_run_goes_on_raises_the_alarm_and_replays(lab, fault, tmp_path, capsys):
    (task := tmp_path / "stairs.yaml").write_text(lab("own: yes").text)
    folder = tmp_path / "run"
    arguments = ["--headless", "--json", "--task", task, "--out", folder, "--seconds", 600]
    demo = tomcom("demo", *arguments, "--policy=wobbly", "--set=filter=leaky", *SET_QUICK)
    assert (demo.returncode, json.loads(demo.stdout)["steps"]) == (0, STEPS), demo.stderr
    assert "Traceback" not in demo.stderr
    for plugin in ("filter 'leaky'", "family 'stairs'"):
        assert demo.stderr.count(f"The {plugin} failed. It ended its process (exit code 3).") == 1
    recording = Recording(folder)
    assert len(list(recording.read(topics.STEPS))) == STEPS
    assert next(recording.read(topics.DECISIONS)).options[1].value == -inf
    reports = recording.bag.messages(("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray"))
    assert any(b"own solver has taken over" in each.cdr() for _, each in reports)
    assert main(["replay", str(folder), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["differences"] == 0
    assert main(["evaluate", str(folder), "--out", str(tmp_path / "out"), "--cores=1"]) == 0


@pytest.mark.parametrize("fault", ["raise"])
def test_a_simulation_counts_failed_episodes_and_none_without_values(lab, fault):
    task = lab()
    for policy, failed in (("wobbly", 2), ("deviation", 0)):
        traces = simulate(task, task.parameters.changed({"policy": policy}), "informed", 2)
        assert sum(each.outcome.failed for each in traces) == failed
    task = lab("own: yes\nlamps: 30")
    with pytest.raises(InputError, match="The family 'stairs' failed"):
        next(simulate(task, task.parameters.changed({"policy": "none"}), "informed", 1))


@pytest.mark.parametrize("fault", ["raise"])
def test_a_failing_filter_enters_no_fit_and_no_kept_result(lab, fault, tmp_path, capsys):
    (task := tmp_path / "stairs.yaml").write_text(lab().text)
    (log := tmp_path / "log.csv").write_text(
        "time,actor,action\n" + "".join(f"{i + 1},human,right\n" for i in range(STEPS))
    )
    given = [str(log), "--task", str(task), "--set=filter=leaky", "--cores=1"]
    assert main(["fit", *given, "--out", str(tmp_path / "fitted.yaml")]) == 2
    assert "tomcom: The filter 'leaky' failed." in capsys.readouterr().err
    assert not (tmp_path / "fitted.yaml").exists()

    task = lab()
    job = EpisodeJob(task.text, task.parameters.changed({"policy": "wobbly"}), "informed", 0)
    sound = replace(job, parameters=task.parameters)
    sweep(play, [job, sound], [tmp_path / "failed", tmp_path / "sound"], cores=1)
    assert [each.parent.name for each in tmp_path.glob("*/*.json")] == ["sound"]
