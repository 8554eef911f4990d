"""Planning the arm's reach: straight, or bent so that a watching person can name its goal early."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist, inf, isfinite

import numpy as np

from tomcom_hw.robot import curves
from tomcom_inference.legibility.public_self import PublicSelf
from tomcom_inference.legibility.reaching import minds_at
from tomcom_planner.motions import MotionGenerator, Thresholds, public_self
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ReachPlan, RobotLayout, ScreenGaze
from tomcom_tasks.model.arrays import Floats

Button = tuple[str, int]

STEPS = 8  # of a straight reach
# The generator chooses among the direct step, and steps at these angles all round it.
ANGLES, SIDES = np.radians([15, 30, 45]), np.radians(np.arange(0, 360, 30))
THRESHOLDS = Thresholds(gain=0.005, odds=0.1)
# The path is judged this far into the time of a straight reach. Near its end, any path is clear.
JUDGED_AT = 0.5
CLEAR = 0.9  # a chance of naming the goal that leaves no doubt
SHORTEST_BENT = 0.05  # metres
MARGIN = 0.005  # metres inside the workspace
# The time that the tool lags behind the poses of a curve. Only the stand-in has been timed.
TRAILING_SECONDS = 0.3
WINDOW_SECONDS = 0.5  # long enough for a tracker's delay and a blink
MOST_SAMPLES = 500
NOT_LEGIBLE = "Straight: legible is off."


class WatchedBoard:
    """Which board she is looking at, as a reach begins."""

    def __init__(self) -> None:
        self._samples: deque[ScreenGaze] = deque(maxlen=MOST_SAMPLES)

    def add(self, gaze: ScreenGaze) -> None:
        self._samples.append(gaze)

    def board(self, now: int) -> str:
        """The board of her last look, if half of the recent samples are on it. Otherwise empty."""
        recent = [g for g in self._samples if abs(now - g.stamp) <= WINDOW_SECONDS * NANOSECONDS]
        boards = [gaze.board for gaze in recent if gaze.known]
        return boards[-1] if boards and 2 * boards.count(boards[-1]) >= len(recent) else ""


def usable(layout: RobotLayout) -> bool:
    """Whether its numbers are complete and finite. It may come from another lab's node."""
    points = [point for place in layout.places for point in (place.pressed, place.front)]
    points += [layout.rest] if layout.rest else []
    points += [layout.lower, layout.upper] if layout.lower else []
    whole = all(len(point) == 3 and all(map(isfinite, point)) for point in points)
    return whole and 0 < layout.speed < inf and 0 < layout.acceleration < inf


def plan_reach(
    layout: RobotLayout,
    start: Sequence[float],
    buttons: Sequence[Button],
    watched: str,
    parameters: Parameters,
    generator: MotionGenerator = public_self,
) -> ReachPlan | None:
    """To the first of `buttons`; the others are those that she might take for its goal.

    `watched` is the board at which she looks. None if the layout lacks the button.
    """
    places = {(place.board, place.button): place for place in layout.places}
    if buttons[0] not in places:
        return None
    goals = tuple(places.pop(button) for button in buttons if button in places)
    line = np.array([start, goals[0].front])
    plan = ReachPlan(
        action="",
        goals=goals,
        others=tuple(places.values()),
        path=_flat(line),
        watched=watched,
        view=parameters.arm_view,
    )
    minds, judged = minds_at(plan, start, watched), JUDGED_AT * dist(*line)
    plain = _clarity(minds, line, judged)
    plan = replace(plan, clarity=plain, straight_clarity=plain)
    if not parameters.legible:
        return replace(plan, reason=NOT_LEGIBLE)
    if not minds.observer_sight.sees_actor(curves.points_at(line, np.array([0, judged]))).any():
        return replace(plan, reason="Straight: she is not watching.")
    if plain >= CLEAR:
        return replace(plan, reason="Straight: that leaves no doubt.")
    if dist(*line) < SHORTEST_BENT or not layout.lower:
        return replace(plan, reason="Straight: there is no room for a bend.")

    direct = curves.seconds(line, layout.speed, layout.acceleration)
    outward = np.subtract(goals[0].front, goals[0].pressed)
    for corners in _bends(_generate(minds, line, outward, layout, generator)):
        extra = curves.seconds(corners, layout.speed, layout.acceleration) - direct
        if extra + TRAILING_SECONDS > parameters.legible_seconds:
            continue
        legs = curves.legs(corners, layout.speed, layout.acceleration)
        path = curves.curve(corners, [leg.blend for leg in legs])
        # A slower path has got less far by then.
        clarity = _clarity(minds, path, judged * legs[0].speed / layout.speed)
        if clarity > plan.clarity and clarity - plain >= parameters.legible_gain:
            plan = replace(
                plan,
                path=_flat(path),
                via=_flat(corners[1:-1]),
                clarity=clarity,
                extra_seconds=extra + TRAILING_SECONDS,
                reason=f"Bent: she names the goal with chance {clarity:.0%}, not {plain:.0%}.",
            )
            break
    return plan if plan.via else replace(plan, reason="Straight: no bend gains enough in the time.")


