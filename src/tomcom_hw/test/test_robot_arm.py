"""The driver and the unmodified ur_rtde against the stand-in: presses, stops and faults."""

import os
import signal
from contextlib import closing
from itertools import groupby
from math import dist, hypot
from time import monotonic, sleep

import numpy as np
import psutil
import pytest

from tomcom_hw.robot.arm import Arm, Code
from tomcom_hw.robot.confirmation import CALL_AGAIN, Confirmation
from tomcom_hw.robot.control import stop_program
from tomcom_hw.robot.controller import read_controller
from tomcom_hw.robot.kinematics import ELBOW_UP, link_frames
from tomcom_hw.robot.settings import RobotSettings
from tomcom_sim.stand_ins.process import StandIn
from tomcom_sim.stand_ins.ur_bench import (
    BUTTONS,
    PAYLOAD,
    REST,
    SERIAL,
    TOOL_DOWN,
    demo_settings,
    pressed_button,
)

NEAR, FAR = ("robot", 5), ("shared", 2)
# The first leads away from both buttons.
VIA = (-0.44, -0.08, 0.26, -0.5, 0.05, 0.24)


def until(condition):
    end = monotonic() + 60
    while not condition():
        assert monotonic() < end
        sleep(0.01)


class Bench:
    def __init__(self, robot, **changes):
        self.call = robot.call
        self.address = robot.about["address"]
        self.samples = []
        settings = RobotSettings.model_validate(demo_settings(self.address) | changes)
        self.stored = []
        self.arm = Arm(
            settings, True, lambda s: self.samples.append((s, self.arm.reach)), self.stored.append
        )
        self.arm.start()

    def close(self):
        self.arm.close()

    def __getitem__(self, key):
        return self.call("state")[key]

    def events(self, kind):
        return [event[1:] for event in self["events"] if event[0] == kind]

    def ask(self):
        until(lambda: (state := self.arm.stream.wait(1)) and state.still)
        return self.arm.confirm().outcome.result(60)

    def confirm(self):
        """As an operator who reads each description, and agrees."""
        while (outcome := self.ask()).message.endswith(CALL_AGAIN):
            pass
        return outcome

    def place(self, position, turn=TOOL_DOWN, **more):
        self.call("place", pose=[*position, *turn], **more)
        self.catch_up()

    def catch_up(self):
        later = self["time"] + 0.1
        until(lambda: self["time"] > later and self.arm.stream.wait(1))

    def assert_never_moved(self):
        assert self.press(NEAR).code is Code.NOT_READY
        assert (self.call("motion")["moved_at"], self["program"]) == (0, "stopped")

    def press(self, button):
        return self.arm.press(*button).outcome.result(60)

    def reach(self, via=()):
        """Start a press, and return while its first move is under way."""
        assert self.confirm().code is Code.DONE
        job = self.arm.press(*FAR, via)
        until(lambda: self["moving"])
        return job

    def safety(self, mode, **more):
        self.call("safety", mode=mode, **more)
        until(lambda: (state := self.arm.stream.latest) and mode in state.safety)

    def assert_waits_for_the_operator(self):
        until(lambda: self.arm.reason and self["program"] == "stopped")
        if self["safety"] == "protective":  # by the watchdog; skip the controller's 5 s
            self.safety("protective")
        assert self.press(NEAR).code is Code.NOT_READY
        assert not self["moving"]
        moves = self.events("move")
        assert self.confirm().code is Code.DONE
        assert (self["program"], self["moving"], self.events("move")) == ("playing", False, moves)

    def child(self, job):
        children = psutil.Process().children()
        return next(c for c in children if c.cmdline()[-3:-1] == [job, self.address])


@pytest.fixture(autouse=True)
def quick_reader(monkeypatch):
    monkeypatch.setattr("tomcom_hw.robot.confirmation.READING_SECONDS", 0.0)


