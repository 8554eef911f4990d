"""Outcomes that the lab decides and events by the clock, on real nodes that are also restarted."""

import time
from contextlib import ExitStack
from dataclasses import replace

import pytest
from bag_rig import until
from command_line import QUICK, result_of
from interrupted_tasks import BLIND, SEAL
from rclpy.action import ActionServer

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_nodes import LINKS, linked_nodes, make_node
from tomcom_hw.buttons.node import ButtonsNode
from tomcom_hw.lab import write_settings
from tomcom_msgs.action import PressButton
from tomcom_planner.motion.arm_node import RETRY_SECONDS
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.records import (
    BOARDS,
    HUMAN,
    ROBOT,
    WORLD,
    Hint,
    OutcomeReport,
    Pause,
    Press,
    RobotStatus,
)
from tomcom_ros.node.base import BaseNode
from tomcom_sim.node import ParticipantNode
from tomcom_sim.stand_ins.board import demo_settings
from tomcom_sim.stand_ins.process import StandIn
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.runs import read_runs
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.playback import Playback
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.bags import write_bag
from tomcom_tasks import load_task, parse_task

CHAIN = [name for name in LINKS if name != "belief"]
HEARD = (topics.ACKS, topics.LIGHTS, topics.STEPS, topics.ATTEMPTS, topics.HINTS_DROPPED)
SENT = (topics.PRESSES, topics.OUTCOME_REPORTS, topics.PAUSE, topics.HINT_REQUESTS)


class Lab:
    """A recorded run. Nothing but the journals outlives a `restart`."""

    def __init__(self, stack, folder, text, *, simulated=False, arm=False, **changes):
        parameters = parse_task(text).parameters.changed({**QUICK, **changes})
        create_run(folder, text, parameters, time.time_ns(), simulated=simulated)
        self.folder, self._stack, self._sequence = folder, stack, 0
        self._arm = arm
        self.restart()

    def stop(self):
        self._stack.close()

    def restart(self):
        self.stop()
        self.graph = graph = self._stack.enter_context(Graph())
        self.probe = graph.add(BaseNode("probe"))
        self.heard = {topic: [] for topic in HEARD}
        for topic in HEARD:
            self.probe.listen(topic, self.heard[topic].append)
        self.publish = self.probe.publisher(*SENT)
        self.recorder = graph.add(make_node("recorder", self.folder))
        self._nodes = [*map(graph.add, linked_nodes(CHAIN, self.folder))]
        self._nodes.append(graph.add(make_node("robot", self.folder, arm=self._arm)))

    def journal(self, topic):
        return Journal(self.folder, topic).read_new()

    def wait(self, seconds):
        self.graph.spin(lambda: False, seconds)

    def await_steps(self, count):
        until(self.graph, lambda: len(self.journal(topics.STEPS)) >= count)
        return self.journal(topics.STEPS)

    def send(self, record):
        """Gives why it was refused, or ""."""
        acks, topic = self.heard[topics.ACKS], SENT[isinstance(record, OutcomeReport)]
        self._sequence += not record.source
        record = record if record.source else replace(record, source="t", sequence=self._sequence)
        acks.clear()
        self.publish(topic, record)
        until(self.graph, lambda: any(each.source == record.source for each in acks))
        return next(each.reason for each in acks if each.source == record.source)

    def press(self, action, **fields):
        return self.send(Press(actor=HUMAN, action=action, **fields))

    def report(self, name, **fields):
        return self.send(OutcomeReport(name=name, **fields))

    def pause(self, paused):
        mark, journal = Pause(stamp=self.probe.now(), paused=paused), Journal(self.folder, SENT[2])
        journal.read_new()
        journal.append(mark)
        self.publish(topics.PAUSE, mark)
        until(self.graph, lambda: all(node.paused == paused for node in self._nodes))

    def await_lights(self, *actions):
        lights = self.heard[topics.LIGHTS]
        until(self.graph, lambda: lights and tuple(x.action for x in lights[-1].lights) == actions)

    def replays_exactly(self):
        self.graph.settle()
        self.recorder.flush()
        replayed = list(replay(from_recording(self.folder)))
        assert len(replayed) == len(self.journal(topics.EVIDENCE))
        return all(replace(e.decision, stamp=0) == replace(e.recorded, stamp=0) for e in replayed)


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:
        yield lambda text, **how: Lab(stack, tmp_path / "run", text, **how)


