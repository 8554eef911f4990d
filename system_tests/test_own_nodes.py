"""A lab's own inference node or planner in the place of tomcom's."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from bag_rig import ROOT, until
from command_line import TOMCOM, result_of
from rosbags.highlevel import AnyReader

from tomcom_bringup.cli import main
from tomcom_bringup.runtime.graph import Graph, refuse_busy_domain
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_bringup.runtime.run_nodes import core_nodes, linked_nodes, make_node
from tomcom_inference.belief.inference import NO_BELIEF
from tomcom_inference.filters.bank.filter import Bank
from tomcom_planner.belief_node import LATE
from tomcom_planner.planner import Planner
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import AspectBelief, Belief, Decision, Hint
from tomcom_ros.install.environment import _claim_domain
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.presses import PressSender
from tomcom_study import read_runs
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.playback import Playback
from tomcom_study.replay.source import from_recording, replay
from tomcom_tasks import World, load_task

SUSHI = load_task("sushi")


def doubting(evidence):
    """Marginals in which she has no idea of any recipe."""
    aspects = tuple(
        AspectBelief(
            name=aspect.name,
            truth="",
            matters=False,
            values=aspect.values if aspect.fixed else (truth,),
            probabilities=(1 / len(aspect.values),) * len(aspect.values) if aspect.fixed else (1,),
        )
        for aspect, truth in zip(SUSHI.aspects, evidence.state, strict=True)
        if not aspect.known
    )
    return Belief(number=evidence.number, step=evidence.step, aspects=aspects)


class Run:
    """A run without idle ticks or a robot, and a probe that stands for the lab's node."""

    def __init__(self, graph, folder, **changes):
        self.graph, self.folder = graph, folder
        new_run(SUSHI, SUSHI.parameters.changed({"idle_seconds": 600, **changes}), folder)
        self.probe = graph.add(BaseNode("probe"))
        self.heard, self.problems = {topic: [] for topic in topics.ALL}, []
        for topic, records in self.heard.items():
            self.probe.listen(topic, records.append)
        self.probe.watch_health(lambda name, problem: self.problems.append((name, problem)))
        self.presses = PressSender(self.probe)
        self.nodes = {node.get_name(): graph.add(node) for node in core_nodes(folder)}

    def wait(self, topic, count):
        until(self.graph, lambda: len(self.heard[topic]) >= count)
        return self.heard[topic][count - 1]

    def press(self):
        """Gives the evidence of the press."""
        count = len(self.heard[topics.EVIDENCE])
        until(
            self.graph,
            lambda: self.heard[topics.LIGHTS] and self.heard[topics.LIGHTS][-1].step == count - 1,
        )
        lit = (light for light in self.heard[topics.LIGHTS][-1].lights if light.actor == "human")
        self.presses.press("human", next(lit).action)
        return self.wait(topics.EVIDENCE, count + 1)


def assert_replays_alike(folder):
    again = list(replay(from_recording(folder)))
    assert all(replace(e.decision, stamp=0) == replace(e.recorded, stamp=0) for e in again)
    return again


def test_one_filter_runs_a_step_and_its_belief_is_the_published_one(tmp_path, monkeypatch):
    with Graph() as graph:
        run, updates = Run(graph, tmp_path / "run"), []
        run.wait(topics.EVIDENCE, 1)

        def counted(bank, seen, update=Bank.update):
            updates.append(seen.number)
            return update(bank, seen)

        monkeypatch.setattr(Bank, "update", counted)
        for _ in range(3):
            run.press()
        until(graph, lambda: [each.number for each in run.heard[topics.BELIEF]][-1:] == [3])
        graph.settle()
    assert updates == [1, 2, 3]
    assert assert_replays_alike(run.folder)[-1].situation.belief() == run.heard[topics.BELIEF][-1]


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """Beliefs that are good, malformed, late and good again."""
    with Graph() as graph:
        run = Run(graph, tmp_path_factory.mktemp("own") / "run", inference=False, hint_cost=0.1)
        send = run.probe.sender(topics.BELIEF)
        send(doubting(run.wait(topics.EVIDENCE, 1)))
        run.wait(topics.DECISIONS, 1)
        good = doubting(run.press())
        send(replace(good, aspects=good.aspects[1:]))
        run.wait(topics.DECISIONS, 2)
        late, last = run.press(), run.press()
        send(doubting(late))
        send(replace(doubting(last), number=99))
        send(doubting(last))
        run.wait(topics.DECISIONS, 4)
        run.wait(topics.USED_BELIEF, 4)
        graph.settle()
    return run