@pytest.fixture(scope="module")
def cb3():
    with StandIn("ur", "3.15") as robot:
        yield robot


@pytest.fixture(scope="module")
def e_series():
    with StandIn("ur", "5.23") as robot:
        yield robot


@pytest.fixture
def slow(cb3):
    """An arm whose moves take so long that a fault always comes in the middle of one."""
    cb3.call("reset")
    limits = demo_settings("")["limits"] | {"speed": 0.005}
    with closing(Bench(cb3, limits=limits)) as bench:
        yield bench


@pytest.mark.parametrize(
    ("major", "stretched", "bent"),
    [
        (3, (-0.81725, -0.19145, -0.00549), (-0.4869, -0.10915, 0.43186)),
        (5, (-0.8172, -0.2329, 0.0628), (-0.4919, -0.1333, 0.4879)),
    ],
)
def test_the_stand_in_has_the_makers_kinematics(major, stretched, bent):
    assert link_frames(major, np.zeros(6))[-1, :3, 3] == pytest.approx(stretched, abs=1e-5)
    assert link_frames(major, np.array(ELBOW_UP))[-1, :3, 3] == pytest.approx(bent, abs=1e-5)


def test_the_bench_knows_which_button_is_down():
    assert [pressed_button(position) for position in BUTTONS.values()] == list(BUTTONS)
    assert not any(pressed_button((x, y, z + 0.01)) for x, y, z in BUTTONS.values())
    assert RobotSettings.model_validate(demo_settings("a")).taught().keys() == BUTTONS.keys()


@pytest.mark.parametrize("model", ["cb3", "e_series"])
def test_a_press_touches_its_button_alone_and_keeps_the_limits(model, request):
    robot = request.getfixturevalue(model)
    robot.call("reset")
    with closing(Bench(robot)) as bench:
        until(lambda: bench.samples)
        assert bench.press(NEAR).code is Code.NOT_READY
        assert 30003 not in bench["ports"]
        assert bench.confirm().code is Code.DONE
        assert bench.events("set_watchdog") == [[1.0]]
        assert bench.press(("person", 0)).code is Code.REFUSED
        assert bench.press(NEAR).code is Code.DONE

    course = [(reach.phase, pressed_button(state.pose)) for state, reach in bench.samples]
    assert [key for key, _ in groupby(phase for phase, _ in course if phase)] == [
        *("approach", "press", "retract")
    ]
    assert {step for step in course if step[1]} <= {("press", NEAR), ("retract", NEAR)}
    assert ("press", NEAR) in course
    assert max(hypot(*state.velocity[:3]) for state, _ in bench.samples) <= 0.4 + 1e-9
    # Speed, acceleration, and the flag for an asynchronous move.
    fast, gentle = [0.4, 2.0, 1], [0.08, 2.0, 1]
    assert [move[6:] for move in bench.events("move")] == [fast, gentle, gentle, fast]
    assert bench["pose"][:3] == pytest.approx(REST[:3], abs=1e-3)
    assert bench["program"] == "stopped"
    assert not bench.events("watchdog")


def test_a_bent_reach_curves_past_its_via_points_without_halting(e_series):
    e_series.call("reset")
    with closing(Bench(e_series)) as bench:
        assert bench.confirm().code is Code.DONE
        refusal = bench.arm.press(*FAR, (-0.48, -0.08, 0.5)).outcome.result(60)
        assert (refusal.code, bench.events("servo"), bench.events("move")) == (Code.REFUSED, [], [])
        assert bench.arm.press(*FAR, VIA).outcome.result(60).code is Code.DONE
        assert not bench.arm.reason
        kinds = [event[0] for event in bench["events"]]
    assert kinds == ["upload", "set_watchdog", "servo", "servo_stop", "move", "move", "move"]
    approach = [state for state, reach in bench.samples if reach.phase == "approach"]
    for via in (VIA[:3], VIA[3:]):
        nearest = min(approach, key=lambda state: dist(state.pose[:3], via))
        assert 0.002 < dist(nearest.pose[:3], via) < 0.05
        assert 0.1 < hypot(*nearest.velocity[:3]) <= 0.4 + 1e-9
    assert {pressed_button(state.pose) for state, _ in bench.samples} == {None, FAR}


