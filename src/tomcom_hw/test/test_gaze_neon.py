"""The unmodified vendor library against the stand-ins for a Neon and an Invisible."""

import asyncio
import gc
import signal
import subprocess
import sys
import time
from threading import Semaphore

import av
import numpy as np
import pytest
from gaze_rig import Listener, write_lab
from pupil_labs.realtime_api import Device
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from tomcom_bringup.runtime.graph import Graph
from tomcom_hw.gaze.doctor import check
from tomcom_hw.gaze.feed import Feed
from tomcom_hw.gaze.link import Link
from tomcom_hw.gaze.node import GazeNode
from tomcom_hw.gaze.settings import load_settings
from tomcom_hw.lab import write_settings
from tomcom_hw.screen.view import OFF_SCREEN
from tomcom_sim.stand_ins import scene
from tomcom_sim.stand_ins.process import StandIn

POINT = {"x": 0.3, "y": 0.7}
QUICK = ("--period", 1, "--scale", 0.6)


@pytest.fixture(scope="module")
def neon():
    with StandIn("neon", *QUICK) as stand_in:
        yield stand_in


@pytest.fixture
def lab(neon, tmp_path):
    neon.call("look", **POINT)
    return write_lab(tmp_path, neon.about)


@pytest.fixture
def graph():
    with Graph() as graph:
        yield graph


@pytest.fixture(scope="class")
def running(neon, tmp_path_factory):
    lab = write_lab(tmp_path_factory.mktemp("lab"), neon.about)
    write_settings(lab / "screen.yaml", scene.demo_settings())
    with Graph() as graph:
        graph.add(GazeNode(lab))
        yield Listener(graph)


@pytest.fixture
def live(neon, running):
    neon.call("look", **POINT)
    running.sees(**POINT)
    return running


class TestWhileItStreams:
    """These share one node, as connecting takes most of a test's time."""

    def test_gaze_lands_where_she_looks_and_video_stays_inside(self, neon, live):
        neon.call("look", x=1.2, y=0.2)
        assert all(sample.x > 1 for sample in live.sees(1.2, 0.2)[-10:])
        neon.call("look", x=0.5, y=0.5, board="shared")
        live.sees(OFF_SCREEN, OFF_SCREEN, "shared")
        assert live.in_order()
        assert live.count_publishers("/tomcom/gaze/video") == 0

    def test_every_sample_is_passed_on_with_its_own_time(self, live):
        live.wait(lambda: live.unbroken(100, rate=200))

    def test_its_own_events_tell_a_blink_from_narrow_eyes(self, neon, live):
        live.wait(lambda: live.detail("blinks") == "detected")
        neon.call("open_eyes", millimetres=3.5)

        def unknown_in_a_blink():
            live.sees(**POINT)
            first = len(live.camera)
            neon.call("blink", seconds=0.2)
            live.wait(lambda: not all(sample.known for sample in live.camera[first:]))
            live.sees(**POINT)
            return sum(not sample.known for sample in live.camera[first:])

        # The lids are shut for only 25 of the 40 samples. A busy machine may delay the event.
        assert any(abs(unknown_in_a_blink() - 40) <= 1 for _ in range(6))
        neon.call("open_eyes")

    def test_blinks_and_glasses_off_are_unknown_but_no_fault(self, neon, live):
        for reason, method, begin, end in (
            ("blink", "blink", {"seconds": 999}, {"seconds": 0}),
            ("glasses off", "wear", {"worn": False}, {"worn": True}),
        ):
            neon.call(method, **begin)
            live.loses(live.camera, 30)
            live.loses(live.screen, 30)
            live.wait(lambda reason=reason: live.detail("eyes") == reason)
            live.hears("OK")
            neon.call(method, **end)
            assert live.sees(**POINT)

    def test_every_format_of_gaze_packet_is_read(self, neon, live):
        for length in (9, 17, 25, 65, 105, 89):
            neon.call("packet_bytes", length=length)
            assert live.sees(**POINT)

    @pytest.mark.parametrize(
        ("fault", "words"), [("silence", "No gaze comes"), ("babble", "cannot be read")]
    )
    def test_a_fault_is_reported_and_passes(self, neon, live, fault, words, capfd):
        neon.call(fault, on=True)
        assert live.hears(words).level == b"\x02"
        live.loses(live.screen)
        neon.call(fault, on=False)
        live.sees(**POINT)
        live.hears("OK")
        assert live.in_order()
        assert "Traceback" not in capfd.readouterr().err

    def test_the_offset_follows_a_clock_that_is_set_while_it_streams(self, neon, live):
        neon.call("set_clock", ahead=-30)
        live.wait(lambda: abs(float(live.detail("clock offset (s)") or 0) - 30) < 0.05)
        assert live.sees(**POINT)

    def test_stamps_after_the_rtp_clock_wraps_are_discarded(self, neon, live):
        live.hears("OK")
        before = int(live.detail("gaze discarded"))
        neon.call("wrap", after=0.7)
        live.wait(lambda: int(live.detail("gaze discarded")) > before)
        live.sees(**POINT)
        assert live.in_order()
        assert live.camera[-1].stamp - live.camera[0].stamp < 3600e9

    def test_without_video_only_screen_gaze_is_unknown(self, neon, live):
        neon.call("camera", on=False)
        live.hears("No video comes")
        live.loses(live.screen, 30)
        live.wait(lambda: live.camera[-1].known)
        neon.call("camera", on=True)
        assert live.sees(**POINT)

    def test_video_recovers_from_lost_packets(self, neon, live):
        neon.call("lose", share=0.1)
        count = len(live.camera)
        live.wait(lambda: len(live.camera) > count + 100)
        neon.call("lose", share=0)
        assert live.sees(**POINT)


