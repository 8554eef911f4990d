import time
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("cv2", reason="needs OpenCV")

from tomcom_hw.screen.registrar import Registrar
from tomcom_ros.core.records import CameraGaze
from tomcom_sim.stand_ins.scene import Scene, demo_layout, neon_lens

MS = 1_000_000
SCENE = Scene(demo_layout(), neon_lens())


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


class Rig:
    def __init__(self):
        self.out = []
        self.registrar = Registrar(demo_layout(), neon_lens(), self.out.append)

    def frame(self, ms, picture):
        before = self.registrar.details["frames registered"]
        self.registrar.frame(ms * MS, picture)
        until(lambda: self.registrar.details["frames registered"] > before)

    def look(self, ms, t, known=True):
        x, y = SCENE.to_camera(t, 0.25, 0.75)
        self.registrar.gaze(CameraGaze(stamp=ms * MS, known=known, x=x, y=y))

    def hits(self, count):
        until(lambda: len(self.out) >= count)
        return [g.known and (g.x, g.y) == pytest.approx((0.25, 0.75), abs=0.002) for g in self.out]


@pytest.fixture
def rig():
    rig = Rig()
    yield rig
    rig.registrar.close()


def test_each_sample_waits_for_its_nearest_frame_and_comes_once_in_order(rig, monkeypatch):
    monkeypatch.setattr("tomcom_hw.screen.registrar.WAIT_SECONDS", 600)
    rig.frame(1000, lambda: SCENE.render(0))
    rig.look(1015, 0)
    rig.look(1016, 0, known=False)
    rig.look(1020, 1)
    rig.look(1010, 0)  # Pupil Core's stamps can step back.
    rig.frame(1033, lambda: SCENE.render(1))
    assert rig.hits(4) == [True, False, True, True]
    rig.look(1040, 1)
    rig.registrar.close()
    assert [gaze.stamp // MS for gaze in rig.out] == [1015, 1016, 1020, 1010, 1040]


def test_video_may_trail_gaze_by_as_much_as_the_feed_lets_through(rig, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr("tomcom_hw.screen.registrar.time", clock)
    rig.look(1000, 0)
    clock.monotonic = lambda: 0.45
    for ms in (550, 583, 1000):  # each is registered only after the samples were looked at
        rig.frame(ms, lambda: SCENE.render(0))
    assert rig.hits(1) == [True]


def test_without_fresh_frames_gaze_is_unknown_and_the_problem_says_why(rig):
    rig.look(0, 0)
    assert rig.hits(1) == [False]
    rig.frame(1000, lambda: SCENE.render(0))
    rig.look(1090, 0)
    rig.look(1110, 0)
    assert rig.hits(3) == [False, True, False]
    until(lambda: "No scene video" in rig.registrar.problem)


def test_a_slow_machine_drops_frames_unread_and_never_blocks_the_caller(rig):
    busy, release, read = Event(), Event(), []

    def picture(number):
        read.append(number)
        busy.set()
        release.wait(30)
        return SCENE.render(0)

    for number in range(10):
        rig.registrar.frame(number, lambda number=number: picture(number))
        rig.look(0, 0)
        assert busy.wait(30)
    release.set()
    until(lambda: rig.registrar.details["frames registered"] == 2)
    assert (read, rig.registrar.details["frames dropped"]) == ([0, 9], 8)
    assert rig.hits(10) == [True] * 10


def test_a_burst_after_a_stall_keeps_a_frame_for_every_sample(rig, monkeypatch):
    monkeypatch.setattr("tomcom_hw.screen.registrar.WAIT_SECONDS", 600)
    release, picture = Event(), SCENE.render(0)
    for ms in range(1000, 2000, 33):
        rig.registrar.frame(ms * MS, lambda: release.wait(30) and picture)
        rig.look(ms, 0)
    release.set()
    assert rig.hits(31) == [True] * 31
    assert rig.registrar.details["frames registered"] <= 10


@pytest.mark.parametrize(
    ("picture", "why"),
    [(lambda: 1 / 0, "could not be read"), (lambda: np.zeros((1200, 1600), np.uint8), "0 of 8")],
)
def test_it_complains_of_bad_frames_and_recovers(rig, picture, why):
    until(lambda: rig.frame(0, picture) or why in rig.registrar.problem)
    rig.look(0, 0)
    assert rig.hits(1) == [False]
    until(lambda: rig.frame(500, lambda: SCENE.render(0)) or not rig.registrar.problem)
    rig.look(500, 0)
    assert rig.hits(2) == [False, True]


def test_it_follows_a_clock_that_jumps_back(rig):
    rig.frame(9000, lambda: SCENE.render(0))
    rig.frame(1000, lambda: SCENE.render(1))
    rig.look(1000, 1)
    assert rig.hits(1) == [True]