@pytest.mark.parametrize("fault", ["stop", "safeguard", "astray"])
def test_a_bent_reach_is_guarded_like_a_straight_one(slow, fault):
    job = slow.reach(VIA)
    until(lambda: dist(slow.arm.stream.latest.pose[:3], REST[:3]) > 0.001)
    if fault == "stop":
        assert stop_program(slow.address)
    elif fault == "safeguard":
        slow.safety(fault)
    else:
        slow.call("place", pose=[-0.6, -0.2, 0.3, *TOOL_DOWN])
    outcome = job.outcome.result(60)
    assert (outcome.code, "left its path" in outcome.message) == (Code.FAILED, fault == "astray")
    assert (slow["program"], slow["moving"], len(slow.events("upload"))) == ("stopped", False, 1)


def test_a_bent_reach_obeys_the_speed_slider_and_halts_with_its_driver(cb3):
    cb3.call("reset")
    cb3.call("slider", share=0.1)
    with closing(Bench(cb3)) as bench:
        job = bench.reach(VIA)
        until(lambda: dist(bench["pose"][:3], REST[:3]) > 0.02)
        assert max(hypot(*state.velocity[:3]) for state, _ in bench.samples) < 0.05
        bench.call("silence")
        until(lambda: bench.events("watchdog"))
        assert (bench["safety"], bench["moving"]) == ("protective", False)
        bench.call("silence", on=False)
        assert job.outcome.result(60).code is Code.FAILED


@pytest.mark.parametrize("via", [(), VIA])
def test_a_cancelled_reach_stops_and_leaves_the_arm_ready(slow, via):
    job = slow.reach(via)
    job.cancel.set()
    assert job.outcome.result(60).code is Code.CANCELLED
    assert (slow["moving"], slow.arm.reason, slow.arm.reach.phase) == (False, "", "")
    assert [event[0] for event in slow["events"]][2:] == (
        ["servo", "servo_stop"] if via else ["move", "brake"]
    )


def test_a_press_cancelled_in_contact_backs_straight_off(cb3):
    cb3.call("reset")
    x, y, z = BUTTONS[NEAR]
    cb3.call("place", pose=[x, y, z + 0.02, *TOOL_DOWN])
    with closing(Bench(cb3, rest=None)) as bench:
        assert bench.confirm().code is Code.DONE
        cb3.call("stick")
        job = bench.arm.press(*NEAR)
        until(lambda: len(bench.events("move")) == 2)
        cb3.call("place", pose=[x, y, z + 0.002, *TOOL_DOWN])
        job.cancel.set()
        cb3.call("stick", on=False)
        assert job.outcome.result(60).code is Code.CANCELLED
        assert bench["pose"][:3] == pytest.approx([x, y, z + 0.02], abs=1e-3)
        assert bench.events("move")[-1][6] == 0.08
        assert not bench.arm.reason


def test_only_the_operator_clears_a_protective_stop(slow):
    job = slow.reach()
    slow.safety("protective", locked_seconds=1000)
    outcome = job.outcome.result(60)
    assert (outcome.code, "protective stop" in outcome.message) == (Code.FAILED, True)
    assert slow.press(NEAR).code is Code.NOT_READY
    assert "until 5s after" in slow.confirm().message
    slow.safety("protective")
    assert not slow.events("unlock")

    slow.reach()
    kinds = [event[0] for event in slow["events"]]
    assert kinds[-5:] == ["stop", "unlock", "upload", "set_watchdog", "move"]