def test_a_bad_or_late_belief_means_silence_and_a_diagnostic(troubled):
    good, malformed, late, last = troubled.heard[topics.DECISIONS]
    assert good.hint and len(last.options) > 1
    assert (malformed.hint, late.hint, late.reason) == ("", "", NO_BELIEF)
    assert "malformed. It gives nothing for the aspect" in malformed.reason
    said = [problem for name, problem in troubled.problems if name == "planner"]
    assert {malformed.reason, NO_BELIEF, LATE} <= set(said)
    assert any("does not exist" in problem for problem in said)
    assert troubled.nodes["planner"].problem == ""


def test_the_gate_answers_once_though_a_request_comes_by_call_and_by_topic(troubled):
    answered = troubled.heard[topics.HINTS] + troubled.heard[topics.HINTS_DROPPED]
    asked = troubled.heard[topics.HINT_REQUESTS]
    assert asked and sorted(each.id for each in answered) == sorted(each.id for each in asked)


def test_the_observer_gets_the_belief_that_decided_with_the_truth_filled_in(troubled):
    used, evidence = troubled.heard[topics.USED_BELIEF][-1], troubled.heard[topics.EVIDENCE][-1]
    truths = dict(zip((aspect.name for aspect in SUSHI.aspects), evidence.state, strict=True))
    assert used.weights and all(each.truth == truths[each.name] for each in used.aspects)


def test_it_replays_from_the_recorded_beliefs_or_with_a_filter_if_asked(troubled):
    assert len(assert_replays_alike(troubled.folder)) == 4
    inferred = list(replay(from_recording(troubled.folder, {"filter": "bank"})))
    assert not any(each.situation.failure for each in inferred)
    assert (
        result_of(
            "replay",
            troubled.folder,
            "--live",
            "--rate=100",
            "--out",
            troubled.folder.with_name("live"),
        )["differences"]
        == 0
    )


def test_other_tools_read_every_message(troubled):
    with AnyReader([troubled.folder]) as reader:
        read = [reader.deserialize(data, on.msgtype) for on, _, data in reader.messages()]
    assert sum(each.__msgtype__ == topics.BELIEF.type_name for each in read) == 9


def test_its_bag_plays_back_whichever_topic_comes_first(troubled):
    recording = Recording(troubled.folder)
    evidence, used = (list(recording.read(t)) for t in (topics.EVIDENCE, topics.USED_BELIEF))
    playback = Playback({})
    outcomes = playback.add_run(recording.run()) + playback.add_belief(used[0])
    outcomes += [outcome for each in evidence for outcome in playback.add_evidence(each)]
    assert len(outcomes) == 1
    outcomes += [outcome for each in used[1:] for outcome in playback.add_belief(each)]
    assert [e.decision.reason for e in outcomes] == [
        e.reason for e in troubled.heard[topics.DECISIONS]
    ]


def test_a_restarted_planner_repeats_no_decision_and_goes_on(troubled, tmp_path):
    folder = shutil.copytree(troubled.folder / "journal", tmp_path / "journal").parent
    evidence = Journal(folder, topics.EVIDENCE)
    last = evidence.read_new()[-1]
    evidence.append(tick := replace(last, number=last.number + 1, actor="", action=""))
    decisions = []
    with Graph() as graph:
        probe = graph.add(BaseNode("probe"))
        probe.listen(topics.DECISIONS, decisions.append)
        probe.sender(topics.BELIEF)(doubting(tick))
        graph.add(make_node("planner", folder))
        until(graph, lambda: decisions)
    assert [each.number for each in Journal(folder, topics.DECISIONS).read_new()] == [0, 1, 2, 3, 4]
    assert len(decisions[0].options) > 1


def test_a_labs_planner_reaches_the_screen_and_the_recording(tmp_path):
    with Graph() as graph:
        run = Run(graph, tmp_path / "run", planner=False)
        run.wait(topics.EVIDENCE, 1)
        evidence = run.press()
        name = SUSHI.hints[0].name
        hint = Hint(id="1", source="lab", step=1, name=name, text="Hi", seconds=1, reason="")
        decision = Decision(number=evidence.number, step=1, hint=name, options=(), reason="Mine")
        run.probe.sender(topics.DECISIONS)(decision)
        run.probe.sender(topics.HINT_REQUESTS)(hint)
        assert run.wait(topics.HINTS_SHOWN, 1).text == "Hi"
        until(graph, lambda: run.heard[topics.BELIEF])
        graph.settle()
    assert list(Recording(run.folder).read(topics.DECISIONS)) == [decision]
    *_, again = replay(from_recording(run.folder))
    assert "lab's own" in again.why[0].cause
    assert read_runs(run.folder)[0].condition == "own-planner"


