"""Offers of help in the live graph: on the page, on a board and from another sensor."""

import json
from contextlib import ExitStack
from dataclasses import replace
from threading import Event, Thread

import pytest
from bag_rig import until
from command_line import wait_for

from tomcom_bringup.cli import main
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_bringup.runtime.run_nodes import NODES, make_node
from tomcom_display.drawing.action_states import draw_action_states
from tomcom_hw.buttons.node import ButtonsNode
from tomcom_hw.lab import write_settings
from tomcom_inference.action_states.model import parse_model
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import ACCEPT, BOARDS, DECLINE, Reaction
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_sim.stand_ins.board import demo_settings
from tomcom_sim.stand_ins.process import StandIn
from tomcom_study.analysis.evaluation.runs import read_runs
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_tasks import load_task
from tomcom_tasks.model.offers import answer_lights

FETCH = load_task("fetch")
RIGHT = "search_desk"
HOUR = 3600 * 10**9
SETTINGS = {"idle_seconds": 0.05, "robot_seconds": 0.05, "offer_seconds": 600}


class Live:
    def __init__(self, graph, folder, play=False, **changes):
        self.graph, self.folder = graph, folder
        new_run(FETCH, FETCH.parameters.changed(SETTINGS | changes), folder)
        self.probe = graph.add(RunNode("probe", folder))
        self.heard = {topic: [] for topic in topics.ALL}
        for topic in topics.ALL:
            self.probe.listen(topic, self.heard[topic].append)
        self.presses = PressSender(self.probe)
        options = {"display": {"play": play}}
        names = [name for name in NODES if name != "belief"]  # unlinked, so that each can restart
        self.nodes = {n: graph.add(make_node(n, folder, **options.get(n, {}))) for n in names}

    def until(self, condition):
        until(self.graph, condition)

    def until_asked(self, asked=True):
        lights = self.heard[topics.LIGHTS]
        self.until(lambda: lights and asked == any(e.action == ACCEPT for e in lights[-1].lights))

    def restart(self, name):
        node, executor = self.nodes[name], self.graph._executor
        for timer in node.timers:
            timer.cancel()
        executor.remove_node(node)
        # The executor still runs what it had queued for the node, which must outlive that.
        for _ in range(3):
            self.until(executor.create_task(lambda: None).done)
        self.graph._nodes.remove(node)
        self.graph._close(node)
        self.nodes[name] = self.graph.add(make_node(name, self.folder))

    def answers(self):
        return [answer.kind for answer in Journal(self.folder, topics.ANSWERS).read_new()]


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    """She declines help with the search, finds the keys, and nods at the offer to take them."""
    folder = tmp_path_factory.mktemp("offers")
    (folder / "eager.yaml").write_text(
        "format: 1\nrewards: {stuck: -0.5}\nacceptance: {accepted: 3}"
    )
    with Graph() as graph:
        live = Live(graph, folder / "run", offer_model=str(folder / "eager.yaml"))
        live.until_asked()
        live.restart("task")  # the offer outlives it
        live.until(lambda: live.nodes["task"]._offers._open.hint)
        live.presses.press("human", DECLINE)
        live.until(lambda: live.heard[topics.ACKS])
        live.on_disk_at_ack = live.answers()
        live.until_asked(asked=False)
        live.restart("evidence")
        goal = live.heard[topics.DECISIONS][-1].number + 15
        live.until(lambda: live.heard[topics.DECISIONS][-1].number >= goal)
        live.presses.press("human", ACCEPT)
        live.presses.press("human", RIGHT)
        live.until(lambda: live.heard[topics.STEPS])
        live.until_asked()
        live.probe.sender(topics.REACTIONS)(Reaction(stamp=live.probe.now() + HOUR, value=1))
        live.until(lambda: live.heard[topics.STATE][-1].done)
        live.until(lambda: live.heard[topics.DECISIONS][-1].step == 2)
        graph.settle()
    (folder / "eager.yaml").unlink()
    return live


def test_an_offer_a_refusal_and_the_robot_then_holding_back(refused):
    evidence = Journal(refused.folder, topics.EVIDENCE).read_new()
    assert [each.answer for each in evidence if each.answer] == ["declined", "accepted"]
    number = next(each.number for each in evidence if each.answer)
    after = refused.heard[topics.DECISIONS][number : number + 12]
    assert [(each.hint, each.takeover) for each in after] == [("", "")] * 12
    states = {
        each.number: next(action.state for action in each.actions if action.action == RIGHT)
        for each in Recording(refused.folder).read(topics.ACTION_STATES)
    }
    story = [states[number - 1], states[number], states[number + 11]]
    assert story == ["help_needed", "aborted", "help_needed"]