@pytest.mark.parametrize("mode", ["safeguard", "emergency", "fault"])
def test_a_move_does_not_carry_on_when_a_stop_is_released(slow, mode):
    job = slow.reach()
    slow.safety(mode)
    assert job.outcome.result(60).code is Code.FAILED
    assert mode in slow.confirm().message
    stopped_at = slow["pose"]
    slow.safety("normal")
    slow.assert_waits_for_the_operator()
    assert slow["pose"] == stopped_at


def test_a_paused_move_is_ended_as_soon_as_a_lost_link_returns(slow):
    job = slow.reach()
    slow.call("safety", mode="safeguard")
    slow.call("vanish")
    assert job.outcome.result(60).code is Code.FAILED
    slow.call("appear")
    until(lambda: slow["program"] == "stopped")
    slow.safety("normal")
    assert not slow["moving"]


def test_a_stop_at_rest_needs_confirmation_too_and_reduced_mode_does_not(slow):
    assert slow.confirm().code is Code.DONE
    slow.safety("reduced")
    assert not slow.arm.reason
    slow.safety("safeguard")
    slow.safety("normal")
    slow.assert_waits_for_the_operator()


@pytest.mark.parametrize("fault", ["silence", "freeze", "nonsense", "silence_control", "stick"])
def test_a_lasting_fault_ends_the_press_and_the_arm_recovers_on_confirmation(slow, fault):
    job = slow.reach()
    slow.call(fault)
    if fault in ("silence", "freeze", "nonsense"):
        until(lambda: "No state" in slow.arm.problem)
    else:
        job.outcome.result(60)
    slow.call(fault, on=False)
    assert job.outcome.result(60).code is Code.FAILED
    slow.assert_waits_for_the_operator()
    assert all(state.plausible for state, _ in slow.samples)


@pytest.mark.parametrize(
    ("fault", "how"), [("drop", {}), ("drop", {"control_only": True}), ("junk", {}), ("reset", {})]
)
def test_a_broken_link_ends_the_press_and_no_move_is_sent_again(slow, fault, how):
    job = slow.reach()
    slow.call(fault, **how)
    assert job.outcome.result(60).code is Code.FAILED
    slow.assert_waits_for_the_operator()
    assert len(slow.events("move")) == (fault != "reset")


@pytest.mark.parametrize("blow", [signal.SIGSTOP, signal.SIGKILL])
def test_a_library_that_hangs_or_crashes_is_replaced(slow, blow):
    job = slow.reach()
    child = slow.child("control")
    os.kill(child.pid, blow)
    assert job.outcome.result(60).code is Code.FAILED
    assert not child.is_running()
    slow.assert_waits_for_the_operator()


def test_no_sample_is_made_up_while_the_controllers_time_stands_still(slow):
    until(lambda: slow.samples)
    slow.call("freeze")
    until(lambda: "no answer" in slow.arm.problem)
    assert len(slow.samples) <= slow["time"] / 0.004
    assert slow.arm.stream.latest is None


def test_a_tool_that_leaves_the_workspace_ends_the_press(slow):
    job = slow.reach()
    slow.call("place", pose=[-0.48, -0.08, 0.4, *TOOL_DOWN])
    assert "outside the workspace" in job.outcome.result(60).message
    assert slow["program"] == "stopped"
    assert "outside the workspace" in slow.confirm().message


def test_a_confirmation_says_why_control_cannot_start(e_series, monkeypatch):
    e_series.call("reset")
    with closing(Bench(e_series)) as bench:
        bench.call("remote", on=False)
        assert "remote control" in bench.confirm().message
        bench.call("remote", on=True)
        bench.call("occupy")
        assert "Another program" in bench.confirm().message
        bench.call("occupy", on=False)
        bench.call("chatter")
        with monkeypatch.context() as patch:
            patch.setattr("tomcom_hw.robot.control.START_SECONDS", 0.7)
            assert "did not start" in bench.confirm().message
        bench.call("chatter", on=False)
        assert bench.confirm().code is Code.DONE


