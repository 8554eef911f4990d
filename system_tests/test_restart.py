"""Each node in a process of its own, killed in the middle of a run and started again."""

import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace

import pytest
from command_line import QUICK, wait_for
from rosbags.highlevel import AnyReader

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_tasks import load_task

NODES = {
    "recorder": "tomcom_study.recorder_node",
    "planner": "tomcom_planner.node",
    "inference": "tomcom_inference.node",
    "evidence": "tomcom_inference.evidence_node",
    "task": "tomcom_tasks.node",
    "gate": "tomcom_planner.gate_node",
    "display": "tomcom_display.node",
    "robot": "tomcom_planner.robot_node",
    "participant": "tomcom_sim.node",
}


class Processes:
    def __init__(self, folder, log):
        self.folder, self.log, self.running = folder, log, {}

    def start(self, *names):
        for name in names:
            command = [sys.executable, "-m", NODES[name], "--ros-args", "-p", f"run:={self.folder}"]
            self.running[name] = subprocess.Popen(command, stdout=self.log, stderr=self.log)

    def stop(self, *names, how=signal.SIGKILL):
        for name in names:
            self.running[name].send_signal(how)
        return [self.running.pop(name).wait(60) for name in names]

    def journal(self, topic):
        return Journal(self.folder, topic).read_new()

    def recorded(self, topic):
        return list(Recording(self.folder, mended=False).read(topic))

    def wait_until_all_work(self):
        """New presses of both actors have led to decisions and beliefs, and those are recorded."""
        step = len(self.journal(topics.STEPS))

        def working():
            time.sleep(0.3)
            assert all(process.poll() is None for process in self.running.values())
            actors = {each.actor for each in self.journal(topics.STEPS)[step:]}
            return len(actors) == 2 and all(
                any(each.step > step + 3 for each in self.recorded(topic))
                for topic in (topics.DECISIONS, topics.BELIEF)
            )

        wait_for(lambda: any(self.folder.glob("*.mcap")) and working(), "the graph")


@pytest.fixture
def graph(tmp_path):
    sushi, folder = load_task("sushi"), tmp_path / "run"
    endless = sushi.text.replace("orders: 6 ", "orders: 10000 ")
    create_run(folder, endless, sushi.parameters.changed(QUICK), time.time_ns())
    with (tmp_path / "log").open("w") as log:
        processes = Processes(folder, log)
        yield processes
        processes.stop(*processes.running)


@pytest.mark.long  # the brief soak also kills each node
def test_killed_nodes_catch_up_and_nothing_is_lost_or_doubled(graph, tmp_path):
    graph.start(*NODES)
    graph.wait_until_all_work()
    for victims in (["task", "gate"], ["planner", "inference"], ["evidence", "recorder", "robot"]):
        graph.stop(*victims)
        graph.start(*victims)
        graph.wait_until_all_work()

    # From the front of the chain to its end, so that each can finish what it was given.
    assert graph.stop("participant", "robot", "task", how=signal.SIGINT) == [0, 0, 0]
    steps = graph.journal(topics.STEPS)
    wait_for(lambda: graph.journal(topics.EVIDENCE)[-1].step == len(steps), "the evidence")
    assert graph.stop("evidence", how=signal.SIGINT) == [0]
    evidence = graph.journal(topics.EVIDENCE)
    wait_for(lambda: len(graph.journal(topics.DECISIONS)) == len(evidence), "the decisions")
    assert not any(graph.stop(*graph.running, how=signal.SIGINT))
    assert "Traceback" not in (tmp_path / "log").read_text()

    assert [step.step for step in steps] == list(range(1, len(steps) + 1))
    presses = Counter((step.source, step.sequence) for step in steps)
    assert set(presses.values()) == {1}
    acknowledged = {(a.source, a.sequence) for a in graph.recorded(topics.ACKS) if a.accepted}
    assert set() < acknowledged <= presses.keys()
    assert [each.step for each in evidence if each.actor] == [step.step for step in steps]
    assert (graph.recorded(topics.STEPS), graph.recorded(topics.EVIDENCE)) == (steps, evidence)
    beliefs = {belief.number: belief for belief in graph.recorded(topics.BELIEF)}
    for each in replay(from_recording(graph.folder)):
        assert replace(each.decision, stamp=0) == replace(each.recorded, stamp=0)
        assert beliefs.get(each.decision.number) in (None, each.situation.belief())
    with AnyReader([graph.folder]) as reader:
        assert reader.topics["/tomcom/decisions"].msgcount == len(evidence)
