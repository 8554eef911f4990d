"""Action logs of tasks with outcomes by chance, and with a clock."""

import pytest
from interrupted_tasks import BLIND, SEAL

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.runs import read_runs
from tomcom_study.replay.source import from_action_log, replay
from tomcom_tasks import parse_task

TRIES = "time,actor,action,outcome\n1,human,hammer,cracked\n2,human,push,2\n3,human,hammer,seated\n"


@pytest.fixture
def read(tmp_path):
    def read(task, text, **changes):
        (tmp_path / "log.csv").write_text(text)
        source = from_action_log(tmp_path / "log.csv", parse_task(task), changes)
        assert list(replay(source))[-1].decision.step == len(list(source.steps))
        return list(source.steps)

    return read


@pytest.mark.parametrize("text", [TRIES, TRIES.upper().replace(",", ";")])
def test_the_log_decides_the_outcomes_whatever_the_seed(read, text):
    for seed in range(3):
        steps = read(SEAL, text, seed=seed, outcomes="lab")
        assert [(s.reward, s.loss > 0) for s in steps] == [(-8, True), (-3, False), (-1, True)]


def test_an_outcome_that_is_left_out_is_drawn_unless_the_lab_decides(read):
    text = TRIES.replace("seated", "")
    assert {read(SEAL, text, seed=seed)[-1].reward for seed in range(8)} == {-1, -8}
    with pytest.raises(InputError, match=r"line 4: The lab decides.*seated, cracked, slipped"):
        read(SEAL, text, outcomes="lab")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRIES.replace("cracked", "broke"), "line 2: 'broke' is no outcome of 'hammer'"),
        (TRIES.replace("outcome", "outcome,Outcome"), "line 1: 'outcome' stands twice"),
    ],
)
def test_a_bad_outcome_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(SEAL, text)


def test_a_column_of_that_name_is_a_note_for_a_task_without_outcomes(read):
    assert len(read(BLIND, "time,actor,action,outcome\n0.5,human,tea,went well\n")) == 1


@pytest.mark.parametrize(
    ("rows", "changes", "expected"),
    [
        ("0.5,human,flip\n4,human,coffee", {}, [(0.5, "flip"), (1, "swap"), (4, "coffee")]),
        ("4,human,coffee", {}, [(1, "swap"), (4, "coffee")]),
        ("4,human,tea", {"clock": False}, [(0, "tea")]),
        ("9000,human,flip\n9007,World,Swap", {}, [(0, "flip"), (7, "swap")]),
    ],
)
def test_events_come_by_the_clock_unless_the_log_has_its_own(read, rows, changes, expected):
    steps = read(BLIND, f"time,actor,action\n{rows}\n", **changes)
    assert [(step.stamp / 1e9, step.action) for step in steps] == expected


def test_times_of_another_clock_are_refused(read):
    with pytest.raises(InputError, match=r"line 2: .*Count the times from the start of the run"):
        read(BLIND, "time,actor,action\n1798000000,human,tea\n")


@pytest.mark.parametrize(("last", "errors"), [("hammer", [1]), ("press", [1, 3])])
def test_an_evaluation_counts_the_runs_errors_once_events_are_spent(tmp_path, last, errors):
    text = """
format: 1
name: once
aspects: {seal: {values: [none, hammered, cracked, ok], known: true}}
actions:
  hammer: {when: {seal: none}, set: {seal: hammered}}
  press: {when: {seal: none}, set: {seal: ok}, reward: -2}
  replace: {when: {seal: cracked}, set: {seal: none}, reward: -20}
  finish: {when: {seal: hammered}, set: {seal: ok}, reward: 0}
goal: {seal: ok}
events: {limit: 1, cases: [{when: {seal: hammered}, set: {seal: cracked}}]}
"""
    log = tmp_path / "log.csv"
    log.write_text(f"time,actor,action\n1,human,hammer\n2,human,replace\n3,human,{last}\n")
    (run,) = read_runs([log], task=parse_task(text))
    assert list(analyse(run).labels) == errors