def test_a_handshake_that_hangs_is_cut_off_and_tried_again(cb3, monkeypatch):
    cb3.call("reset")
    cb3.call("silence")
    monkeypatch.setattr("tomcom_hw.robot.state.START_SECONDS", 0.7)
    with closing(Bench(cb3)) as bench:
        until(lambda: bench.arm.stream.failures)
        monkeypatch.undo()
        assert not bench.samples
        cb3.call("silence", on=False)
        assert bench.confirm().code is Code.DONE


def test_state_is_read_beside_another_driver(slow):
    slow.reach()
    watcher = Arm(RobotSettings(address=slow.address), motion=False)
    with closing(watcher):
        watcher.start()
        until(lambda: watcher.stream.latest)
        assert not watcher.problem
    assert slow["moving"]
    assert not slow.events("stop")


def test_any_change_of_arm_tool_or_payload_refuses_motion(slow):
    for method, changed, taught, words in [
        ("serial", {"number": "20185500001"}, {"number": SERIAL}, "serial number is 20185500001"),
        ("tcp", {"offset": [0, 0, 0.0005, 0, 0, 0]}, {"offset": [0] * 6}, "(0, 0, 0.5) mm"),
        ("tcp", {"offset": [0, 0, 0, 0, 0, 0.01]}, {"offset": [0] * 6}, "0.57) degrees"),
        ("payload", {"mass": 0.45}, {"mass": PAYLOAD}, "0.45 kg"),
        ("payload", {"mass": PAYLOAD, "centre": [0, 0, 0.1]}, None, "(0, 0, 100) mm"),
    ]:
        slow.call(method, **changed)
        assert words in slow.confirm().message
        assert words in slow.arm.reason
        slow.assert_never_moved()
        if taught:
            slow.call(method, **taught)
    assert not slow["events"]


@pytest.mark.parametrize(
    ("method", "change"),
    [("tcp", {"offset": [0, 0, 0.001, 0, 0, 0]}), ("payload", {"mass": 2.0})],
)
def test_a_change_after_the_confirmation_refuses_motion_too(slow, method, change):
    assert slow.confirm().code is Code.DONE
    slow.call(method, **change)
    slow.catch_up()
    assert slow.press(NEAR).code in (Code.FAILED, Code.NOT_READY)
    assert "not set up as it was taught" in slow.confirm().message
    slow.assert_never_moved()


def test_settings_without_a_setup_ask_once_and_hold_to_it_from_then_on(cb3):
    cb3.call("reset")
    cb3.call("tcp", offset=[0, 0, 0.1, 0, 0, 0])
    cb3.call("place", pose=REST)
    with closing(Bench(cb3, taught_with=None)) as bench:
        asked = bench.ask()
        assert (asked.code, bench.stored) == (Code.NOT_READY, [])
        assert f"arm {SERIAL}, tool centre point (0, 0, 100) mm, payload 0.4 kg" in asked.message
        assert bench.ask().code is Code.DONE
        assert [(each.serial, each.tcp[2]) for each in bench.stored] == [(SERIAL, 0.1)]
        bench.arm.stop("For the test.")
        until(lambda: bench.arm.proposal)
        assert "taught with" not in bench.arm.proposal
        bench.call("serial", number="1")
        assert "serial number is 1" in bench.confirm().message


