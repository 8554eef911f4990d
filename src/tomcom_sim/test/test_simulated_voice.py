"""Spoken hints in the closed loop."""

from collections import Counter

import pytest

from tomcom_planner.chain import Chain
from tomcom_ros.core import topics
from tomcom_sim import simulate
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task, parse_task

# She has the code wrong, and needs it after a corridor in which she may be told.
CORRIDOR = """
format: 1
name: corridor
aspects:
  place: {values: [p0, p1, p2, door, out], known: true}
  code: {values: [amber, violet], start: violet, prior: {amber: 0.8, violet: 0.2}}
actions:
  first: {when: {place: p0}, set: {place: p1}}
  second: {when: {place: p1}, set: {place: p2}}
  third: {when: {place: p2}, set: {place: door}}
  amber:
    when: {place: door}
    cases: [{when: {code: amber}, set: {place: out}}, {reward: -10}]
  violet:
    when: {place: door}
    cases: [{when: {code: violet}, set: {place: out}}, {reward: -10}]
goal: {place: out}
hints:
  code: {about: code, text: The code is violet.}
"""


def errors(text, **settings):
    task = parse_task(text)
    traces = simulate(task, task.parameters.changed(settings), "mistaken", 12)
    return sum(each.outcome.errors for each in traces)


def test_she_learns_from_a_sentence_but_only_once_it_is_over():
    silent = errors(CORRIDOR, policy="none")
    assert errors(CORRIDOR, hint_channel="voice") < silent / 2
    endless = CORRIDOR.replace("The code is violet.", "The code is violet" + " yes" * 400)
    assert errors(endless, hint_channel="voice") == silent
    assert errors(endless, hint_channel="both") < silent / 2


def test_a_sentence_that_is_cut_off_has_its_cost_and_is_no_hint():
    task = parse_task(CORRIDOR.replace("The code is violet.", "Violet" + " yes" * 400))
    (trace,) = simulate(task, task.parameters.changed({"hint_channel": "voice"}), "informed", 1)
    outcome = trace.outcome
    assert (outcome.sentences, outcome.cut_off, outcome.hints) == (1, 1, 0)
    assert outcome.hint_costs == 1.5 * 1.25
    assert trace.speech[-1].reason == "The task is over."
    assert 0 < trace.speech[-1].seconds < trace.speech[-1].length


@pytest.mark.parametrize("channel", [pytest.param("both", marks=pytest.mark.long), "gaze"])
def test_the_evidence_has_what_was_said_and_gives_the_same_decisions_again(channel):
    task, played = load_task("sushi"), []
    settings = {"hint_channel": channel, "hint_cost": 0.3, "seed": 1}
    parameters = task.parameters.changed(settings)
    episode = Episode(task, parameters, "hands_on", lambda *message: played.append(message))
    evidence = [each for each, _ in zip(episode.evidence(), range(120), strict=False)]
    trace = episode.trace
    speech = [each for topic, each in played if topic is topics.SPEECH]
    starts, ends = speech[::2], speech[1::2]
    assert {each.phase for each in starts} == {"start"}
    assert {each.phase for each in ends} - {"cut"} == {"said"}
    assert [each.stamp for each in speech] == sorted(each.stamp for each in speech)
    whole = [e.name for e in ends if e.phase == "said" and e.stamp <= evidence[-1].stamp]
    assert [name for e in evidence for name in e.said + e.read_aloud] == whole
    assert trace.outcome.dropped == 0  # the planner foresees that the voice is talking
    chain = Chain(task, parameters)
    assert [chain.update(each).decision for each in trace.evidence] == trace.decisions
    if channel == "gaze":
        facing = {
            (d.channel, trace.evidence[d.number].facing > 0.54) for d in trace.decisions if d.hint
        }
        assert facing == {("voice", False), ("card", True)}


@pytest.mark.long
def test_help_is_offered_and_given_with_a_card():
    task = load_task("gearbox")
    parameters = task.parameters.changed(
        {"hint_channel": "voice", "offers": True, "policy": "none"}
    )
    traces = list(simulate(task, parameters, "stuck", 1))
    assert Counter(hint.channel for trace in traces for hint in trace.hints).keys() == {"both"}
    assert sum(trace.outcome.accepted for trace in traces) > 0
