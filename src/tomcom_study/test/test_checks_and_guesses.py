"""Checks, guesses, false beliefs and slips, as the policies and the analyses take them."""

from dataclasses import replace

import pytest

from tomcom_inference import evidence_of, look_back
from tomcom_planner import Assistant
from tomcom_ros import Press
from tomcom_sim import simulate
from tomcom_sim.episode.trace import total
from tomcom_study import PastRun
from tomcom_study.analysis.evaluation.labels import labelled_errors
from tomcom_study.analysis.evaluation.simulated import EpisodeJob, play
from tomcom_study.analysis.evaluation.tables import make_tables
from tomcom_tasks import parse_task

# The label of the bins hangs in the hall. Walking there and back costs 4, and a wrong bin 12.
TEXT = """
format: 1
name: bins
aspects:
  at: {values: [bench, hall], known: true}
  bin: {values: [left, right], prior: {left: 0.4, right: 0.6}, unsure: UNSURE}
  done: {values: ["no", "yes"], known: true}
actions:
  out: {when: {at: bench}, set: {at: hall}, reward: -2}
  back: {when: {at: hall}, set: {at: bench}, reward: -2}
  whistle: {reward: -3}
  left: {when: {at: bench}, set: {done: "yes"}, cases: [{when: {bin: left}}, {reward: -13}]}
  right: {when: {at: bench}, set: {done: "yes"}, cases: [{when: {bin: right}}, {reward: -13}]}
goal: {done: "yes"}
senses: {label: {shows: bin, when: {at: hall}}}
hints: {bin: {about: bin}}
"""
SURE, UNSURE = (parse_task(TEXT.replace("UNSURE", chance)) for chance in "01")


def evidence(task, actions):
    presses = [Press(actor="human", action=action) for action in actions.split()]
    return evidence_of(task, task.parameters, presses)


@pytest.mark.parametrize(
    ("task", "actions", "cause"),
    [
        (UNSURE, "right", ("guess", "bin", "")),
        (SURE, "right", ("belief", "bin", "right")),
        (UNSURE, "whistle", ("slip", "", "")),
        (UNSURE, "out back right", ("slip", "", "")),
    ],
    ids=["guess", "false belief", "slip while unsure", "slip after a check"],
)
def test_hindsight_tells_the_causes_apart(task, actions, cause):
    parameters = task.parameters.changed({"unlisted": 0})
    *others, last = look_back(task, parameters, evidence(task, actions))
    assert (last.cause.kind, last.cause.aspect, last.cause.value) == cause
    assert not any(each.cause for each in others)


@pytest.mark.parametrize("policy", ["tomcom", "deviation"])
def test_a_check_draws_no_hint(policy):
    """The hint costs 1.5, and would save her the walk."""
    parameters = UNSURE.parameters.changed({"policy": policy, "rationality": 20})
    assistant = Assistant(UNSURE, parameters)
    for each in evidence(UNSURE, "out back left"):
        situation, decision = assistant.update(each)
        assert not decision.hint
        assert situation.awareness().aware


def test_a_guess_that_she_is_about_to_make_draws_a_hint():
    task = parse_task(UNSURE.text.replace("reward: -2", "reward: -4"))
    [start] = evidence(task, "")
    _, decision = Assistant(task, task.parameters).update(start)
    assert decision.hint
    assert decision.reason.startswith("She does not know the bin")


def test_a_past_run_has_its_checks_and_guesses():
    run = PastRun(participant="ann", task=UNSURE.text, parameters=UNSURE.parameters, evidence=[])
    checked = replace(run, evidence=evidence(UNSURE, "out back left")).tables()["steps"]
    assert (checked["error"].any(), checked["check_cost"].tolist()) == (False, [4, 0, 0])
    guessed = replace(run, evidence=evidence(UNSURE, "right")).tables()["steps"]
    assert guessed[["error", "cause", "guessed"]].to_numpy().tolist() == [[True, "guess", "bin"]]


def test_a_simulation_and_its_evaluation_count_alike(tmp_path):
    parameters = UNSURE.parameters.changed({"policy": "none"})
    counts = total(trace.outcome for trace in simulate(UNSURE, parameters, "unsure", 12))
    assert counts.guesses and counts.checks and not counts.belief_errors
    runs = [play(EpisodeJob(UNSURE.text, parameters, "unsure", i)) for i in range(12)]
    tables = make_tables(runs, labelled_errors(runs, tmp_path / "labels.csv"))
    for name in ("errors", "belief_errors", "guesses", "checks"):
        assert tables["conditions"][name].item() == getattr(counts, name)
    assert (tmp_path / "labels.csv").read_text().count("(did not know bin)") == counts.guesses
    assert tables["roc"].query("policy == 'threshold' and counting == 'strict'")["prevented"].any()