def test_a_press_waits_for_its_outcome_through_refusals_and_restarts(start, tmp_path):
    lab = start(SEAL, outcomes="lab")
    assert lab.report("seated") == "No press waits for an outcome."
    early = lab.probe.now()
    assert lab.press("hammer", source="board", sequence=1) == ""
    evidence = lab.journal(topics.EVIDENCE)
    assert "waits for the outcome of 'hammer'" in lab.press("push")
    assert "It has: seated, cracked, slipped" in lab.report("broken")
    assert "It is for step 2" in lab.report("seated", step=2)
    assert "from before the press" in lab.report("seated", stamp=early)
    hint = Hint(id="1", source="test", step=0, name="lid", text="Look", seconds=1, reason="")
    lab.publish(topics.HINT_REQUESTS, hint)
    until(lab.graph, lambda: lab.heard[topics.HINTS_DROPPED])
    assert "waits for its outcome" in lab.heard[topics.HINTS_DROPPED][-1].reason

    lab.restart()
    lab.await_lights("outcome/seated", "outcome/cracked", "outcome/slipped")
    assert lab.press("hammer", source="board", sequence=1) == ""  # a repeat
    lab.wait(3 * QUICK["idle_seconds"])
    assert (lab.journal(topics.STEPS), lab.journal(topics.EVIDENCE)) == ([], evidence)
    assert lab.press("outcome/cracked") == ""
    assert lab.report("seated") == "Step 1 already has its outcome: cracked."

    # A report that is accepted just before the node dies.
    assert lab.press("push") == ""
    assert lab.report("1", step=1) == "Step 1 already has its outcome: cracked."
    lab.pause(True)
    assert lab.report("1", step=2, source="sensor", sequence=7) == ""
    lab.restart()
    assert lab.report("1", step=2, source="sensor", sequence=7) == ""
    assert len(lab.journal(topics.STEPS)) == 1
    lab.pause(False)

    for step, outcome in ((3, "dropped"), (4, "shut")):
        until(lab.graph, lambda step=step: lab.heard[topics.ATTEMPTS][-1].step == step)
        assert lab.report(outcome, step=step) == ""
    steps = lab.await_steps(4)
    assert [(s.actor, s.reward, s.loss > 0) for s in steps] == [
        (HUMAN, -8, True), (HUMAN, -1, False), (ROBOT, -1, False), (ROBOT, -1, False),
    ]  # fmt: skip
    assert (steps[0].source, steps[-1].state) == ("board", ("in", "on"))
    assert lab.replays_exactly()
    (run,) = read_runs([lab.folder])
    assert [each.outcome for each in analyse(run).actions] == ["cracked", "1", "dropped", "shut"]


def test_a_long_wait_is_no_step_of_the_computers_clock_and_lost_steps_are_rebuilt(start, tmp_path):
    lab = start(SEAL, outcomes="lab", idle_seconds=60)
    assert lab.press("hammer") == lab.report("cracked") == ""
    first, second = lab.journal(topics.EVIDENCE)
    later = replace(second, stamp=second.stamp + 100 * 10**9)
    kept = (topics.RUN, topics.ATTEMPTS, topics.OUTCOMES)
    messages = [(topic, each) for topic in kept for each in lab.journal(topic)]
    (tmp_path / "bag").mkdir()
    write_bag(tmp_path / "bag", [*messages, (topics.EVIDENCE, first), (topics.EVIDENCE, later)])
    (step,) = from_recording(tmp_path / "bag").steps
    assert (step.stamp, step.reward) == (later.stamp, -8)