def straightened(plan: ReachPlan, reason: str) -> ReachPlan:
    path, clarity = plan.path[:3] + plan.path[-3:], plan.straight_clarity
    return replace(plan, path=path, via=(), clarity=clarity, extra_seconds=0.0, reason=reason)


def _generate(
    minds: PublicSelf,
    line: Floats,
    outward: Floats,
    layout: RobotLayout,
    generator: MotionGenerator,
) -> Floats:
    """The generator's path. It deviates only until it is judged, and never towards the board."""
    points, target, stride = [line[0]], line[1], dist(*line) / STEPS
    for _ in range(round(JUDGED_AT * STEPS)):
        steps = stride * _headings(target - points[-1])
        ends = points[-1] + steps
        inside = (ends > np.add(layout.lower, MARGIN)) & (ends < np.subtract(layout.upper, MARGIN))
        allowed = inside.all(axis=1) & (ends @ outward >= (line @ outward).min() - 1e-9)
        allowed[0] = True
        step = steps[allowed][generator(minds, 0, steps[allowed], THRESHOLDS)]
        minds = minds.after(step)
        points.append(points[-1] + step)
    return np.array([*points, target])


def _headings(ahead: Floats) -> Floats:
    """Unit vectors; the first is `ahead`."""
    ahead = ahead / np.linalg.norm(ahead)
    one = np.cross(ahead, (0, 0, 1) if abs(ahead[2]) < 0.99 else (1, 0, 0))
    one /= np.linalg.norm(one)
    sides = np.outer(np.cos(SIDES), one) + np.outer(np.sin(SIDES), np.cross(ahead, one))
    return np.vstack([ahead, *(np.cos(a) * ahead + np.sin(a) * sides for a in ANGLES)])


def _bends(path: Floats) -> Iterator[Floats]:
    """Start, via-point and end: first the path's farthest point from the line, then ever nearer.

    One via-point keeps the legs long, and so the blend wide and quick.
    """
    start, end = path[0], path[-1]
    heading = (end - start) / dist(start, end)
    on_line = start + np.outer((path - start) @ heading, heading)
    farthest = np.linalg.norm(path - on_line, axis=1).argmax()
    for share in (1.0, 0.75, 0.5, 0.25):
        offset = share * (path - on_line)[farthest]
        if np.linalg.norm(offset) > curves.SHORTEST_LEG / 2:
            yield np.array([start, on_line[farthest] + offset, end])


def _clarity(minds: PublicSelf, path: Floats, length: float) -> float:
    """p(she attributes the true goal), after watching the first `length` metres of the path."""
    for step in np.diff(curves.points_at(path, np.linspace(0, length, STEPS // 2 + 1)), axis=0):
        minds = minds.after(step)
    return float(minds.attributed()[0])


def _flat(points: Floats) -> tuple[float, ...]:
    return tuple(points.ravel().tolist())
