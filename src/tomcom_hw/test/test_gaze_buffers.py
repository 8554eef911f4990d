"""Which samples become known: a Core's two eyes in Capture's order, and a Neon's blinks."""

from math import nan

import numpy as np
import pytest

from tomcom_hw.gaze.best_eye import BestEye, core_sample
from tomcom_hw.gaze.blinks import Blinks
from tomcom_hw.gaze.feed import GAZE, Feed
from tomcom_hw.gaze.samples import Sample
from tomcom_sim.stand_ins.pupil_core_matching import Matcher, Pupil

MS = 10**6
START = 100_000 * MS


class Rig:
    def __init__(self, buffer):
        self.now, self.heard, self.delays = START, [], []
        self.feed = Feed(lambda: self.now, self._hear)
        self.feed.use(buffer)

    def _hear(self, sample):
        self.heard.append(sample)
        self.delays.append(self.now - sample.stamp)

    def stamps(self, known):
        return [sample.stamp for sample in self.heard if sample.known == known]


def play_core(confidence, rate=120, seconds=3, least=0.6):
    """`confidence` is of an eye and a time. Gives the rig, and the stamps of the good samples."""
    rig, matcher, good = Rig(BestEye()), Matcher(rate), []
    for beat in range(2 * rate * seconds):
        eye, t = beat % 2, beat / (2 * rate)
        rig.now = START + round(t * 1e9)
        if pupils := matcher.add(Pupil(eye, t, confidence(eye, t), (0.5, 0.5))):
            stamp = START + round(np.mean([pupil.time for pupil in pupils]) * 1e9)
            sure = np.mean([pupil.confidence for pupil in pupils])
            good += [stamp] * int(sure >= 0.6)
            rig.feed.gaze(core_sample(stamp, (0.5, 0.5), sure, (1280, 720), least))
        rig.feed.fill()
    return rig, good


@pytest.mark.parametrize("least", [0.6, 0.1])
@pytest.mark.parametrize("rate", [30, 120, 200])
@pytest.mark.parametrize("poor", [0, 1])
def test_every_sample_of_the_good_eye_is_known_and_the_poor_eye_is_not_heard(poor, rate, least):
    rig, good = play_core(lambda eye, _: 0.3 if eye == poor else 0.9, rate, least=least)
    assert len(good) == 3 * rate - 10
    assert [(s.stamp, s.confidence) for s in rig.heard if s.stamp >= good[0]] == [
        (stamp, 0.9) for stamp in good
    ]


def test_an_eye_that_comes_and_goes_costs_no_time():
    flicker = np.random.default_rng(0).choice([0.2, 0.9], 100)
    rig, good = play_core(lambda eye, t: flicker[int(t * 30)] if eye else 0.9)
    assert rig.stamps(True)[-1] == good[-1]
    assert np.diff(rig.stamps(True)).max() < 20 * MS
    assert not [stamp for stamp in rig.stamps(False) if stamp > good[0]]


def test_a_blink_of_the_good_eye_is_unknown_for_just_its_time():
    rig, good = play_core(lambda eye, t: 0.2 if eye or 1 <= t < 1.2 else 0.9)
    lost = rig.stamps(False)
    assert rig.stamps(True) == good
    assert next(t for t in lost if t > good[0]) - START == pytest.approx(1e9, abs=9 * MS)
    assert lost[-1] - START == pytest.approx(1.2e9, abs=9 * MS)


@pytest.mark.parametrize(("seconds", "said"), [(5, ""), (11, "neither of her pupils")])
def test_two_poor_eyes_become_a_fault(seconds, said):
    rig, _ = play_core(lambda *_: 0.2, rate=30, seconds=seconds)
    assert not rig.stamps(True)
    trouble = rig.feed.trouble(GAZE)
    assert said in trouble if said else not trouble


def play_neon(millimetres, blink=None, reporting=True):
    """The lids run through the (ms, mm) points. `blink` is reported 200 ms after its end."""
    rig = Rig(blinks := Blinks(closed_eye=0.004))
    blinks.reporting = reporting
    for ms in range(0, 3000, 5):
        rig.now = START + ms * MS
        if blink and ms == blink[1] + 200:
            blinks.report(*(START + edge * MS for edge in blink))
        aperture = np.interp(ms, *zip(*millimetres, strict=True)) / 1000
        rig.feed.gaze(Sample(rig.now, 1, 2, aperture=aperture))
        rig.feed.fill()
    rig.now += 600 * MS
    rig.feed.fill()
    assert [s.stamp for s in rig.heard if START <= s.stamp < START + 3000 * MS] == [
        START + ms * MS for ms in range(0, 3000, 5)
    ]
    return rig, [ms for stamp in rig.stamps(False) if 0 <= (ms := (stamp - START) // MS) < 3000]


@pytest.mark.parametrize(("wide", "narrowest"), [(10, 1), (12, 4.5), (3.5, 0.5)])
def test_exactly_the_reported_blink_is_unknown_whatever_her_eyes(wide, narrowest):
    lids = [(1000, wide), (1060, narrowest), (1100, narrowest), (1250, wide)]
    assert play_neon(lids, blink=(1000, 1250))[1] == list(range(1000, 1250, 5))


def test_lowered_lids_without_a_report_are_a_look():
    assert play_neon([(1000, 10), (1060, 3)])[1] == []


def test_open_eyes_wait_for_no_report():
    rig, _ = play_neon([(0, 10)])
    assert max(rig.delays[1:500]) <= 55 * MS


def test_eyes_that_stay_shut_are_unknown_before_any_report():
    assert play_neon([(1000, 10), (1005, 1)])[1] == list(range(1005, 3000, 5))


def test_without_events_the_lids_decide_and_without_lids_nothing_waits():
    lids = [(1000, 10), (1005, 3), (1100, 3), (1105, 10)]
    assert play_neon(lids, reporting=False)[1] == list(range(1005, 1105, 5))
    rig, lost = play_neon([(0, nan)])
    assert (lost, max(rig.delays[:-1])) == ([], 0)
