"""Card or voice: the choice, the gate, what goes stale, and what enters the evidence."""

from dataclasses import replace
from math import exp

import pytest
from tiny_tasks import parcel

from tomcom_inference import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_planner import Assistant
from tomcom_planner.gate.gate import Gate
from tomcom_planner.gate.sentences import cut_off, said_whole, speech_of, why_stale
from tomcom_planner.policies.interface import silence
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import NEXT_ACTION, OFFER, Hint, ScreenGaze, Step
from tomcom_tasks import World

SECOND = 10**9
TASK = parcel()
START = World(TASK, 0).first_evidence()


def hint(name="size", **fields):
    usual = {"id": name, "source": "test", "step": 0, "text": "It is small.", "seconds": 5}
    return Hint(name=name, reason="", **usual | fields)


def route(gate, request, seconds):
    """The hint as it passed, or with the reason for which it was dropped."""
    published = []
    gate.route(request, round(seconds * SECOND), lambda _, each: published.append(each))
    return published[0]


def maker_of(channel):
    return EvidenceMaker.of_run(TASK, Parameters(hint_channel=channel), START)


def test_the_gate_passes_nothing_from_a_sentences_request_to_its_end():
    gate = Gate(TASK, Parameters(hint_channel="voice"))
    spoken = route(gate, hint(), 0)
    assert (spoken.channel, spoken.cost) == ("voice", 1.5 * 1.25)
    assert route(gate, hint("shelf"), 0.1).reason == "The voice is still saying 'size'."
    gate.talking.hear(start := speech_of(spoken, SECOND, 20.0))
    assert "still saying" in route(gate, hint("shelf", channel="card"), 20).reason
    gate.talking.hear(said_whole(start, 21 * SECOND))
    assert route(gate, hint("shelf"), 21).reason == ""


def test_a_voice_that_never_reports_does_not_block_the_gate_for_good():
    gate = Gate(TASK, Parameters(hint_channel="voice"))
    gate.talking.hear(speech_of(route(gate, hint(), 100), 100 * SECOND, 2.0))
    assert gate.talking.at(106 * SECOND) == "size"
    assert gate.talking.at(108 * SECOND) == gate.talking.at(0) == ""  # or the clock was set back


def test_a_sentence_that_was_cut_off_uses_up_no_repeat():
    gate = Gate(TASK, Parameters(hint_channel="voice", hint_repeats=1))
    gate.withdraw(route(gate, hint(), 0))
    assert route(gate, hint(id="again"), 0.1).reason == ""


@pytest.mark.parametrize(
    ("run", "fields", "why"),
    [
        ("card", {"channel": "voice"}, "no voice"),
        ("voice", {"channel": "drum"}, "card, voice, both"),
        ("voice", {"text": "word " * 10_000}, "over 600 s"),
    ],
)
def test_the_gate_refuses_what_cannot_be_said(run, fields, why):
    assert why in route(Gate(TASK, Parameters(hint_channel=run)), hint(**fields), 0).reason


def test_a_request_that_names_no_channel_goes_by_her_gaze_and_an_offer_keeps_its_card():
    def channel(facing, request):
        gate = Gate(TASK, Parameters(hint_channel="gaze", offers=True))
        gate.facing = facing
        return route(gate, request, 0).channel

    assert [channel(1, hint()), channel(0, hint())] == ["card", "voice"]
    assert channel(0, hint(OFFER, action="pack")) == "both"
    assert route(Gate(TASK, Parameters()), hint(), 0).channel == ""


@pytest.mark.parametrize("name", ["-w/tmp/x", "../en", "en us", ""])
def test_a_voices_name_is_no_option_or_path(name):
    with pytest.raises(InputError, match="Parameter 'voice'"):
        Parameters().changed({"voice": name})


@pytest.mark.parametrize(
    ("name", "actor", "change", "why"),
    [
        ("shelf", "robot", {"shelf": "small"}, "What it tells has changed."),
        ("size", "robot", {"shelf": "small"}, ""),
        ("size", "human", {"stage": "posting"}, "What it tells no longer matters."),
        ("address", "human", {"stage": "posting"}, ""),
        ("warning", "human", {"stage": "sent"}, "The task is over."),
        (NEXT_ACTION, "human", {}, "She acted."),
        (NEXT_ACTION, "robot", {"shelf": "small"}, ""),
    ],
)
def test_what_makes_a_sentence_stale(name, actor, change, why):
    before = dict(zip((each.name for each in TASK.aspects), START.state, strict=True))
    step = Step(
        step=1, actor=actor, action="", reward=0, loss=0, state=(*(before | change).values(),)
    )
    assert why_stale(TASK, hint(name), TASK.start, step) == why
    assert why_stale(TASK, hint(name, step=1), TASK.start, step) == ""  # it was chosen after it


