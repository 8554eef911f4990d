"""The task, evidence and gate nodes, driven over their topics."""

from dataclasses import replace
from threading import Event

import pytest

from tomcom_bringup.runtime.graph import Graph
from tomcom_inference.evidence_node import EvidenceNode
from tomcom_planner.gate_node import GateNode
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.records import Hint, Press
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_tasks import load_task
from tomcom_tasks.node import TaskNode

RICE = Press(stamp=5, source="test", sequence=1, actor="human", action="take_rice")
POT = Hint(id="1", source="test", step=0, name="pot", text="Look", seconds=500, reason="")


class Probe(RunNode):
    def __init__(self, graph, folder):
        super().__init__("probe", folder)
        self._graph = graph
        self._senders = {topic: self.sender(topic) for topic in topics.ALL}
        self.heard = {topic: [] for topic in topics.ALL}
        for topic in topics.ALL:
            self.listen(topic, self.heard[topic].append)

    def send(self, topic, record):
        self._senders[topic](record)

    def wait(self, topic, count):
        self._graph.spin(lambda: len(self.heard[topic]) >= count, 60)
        assert len(self.heard[topic]) >= count
        return self.heard[topic][count - 1]


@pytest.fixture
def start(tmp_path):
    with Graph() as graph:

        def start(*nodes, **changes):
            sushi = load_task("sushi")
            create_run(tmp_path, sushi.text, sushi.parameters.changed(changes), 0)
            probe = graph.add(Probe(graph, tmp_path))
            for node in nodes:
                graph.add(node(tmp_path))
            return probe

        start.graph = graph
        yield start


def test_a_repeated_press_counts_once_and_is_on_disk_when_it_is_answered(start, tmp_path):
    probe = start(TaskNode)
    for count in (1, 2):
        probe.send(topics.PRESSES, RICE)
        assert probe.wait(topics.ACKS, count).accepted
        assert [step.stamp for step in Journal(tmp_path, topics.STEPS).read_new()] == [5]


def test_a_dark_button_is_refused_with_the_reason(start):
    probe = start(TaskNode)
    probe.send(topics.PRESSES, replace(RICE, action="serve"))
    ack = probe.wait(topics.ACKS, 1)
    assert not ack.accepted
    assert "cannot 'serve'" in ack.reason
    assert "serve" not in [light.action for light in probe.wait(topics.LIGHTS, 1).lights]


def test_presses_wait_in_order_for_a_task_node_that_starts_late(start, tmp_path):
    probe = start()
    sender = PressSender(probe)
    sender.press("human", "take_rice")
    sender.press("human", "place_in_pot")
    start.graph.add(TaskNode(tmp_path))
    assert probe.wait(topics.STEPS, 2).action == "place_in_pot"


@pytest.mark.parametrize("failing", ["append", "sync"])
def test_a_press_that_the_disk_refuses_is_not_answered_until_it_is_stored(
    start, tmp_path, monkeypatch, failing
):
    probe = start()
    node = start.graph.add(TaskNode(tmp_path))

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Journal, failing, full)
        PressSender(probe).press("human", "take_rice")
        start.graph.spin(lambda: bool(node.problem), 60)
        assert "No space left" in node.problem
        assert not probe.heard[topics.ACKS]
    assert probe.wait(topics.ACKS, 1).accepted
    assert probe.wait(topics.STEPS, 1).step == 1
    assert len(Journal(tmp_path, topics.STEPS).read_new()) == 1


def test_a_slow_disk_holds_up_the_answer_but_not_the_step(start, monkeypatch):
    probe, synced = start(TaskNode), Event()
    monkeypatch.setattr(Journal, "sync", lambda _: synced.wait(60))
    for _ in range(2):  # nor is a repeat answered early
        probe.send(topics.PRESSES, RICE)
    probe.wait(topics.STEPS, 1)
    probe.wait(topics.PRESSES, 2)
    assert not probe.heard[topics.ACKS]
    synced.set()
    assert probe.wait(topics.ACKS, 2).accepted
    assert len(probe.heard[topics.STEPS]) == 1


def test_the_gate_drops_what_is_overtaken_unknown_or_too_soon(start):
    probe = start(TaskNode, GateNode)
    probe.send(topics.PRESSES, RICE)
    probe.wait(topics.ACKS, 1)
    now = replace(POT, step=1)
    for hint in (POT, replace(now, name="pan"), now, replace(now, id="2")):
        probe.send(topics.HINT_REQUESTS, hint)
    probe.wait(topics.HINTS_DROPPED, 3)
    reasons = [hint.reason for hint in probe.heard[topics.HINTS_DROPPED]]
    assert [reason.split()[0] for reason in reasons] == ["Overtaken:", "The", "She"]
    assert [hint.name for hint in probe.heard[topics.HINTS]] == ["pot"]


def test_idle_ticks_are_numbered_and_carry_only_hints_that_were_shown(start):
    probe = start(TaskNode, EvidenceNode, idle_seconds=0.1)
    probe.send(topics.HINTS, replace(POT, name="board"))
    probe.send(topics.HINTS_SHOWN, replace(POT, stamp=probe.now()))
    probe.wait(topics.EVIDENCE, 5)
    evidence = probe.heard[topics.EVIDENCE][:5]
    assert [(e.number, e.step, e.action) for e in evidence] == [(n, 0, "") for n in range(5)]
    assert [name for e in evidence for name in e.hints] == ["pot"]


def test_a_hint_shown_while_the_evidence_node_was_down_still_counts(start, tmp_path):
    probe = start(TaskNode, GateNode)
    EvidenceNode(tmp_path).destroy_node()
    probe.send(topics.HINTS_SHOWN, replace(POT, stamp=probe.now()))
    probe.send(topics.PRESSES, replace(RICE, stamp=probe.now()))
    probe.wait(topics.ACKS, 1)
    start.graph.spin(lambda: Journal(tmp_path, topics.HINTS_SHOWN).read_new(), 60)
    start.graph.add(EvidenceNode(tmp_path))
    evidence = probe.wait(topics.EVIDENCE, 2)
    assert (evidence.number, evidence.action, evidence.hints) == (1, "take_rice", ("pot",))


def test_a_graph_publishes_its_whole_backlog_before_it_closes(start, monkeypatch):
    monkeypatch.setattr("tomcom_bringup.runtime.graph.SETTLE_SECONDS", 0)
    probe, done = start(), []
    for i in range(50):
        probe.afterwards(lambda i=i: done.append(i), last=True)
    start.graph.settle()
    assert done == list(range(50))
