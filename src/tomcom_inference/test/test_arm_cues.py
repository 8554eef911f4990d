"""A person who looks at the moving arm learns what it is doing."""

import pytest

from tomcom_inference import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.records import Press, RobotStatus, ScreenGaze
from tomcom_tasks import World, load_task

TICK = 10**7  # 100 Hz


def belief_in_the_robots_hand(name="bank", looks_at="robot", phase="approach", lag=0, then=0):
    """After half a second of gaze, an idle tick, and then the robot's step."""
    task = load_task("sushi")
    world = World(task, 0)
    tracker = Tracker(task, task.parameters.changed({"filter": name, "blind_share": 0}))
    maker = EvidenceMaker(task, 0.06, world.first_evidence())
    tracker.update(maker.latest)
    for stamp in range(TICK, 51 * TICK, TICK):
        status = {"position": (), "orientation": (), "safety": "normal", "ready": True}
        maker.gaze.arm.add_status(
            RobotStatus(stamp=stamp - lag, phase=phase, board="robot", **status)
        )
        maker.gaze.add(ScreenGaze(stamp=stamp, x=-1, y=-1, board=looks_at))
    tracker.update(maker.idle(50 * TICK))
    maker.gaze.arm.add_status(RobotStatus(phase="press", board="robot", button=then, **status))
    step = world.press(Press(stamp=51 * TICK, actor="robot", action="take_rice"))
    belief = tracker.update(maker.step(step)).belief()
    hand = next(aspect for aspect in belief.aspects if aspect.name == "robot_hand")
    return hand.probabilities[hand.values.index("rice")]


@pytest.mark.parametrize("name", ["bank", "linearised"])
def test_watching_the_reach_makes_her_know_the_move(name):
    missed = 0.3 * 0.97**60  # unnoticed anyway, and after 60 samples at the published rate
    assert belief_in_the_robots_hand(name) == pytest.approx(1 - missed, abs=0.005)


@pytest.mark.parametrize(
    "otherwise",
    [{"looks_at": ""}, {"looks_at": "person"}, {"phase": ""}, {"phase": "retract"}, {"lag": 10**9}],
)
def test_looking_elsewhere_or_at_an_arm_that_does_not_reach_tells_her_nothing(otherwise):
    assert belief_in_the_robots_hand(**otherwise) == pytest.approx(0.7)


def test_watching_a_reach_that_is_given_up_does_not_tell_her_the_next():
    assert belief_in_the_robots_hand(then=1) == pytest.approx(0.7)
