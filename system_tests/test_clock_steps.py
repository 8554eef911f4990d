"""A wall clock that is set back, also to before the run's start."""

import os
import time
from dataclasses import replace

import pytest
from command_line import wait_for

from soak.clock import SteppedClock
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.processes import Process, stop_all
from tomcom_bringup.runtime.run_nodes import make_node
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.records import Hint
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.presses import PressSender
from tomcom_tasks import load_task

HOUR = 3600 * 10**9
POT = Hint(id="1", source="test", step=0, name="pot", text="Look", seconds=5, reason="")


@pytest.fixture
def run(tmp_path):
    sushi, folder = load_task("sushi"), tmp_path / "run"
    create_run(folder, sushi.text, sushi.parameters.changed({"idle_seconds": 0.1}), time.time_ns())
    return folder


def set_back(patch):
    patch.setattr(BaseNode, "now", lambda _: time.time_ns() - HOUR)


def test_timers_go_on(run, tmp_path):
    clock, evidence = SteppedClock(tmp_path), Journal(run, topics.EVIDENCE)
    node = Process("evidence", {"run": str(run)}).start(os.environ | clock.environment)
    try:
        wait_for(lambda: any(each.number for each in evidence.read_new()), "an idle tick")
        clock.step(-3600)
        for _ in range(3):
            wait_for(
                lambda: any(e.stamp < time.time_ns() - HOUR for e in evidence.read_new()),
                "an idle tick by the new time",
            )
    finally:
        stop_all([node], 60)


def test_a_press_from_before_the_run_counts_only_if_the_clock_was_there(run, monkeypatch):
    answers = []

    def press(action, stamp):
        with Graph() as graph:  # a new task node each time
            sender = PressSender(graph.add(make_node("task", run)), lambda _, a: answers.append(a))
            sender.press("human", action, stamp)
            count = len(answers)
            graph.spin(lambda: len(answers) > count, 240)
        return answers[count].reason

    assert press("take_rice", time.time_ns() - HOUR) == "It is from before this run."
    with monkeypatch.context() as patch:
        set_back(patch)
        assert press("take_rice", None) == ""
    assert press("place_in_pot", time.time_ns() - HOUR) == ""


def test_a_hint_shown_just_before_counts_at_once_and_once(run, monkeypatch):
    journal, evidence = Journal(run, topics.EVIDENCE), []

    def until(condition):
        with Graph() as graph:  # a new evidence node each time
            graph.add(make_node("evidence", run))
            if not evidence:
                PressSender(graph.add(make_node("task", run))).press("human", "take_rice")
            graph.spin(lambda: evidence.extend(journal.read_new()) or condition(), 240)
        assert condition()

    shown = Journal(run, topics.HINTS_SHOWN)
    shown.append(replace(POT, stamp=time.time_ns()))
    set_back(monkeypatch)
    until(lambda: any(each.step for each in evidence))
    count = len(evidence)
    until(lambda: len(evidence) > count + 1)
    assert [name for each in evidence for name in each.hints] == ["pot"]
