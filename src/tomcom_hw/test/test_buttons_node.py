"""The real node and pyserial against stand-in boards, through every fault."""

import signal
import time
from contextlib import ExitStack, closing
from itertools import count

import pytest
from buttons_rig import BLUE, PATIENCE, RED, light, node_process, open_desk

from tomcom_hw.buttons.driver import Driver
from tomcom_hw.buttons.settings import load
from tomcom_hw.lab import write_settings
from tomcom_ros.core.records import BOARDS, HUMAN, ROBOT
from tomcom_sim.stand_ins.board import demo_settings
from tomcom_sim.stand_ins.process import StandIn

FRESH_COLOURS = count(1)


@pytest.fixture(scope="module")
def boards():
    with ExitStack() as stack:
        yield {role: stack.enter_context(StandIn("board")) for role in BOARDS}


@pytest.fixture(scope="module")
def lab(boards, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    settings = demo_settings(boards)
    settings["ports"].reverse()
    settings["boards"]["robot"]["wiring"] = [8, 0, 1, 2, 3, 4, 5, 6, 7]
    write_settings(folder / "buttons.yaml", settings)
    return folder


@pytest.fixture(scope="module")
def shared_desk():
    with open_desk() as desk:
        yield desk


@pytest.fixture
def desk(shared_desk):
    shared_desk.answering = True
    shared_desk.heard.clear()
    shared_desk.counted.clear()
    return shared_desk


@pytest.fixture(scope="class")
def node(shared_desk, lab):
    with shared_desk.node(lab) as node:
        yield node


@pytest.fixture
def person(boards):
    return boards["person"]


def offer(desk, board, action):
    """Light button 0 of the person's board for an action, and wait until it shows."""
    colour = f"#{next(FRESH_COLOURS):06x}"
    desk.show(light("person", 0, action, colour))
    desk.until_lit(board, 0, colour)
    return colour


def drain(desk, board):
    desk.until(lambda: not board.call("pending"))


@pytest.mark.usefixtures("node")
class TestOneNode:
    def test_boards_are_known_by_identity_and_buttons_by_wiring(self, desk, boards):
        desk.show(light("person", 4, "take"), light("robot", 0, "fetch", BLUE, ROBOT))
        desk.until_lit(boards["person"], 4, RED)
        desk.until_lit(boards["robot"], 8, BLUE)
        for role, button in (("person", 3), ("person", 4), ("robot", 0), ("robot", 8)):
            boards[role].call("tap", button=button)
            drain(desk, boards[role])
        counted = [(press.actor, press.action) for press in desk.counted.values()]
        assert counted == [(HUMAN, "take"), (ROBOT, "fetch")]
        assert boards["shared"].call("colours") == [""] * 9

    def test_a_late_press_keeps_its_meaning_and_its_time(self, desk, person):
        offer(desk, person, "old")
        person.call("silence")
        before = desk.now()
        person.call("tap", button=0)
        desk.show(light("person", 0, "new", BLUE))
        desk.until_reported("The person board does not answer")
        heard_from = desk.now()
        person.call("silence", on=False)
        desk.until_lit(person, 0, BLUE)
        drain(desk, person)
        assert desk.actions == ["old"]
        assert before <= desk.heard[0].stamp < heard_from

    def test_the_board_is_acknowledged_only_after_the_task_answers(self, desk, person):
        offer(desk, person, "take")
        desk.answering = False
        person.call("tap", button=0)
        desk.until_reported("The task does not answer")
        assert person.call("pending") == 2
        desk.answering = True
        drain(desk, person)
        assert desk.actions == ["take"]

    def test_junk_and_split_lines_lose_and_double_nothing(self, desk, person):
        offer(desk, person, "take")
        person.call("split")
        for _ in range(3):
            person.call("junk")
            person.call("tap", button=0)
        drain(desk, person)
        person.call("split", on=False)
        person.call("junk")
        desk.until_reported("The person board sends junk")
        assert desk.actions == ["take"] * 3

    def test_a_reset_loses_no_press_that_was_heard_and_the_lights_return(self, desk, person):
        colour = offer(desk, person, "take")
        person.call("reset")
        desk.until_lit(person, 0, colour)
        desk.answering = False
        person.call("tap", button=0)
        desk.until(lambda: desk.heard)
        person.call("reset", seconds=0.5)
        desk.until_reported("The person board has restarted")
        desk.until_lit(person, 0, colour)
        person.call("tap", button=0)
        desk.answering = True
        drain(desk, person)
        assert [press.sequence for press in desk.counted.values()] == [1, 1]

    def test_an_unplug_releases_held_buttons_and_spares_other_boards(self, desk, boards, person):
        desk.show(light("person", 0, "take"), light("shared", 0, "pass"))
        desk.until_lit(person, 0, RED)
        person.call("down", button=0)
        desk.until(lambda: desk.values.get("person held") == "[0]" and desk.actions)
        person.call("unplug")
        desk.until_reported("no such port")
        assert desk.values["person held"] == "[]"
        boards["shared"].call("tap", button=0)
        drain(desk, boards["shared"])
        person.call("up", button=0)
        person.call("plug", seconds=0.5)
        desk.until_lit(person, 0, RED)
        assert desk.actions == ["take", "pass"]

    def test_a_board_that_takes_no_bytes_holds_up_no_other(self, desk, boards, person):
        boards["robot"].call("jam")
        desk.until_reported("The robot board does not answer")
        offer(desk, person, "take")
        person.call("tap", button=0)
        drain(desk, person)
        boards["robot"].call("jam", on=False)
        desk.until(lambda: desk.values["robot port"])
        assert desk.actions == ["take"]

    def test_a_shared_button_is_the_robots_once_for_each_reach(self, desk, boards):
        shared = boards["shared"]
        desk.show(light("shared", 2, "mine", BLUE), light("shared", 2, "its", BLUE, ROBOT))
        desk.until_lit(shared, 2, BLUE)
        for phase, button in (("approach", 2), ("press", 2), ("press", 2), ("press", 5), ("", 0)):
            desk.arm(phase, button)
            desk.graph.spin(lambda: False, 0.05)
            shared.call("tap", button=2)
            desk.until(lambda: desk.arm(phase, button) or not shared.call("pending"))  # noqa: B023
        assert desk.actions == ["mine", "its", "mine", "mine", "mine"]

    def test_the_arms_presses_during_an_outage_make_one_move(self, desk, boards):
        robot, colour = boards["robot"], f"#{next(FRESH_COLOURS):06x}"
        desk.show(light("robot", 1, "fetch", colour, ROBOT))
        desk.until_lit(robot, 0, colour)
        desk.answering = False
        for _ in range(3):
            robot.call("tap", button=0)
        desk.until_reported("The task does not answer")
        desk.answering = True
        drain(desk, robot)
        assert desk.actions == ["fetch"]
        robot.call("tap", button=0)
        drain(desk, robot)
        assert desk.actions == ["fetch"] * 2

    def test_a_press_of_an_earlier_run_does_not_enter_the_next(self, desk, person):
        offer(desk, person, "take")
        desk.answering = False
        person.call("tap", button=0)
        desk.until(lambda: desk.heard)
        desk.begin_run()
        desk.answering = True
        drain(desk, person)
        offer(desk, person, "next")
        person.call("tap", button=0)
        drain(desk, person)
        assert desk.actions == ["next"]

    def test_actions_without_a_button_are_reported_until_they_go(self, desk):
        desk.show(light("", 0, "homeless"), light("person", 9, "beyond"))
        desk.until_reported("no button: homeless, beyond")
        desk.show()
        desk.until_reported("OK")
        assert desk.values["presses waiting"] == "0"


@pytest.mark.parametrize(("has_arm", "counted"), [(True, []), (False, ["mine"])])
def test_a_shared_press_that_may_have_been_the_arms_is_not_taken_for_hers(
    boards, tmp_path, has_arm, counted
):
    shared = boards["shared"]
    write_settings(tmp_path / "buttons.yaml", demo_settings({"shared": shared}))
    if has_arm:
        (tmp_path / "robot.yaml").touch()

    def poll(driver, condition):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < end
            driver.poll()
            driver.ports.wait(0.01)

    colour = f"#{next(FRESH_COLOURS):06x}"
    killed = Driver(load(tmp_path), tmp_path, time.time_ns, print)
    killed.show([light("shared", 2, "mine", colour), light("shared", 2, "its", colour, ROBOT)])
    poll(killed, lambda: shared.call("colours")[2] == colour)
    killed.ports.close()
    killed.memory.close()
    shared.call("tap", button=2)
    with closing(Driver(load(tmp_path), tmp_path, time.time_ns, print)) as driver:
        poll(driver, lambda: driver.memory.waiting or "Press again" in "".join(driver.problems()))
        assert [press.action for press in driver.memory.waiting] == counted
        for press in driver.memory.waiting:
            driver.answer(press.source, press.sequence)
        poll(driver, lambda: not shared.call("pending"))


def test_ctrl_c_while_a_board_is_missing_leaves_no_traceback(desk, tmp_path):
    boards = {"person": {"identity": "00000001"}}
    write_settings(tmp_path / "buttons.yaml", {"ports": [f"{tmp_path}/none"], "boards": boards})
    with node_process(tmp_path) as process:
        desk.until_reported(f"{tmp_path}/none: no such port")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


def test_kill_9_loses_nothing_doubles_nothing_and_changes_no_meaning(desk, boards, lab, person):
    shared = boards["shared"]
    with node_process(lab) as process:
        desk.show(light("person", 0, "counted"), light("shared", 0, "unheard"))
        desk.until_lit(person, 0, RED)
        desk.until_lit(shared, 0, RED)
        person.call("lose_acks")
        person.call("tap", button=0)
        desk.until(lambda: desk.actions)
        process.kill()
        process.wait()
    shared.call("tap", button=0)
    person.call("lose_acks", on=False)
    desk.show(light("person", 0, "other", BLUE), light("shared", 0, "another", BLUE))
    with node_process(lab) as process:
        drain(desk, person)
        drain(desk, shared)
        desk.until_lit(shared, 0, BLUE)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0
    assert desk.actions == ["counted", "unheard"]
    desk.until_lit(shared, 0, "")
