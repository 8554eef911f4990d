"""The published tasks and POMDP files from the command line, and their validation scripts."""

import json
import runpy
import sys
from pathlib import Path

import pytest
from command_line import SET_QUICK, result_of
from pomdp_samples import MANUAL, TIGER

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_sim.episode.loop import Episode
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_action_log, replay
from tomcom_tasks import load_task

VALIDATION = Path(__file__).resolve().parents[1] / "validation"
SHORT = (
    "format: 1\nname: short\nfamily: buttons\nepisodes: 2\npreview: 0.1\nrobot_seconds: [0.1, 0.2]"
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiger.pomdp").write_text(TIGER)
    Path("short.yaml").write_text(SHORT)


@pytest.fixture
def run(capsys):
    def run(command):
        assert command.startswith("tomcom ")
        assert main([*command.split()[1:], "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_manuals_commands(run):
    solve, simulate, _ = MANUAL.split("```")[3].splitlines()[1:]
    solved = run(f"{solve} --seconds 600")  # it ends by itself
    assert solved["value"] == pytest.approx(19.3713, abs=1e-3)
    assert (solved["action"], solved["converged"], solved["upper"]) == ("listen", True, 189)
    assert run(simulate)["actions"] == 20 * 20


@pytest.mark.parametrize("task", ["tiger.pomdp", "buttons", "blind_spot"])
def test_each_passes_a_strict_check_and_can_be_drawn(run, task):
    assert run(f"tomcom task check {task} --strict")["warnings"] == []
    assert "<html" in Path(run(f"tomcom task show {task}")["drawing"]).read_text()


@pytest.mark.parametrize("name", ["tiger.pomdp", "short.yaml", "blind_spot", "grid_world"])
def test_a_log_of_the_presses_leads_through_the_same_states(name):
    task = load_task(name)
    episode = Episode(task, task.parameters.changed({"seed": 3}), "mistaken")
    episode.run()
    steps = episode.trace.steps
    rows = [f"{step.stamp / 1e9},{step.actor},{step.action}" for step in steps]
    Path("log.csv").write_text("\n".join(["time,actor,action", *rows]))
    replayed = replay(from_action_log(Path("log.csv"), task, {"seed": 3}))
    seen = [each.situation.evidence for each in replayed]
    assert [evidence.state for evidence in seen if evidence.actor] == [s.state for s in steps]
    assert task.done(task.encode(steps[-1].state)[None])[0]


def test_the_button_task_runs_live_and_replays_exactly(run):
    pytest.importorskip("rclpy", reason="needs ROS 2")
    options = ["--task=short.yaml", "--policy=tomcom", "--headless", "--seconds=300", "--out=run"]
    live = result_of("demo", *options, *SET_QUICK)
    assert list(Recording(Path("run")).read(topics.STATE))[-1].done
    replayed = run("tomcom replay run")
    assert (replayed["steps"], replayed["differences"]) == (live["steps"], 0)


@pytest.mark.long  # `make validate` runs these scripts in full
@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("blind_spot", [], "The exact mean goes from 0.70 to 0.42"),
        ("button_task", ["--people", "3"], "3 simulated people, 60 episodes"),
        ("grid_world", ["--seeds", "1"], "All four came out as published"),
    ],
)
def test_a_validation_script_passes(name, arguments, words, monkeypatch, capsys):
    monkeypatch.syspath_prepend(VALIDATION)
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    assert runpy.run_path(str(VALIDATION / f"{name}.py"))["main"]() == 0
    assert words in capsys.readouterr().out
