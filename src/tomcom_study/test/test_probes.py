"""Freeze probes without ROS: their moments, their questions, and what the console allows."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from planted_samples import TRUTH, admitted, pass_until

from tomcom_inference import Tracker
from tomcom_planner.gate.sentences import said_whole, speech_of
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import create_run
from tomcom_ros.core.records import Hint, RobotStatus
from tomcom_study.session.console import requests
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.freezes import ArmRest, Freezes
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.views import console_view, screen_view
from tomcom_study.session.console.wire import Setup, Status
from tomcom_study.session.protocol.belief_form import Probes
from tomcom_study.session.protocol.probes import DONT_KNOW, PlannedProbe, options, plan_probes
from tomcom_study.session.store.probing import questions, read_probes
from tomcom_tasks import World, load_task

TENTH = NANOSECONDS // 10


def test_probes_are_seeded_spread_over_their_window_and_ask_each_aspect_in_turn():
    timed = Probes(about=list("abcde"), count=3, questions=2, seconds=(30, 120))
    plans = [plan_probes(timed, seed) for seed in range(50)]
    assert plans[7] == plan_probes(timed, 7) != plans[8]
    for plan in plans:
        assert [(each.seconds - 30) // 30 for each in plan] == [0, 1, 2]
        assert sorted(Counter(a for each in plan for a in each.aspects).values()) == [1] * 4 + [2]
    counted = Probes(about="a", count=2, presses=(4, 7))
    moments = {tuple(p.presses for p in plan_probes(counted, seed)) for seed in range(50)}
    assert moments == {(4, 6), (4, 7), (5, 6), (5, 7)}


def test_neither_the_order_nor_the_words_of_the_answers_tell_the_truth():
    task = load_task("sushi")
    orders = [options(task, "recipe_salmon_nigiri", seed) for seed in range(500)]
    places = Counter(each.index("correct") for each in orders)
    assert places.keys() == set(range(5))
    assert max(places.values()) < 130
    assert {each[-1] for each in orders} == {DONT_KNOW}


class Listener(Rig):
    """A rig that is always there, and keeps what it is told."""

    alive = True

    def __init__(self):
        super().__init__([])
        self.goes = []

    def send(self, command):
        self.goes += [command.text] * (command.kind == "go")


class Frozen:
    """A participant in her first trial, whose probe is due."""

    def __init__(self, tmp_path, arm=None):
        self.folder, (session,) = admitted(tmp_path)
        stage = pass_until(session, "trial-1-1")
        self.path, task = session.trial_path(stage), session.task(stage)
        create_run(self.path, task.text, task.parameters, 1)
        self.situation = Tracker(task, task.parameters).update(World(task, 0).first_evidence(5))
        self.freezes = Freezes(self.path, session.probes(stage), lambda: self.situation, arm)
        assert not self.freezes.start(1, seconds=9.0, presses=1)
        assert not self.freezes.start(2, seconds=10.0, presses=2)
        assert self.freezes.start(5, seconds=11.0, presses=2)
        self.open_console()

    def open_console(self):
        self.conductor = Conductor(self.folder, Setup(mouse=True), Listener(), None)
        self.conductor.rig.status = Status(stage="trial-1-1", started=True, reason="probe")
        self.conductor.screens = self.conductor.relays = 1

    @property
    def view(self):
        return screen_view(self.conductor)

    def she(self, act, key=None, **more):
        request = requests.Request(do=act, key=key or self.view["key"], **more)
        requests.perform(self.conductor, requests.PARTICIPANT, request)

    def operator(self, act, **more):
        request = requests.Request(do=act, key=self.conductor.key, **more)
        requests.perform(self.conductor, requests.OPERATOR, request)

    @property
    def questions(self):
        return questions("trial-1-1", read_probes(self.path), self.folder.sessions[0].events)


def test_she_is_asked_only_once_the_arm_has_backed_off_and_stood_still(tmp_path):
    trial = Frozen(tmp_path, arm := ArmRest())

    def asked(tenths, height, phase=""):
        at = (0.0, 0.0, height)
        about = {"orientation": (), "safety": "normal", "ready": True, "phase": phase}
        arm.add(RobotStatus(stamp=tenths * TENTH, position=at, **about))
        return trial.freezes.ask(tenths * TENTH)

    assert not trial.freezes.ask(60 * TENTH), "a silent arm may be moving"
    assert not any(asked(t, 0.1, "press") for t in range(60, 70))
    assert not any(asked(t, t / 100) for t in range(70, 80))
    assert not any(asked(t, 0.8) for t in range(80, 85))
    assert "items" not in trial.view
    with pytest.raises(InputError, match="must rest during a probe"):
        trial.operator("confirm")
    assert asked(85, 0.8)
    assert trial.view["title"] == "Question 1 of 2"


def test_a_probe_waits_until_she_has_had_time_to_read_a_hint(tmp_path):
    (tmp_path / "journal").mkdir()
    freezes = Freezes(tmp_path, [PlannedProbe(1, 1.0, ("a",))], lambda: None, None)
    assert not freezes.start(1, seconds=10.0, presses=1)
    hint = Hint(
        stamp=1, id="1", source="wizard", step=1, name="a", text="x" * 30, seconds=5, reason=""
    )
    freezes.shown(hint, 10.5)
    assert not freezes.start(2, seconds=13.4, presses=1)
    assert freezes.start(3, seconds=13.5, presses=1)


def test_a_probe_waits_until_a_sentence_is_over(tmp_path):
    (tmp_path / "journal").mkdir()
    freezes = Freezes(tmp_path, [PlannedProbe(1, 1.0, ("a",))], lambda: None, None)
    assert not freezes.start(1, seconds=10.0, presses=1)
    hint = Hint(id="1", source="wizard", step=1, name="a", text="x", seconds=5, reason="")
    freezes.talking.hear(start := speech_of(hint, 1, length=4.0))
    assert not freezes.start(3 * NANOSECONDS, seconds=13.0, presses=1)
    freezes.talking.hear(said_whole(start, 4 * NANOSECONDS))
    assert freezes.start(4 * NANOSECONDS, seconds=14.0, presses=1)


def test_the_belief_waits_for_the_evidence_of_the_freeze_and_is_fixed_once(tmp_path):
    trial = Frozen(tmp_path)
    now = trial.situation
    trial.situation = replace(now, evidence=replace(now.evidence, stamp=4))
    assert not trial.freezes.ask(NANOSECONDS)
    trial.situation = now
    fixed = trial.freezes.ask(NANOSECONDS)
    assert fixed.inferred_wrong == pytest.approx((0.2, 0.2), abs=0.01)
    assert fixed.truths == tuple(TRUTH[name] for name in fixed.aspects)
    restarted = Freezes(trial.path, [], lambda: now, None)
    assert not restarted.ask(2 * NANOSECONDS)
    assert restarted.open == fixed


def test_her_answers_are_stored_by_name_and_the_trial_goes_on_after_the_last(tmp_path):
    trial = Frozen(tmp_path)
    trial.conductor.rig.died, trial.conductor._held = False, False
    assert trial.view["show"] == "frozen"
    trial.freezes.ask(NANOSECONDS)
    first = trial.view
    assert not any(word in json.dumps(first["items"]) for word in ("choice.", ".choice", "truth"))
    for item, value in (("belief", 4.0), ("belief", "oak"), ("belief", 1.5), ("truth", 1.0)):
        with pytest.raises(InputError, match="no answer"):
            trial.she("answer", item=item, value=value)
    trial.she("answer", item="belief", value=2.0)
    for act, refusal in ((lambda: trial.she("next"), "open"), (trial.conductor.go, "question 1")):
        with pytest.raises(InputError, match=refusal):
            act()
    trial.she("answer", item="sure", value=4.0)
    trial.she("next")
    with pytest.raises(InputError, match="moved on"):
        trial.she("answer", first["key"], item="belief", value=1.0)
    picked = first["items"][0]["choices"][1][1]
    assert picked not in json.dumps(console_view(trial.conductor, "")["session"]["stages"])
    trial.she("answer", item="belief", value=1.0)
    trial.she("answer", item="sure", value=4.0)
    trial.she("answer", item="belief", value=3.0)
    assert [item["id"] for item in trial.view["items"]] == ["belief"]
    assert trial.conductor.rig.goes == []
    trial.she("next")
    assert trial.conductor.rig.goes == ["1"]
    assert [(each.answer, each.sure) for each in trial.questions] == [
        (picked, 4),
        (DONT_KNOW, None),
    ]


def test_after_a_restart_or_a_skip_the_trial_waits_for_the_experimenter(tmp_path):
    trial = Frozen(tmp_path)
    trial.freezes.ask(NANOSECONDS)
    trial.she("answer", item="belief", value=3.0)
    before = trial.view
    trial.open_console()
    assert trial.view == before
    trial.she("next")
    trial.operator("skip_probe", item="trial-1-1/probe-1", text="She would rather not.")
    assert [each.closed.kind for each in trial.questions] == ["done", "skipped"]
    assert (trial.view["show"], trial.conductor.rig.goes) == ("wait", [])
    trial.operator("go")
    assert trial.conductor.rig.goes[0] == "1"
