"""Stamps, gaps, the clock's offset and the settings, without any device."""

import re
import subprocess
import sys
from math import inf, nan
from pathlib import Path

import pytest

from tomcom_hw.gaze.doctor import check
from tomcom_hw.gaze.feed import GAZE, DeviceClock, Feed
from tomcom_hw.gaze.samples import Sample
from tomcom_hw.gaze.settings import load_settings
from tomcom_ros.core.errors import InputError

MS = 10**6
EXAMPLE = Path(__file__).resolve().parents[3] / "config/lab/gaze.yaml"
CORE = "model: core\naddress: 127.0.0.1\nport: 1\n"
LENS = "lens:\n  size: [1920, 1080]\n  matrix: [[800, 0, 960], [0, 800, 540], [0, 0, 1]]\n"


class Rig:
    def __init__(self):
        self.now, self.heard = 100_000 * MS, []
        self.feed = Feed(lambda: self.now, self.heard.append)

    def milliseconds(self):
        return [sample.stamp // MS for sample in self.heard]


@pytest.mark.parametrize("age", [600, -200, 2**32 // 90])
def test_a_late_or_implausible_sample_is_discarded(age):
    rig = Rig()
    rig.feed.gaze(Sample(rig.now - age * MS, 1, 2))
    assert rig.heard == []
    assert "stamps are wrong" in rig.feed.trouble(GAZE)


def test_stamps_only_rise_unless_our_own_clock_goes_back():
    rig = Rig()
    for stamp in (99_980, 99_980, 99_970, 99_990):
        rig.feed.gaze(Sample(stamp * MS, 1, 2))
    rig.now = 50_000 * MS
    rig.feed.gaze(Sample(rig.now, 1, 2))
    assert rig.milliseconds() == [99_980, 99_990, 50_000]


@pytest.mark.parametrize("numbers", [(nan, 1, 1), (1, inf, 1), (1, 1, nan)])
def test_what_is_no_number_is_unknown(numbers):
    rig = Rig()
    rig.feed.gaze(Sample(rig.now, *numbers))
    assert [(s.known, s.x, s.y, s.confidence) for s in rig.heard] == [(False, 0, 0, 0)]


def test_a_gap_is_filled_with_unknown_but_never_ahead_of_a_delayed_sample():
    rig = Rig()
    rig.feed.gaze(Sample(rig.now, 1, 2))
    for _ in range(7):
        rig.now += 100 * MS
        rig.feed.fill()
    rig.feed.gaze(Sample(100_300 * MS, 1, 2))
    assert rig.milliseconds() == [100_000, 100_100, 100_200, 100_300]
    assert [sample.known for sample in rig.heard] == [True, False, False, True]


def test_what_queued_up_while_the_reader_was_stalled_is_not_late():
    rig = Rig()

    def run(tenths):
        for _ in range(tenths):
            rig.now += 100 * MS
            rig.feed.pulse()
            rig.feed.gaze(Sample(rig.now, 1, 2))

    run(30)
    rig.now += 2000 * MS
    rig.feed.fill()
    rig.feed.pulse()
    for age in range(1900, -1, -100):
        rig.feed.gaze(Sample(rig.now - age * MS, 1, 2))
    run(30)
    assert rig.milliseconds() == list(range(100_100, 108_001, 100))
    assert all(sample.known for sample in rig.heard)
    rig.feed.gaze(Sample(rig.now - 600 * MS, 1, 2))
    assert rig.feed.streams[GAZE].dropped == 1


def test_a_clock_that_is_still_zero_gives_no_negative_stamps():
    rig = Rig()
    rig.now = 0
    rig.feed.fill()
    assert rig.heard == []


def test_the_offset_ignores_a_slow_exchange_but_follows_drift_and_steps():
    clock = DeviceClock()
    assert clock.stamp(1) is None
    offsets = []
    for offset, trip, now in ((0, 2, 0), (40, 100, 2000), (3, 6, 60_000), (900, 100, 62_000)):
        clock.measure(offset * MS, trip * MS, now * MS)
        offsets.append(clock.offset // MS)
    assert offsets == [0, 0, 3, 900]
    assert clock.stamp(1) == 1900 * MS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "'model' is missing"),
        ("model: tobii", "line 1.*'neon'"),
        ("model: neon\nport: 1", "needs 'address'"),
        ("model: neon\naddress: localhost", "needs 'port'"),
        ("model: neon\naddress: localhost:1\nport: 1", "line 2.*the port in 'port'"),
        ("model: neon\naddress: localhost\nport: 70000", "line 3"),
        ("model: neon\nadress: localhost", "Did you mean 'address'"),
        ("model: export", "needs 'folder'"),
        (CORE, "needs 'lens'"),
        (CORE + LENS + "  distortion: [0, 0, 0, 0]", "line 7.*fisheye: true"),
        (CORE + LENS.replace("800", "0") + "  distortion: [0, 0, 0, 0, 0]", "line 6.*fx"),
    ],
)
def test_bad_settings_name_the_place_and_the_cure(tmp_path, text, words):
    (tmp_path / "gaze.yaml").write_text(text)
    with pytest.raises(InputError, match=f"gaze.yaml.*{words}"):
        load_settings(tmp_path)


def test_the_example_names_no_device_and_is_valid_once_uncommented(tmp_path):
    with pytest.raises(InputError, match="needs 'address'"):
        load_settings(EXAMPLE.parent)
    lines = EXAMPLE.read_text().splitlines()
    keys = [line.removeprefix("# ") for line in lines if re.match(r"[# ]*\w+:", line)]
    (tmp_path / "gaze.yaml").write_text("\n".join(keys))
    assert load_settings(tmp_path).lens.size == (1088, 1080)


def test_the_doctor_tells_no_tracker_from_a_bad_file(tmp_path):
    assert [finding.cure for finding in check(tmp_path)] == [""]
    (tmp_path / "gaze.yaml").write_text("model: neon")
    assert "needs 'address'" in check(tmp_path)[0].cure


def test_the_doctor_loads_without_the_libraries_and_names_the_missing_one(tmp_path):
    (tmp_path / "gaze.yaml").write_text(CORE + LENS + "  distortion: [0, 0, 0, 0, 0]")
    program = (
        "import pathlib, sys\n"
        "sys.modules.update(dict.fromkeys(['av', 'cv2', 'pupil_labs', 'rclpy', 'zmq']))\n"
        "from tomcom_hw.gaze.doctor import check\n"
        "print(check(pathlib.Path(sys.argv[1]))[0].cure)"
    )
    said = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert "cv2" in said
    assert "[gaze]" in said


def test_the_model_may_be_written_as_its_maker_does(tmp_path):
    (tmp_path / "gaze.yaml").write_text("model: Neon\naddress: 127.0.0.1\nport: 1\n")
    assert load_settings(tmp_path).model == "neon"