def test_an_answer_is_on_disk_when_it_is_acknowledged_and_a_late_one_is_refused(refused):
    assert refused.on_disk_at_ack == ["declined"]
    refusals = {ack.reason for ack in refused.heard[topics.ACKS] if not ack.accepted}
    assert refusals == {"No offer of help awaits this answer."}


def test_another_sensor_can_accept_and_the_robot_takes_the_step_over(refused):
    steps = [(step.actor, step.action) for step in refused.heard[topics.STEPS]]
    assert steps == [("human", RIGHT), ("robot", "take")]


def test_a_sensor_whose_clock_is_ahead_does_not_move_the_run_into_the_future(refused):
    stamps = [each.stamp for each in Journal(refused.folder, topics.EVIDENCE).read_new()]
    assert max(stamps) - stamps[0] < HOUR


def test_offers_do_not_make_a_silent_policy_the_runs_condition(refused):
    (run,) = read_runs([refused.folder], changes={"policy": "tomcom", "speaker": "nobody"})
    assert run.condition == "none+offers"


def test_the_run_replays_exactly_without_its_model_file(refused):
    replayed = list(replay(from_recording(refused.folder)))
    assert sum(each.reaches_screen for each in replayed) == 2
    for each in replayed:
        assert replace(each.decision, stamp=0) == replace(each.recorded, stamp=0)


def test_rviz_shows_the_step_that_is_due(refused):
    stuck = [each for each in refused.heard[topics.ACTION_STATES] if each.step == 0][-1]
    texts = [shape.text for shape in draw_action_states(stuck) if shape]
    assert texts[1:3] == ["due", RIGHT.replace("_", " ")]
    assert texts[3].startswith("help needed")


def test_a_model_is_learnt_from_the_recording(refused, tmp_path, capsys):
    command = ["offers", "learn", str(refused.folder), "--out", str(tmp_path / "her.yaml")]
    assert main([*command, "--same-person", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["after"] > result["before"]
    assert main(["offers", "show", command[-1]]) == 0
    acceptance = parse_model(capsys.readouterr().out).acceptance
    assert (acceptance.accepted, acceptance.declined) == (2.5, 1.5)
    assert main(command) == 2
    assert "exists" in capsys.readouterr().err


def test_she_accepts_on_a_real_board_and_is_shown_the_step(tmp_path):
    with ExitStack() as stack:
        boards = {role: stack.enter_context(StandIn("board")) for role in BOARDS}
        write_settings(tmp_path / "buttons.yaml", demo_settings(boards))
        live = Live(stack.enter_context(Graph()), tmp_path / "run")
        live.graph.add(ButtonsNode(tmp_path))
        yes = answer_lights(FETCH)[0]
        live.until(lambda: boards[yes.board].call("colours")[yes.button] == yes.colour)
        boards[yes.board].call("tap", button=yes.button)
        live.until(lambda: len(live.heard[topics.HINTS_SHOWN]) >= 2)
    assert live.heard[topics.ANSWERS][0].source.startswith("board-")
    shown = [(hint.name, hint.action) for hint in live.heard[topics.HINTS_SHOWN][:2]]
    assert shown == [("offer", RIGHT), ("next_action", RIGHT)]


def test_she_answers_on_the_page_and_the_observer_sees_why(browser, tmp_path):
    stop = Event()
    with Graph() as graph, browser.new_context() as context:
        live = Live(graph, tmp_path / "run", play=True, idle_seconds=0.5)
        (spinner := Thread(target=graph.spin, args=(stop.is_set, 600))).start()
        try:
            display, page, observer = live.nodes["display"], context.new_page(), context.new_page()
            page.goto(f"{display.url}/participant")
            observer.goto(display.address("/observer"))
            wait_for(observer.locator(f"[data-action={RIGHT}] span.help_needed").count, "her state")
            wait_for(lambda: len(live.heard[topics.LIGHTS]) > 1, "the buttons")
            page.click(f"#participant [data-action='{DECLINE}']")
            wait_for(lambda: not page.locator("#participant .offer").count(), "the card to go")
            wait_for(observer.locator("#log .tag:text('declined')").count, "the log")
        finally:
            stop.set()
            spinner.join()
    assert live.answers()[0] == "declined"