def test_it_may_start_late_and_come_back_with_another_clock(neon, graph, lab):
    neon.call("vanish")
    live = Listener(graph)
    graph.add(GazeNode(lab))
    assert "Companion app" in live.hears("No gaze comes").message
    live.loses(live.screen)
    neon.call("appear")
    live.sees(**POINT)
    live.wait(lambda: live.detail("clock offset (s)"))
    before = float(live.detail("clock offset (s)"))
    neon.call("reset")
    live.wait(lambda: float(live.detail("clock offset (s)")) < before - 5)
    live.sees(**POINT)
    assert live.in_order()


def test_lost_connections_leave_no_pictures_behind(neon, lab):
    frames = Semaphore(0)
    link = Link(load_settings(lab), Feed(time.time_ns, lambda _: None, lambda _: frames.release()))
    gc.freeze()
    gc.disable()  # as if it never ran, which in a node it hardly does
    try:
        for _ in range(5):
            assert frames.acquire(timeout=90)
            neon.call("vanish")
            while frames.acquire(timeout=0.7):
                pass
            neon.call("appear")
        # A picture that was left behind is in every count, and one being decoded only in some.
        counts = []
        while len(counts) < 30 and min(counts, default=3) > 2:
            assert frames.acquire(timeout=90)
            counts.append(sum(isinstance(each, av.VideoFrame) for each in gc.get_objects()))
        assert min(counts) <= 2
    finally:
        gc.enable()
        link.close()


def test_a_strange_status_does_no_harm_and_video_comes_on_request(neon, graph, lab):
    # A client that dialled this address would fail before it reached any network.
    neon.call("announce", ip="[nowhere", model="Novelty")
    live, images = Listener(graph), []
    live.create_subscription(Image, "gaze/video", images.append, qos_profile_sensor_data)
    graph.add(GazeNode(lab, publish_video=True))
    live.sees(**POINT)
    live.wait(lambda: images)
    neon.call("announce")
    assert (images[0].width, images[0].height, len(images[0].data)) == (960, 720, 960 * 720)


def test_the_stand_in_pushes_its_status_on_a_websocket(neon):
    async def first():
        async with Device(neon.about["address"], neon.about["port"]) as device:
            return await anext(device.status_updates())

    assert asyncio.run(first()).device_name == "stand-in"


def test_the_doctor_asks_for_eyelids(neon, lab):
    neon.call("packet_bytes", length=9)
    findings = check(lab)
    for _ in range(5):  # a busy machine may starve a stream
        if any(finding.cure for finding in findings[:2]):
            findings = check(lab)
    neon.call("packet_bytes", length=89)
    assert [finding.subject for finding in findings if finding.cure] == ["blinks"]
    assert "Compute eye state" in findings[-1].cure


def test_the_doctor_waits_for_a_late_keyframe_and_asks_for_eye_events(neon, lab, monkeypatch):
    monkeypatch.setattr("tomcom_hw.gaze.doctor.LISTEN_SECONDS", 2)
    neon.call("delay_keyframe", seconds=4)
    neon.call("compute_fixations", on=False)
    # A busy machine may starve a stream.
    cures = ([f.cure for f in check(lab) if f.cure] for _ in range(4))
    passed = any(len(found) == 1 and "Compute fixations" in found[0] for found in cures)
    neon.call("delay_keyframe", seconds=0)
    neon.call("compute_fixations", on=True)
    assert passed


@pytest.mark.long
def test_a_node_that_is_stalled_for_a_second_loses_no_sample(graph, lab):
    live = Listener(graph)
    command = [sys.executable, "-m", "tomcom_hw.gaze.node", "--ros-args", "-p", f"lab:={lab}"]

    def widest_gap(node):
        since = live.sees(**POINT)[-1].stamp
        node.send_signal(signal.SIGSTOP)
        time.sleep(1)
        node.send_signal(signal.SIGCONT)
        live.sees(**POINT)
        return np.diff([s.stamp for s in live.screen if s.known and s.stamp >= since]).max()

    with subprocess.Popen(command) as node:
        try:
            # A busy machine may starve the stand-in as well.
            assert any(widest_gap(node) < 0.05e9 for _ in range(6))
        finally:
            node.terminate()


def test_the_doctor_gives_a_cure_for_a_silent_phone(neon, lab, monkeypatch):
    monkeypatch.setattr("tomcom_hw.gaze.doctor.LISTEN_SECONDS", 0.3)
    neon.call("silence", on=True)
    findings = check(lab)
    neon.call("silence", on=False)
    assert ["Companion app" in finding.cure for finding in findings] == [True, True]


def test_an_invisible_needs_its_lens_and_runs_as_a_program(graph, tmp_path):
    with StandIn("neon", "--invisible", "--period", 0.1, "--sway", 0) as invisible:
        settings = dict(invisible.about)
        live = Listener(graph)
        command = [sys.executable, "-m", "tomcom_hw.gaze.node", "--ros-args", "-p"]
        command.append(f"lab:={write_lab(tmp_path, settings)}")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as node:
            try:
                live.sees(0.5, 0.5)
                live.wait(lambda: live.detail("blinks") == "not detected")
            finally:
                node.send_signal(signal.SIGTERM)
            assert "Traceback" not in node.communicate(timeout=60)[1]
        assert node.returncode == 0
        del settings["lens"]
        graph.add(GazeNode(write_lab(tmp_path, settings | {"model": "neon"})))
        assert "needs a 'lens'" in live.hears("no calibration").message