@pytest.mark.parametrize("await_reading", [False, True])
@pytest.mark.parametrize(
    ("channel", "whole", "missed"),
    [
        ("voice", False, 1),
        ("voice", True, 1 - 0.4),
        ("both", False, 0.2),
        ("both", True, 0.2 * 0.6),
    ],
)
def test_only_a_whole_sentence_counts_and_with_its_own_reliability(
    channel, whole, missed, await_reading
):
    """The card has the reliability 0.8, and the sentence half of it."""
    settings = {"voice_reliability": 0.5, "inattentive": 0, "unlisted": 0, "variants": 0}
    parameters = Parameters(hint_channel=channel, await_reading=await_reading, **settings)
    maker, spoken = maker_of(channel), hint(channel=channel)
    tracker, size = Tracker(TASK, parameters), 2

    def wrong(evidence):
        situation = tracker.update(evidence)
        return 1 - situation.belief_in(size)[situation.truth[size]]

    before = wrong(maker.latest)
    if channel == "both":
        maker.shown(spoken)
    maker.spoke(start := speech_of(spoken, 0, 9.0))
    wrong(during := maker.freeze(8 * SECOND))
    assert (during.talking, during.hints) == ("size", ("size",) * (channel == "both"))
    maker.spoke(said_whole(start, 9 * SECOND) if whole else cut_off(start, 9 * SECOND, 8.9, "Why."))
    if whole and channel == "voice":
        maker.shown(spoken)  # as on hints/shown, which must not count it again
    assert maker.glance_is_due(9 * SECOND)
    assert wrong(after := maker.freeze(9 * SECOND)) == pytest.approx(before * missed)
    assert after.talking == ""


@pytest.mark.parametrize(
    "elsewhere",
    [{"y": 1.4}, {"known": False}, {"board": "person"}],
    ids=["hands", "lost", "board"],
)
def test_facing_is_the_moving_average_of_her_gaze_on_the_screen(elsewhere):
    maker, tick = maker_of("gaze"), SECOND // 50
    for i in range(1, 126):
        fields = {"x": 0.5, "y": 0.5} | (elsewhere if i > 100 else {})
        maker.gaze.add(ScreenGaze(stamp=i * tick, **fields))
    assert maker.idle(100 * tick).facing == pytest.approx(1 - exp(-4))
    assert maker.idle(125 * tick).facing == pytest.approx((1 - exp(-4)) * exp(-1))


def test_whole_fixations_give_the_same_facing():
    maker = maker_of("gaze")
    maker.gaze.add_look(0.5, 0.5, 2.0)
    maker.gaze.add_look(float("nan"), float("nan"), 0.5)
    assert maker.idle(5 * SECOND // 2).facing == pytest.approx((1 - exp(-4)) * exp(-1))


@pytest.mark.parametrize(
    ("channel", "facing", "cost", "uptake"),
    [
        ("card", 0.0, 2.0, 0.8),
        ("voice", 1.0, 2.5, 0.72),
        ("both", 1.0, 2.5, 1 - 0.2 * 0.28),
        ("gaze", 0.5, 2.5, 0.72),
        ("gaze", 0.6, 2.0, 0.8 * 0.76),
    ],
)
def test_a_policy_weighs_a_hint_at_the_cost_and_reliability_of_its_channel(
    channel, facing, cost, uptake
):
    asked = []

    class Policy:
        def decide(self, situation, parameters):
            asked.append((parameters.hint_cost, situation.uptake(TASK.hints[1])))
            return replace(silence("Always."), hint="size")

    assistant = Assistant(TASK, Parameters(hint_channel=channel, hint_cost=2, inattentive=0))
    assistant.planner._policy = Policy()
    situation, decision = assistant.update(replace(START, facing=facing))
    assert asked == [pytest.approx((cost, uptake))]
    assert assistant.planner.request(situation, decision).cost == cost
    _, decision = assistant.update(replace(START, number=1, talking="size"))
    assert (decision.hint, decision.reason) == ("", "The voice is still saying 'size'.")
