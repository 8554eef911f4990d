"""PublicSelf at the bench: what a person makes of the arm's path, given the board she looks at.

She knows where the boards are, but reads the lights of that board alone. A world is the tool's
x, y and z, then for each of the robot's offered moves the row of its button among all buttons.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import dist

import numpy as np

from tomcom_inference.legibility.public_self import PublicSelf
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Place, ReachPlan, RobotStatus, ScreenGaze
from tomcom_tasks.model.arrays import Bools, Floats

# She expects short paths: each centimetre of detour makes a path e^1.5 times less likely.
DIRECTNESS = 150.0
STEP_METRES = 0.01
# A gaze sample applies to the arm's positions up to this long before it.
GLANCE_SECONDS = 0.1
MOST_WAITING = 1000  # of the arm's positions, for gaze that comes late


@dataclass(frozen=True)
class Reaching:
    """An action is a displacement of the tool."""

    fronts: Floats  # [button, x y z]

    def policy(self, worlds: Floats, actions: Floats) -> Floats:
        ahead = self.fronts[worlds[:, 3:].astype(int)] - worlds[:, None, :3]
        nearer = _length(ahead) - _length(ahead - actions[:, None, None])
        return np.exp(-DIRECTNESS * (_length(actions)[:, None, None] - nearer))

    def advance(self, worlds: Floats, actions: Floats) -> Floats:
        after = np.repeat(worlds[None], len(actions), axis=0)
        after[..., :3] += actions[:, None]
        return after


@dataclass(frozen=True)
class BoardView:
    read: Bools  # [button]: whether its light is seen
    centre: Floats
    radius: float  # within which the tool is seen

    def agreement(self, worlds: Floats) -> Floats:
        buttons = worlds[..., 3:].astype(int)
        seen = np.where(self.read[buttons], buttons, -1)
        return np.asarray((seen[..., :, None, :] == seen[..., None, :, :]).all(axis=-1), float)

    def sees_actor(self, worlds: Floats) -> Bools:
        return _length(worlds[..., :3] - self.centre) < self.radius


def view_of(plan: ReachPlan, board: str) -> BoardView:
    """If that is none of the arm's boards, she sees nothing of the reach."""
    places = _places(plan)
    read = np.array([place.board == board for place in places])
    if not read.any():
        return BoardView(read, np.zeros(3), 0.0)
    return BoardView(read, np.array([p.pressed for p in places])[read].mean(axis=0), plan.view)


def minds_at(plan: ReachPlan, start: Sequence[float], board: str) -> PublicSelf:
    """Before the reach, with the plan's own button as goal 0."""
    places, count = _places(plan), len(plan.goals)
    boards = [
        [row for row, place in enumerate(places) if place.board == name]
        for name in sorted({goal.board for goal in plan.goals})
    ]
    # Shifting a board's lights round its buttons puts each goal on each button equally often.
    # A goal's policy reads its own button alone, so that is as good as every arrangement.
    worlds = []
    for shifts in product(*(range(len(rows)) for rows in boards)):
        shifted = {
            row: rows[(i + shift) % len(rows)]
            for rows, shift in zip(boards, shifts, strict=True)
            for i, row in enumerate(rows)
        }
        worlds.append([*start, *(shifted[goal] for goal in range(count))])
    motion = Reaching(np.array([place.front for place in places]))
    robots = BoardView(np.ones(len(places), np.bool_), np.zeros(3), np.inf)
    minds = PublicSelf.begin(motion, robots, view_of(plan, board), np.array(worlds), count)
    return minds.perceiving(robots.agreement(minds.worlds)[0])


class PathObserver:
    """What she learns from one approach, by where the tool really went and she really looked."""

    def __init__(self, plan: ReachPlan) -> None:
        self.plan = plan
        self._waiting: deque[RobotStatus] = deque(maxlen=MOST_WAITING)
        self._minds: PublicSelf | None = None
        self._board = ""
        self._position: Sequence[float] = ()

    def covers(self, status: RobotStatus) -> bool:
        goal = self.plan.goals[0]
        return (status.phase, status.board, status.button) == ("approach", goal.board, goal.button)

    def add_arm(self, status: RobotStatus) -> None:
        if self.covers(status) and len(status.position) == 3 and np.isfinite(status.position).all():
            self._waiting.append(status)

    def add_gaze(self, gaze: ScreenGaze) -> None:
        while self._waiting and self._waiting[0].stamp <= gaze.stamp:
            status = self._waiting.popleft()
            fresh = gaze.stamp - status.stamp <= GLANCE_SECONDS * NANOSECONDS
            self._follow(status.position, gaze.board if gaze.known and fresh else "")

    def revealed(self) -> float:
        """The chance that she knows the goal, if otherwise all are equally likely to her."""
        if self._minds is None:
            return 0.0
        guess = 1 / len(self.plan.goals)
        return max(0.0, float(self._advanced().attributed()[0] - guess) / (1 - guess))

    def _follow(self, position: Sequence[float], board: str) -> None:
        if self._minds is None:
            self._minds = minds_at(self.plan, position, board)
        elif board != self._board:
            self._minds = self._advanced().seen_by(view_of(self.plan, board))
        elif dist(position, self._minds.worlds[0, :3]) > STEP_METRES:
            self._minds = self._advanced()
        self._board, self._position = board, position

    def _advanced(self) -> PublicSelf:
        assert self._minds
        return self._minds.after(self._position - self._minds.worlds[0, :3])


def _places(plan: ReachPlan) -> tuple[Place, ...]:
    return plan.goals + plan.others


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=-1)))