def test_she_reports_outcomes_on_her_board(start, tmp_path):
    with ExitStack() as stack:
        boards = {role: stack.enter_context(StandIn("board")) for role in BOARDS}
        write_settings(tmp_path / "buttons.yaml", demo_settings(boards))
        lab = start(SEAL, outcomes="lab")
        lab.graph.add(ButtonsNode(tmp_path))

        def tap(action, times=1):
            def lit():
                lights = [x for each in lab.heard[topics.LIGHTS][-1:] for x in each.lights]
                named = (x for x in lights if x.action == action)
                return [x for x in named if boards[x.board].call("colours")[x.button] == x.colour]

            until(lab.graph, lit)
            (light,) = lit()
            for _ in range(times):
                boards[light.board].call("tap", button=light.button)

        tap("hammer", times=2)
        for action in ("outcome/cracked", "push", "outcome/1", "outcome/shut"):
            tap(action)
        steps = [(step.action, step.reward) for step in lab.await_steps(3)]
        lab.stop()
    assert steps == [("hammer", -8), ("push", -1), ("close", -1)]


def test_only_the_observer_reports_what_she_must_not_see(start):
    lab = start(SEAL, outcomes="observer")
    assert lab.press("hammer") == ""
    lab.await_lights()
    assert lab.press("outcome/seated") == "In this run, she does not report outcomes."
    assert lab.send(Press(actor=WORLD, action="outcome/seated")) == ""


def test_a_run_with_a_simulated_person_draws_its_outcomes(start):
    lab = start(SEAL, outcomes="lab", simulated=True)
    assert lab.press("hammer") == ""
    assert [(each.step, each.source) for each in lab.journal(topics.OUTCOMES)] == [(1, "seed")]
    assert "draws its outcomes from the seed" in lab.report("seated")


def test_an_event_fires_once_without_a_press_and_its_clock_stops_for_pauses_and_crashes(start):
    lab = start(BLIND)
    lab.wait(0.4)
    lab.pause(True)
    lab.wait(1.1)
    lab.stop()
    lab.restart()
    assert lab.journal(topics.STEPS) == []
    lab.pause(False)
    (step,) = lab.await_steps(1)
    assert (step.actor, step.action, step.state[:2]) == (WORLD, "swap", ("down", "coffee"))
    lab.await_lights("lift", "flip", "tea", "coffee")
    lab.restart()
    lab.wait(0.3)
    assert lab.journal(topics.STEPS) == [step]

    # These were pressed just before the event, when tea was right.
    assert "made before the event 'swap'" in lab.press("tea", stamp=step.stamp - 1)
    assert "made before the event 'swap'" in lab.press("coffee", stamp=step.stamp - 1)
    assert lab.press("flip", stamp=step.stamp - 1) == lab.press("tea") == ""
    assert [each.loss for each in lab.await_steps(3)] == [0, 1, 9]
    assert lab.replays_exactly()


@pytest.mark.parametrize("by_press", [False, True])
def test_the_clock_waits_until_she_sees_her_page_or_presses(start, by_press):
    lab = start(BLIND.replace("at: 1,", "at: 0.2,"))
    blanks = Journal(lab.folder, topics.BLANK)
    blanks.append(Pause(stamp=lab.probe.now(), paused=True))
    lab.wait(0.5)
    assert lab.journal(topics.STEPS) == []
    if by_press:
        assert lab.press("flip") == ""
    else:
        blanks.append(Pause(stamp=lab.probe.now(), paused=False))
        blanks.append(Pause(stamp=lab.probe.now(), paused=True))
    assert lab.await_steps(1 + by_press)[-1].action == "swap"


