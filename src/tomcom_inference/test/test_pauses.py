"""However long a pause or a probe takes, the filter makes the same of the run."""

import numpy as np

from tomcom_inference import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Hint, Pause, Press
from tomcom_tasks import World, load_task

TASK = load_task("pump")


def frozen_for(seconds):
    """A hint appears after a step, and the run stands still while she is reading it."""
    world = World(TASK, 0)
    maker = EvidenceMaker(TASK, 0.06, world.first_evidence())
    step = world.press(Press(stamp=NANOSECONDS, actor="robot", action="motor"))
    evidence = [maker.latest, maker.step(step)]
    maker.shown(Hint(id="1", source="", step=1, name="seal.choice", text="", seconds=5, reason=""))
    maker.pause(Pause(stamp=3 * NANOSECONDS // 2, paused=True))
    evidence.append(maker.freeze(3 * NANOSECONDS // 2))
    maker.pause(Pause(stamp=(end := (3 + 2 * seconds) * NANOSECONDS // 2), paused=False))
    evidence += [maker.idle(end + ticks * NANOSECONDS // 2) for ticks in (1, 2)]
    tracker = Tracker(TASK, TASK.parameters.changed({"blind_share": 0}))
    return evidence, [tracker.update(each) for each in evidence]


def test_a_pause_is_no_stall_and_no_time_to_read_a_hint():
    (_, brief), (evidence, long) = frozen_for(0), frozen_for(20)
    assert [each.paused for each in evidence] == [0, 0, 0, 20, 0]
    assert evidence[2].glance
    assert evidence[2].hints == ("seal.choice",)
    for a, b in zip(brief, long, strict=True):
        assert (a.seen.choice, a.seen.seconds) == (b.seen.choice, b.seen.seconds)
        np.testing.assert_array_equal(a.posterior.mean, b.posterior.mean)
    assert 0 < long[-1].seen.readings[0].now < 1
