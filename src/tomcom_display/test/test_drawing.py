"""The picture for rviz, as shapes."""

from dataclasses import replace
from math import dist, isfinite, nan

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tomcom_display.drawing.arm import draw_arm, joint_angles
from tomcom_display.drawing.belief import ROWS, draw_belief
from tomcom_display.drawing.boards import Boards
from tomcom_display.drawing.picture import Picture, Snapshot
from tomcom_display.drawing.screen import SCREEN, draw_gaze, draw_screen
from tomcom_display.drawing.shapes import BAD, GOOD, SLATE, Kind, colour
from tomcom_hw.robot.kinematics import link_frames
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.core.records import AspectBelief, Awareness, Belief, Hint, Light, ScreenGaze
from tomcom_tasks import World, load_task


def aspect(name, in_truth, matters=True):
    chances = (in_truth, 1 - in_truth)
    return AspectBelief(
        name=name, truth="tuna", matters=matters, values=("tuna", "eel"), probabilities=chances
    )


def belief(*aspects):
    return Belief(number=1, step=1, aspects=aspects)


def texts(shapes):
    return {shape.text: shape.colour for shape in shapes if shape and shape.kind is Kind.TEXT}


@pytest.mark.parametrize("major", [3, 5])
def test_the_arm_ends_at_its_flange(major):
    for angles in np.random.default_rng(0).uniform(-3, 3, (20, 6)):
        last = draw_arm(major, angles)[-1]
        half = Rotation.from_quat(last.turn).apply([0, 0, last.size[2] / 2])
        flange = link_frames(major, angles)[-1, :3, 3]
        assert min(dist(last.centre + side * half, flange) for side in (1, -1)) < 0.002


def test_joints_are_taken_by_name():
    names = [f"left_{name}" for name in reversed(JOINTS)]
    assert joint_angles([*names, "finger"], [5, 4, 3, 2, 1, 0, 9]) == (0, 1, 2, 3, 4, 5)
    assert joint_angles(["finger"], [0.1]) is None
    assert joint_angles(JOINTS, [nan] * 6) is None


def test_a_light_shines_where_the_taught_buttons_put_it():
    def place(number):
        return (0.3 + 0.06 * (number // 3), 0.2 + 0.07 * (number % 3), 0.1 + 0.01 * (number // 3))

    boards = Boards({("shared", number): (*place(number), 0, 0, 0) for number in (0, 2, 6)})
    about = {"actor": "robot", "action": "a", "label": "A", "shape": "circle", "key": "a"}
    light = Light(**about, colour="#ff8800", board="shared", button=8)
    buttons = boards.draw_buttons([light])
    [lit] = [shape for shape in buttons if shape.colour == colour("#ff8800")]
    assert lit.centre == pytest.approx(place(8), abs=1e-3)
    assert len(buttons) == 27


def test_only_the_attended_region_is_coloured():
    regions = load_task("sushi").regions
    attention = [2.0 * (i == 3) for i in range(len(regions))]
    boxes = [s for s in draw_screen(regions, attention)[1:] if s and s.kind is Kind.BOX]
    assert [box.colour != SLATE for box in boxes] == [seconds > 0 for seconds in attention]
    left, top, width, height = regions[3].box
    dot, _ = draw_gaze(ScreenGaze(x=left + width / 2, y=top + height / 2), Boards({}))
    assert dist(dot.centre, boxes[3].centre) < 0.01 * SCREEN.width


@pytest.mark.parametrize("gaze", [None, ScreenGaze(known=False), ScreenGaze(x=nan)])
def test_unknown_gaze_is_not_drawn(gaze):
    assert draw_gaze(gaze, Boards({})) == []


def test_a_false_belief_is_shown_even_if_it_comes_last_of_too_many():
    right = [aspect(f"known {i}", 0.9) for i in range(ROWS + 2)]
    shown = texts(draw_belief(belief(*right, aspect("idle", 0, False), aspect("fish", 0.2)), ()))
    assert shown["fish"] == shown["eel 80%"] == BAD
    assert shown["tuna 90%"] == GOOD
    assert f"1 false, 0 not known, 0 unclear, {ROWS + 2} right; 3 not shown" in shown
    assert "idle" not in shown


def test_not_knowing_is_no_false_belief():
    node = AspectBelief(
        name="node", truth="1a", matters=True, values=("?", "1a"), probabilities=(0.9, 0.1)
    )
    shown = texts(draw_belief(belief(node), ()))
    assert {"does not know 90%", "0 false, 1 not known, 0 unclear, 0 right"} <= shown.keys()
    # Her prior favours the false value, but she knows that she does not know.
    fish = replace(aspect("fish", 0.26), unsure=0.8, holds=(0.1, 0.1))
    shown = texts(draw_belief(belief(fish), ()))
    assert shown["does not know 80%"] == shown["fish"] not in (BAD, GOOD)


def test_the_changes_add_up_to_a_picture_drawn_afresh():
    hint = Hint(id="1", source="x", step=0, name="n", text="Bühler's 寿司", seconds=1, reason="")
    full = Snapshot(
        task=load_task("sushi"),
        angles=(0, -1, 1, 0, 1, 0),
        gaze=ScreenGaze(x=7.0, y=0.5),
        belief=belief(aspect("fish", 0.2), aspect("rice", nan)),
        awareness=Awareness(number=1, step=1, loss=3, aware=False, surprise=1),
        hint=hint,
    )
    picture, seen = Picture(3, Boards({})), {}
    for situation in (full, replace(full, belief=belief(aspect("fish", 1))), Snapshot(), full):
        seen |= picture.update(situation)
        afresh = Picture(3, Boards({})).update(situation)
        assert {key: shape for key, shape in seen.items() if shape} == afresh == picture.whole()
        assert picture.update(situation) == {}
    assert {"Hint: Buhler's ??", "not aware"} <= texts(afresh.values()).keys()
    for shape in afresh.values():
        assert all(map(isfinite, shape.centre + shape.size + shape.turn))


def test_a_covered_region_is_not_drawn():
    task, picture = load_task("medication"), Picture(3, Boards({}))
    quiet = World(task, 0).first_evidence()
    ringing = replace(quiet, state=tuple(v.replace("quiet", "ringing") for v in quiet.state))
    labels = {region.label for region in task.regions}
    for evidence, shown in ((quiet, {"you", "round", "chart on the desk"}), (ringing, {"call"})):
        picture.update(Snapshot(task=task, evidence=evidence))
        assert texts(picture.whole().values()).keys() & labels == shown