def test_the_clock_goes_on_after_a_restart_from_where_it_was(start):
    lab = start(BLIND.replace("at: 1,", "at: 1000,"))
    lab.stop()
    (lab.folder / "journal/task_clock.jsonl").write_text(
        f'{{"time": {1000 * 10**9 - 1}, "since": [[0, 0]]}}\n'
    )
    lab.restart()
    assert [step.action for step in lab.await_steps(1)] == ["swap"]


def test_an_event_waits_for_an_outcome(start):
    text = SEAL + "clock:\n  jolt: {at: 0.2, when: {seal: none}, set: {seal: in}}\n"
    lab = start(text, outcomes="lab", robot_seconds=600)
    lab.pause(True)
    lab.pause(False)
    assert lab.press("hammer") == ""
    lab.wait(0.5)
    assert lab.report("cracked") == ""
    assert [step.action for step in lab.await_steps(2)] == ["hammer", "jolt"]


def test_a_live_round_of_medication_with_its_call_replays_exactly(start):
    text = load_task("medication").text.replace("at: 20", "at: 0.6")
    lab = start(text, simulated=True)
    lab.graph.add(make_node("display", lab.folder))
    lab.graph.add(ParticipantNode(lab.folder))
    until(
        lab.graph, lambda: [s.state[3:6] for s in lab.heard[topics.STEPS][-1:]] == [("done",) * 3]
    )
    events = [step.action for step in lab.journal(topics.STEPS) if step.actor == WORLD]
    assert events == ["ring", "new_orders"]
    assert lab.replays_exactly()
    recording, playback = Recording(lab.folder), Playback({})
    playback.add_run(recording.run())
    played = [
        it.decision for e in recording.read(topics.EVIDENCE) for it in playback.add_evidence(e)
    ]
    assert [(it.hint, it.options) for it in played] == [
        (it.hint, it.options) for it in lab.journal(topics.DECISIONS)
    ]


@pytest.mark.long
def test_the_arm_presses_once_and_rests_until_the_outcome_is_in(start):
    lab, goals = start(SEAL, outcomes="lab", arm=True), []

    def reach(goal):
        goals.append(goal.request.button)
        lab.publish(topics.PRESSES, Press(actor=ROBOT, action="close"))
        goal.succeed()
        return PressButton.Result(code=PressButton.Result.DONE)

    server = ActionServer(lab.probe, PressButton, "robot/press", reach)
    ready = RobotStatus(position=(0, 0, 0), orientation=(0, 0, 0, 1), safety="", ready=True)
    send = lab.probe.sender(topics.ROBOT_STATUS)
    lab.probe.create_timer(0.05, lambda: send(replace(ready, stamp=lab.probe.now())))
    assert lab.press("push") == lab.report("1") == ""
    until(lab.graph, lambda: len(lab.journal(topics.ATTEMPTS)) == 2)
    lab.wait(RETRY_SECONDS + 1)
    assert len(goals) == 1
    assert lab.report("dropped") == ""
    until(lab.graph, lambda: len(lab.journal(topics.ATTEMPTS)) == 3)
    assert len(goals) == 2
    lab.graph.settle()
    server.destroy()


@pytest.mark.long
def test_a_log_with_outcomes_and_a_clock_plays_live_as_it_reads(tmp_path):
    task, log = tmp_path / "task.yaml", tmp_path / "log.csv"
    task.write_text(SEAL + "clock:\n  jolt: {at: 30, set: {seal: in}}\n")
    rows = "10,human,hammer,cracked\n20,human,push,2\n40,robot,close,dropped\n50,robot,close,shut\n"
    log.write_text(f"time,actor,action,outcome\n{rows}")
    live = result_of("replay", log, "--task", task, "--live", "--rate=50", "--out", tmp_path / "r")
    steps = list(Recording(tmp_path / "r").read(topics.STEPS))
    assert live["steps"] == 5
    assert [(step.action, step.reward) for step in steps] == [
        ("hammer", -8), ("push", -3), ("jolt", 0), ("close", -1), ("close", -1),
    ]  # fmt: skip
    assert steps[-1].state == ("in", "on")
