"""pyzmq against the stand-in for Pupil Capture."""

import pytest
from gaze_rig import Listener, write_lab

from tomcom_bringup.runtime.graph import Graph
from tomcom_hw.gaze.doctor import check
from tomcom_hw.gaze.node import GazeNode
from tomcom_sim.stand_ins.process import StandIn

# Far from the middle, so that a y axis that pointed up would show.
POINT = {"x": 0.2, "y": 0.9}


@pytest.fixture(scope="module")
def core():
    with StandIn("pupil_core", "--fisheye", "--period", 1, "--scale", 0.6) as stand_in:
        stand_in.call("look", **POINT)
        yield stand_in


@pytest.fixture
def start(core, tmp_path):
    with Graph() as graph:

        def start(**changes):
            listener = Listener(graph)
            graph.add(GazeNode(write_lab(tmp_path, core.about | changes)))
            return listener

        yield start


@pytest.fixture(scope="class")
def live(core, tmp_path_factory):
    with Graph() as graph:
        graph.add(GazeNode(write_lab(tmp_path_factory.mktemp("lab"), core.about)))
        yield Listener(graph)


class TestWhileItStreams:
    """These share one node, as connecting takes most of a test's time."""

    def test_gaze_lands_where_she_looks_in_any_picture_format(self, core, live):
        for name in ("gray", "yuv", "bgr", "jpeg"):
            core.call("picture_format", name=name)
            assert live.sees(**POINT)[-1].confidence == pytest.approx(0.98)
        # The queue is drained: a hundred samples in a row, and none left out.
        live.wait(lambda: live.unbroken(100, rate=240))
        assert live.in_order()

    @pytest.mark.parametrize("poor", ["left", "right"])
    def test_one_good_eye_is_enough(self, core, live, poor):
        core.call("track", **{poor: 0.3})
        live.wait(lambda: live.unbroken(100, rate=120))
        assert live.sees(**POINT)[-1].confidence == pytest.approx(0.98)
        core.call("track")
        assert live.in_order()

    def test_low_confidence_is_unknown(self, core, live):
        live.sees(**POINT)
        core.call("blink", seconds=999)
        live.loses(live.screen, 30)
        live.wait(lambda: live.detail("eyes") == "low confidence")
        core.call("blink", seconds=0)
        assert live.sees(**POINT)

    def test_junk_is_reported_and_passes(self, core, live):
        live.sees(**POINT)
        core.call("babble", on=True)
        live.hears("cannot be read")
        live.loses(live.screen)
        core.call("babble", on=False)
        assert live.sees(**POINT)


def test_it_asks_anew_after_silence_and_after_a_restart(core, start):
    core.call("silence", on=True)
    live = start()
    live.hears("does not answer")
    core.call("silence", on=False)
    live.sees(**POINT)
    core.call("reset")
    live.hears("No gaze comes")
    live.sees(**POINT)
    assert live.in_order()


def test_a_lens_for_another_resolution_is_refused(core, start):
    live = start(lens=core.about["lens"] | {"size": [1280, 720]})
    assert "the lens is for 1280x720" in live.hears("are 1152x648").message
    assert not any(sample.known for sample in live.screen)


def test_the_doctor_passes_it_and_nothing_ever_changes_capture(core, tmp_path):
    lab = write_lab(tmp_path, core.about)
    # A busy machine may starve a stream.
    assert any(not any(finding.cure for finding in check(lab)) for _ in range(6))
    assert core.call("questions") == ["SUB_PORT", "t"]
