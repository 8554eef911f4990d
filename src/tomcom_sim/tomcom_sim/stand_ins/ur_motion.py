"""The stand-in arm's body: inverse kinematics, straight moves, blends and servoing."""

from collections.abc import Sequence
from math import exp, inf

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from tomcom_hw.robot.kinematics import ELBOW_UP, Array, inverse_kinematics
from tomcom_hw.robot.paths import interpolate


class Body:
    def __init__(self, major: int, pose: Sequence[float]) -> None:
        self._major = major
        self.joints: Array = np.array(ELBOW_UP)
        self.tcp: Array = np.zeros(6)
        self.place(pose)

    def place(self, pose: Sequence[float], near: Sequence[float] | None = None) -> None:
        """`near` are joints in the configuration that it is to have."""
        self.pose: Array = np.array(pose, dtype=float)
        self.joints = self._solve(self.pose, self.joints if near is None else np.array(near))
        self.abandon()

    def set_tcp(self, tcp: Sequence[float]) -> None:
        """The joints stay, so the pose that is reported jumps."""
        flange, self.tcp = _compose(self.pose, _inverse(self.tcp)), np.array(tcp, dtype=float)
        self.pose = _compose(flange, self.tcp)

    def abandon(self) -> None:
        """Stand still, and forget the move."""
        self.moving = False
        self._setpoint: tuple[Array, float] | None = None
        self.freeze()

    def freeze(self) -> None:
        """Stand still. The next `advance` carries on with the move."""
        self._speed = 0.0
        self.velocity: Array = np.zeros(6)
        self.joint_speeds: Array = np.zeros(6)

    def move(self, entries: Sequence[Sequence[float]]) -> None:
        """Each entry is a pose, a speed, an acceleration and a blend radius."""
        self._knots = knots = _knots(self.pose, np.array(entries).reshape(-1, 9))
        turns = Rotation.from_rotvec(knots[:, 3:6])
        # A radian counts as a tenth of a metre, so that a mere turn takes time too.
        lengths = np.maximum(
            np.linalg.norm(np.diff(knots[:, :3], axis=0), axis=1),
            (turns[1:] * turns[:-1].inv()).magnitude() / 10,
        )
        self._along = np.append(0.0, np.maximum(lengths, 1e-12).cumsum())
        self._facing = Slerp(self._along, turns)
        self._top, self._acceleration, self._gone = inf, entries[0][7], 0.0
        self.freeze()
        self.moving = bool(self._along[-1] > 1e-9)

    def servo(self, pose: Sequence[float], lookahead: float) -> None:
        """Head for a pose, and hold it. The lag is modelled as one of first order."""
        self._setpoint, self.moving = (np.array(pose), lookahead), True

    def brake(self, deceleration: float) -> None:
        self._top, self._acceleration = 0.0, deceleration

    def advance(self, seconds: float) -> None:
        if not self.moving:
            return
        if self._setpoint:
            target, lag = self._setpoint
            share = 1 - exp(-seconds / lag)
            self._step(np.array(interpolate(self.pose.tolist(), target.tolist(), share)), seconds)
            return
        knots, along, change = self._knots, self._along, self._acceleration * seconds
        ahead = along > self._gone
        # It must be able to slow down to the speed of every knot that lies ahead.
        able = np.sqrt(knots[ahead, 7] ** 2 + 2 * self._acceleration * (along[ahead] - self._gone))
        top = min(self._top, knots[ahead, 6][0])
        self._speed = min(self._speed + change, max(top, self._speed - change), float(able.min()))
        # It comes to rest exactly on a corner without a blend.
        halt = along[ahead & (knots[:, 7] == 0)][0]
        self._gone = min(halt, self._gone + self._speed * seconds)
        point = [np.interp(self._gone, along, each) for each in knots[:, :3].T]
        self._step(np.concatenate([point, self._facing(self._gone).as_rotvec()]), seconds)
        if self._gone == along[-1] or self._speed == 0:
            self.abandon()
        elif self._gone == halt:
            self.freeze()

    def _step(self, pose: Array, seconds: float) -> None:
        joints = self._solve(pose, self.joints)
        turned = Rotation.from_rotvec(pose[3:]) * Rotation.from_rotvec(self.pose[3:]).inv()
        self.joint_speeds = (joints - self.joints) / seconds
        self.velocity = np.concatenate([pose[:3] - self.pose[:3], turned.as_rotvec()]) / seconds
        self.pose, self.joints = pose, joints

    def _solve(self, pose: Array, near: Array) -> Array:
        flange = _compose(pose, _inverse(self.tcp)) if self.tcp.any() else pose
        return inverse_kinematics(self._major, flange, near)


def _compose(first: Array, second: Array) -> Array:
    turn = Rotation.from_rotvec(first[3:])
    both = turn * Rotation.from_rotvec(second[3:])
    return np.concatenate([first[:3] + turn.apply(second[:3]), both.as_rotvec()])


def _inverse(pose: Array) -> Array:
    return np.concatenate([Rotation.from_rotvec(-pose[3:]).apply(-pose[:3]), -pose[3:]])


def _knots(start: Array, entries: Array) -> Array:
    """[knot]: a pose, the speed on the way to it, and the most speed at it."""
    knots, behind = [[*start, 0.0, 0.0]], 0.0
    corners = np.vstack([start[:3], entries[:, :3]])
    for before, entry, following in zip(corners, entries, entries[1:], strict=False):
        corner, speed, blend = entry[:3], entry[6], entry[8]
        back, on = before - corner, following[:3] - corner
        if behind + blend > np.linalg.norm(back) or blend + following[8] > np.linalg.norm(on):
            continue  # as a controller skips a via-point whose blends overlap
        back, on, behind = back / np.linalg.norm(back), on / np.linalg.norm(on), blend
        for share in np.linspace(0, 1, 17) if blend else [0.0]:
            point = corner + blend * ((1 - share) ** 2 * back + share**2 * on)
            knots.append([*point, *entry[3:6], speed, min(speed, following[6]) if blend else 0.0])
    return np.array([*knots, [*entries[-1, :7], 0.0]])
