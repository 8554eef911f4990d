"""The parts of the button driver that need no board."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tomcom_hw.buttons.attribution import LEAVING, PATIENCE, Reaches
from tomcom_hw.buttons.memory import Memory
from tomcom_hw.buttons.settings import load
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Press, RobotStatus

SECOND = 10**9
ROOT = Path(__file__).resolve().parents[3]


def test_memory_outlives_its_process(tmp_path):
    first = Memory(tmp_path / "memory")
    tag = first.tag({"human": "take"})
    presses = [Press(source="b", sequence=n, actor="human", action="take") for n in (1, 3)]
    for press in presses:
        first.keep(press)
    first.answer("b", 1)
    second = Memory(tmp_path / "memory")
    assert second.meaning(tag) == {"human": "take"}
    assert second.waiting == presses[1:]
    assert second.is_answered("b", 1)
    assert not second.is_answered("b", 3)
    first.close()
    second.close()


def test_a_damaged_memory_is_reported_and_misreads_no_tag(tmp_path):
    earlier = Memory(tmp_path / "earlier")
    tag = earlier.tag({"human": "take"})
    earlier.close()
    (tmp_path / "memory").write_text("no database " * 20)
    memory = Memory(tmp_path / "memory")
    assert "delete that file" in memory.trouble
    assert memory.meaning(memory.tag({"human": "put"})) == {"human": "put"}
    assert memory.meaning(tag) is None


def arm(reaches, seconds, phase, board="shared"):
    pose = {"position": (), "orientation": (), "safety": "normal", "ready": True}
    reaches.observe(RobotStatus(stamp=seconds * SECOND, phase=phase, board=board, button=2, **pose))


@pytest.mark.parametrize(
    ("button", "stamp", "robots"),
    [
        (2, 2 * SECOND - 1, False),
        (2, 2 * SECOND, True),
        (2, 3 * SECOND + LEAVING, True),
        (2, 3 * SECOND + LEAVING + 1, False),
        (1, 2 * SECOND, False),
        (2, 5 * SECOND, False),
        (2, 7 * SECOND, True),
    ],
)
def test_a_press_is_judged_by_the_arm_at_its_time_and_once(button, stamp, robots):
    reaches = Reaches()
    for seconds, phase in enumerate(("", "approach", "press", "press", "retract")):
        arm(reaches, seconds, phase)
    arm(reaches, 5, "press", board="robot")
    arm(reaches, 7, "press")
    assert reaches.claim(button, stamp) == robots
    assert not reaches.claim(button, stamp)


def test_a_press_waits_for_the_arms_status_but_not_for_ever():
    reaches = Reaches()
    arm(reaches, 1, "approach")
    assert not reaches.can_tell(2, 2 * SECOND, 2 * SECOND)
    assert reaches.can_tell(1, 2 * SECOND, 2 * SECOND)
    assert reaches.can_tell(2, 2 * SECOND, 2 * SECOND + PATIENCE + 1)
    arm(reaches, 2, "press")
    assert reaches.can_tell(2, 2 * SECOND, 2 * SECOND)


def test_the_example_settings_load(tmp_path):
    shutil.copy(ROOT / "config/lab/buttons.yaml", tmp_path)
    assert load(tmp_path).role_of(0x5E6F7A8B) == "shared"


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("boards: {}", "'ports' is missing"),
        ("ports: [ttyACM0]", "whole paths"),
        ("ports: [/a]\nboards: {human: {identity: 00000001}}", "line 2.*'person'"),
        ("ports: [/a]\nboards: {robot: {identity: 12}}", "8 hexadecimal digits"),
        ("ports: [/a]\nboards: {robot: {identity: 00000001, wiring: [0, 0]}}", "0 to 8 once"),
        (
            "ports: [/a]\nboards: {robot: {identity: 0000000a}, person: {identity: 0000000A}}",
            "one identity",
        ),
    ],
)
def test_bad_settings_name_the_cure(tmp_path, text, cure):
    (tmp_path / "buttons.yaml").write_text(text)
    with pytest.raises(InputError, match=cure):
        load(tmp_path)


def test_the_doctor_loads_without_pyserial():
    code = "import sys, tomcom_hw.buttons.doctor; sys.exit('serial' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
