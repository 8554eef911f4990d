"""`tomcom calibrate buttons` and the doctor, against stand-in boards."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from time import monotonic, sleep

import pytest
import serial

from tomcom_bringup.cli import _parser
from tomcom_hw.buttons import doctor, ports, settings
from tomcom_hw.buttons.link import PORT_ERRORS, Link
from tomcom_hw.lab import write_settings
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import BOARDS
from tomcom_sim.stand_ins.board import demo_settings
from tomcom_sim.stand_ins.process import StandIn

SNAKE = [0, 1, 2, 5, 4, 3, 6, 7, 8]


def calibrate(lab, *arguments):
    command = ["calibrate", "buttons", "--lab", str(lab), *arguments]
    options = _parser().parse_args(command)
    return options.run(options)


def wait_for(condition):
    end = monotonic() + 60
    while not condition():
        assert monotonic() < end
        sleep(0.01)


@pytest.fixture(scope="module")
def board():
    with StandIn("board") as board:
        yield board


@pytest.fixture
def lab(board, tmp_path):
    write_settings(tmp_path / "buttons.yaml", demo_settings({"person": board}))
    return tmp_path


def cures(lab):
    return " ".join(f"{f.seen}: {f.cure}" for f in doctor.check(lab) if f.cure)


def test_calibration_names_blank_and_twin_boards_and_finds_their_wiring(tmp_path, capsys):
    printed = []

    def asked_for(role):
        printed.append(capsys.readouterr().out)
        return f"On the {role} board" in "".join(printed)

    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        boards = [stack.enter_context(StandIn("board", name)) for name in ("0", "AB", "AB")]
        boards[0].call("tap", button=7)  # from before it began
        paths = [board.about["port"] for board in reversed(boards)]
        running = pool.submit(calibrate, tmp_path, "--port", *paths, "--seconds", "30")
        for role, board in zip(BOARDS, boards, strict=True):
            wait_for(lambda: asked_for(role))  # noqa: B023
            wait_for(lambda: board.call("colours") == ["#ffffff"] * 9)  # noqa: B023
            for button in [SNAKE[0], *SNAKE]:  # the first one twice
                board.call("tap", button=button)
        result = running.result()
        saved = settings.load(tmp_path).boards
        assert [list(saved[role].wiring) for role in BOARDS] == [SNAKE] * 3
        assert result["boards"]["robot"]["identity"] == "000000AB"
        for finding, board in zip(doctor.check(tmp_path), boards, strict=True):
            assert finding.seen.endswith(board.about["port"])
            assert not finding.cure
            assert board.call("colours") == [""] * 9


def test_calibration_of_one_board_keeps_the_others(lab):
    before = settings.load(lab).boards["person"]
    with StandIn("board") as new, ThreadPoolExecutor() as pool:
        running = pool.submit(calibrate, lab, "--board", "robot", "--port", new.about["port"])
        wait_for(lambda: all(new.call("colours")))
        for button in range(9):
            new.call("tap", button=button)
        assert len(running.result()["ports"]) == 2
    boards = settings.load(lab).boards
    assert (boards["person"], boards["robot"].identity) == (before, new.about["identity"])


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ((), "name those to map with --board"),
        (("--board", "person", "--seconds", "0.2"), "No press of button 0 of the person board"),
    ],
)
def test_a_calibration_that_fails_says_why_and_saves_nothing(lab, arguments, cure):
    before = (lab / "buttons.yaml").read_text()
    with pytest.raises(InputError, match=cure):
        calibrate(lab, *arguments)
    assert (lab / "buttons.yaml").read_text() == before


def test_no_time_to_wait_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        calibrate(tmp_path, "--seconds", "nan")
    assert "above 0" in capsys.readouterr().err


def test_without_listed_ports_nothing_is_opened(tmp_path):
    with pytest.raises(InputError, match="--port"):
        calibrate(tmp_path)
    assert "not configured" in cures(tmp_path)


def test_the_doctor_waits_for_a_bootloader_and_takes_no_press(board, lab):
    board.call("reset", seconds=0.5)
    assert not cures(lab)
    board.call("down", button=3)
    assert "button 3 down" in cures(lab)
    board.call("up", button=3)
    assert board.call("pending") == 2


def test_the_doctor_names_each_fault(board, lab, monkeypatch):
    with serial.Serial(board.about["port"], exclusive=True):
        assert "in use" in cures(lab)
    board.call("speak", version=2)
    assert "protocol 2, not 1" in cures(lab)
    board.call("speak", version=1)
    board.call("unplug")
    assert "no such port" in cures(lab)
    board.call("plug")
    with monkeypatch.context() as patch:
        patch.setattr(ports, "START_SECONDS", 0.3)
        board.call("silence")
        assert "no answer" in cures(lab)
        board.call("silence", on=False)
    other = demo_settings({"person": board})
    other["boards"]["person"]["identity"] = "00000001"
    write_settings(lab / "buttons.yaml", other)
    assert f"{board.about['identity']}, which has no role" in cures(lab)


def test_an_unplugged_port_raises_only_what_the_driver_catches_and_closes_quietly(board):
    link = Link(board.about["port"])
    board.call("unplug")
    for use in (link.read, link.tend):
        with pytest.raises(PORT_ERRORS):
            use()
    link.close()  # emptying its buffer raises termios.error
    board.call("plug")


def test_a_pattern_opens_each_device_once_and_survives_what_is_no_port(board, lab):
    for name in ("board-a", "board-b"):
        (lab / name).symlink_to(board.about["port"])
    (lab / "board-notes").write_text("kept")
    (lab / "board-folder").mkdir()
    patterns = {"ports": [f"{lab}/board-*"]}
    write_settings(lab / "buttons.yaml", demo_settings({"person": board}) | patterns)
    assert not cures(lab)
    assert (lab / "board-notes").read_text() == "kept"