def test_after_a_stop_the_move_is_described_first_and_the_way_back_is_slow(cb3):
    cb3.call("reset")
    with closing(Bench(cb3)) as bench:
        assert bench.confirm().code is Code.DONE
        bench.call("stick")
        job = bench.arm.press(*FAR)
        until(lambda: bench.events("move"))
        bench.safety("protective")
        assert job.outcome.result(60).code is Code.FAILED
        bench.call("stick", on=False)
        bench.place((-0.48, -0.08, 0.25))
        described = bench.ask()
        for words in ("clears the protective stop", "0.08 m/s (50 mm", "button 2 of the board"):
            assert words in described.message
        # The description is of one pose, and does not hold for another.
        bench.place((-0.48, -0.08, 0.23))
        assert "30 mm" in bench.ask().message
        assert (bench["safety"], bench.events("unlock")) == ("protective", [])
        assert bench.ask().code is Code.DONE
        assert bench.press(NEAR).code is Code.DONE
        back, out = bench.events("move")[1:3]
    assert (back[:3], back[6], out[6]) == (pytest.approx(REST[:3]), 0.08, 0.4)


def test_a_stop_takes_back_a_confirmation_that_is_under_way(slow, monkeypatch):
    def stopped_meanwhile(address):
        slow.arm.stop("Stop.")
        return read_controller(address)

    until(lambda: slow.arm.proposal)
    with monkeypatch.context() as patch:
        patch.setattr("tomcom_hw.robot.arm.read_controller", stopped_meanwhile)
        assert slow.ask().code is not Code.DONE
    slow.assert_never_moved()
    slow.arm.stop("Stop.")
    assert slow.ask().message.endswith(CALL_AGAIN)
    with monkeypatch.context() as patch:
        patch.setattr(Confirmation, "given", lambda *_: slow.arm.stop("Stop.") or True)
        assert "told to stop" in slow.ask().message
    slow.assert_never_moved()
    assert slow.confirm().code is Code.DONE


def test_a_way_back_that_nobody_has_tried_is_refused_unless_it_passes_every_check(slow):
    taught = slow["joints"]
    slow.place(REST[:3], near=[*taught[:5], taught[5] + 2 * np.pi])
    assert "Joint 6 is wound" in slow.confirm().message
    slow.place(REST[:3], near=[0, 0, -np.pi / 2, 0, -np.pi / 2, 0])
    assert "elbow is bent the other way" in slow.confirm().message
    assert not slow["events"]
    slow.place((-0.48, -0.08, 0.3), near=taught)
    slow.call("plane", normal=[0, 0, -1], offset=-0.25)
    assert "safety limits forbid" in slow.confirm().message
    slow.assert_never_moved()


def test_a_press_beyond_the_controllers_safety_limits_is_refused(slow):
    slow.call("plane", normal=[0, 1, 0], offset=0.0)
    assert slow.confirm().code is Code.DONE
    refusal = slow.press(FAR)
    assert (refusal.code, "safety limits" in refusal.message) == (Code.REFUSED, True)
    assert not slow.events("move")


@pytest.mark.parametrize("via", [(), VIA])
def test_a_safeguard_that_resets_itself_resumes_nothing_even_with_a_slow_dashboard(slow, via):
    job = slow.reach(via)
    until(lambda: slow.call("motion")["moved_at"])
    slow.call("greet_after", seconds=1.0)
    slow.call("safeguard", seconds=0.5)
    moved_at = slow.call("motion")["moved_at"]
    assert job.outcome.result(60).code is Code.FAILED
    until(lambda: slow["safety"] == "normal")
    slow.catch_up()
    assert slow.call("motion")["moved_at"] == moved_at


def test_a_dashboard_may_take_longer_to_greet_than_to_answer(cb3):
    cb3.call("reset")
    cb3.call("greet_after", seconds=1.5)
    assert stop_program(cb3.about["address"])


def test_the_upper_registers_work_beside_a_fieldbus(cb3, e_series):
    cb3.call("reset")
    cb3.call("fieldbus")
    with closing(Bench(cb3)) as bench:
        assert "`registers`" in bench.confirm().message
    with closing(Bench(cb3, registers="upper")) as bench:
        bench.reach()
    e_series.call("reset")
    with closing(Bench(e_series, registers="upper")) as bench:
        assert "from PolyScope 5.23 on" in bench.confirm().message
        assert not bench["events"]
