"""Each check of the soak finds a planted breach, and its witness sees what really happens."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import serial
from command_line import wait_for

from soak import promises
from soak.promises import Sighting
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_nodes import LINKS, linked_nodes
from tomcom_hw.buttons import protocol
from tomcom_hw.robot.link import WorkerProcess
from tomcom_planner.chain import Assistant
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.node.presses import PressSender
from tomcom_sim.stand_ins.process import StandIn
from tomcom_sim.stand_ins.ur_bench import REST
from tomcom_tasks import load_task

PRESS = ("board-00000001-7", 3)


def assert_breach(breaches, words):
    """One with these words, or without words none."""
    assert [words in each for each in breaches] == [True] * bool(words)


@pytest.mark.parametrize(
    ("made", "counted", "declined", "breach"),
    [
        ({PRESS: True}, [PRESS], {}, ""),
        ({PRESS: False}, [], {}, ""),
        ({PRESS: False}, [PRESS], {}, ""),
        ({PRESS: True}, [], {PRESS: "The human cannot 'serve' after step 4."}, ""),
        ({PRESS: True}, [], {}, "is lost"),
        ({PRESS: True}, [], {PRESS: "It is from before this run."}, "is lost"),
        ({PRESS: True}, [PRESS, PRESS], {}, "counted 2 times"),
        ({}, [PRESS], {}, "no board made it"),
    ],
)
def test_a_press_that_is_lost_doubled_or_made_up(made, counted, declined, breach):
    assert_breach(promises.lost_or_doubled(made, counted, declined), breach)


def test_a_board_knows_which_presses_of_lit_buttons_were_acknowledged():
    with StandIn("board", "AB") as board, serial.Serial(board.about["port"]) as port:
        port.write(protocol.encode_lights([protocol.Lamp(1, tag) for tag in range(9)]))
        wait_for(lambda: any(board.call("colours")), "the lights")
        for button in (1, 0, 2):  # 0 has no meaning
            board.call("tap", button=button)
        event = protocol.Event(*protocol.Decoder().feed(port.readline())[0].numbers)
        port.write(protocol.encode(protocol.ACK, event.boot, event.sequence))
        wait_for(lambda: board.call("pending") == 5, "the acknowledgement")
        source = f"board-000000AB-{event.boot}"
        assert board.call("presses") == [[source, 1, True], [source, 5, False]]


@pytest.mark.parametrize(
    ("seen", "breach"),
    [
        (Sighting("for 1", 5, 99, 104), ""),  # a step while she reads it does not make it stale
        (Sighting("for 2", 5, 500, 505), ""),
        (Sighting("for 1", 5, 104, 105), "4.0 s after the task had overtaken it"),
        (Sighting("for 2", 5, 100, 109), "beyond its 5 s"),
        (Sighting("", 0, 100, 100), "nobody had asked"),
    ],
)
def test_a_hint_that_comes_late_or_lingers(seen, breach):
    assert_breach(promises.stale_hints([seen], {"for 1": 1, "for 2": 2}, {1: 90, 2: 100}), breach)


def test_the_page_is_watched_for_cards_and_not_for_what_it_is_told(browser):
    page = browser.new_page()
    page.evaluate("window.WebSocket = class extends EventTarget {}, null")
    page.add_script_tag(path=Path(promises.__file__).with_name("sightings.js"))
    page.evaluate("""() => {
        const feed = new WebSocket("");
        window.post = (...hints) =>
            feed.dispatchEvent(new MessageEvent("message", { data: JSON.stringify({ hints }) }));
        post({ id: "drawn", name: "pot", seconds: 2 }, { id: "not", name: "pan", seconds: 2 });
        document.body.innerHTML = '<div data-hint="pot"></div>';
    }""")
    taken_down = page.evaluate("post(), Date.now() / 1000")
    page.wait_for_function(f"sightings.drawn.last > {taken_down}")
    assert page.evaluate("Object.keys(sightings)") == ["drawn"]
    page.close()


def test_an_arm_that_moves_without_a_confirmation():
    with StandIn("ur") as arm:
        control = WorkerProcess("control", arm.about["address"])
        control.receive(60)
        assert arm.call("motion")["moved_at"] == 0
        began = arm.call("motion")["time"]
        control.call(60, "moveL", [*REST[:2], REST[2] + 0.01, *REST[3:]], 0.2, 1.0, True)
        wait_for(lambda: arm.call("motion")["moved_at"] > began, "the motion")
        moved_at = arm.call("motion")["moved_at"]
        control.close()
    assert_breach(promises.unconfirmed_motion(began - 3, moved_at, 1.0), "no confirmation")
    assert_breach(promises.unconfirmed_motion(moved_at - 1, moved_at, 1.0), "")


@pytest.mark.parametrize(
    ("megabytes", "breach"),
    [
        ([], ""),
        ([200, 210, 205, 300, 208, 300, 300, 220], ""),
        ([200 + n / 2 for n in range(100)], "has grown"),
        ([200, 200, 200, 250, 250, 250, 200, 200, 200], "has grown"),  # a restart does not hide it
    ],
)
def test_memory_that_grows(megabytes, breach):
    assert_breach(promises.growing_memory({"planner": megabytes}), breach)


def test_a_recording_that_lacks_a_step_or_replays_otherwise(tmp_path, monkeypatch):
    sushi = load_task("sushi")
    create_run(tmp_path, sushi.text, sushi.parameters.changed({"idle_seconds": 600}), 0)
    decisions = Journal(tmp_path, topics.DECISIONS)
    with Graph() as graph:
        *_, node = map(graph.add, linked_nodes(("recorder", *LINKS), tmp_path))
        PressSender(node).press("human", "take_rice")
        graph.spin(lambda: any(each.step for each in decisions.read_new()), 240)
    assert_breach(promises.differences(tmp_path), "")

    def otherwise(*arguments, update=Assistant.update):
        situation, decision = update(*arguments)
        return situation, replace(decision, options=()) if decision.step else decision

    with monkeypatch.context() as patch:
        patch.setattr(Assistant, "update", otherwise)
        assert_breach(promises.differences(tmp_path), "Decision 1 differs")
    steps = Journal(tmp_path, topics.STEPS)
    steps.append(replace(steps.read_new()[0], step=2))
    assert "The recording's steps are not those of the task." in promises.differences(tmp_path)


@pytest.mark.parametrize(("seconds", "most_rounds"), [(1, 1), (60, 3), (3600, 32)])
def test_each_fault_comes_once_before_any_comes_again(seconds, most_rounds):
    pytest.importorskip("playwright", reason="needs playwright")
    from soak.faults import rounds

    dealing, dealt = rounds(range(32), seconds, Random(1)), []
    for _ in range(most_rounds):
        dealt += next(dealing)
    assert sorted(dealt[:32]) == list(range(32)) != dealt[:32]
