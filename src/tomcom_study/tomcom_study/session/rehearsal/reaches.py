"""The reaches of a rehearsal. They are planned on the stand-in's bench, and never driven."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from tomcom_hw.robot.layout import layout_of
from tomcom_hw.robot.settings import RobotSettings
from tomcom_planner.motion.reach import plan_reach
from tomcom_ros.core import topics
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ROBOT, Light, Lights, ReachPlan, RobotLayout, ScreenGaze, Step
from tomcom_sim.stand_ins.ur_bench import BUTTON_ROW, demo_settings
from tomcom_study.session.store.bags import Message


@cache
def _layout() -> RobotLayout:
    return layout_of(RobotSettings.model_validate(demo_settings("stand-in")))


def with_reaches(messages: Iterator[Message], parameters: Parameters) -> Iterator[Message]:
    lit: tuple[Light, ...] = ()
    gaze = None
    for topic, each in messages:
        if isinstance(each, Lights):
            lit = each.lights
        elif isinstance(each, ScreenGaze):
            gaze = each
        elif isinstance(each, Step) and (plan := _planned(each, lit, gaze, parameters)):
            yield topics.REACH_PLANS, plan
        yield topic, each


def _planned(
    step: Step, lit: tuple[Light, ...], gaze: ScreenGaze | None, parameters: Parameters
) -> ReachPlan | None:
    """Of a step of the robot's. As at that bench, she watches if she has looked at the buttons."""
    offered = [each for each in lit if each.actor == ROBOT]
    offered.sort(key=lambda each: each.action != step.action)
    if step.actor != ROBOT or not offered or offered[0].action != step.action:
        return None
    watched = offered[0].board if gaze and gaze.known and gaze.y > BUTTON_ROW else ""
    buttons = [(each.board, each.button) for each in offered]
    plan = plan_reach(_layout(), _layout().rest, buttons, watched, parameters)
    return plan and replace(plan, stamp=step.stamp, action=step.action)
