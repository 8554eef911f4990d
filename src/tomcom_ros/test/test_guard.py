"""How long a plug-in's first calls may take, and which line its failure names."""

import json

import pytest

from tomcom_ros import Parameters
from tomcom_ros.plugins import guard
from tomcom_ros.plugins.registry import cause_of
from tomcom_ros.plugins.worker import WorkerLostError


@pytest.fixture
def limits(monkeypatch):
    """Each call's time limit. Its argument is the time that it takes."""
    given, now = [], [0.0]

    def call(_, limit, seconds):
        given.append(limit)
        now[0] += min(limit, seconds)
        if seconds > limit:
            raise WorkerLostError("It hung.")

    monkeypatch.setattr(guard.Worker, "call", call)
    monkeypatch.setattr(guard, "monotonic", lambda: now[0])
    monkeypatch.setattr(guard, "_slowest_start", {})
    monkeypatch.setattr(guard, "_warned_at", {})
    return given


def run(task, *durations):
    guarded = guard.Guard("The policy 'mine'", task, lambda: float, 2.0)
    for seconds in durations:
        guarded.call(seconds)


def test_an_early_hang_costs_a_run_little_more_than_a_late_one(limits):
    run("tea", 0.25, 0, 0, 0)
    run("tea", 0.25, 99)
    assert limits == [10] * 4 + [2.5] * 2


def test_a_slow_start_is_allowed_for_on_each_task_and_after_a_hang(limits):
    run("tea", 0)
    run("sushi", 3)
    run("sushi", 3, 0, 0, 0, 99, *[0] * guard.BACKOFF, 3)
    assert limits == [10, 10, 8, 8, 8, 8, 2, 8]


def test_glances_do_not_shorten_a_sit_out(limits):
    guarded = guard.Guard("The policy 'mine'", "tea", lambda: float, 2.0)
    guarded.call(99)
    for _ in range(guard.BACKOFF):
        guarded.call(0, counts=False)
        guarded.call(0)
    assert len(limits) == 1
    guarded.call(0)
    assert len(limits) == 2


@pytest.mark.parametrize("call", ['Parameters().custom["limit"]', 'json.loads("{")'])
def test_a_refused_call_is_placed_in_the_plug_in(call):
    names = {"__name__": "my_lab", "Parameters": Parameters, "json": json}
    with pytest.raises((KeyError, ValueError)) as caught:
        exec(compile(f"\n{call}", "my_lab.py", "exec"), names)
    assert cause_of(caught.value).endswith("(my_lab.py, line 2).")
