"""From the tracker's samples, through registration and pooling, to the belief."""

from queue import Queue

import numpy as np
import pytest
from tiny_tasks import Script, parcel

from tomcom_hw.gaze.feed import Feed
from tomcom_hw.gaze.samples import Sample
from tomcom_hw.screen.registrar import Registrar
from tomcom_inference import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_sim.stand_ins.scene import Scene, demo_layout, neon_lens

SECOND = 10**9
TENTH = SECOND // 10
LABEL, WALL = (0.8, 0.8), (1.3, 0.3)


@pytest.fixture(scope="module")
def belief():
    """How sure she is of the true address after half a second of gaze."""
    task, layout, lens = parcel(), demo_layout(), neon_lens()
    scene = Scene(layout, lens, sway=0)
    picture = scene.render(0)

    def belief(stamps, point, unknown="", markers=True):
        start = Script(task).evidence[0]
        maker, located = EvidenceMaker(task, task.parameters.gaze_width, start), Queue()
        registrar = Registrar(layout, lens, located.put)
        feed = Feed(lambda: end, registrar.gaze)
        for end in range(TENTH, 6 * TENTH, TENTH):
            registrar.frame(end, lambda: picture if markers else np.zeros_like(picture))
            for stamp in (batch := [s for s in stamps if end - TENTH < s <= end]):
                feed.gaze(Sample(stamp, *scene.to_camera(0, *point), unknown=unknown))
            for _ in batch:
                maker.gaze.add(located.get(timeout=60))
        registrar.close()
        tracker = Tracker(task, task.parameters)
        tracker.update(start)
        address = tracker.update(maker.idle(end)).belief().aspects[-1]
        return address.probabilities[address.values.index(address.truth)]

    return belief


def even(rate):
    return [i * SECOND // rate for i in range(1, rate)]


def test_120_hz_200_hz_and_uneven_samples_give_the_same_belief(belief):
    gaps = np.random.default_rng(0).integers(100_000, 11_000_000, 200)
    uneven = sorted({*np.cumsum(gaps).tolist(), SECOND // 2})
    slow = belief(even(120), LABEL)
    assert slow > belief(even(120), WALL) + 0.1
    assert belief(even(200), LABEL) == pytest.approx(slow, abs=1e-6)
    assert belief(uneven, LABEL) == pytest.approx(slow, abs=1e-6)


def test_unknown_lies_between_looking_and_looking_away(belief):
    blink = belief(even(200), LABEL, unknown="blink")
    assert belief(even(200), WALL) + 0.01 < blink < belief(even(200), LABEL) - 0.01
    assert belief(even(200), LABEL, markers=False) == pytest.approx(blink)