def test_with_both_nodes_of_the_lab_beliefs_are_still_checked_and_replayed(tmp_path):
    with Graph() as graph:
        run = Run(graph, tmp_path / "run", inference=False, planner=False)
        belief, send = doubting(run.wait(topics.EVIDENCE, 1)), run.probe.sender(topics.BELIEF)
        send(replace(belief, number=99))
        send(belief)
        assert all(each.truth for each in run.wait(topics.USED_BELIEF, 1).aspects)
        graph.settle()
    (again,) = replay(from_recording(run.folder))
    assert again.situation.belief() == run.heard[topics.USED_BELIEF][0]


def test_her_screen_gets_the_step_before_a_plugin_is_asked(tmp_path, monkeypatch):
    monkeypatch.setattr("tomcom_planner.node.uses_plugin", lambda _: True)
    with Graph() as graph:
        run, on_screen = Run(graph, tmp_path / "run"), []

        def decide(planner, situation, decide=Planner.decide):
            on_screen.append(run.heard[topics.STATE][-1].step)
            return decide(planner, situation)

        run.wait(topics.EVIDENCE, 1)
        run.wait(topics.DECISIONS, 1)
        monkeypatch.setattr(Planner, "decide", decide)
        run.press()
        run.wait(topics.DECISIONS, 2)
    assert on_screen == [1]


def test_a_hint_follows_the_state_that_it_tells_of(tmp_path):
    with Graph() as graph:
        eager = {"policy": "threshold", "threshold": 1, "hint_seconds": 0.05}
        run, behind = Run(graph, tmp_path / "run", **eager), []
        states = run.heard[topics.STATE]
        run.probe.listen(topics.HINTS, lambda h: h.step and behind.append(h.step - states[-1].step))
        run.wait(topics.EVIDENCE, 1)
        for _ in range(4):
            run.press()
            graph.spin(lambda: False, 0.05)
    assert set(behind) == {0}


def test_a_card_that_appeared_while_the_chain_was_down_counts(tmp_path):
    folder = new_run(SUSHI, SUSHI.parameters.changed({"idle_seconds": 0.05}), tmp_path / "run")
    name, evidence = SUSHI.hints[0].name, Journal(folder, topics.EVIDENCE)
    evidence.append(World(SUSHI, 0).first_evidence(time.time_ns()))
    hint = Hint(id="1", source="planner", step=0, name=name, text="Hi", seconds=1, reason="")
    with Graph() as graph:
        graph.add(make_node("display", folder))
        graph.add(BaseNode("gate")).sender(topics.HINTS)(hint)
        until(graph, lambda: Journal(folder, topics.PAINTED).read_new())
        for node in linked_nodes(("gate", "evidence"), folder):
            graph.add(node)
        until(
            graph,
            lambda: any(name in each.hints for each in Journal(folder, topics.EVIDENCE).read_new()),
        )
    assert [each.id for each in Journal(folder, topics.HINTS_SHOWN).read_new()] == ["1"]


def test_the_example_node_drives_a_demo(tmp_path):
    domain = 7  # as in the manual; a run that picks its own takes the highest that is free
    environment = os.environ | {"ROS_DOMAIN_ID": str(domain)}
    arguments = ["--headless", "--seconds=120", "--without=inference", f"--domain={domain}"]
    arguments += ["--task=grid_world", "--set=person_seconds=0.3", "--out", tmp_path / "run"]
    with subprocess.Popen(
        [sys.executable, ROOT / "examples/inference_node.py"], env=environment
    ) as node:
        try:
            said = subprocess.run([*TOMCOM, "demo", *arguments], capture_output=True, text=True)
        finally:
            node.terminate()
    assert (said.returncode, node.returncode) == (0, 0), said.stderr
    assert f"ROS domain {domain}." in said.stdout
    again = assert_replays_alike(tmp_path / "run")
    assert any(len(each.decision.options) > 1 and not each.situation.failure for each in again)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["demo", "--devices", "--domain=7"], "needs a domain of its own"),
        (["simulate", "--set=inference=false"], "cannot hear a node of your own"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_a_domain_in_use_is_refused(tmp_path):
    domain, claim = _claim_domain.__wrapped__(0, None)
    demo = [*TOMCOM, "demo", "--headless", f"--domain={domain}", "--out", tmp_path / "run"]
    with claim:
        assert "holds ROS domain" in subprocess.run(demo, capture_output=True, text=True).stderr
    assert not (tmp_path / "run").exists()


def test_a_domain_with_a_launched_run_is_refused():
    publisher = (
        "import rclpy, sys; from tomcom_msgs.msg import Run; rclpy.init(); "
        "node = rclpy.create_node('task'); node.create_publisher(Run, '/tomcom/run', 1); "
        "print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", publisher], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="A run or an arm's driver is up"):
            refuse_busy_domain(seconds=60)
