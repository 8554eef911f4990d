"""What the arm would do if it were confirmed now: checked, and put into words for the operator."""

from dataclasses import dataclass
from math import degrees

from tomcom_hw.robot import bends, paths
from tomcom_hw.robot.controller import Controller, check_settings, describe
from tomcom_hw.robot.joints import BY_HAND, Model
from tomcom_hw.robot.paths import LimitError, Move
from tomcom_hw.robot.settings import FILE, RobotSettings
from tomcom_hw.robot.state import PROGRAM_STOPPED, ArmState


@dataclass(frozen=True)
class Proposal:
    state: ArmState
    controller: Controller
    way_back: list[Move]
    effects: list[str]  # what confirming clears, stops or stores, in sentences
    motion: str  # what the tool will do, in sentences
    routine: bool  # the arm is at rest, and there are no effects

    @property
    def text(self) -> str:
        return " ".join([*self.effects, self.motion])

    def holds(self, state: ArmState | None) -> bool:
        """Whether the arm is still as it was when this was written."""
        then = self.state
        return (
            state is not None
            and paths.same_pose(state.pose, then.pose)
            and (state.safety, state.trouble, state.program, state.payload)
            == (then.safety, then.trouble, then.program, then.payload)
        )


def propose(
    settings: RobotSettings, controller: Controller, state: ArmState, unfinished: str = ""
) -> Proposal:
    """Raises if the arm must not move from here. `unfinished` names a press that a stop ended."""
    check_settings(settings, controller)
    paths.check_inside(settings, state.pose, "The tool", paths.SLACK)
    model = Model(controller.version[0], controller.setup.tcp)
    model.check_fits(state.joints, state.pose)
    way_back = paths.way_back(settings, state.pose, tried=False)
    try:
        _check_way_back(settings, model, state, way_back)
    except LimitError as error:
        raise LimitError(f"{error} {BY_HAND}") from None

    effects = []
    if settings.taught_with is None:
        effects.append(
            f"{FILE} does not say what it was taught with. Confirm only if that was the present "
            f"{describe(controller.setup)}, bent as it is now. Confirming stores this."
        )
    if state.safety == "protective_stop":
        effects.append("Confirming clears the protective stop.")
    elif state.program != PROGRAM_STOPPED:
        effects.append("Confirming stops the program that is on the controller.")
    motion = _motion(settings, state.pose, way_back, unfinished)
    routine = settings.rest is not None and not (effects or way_back)
    return Proposal(state, controller, way_back, effects, motion, routine)


def _check_way_back(
    settings: RobotSettings, model: Model, state: ArmState, moves: list[Move]
) -> None:
    if settings.taught_with:
        model.check_as_taught(state.joints, settings.taught_with.joints)
    list(model.follow(state.joints, bends.poses_of(settings, state.pose, moves)))


def _motion(
    settings: RobotSettings, start: paths.Vector, moves: list[Move], unfinished: str
) -> str:
    slow, steps = f"{paths.slow_speed(settings):g} m/s", []
    for move in moves:
        way, turn = _way(start, move.target), round(degrees(paths.turn(start, move.target)))
        goal = "to its rest pose" if move.target == settings.rest else "off the board"
        steps.append(f"go straight {goal} at {slow} ({way}, turning {turn} degrees)")
        start = move.target
    if settings.rest is None:
        steps.append(f"go straight to the front of the next button at {slow}")
    steps.append(f"press the robot's buttons at up to {settings.limits.speed:g} m/s")
    again = f" That may repeat the unfinished press of {unfinished}." if unfinished else ""
    return (
        "As soon as the robot has a move, which may be at once, "
        f"the tool will {', then '.join(steps)}.{again}"
    )


def _way(start: paths.Vector, end: paths.Vector) -> str:
    rise = round(1000 * (end[2] - start[2]))
    return f"{1000 * paths.distance(start, end):.0f} mm, ending {abs(rise)} mm " + (
        "lower" if rise < 0 else "higher"
    )
