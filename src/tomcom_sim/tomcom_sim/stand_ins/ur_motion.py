"""The stand-in arm's body: inverse kinematics, straight moves and servoing."""

from collections.abc import Sequence
from math import dist, exp, sqrt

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

    def move(self, pose: Sequence[float], speed: float, acceleration: float) -> None:
        """Begin a straight move from rest to rest."""
        ends = np.array([self.pose, pose])
        turns = Rotation.from_rotvec(ends[:, 3:])
        self._points, self._facing = ends[:, :3], Slerp([0, 1], turns)
        # A radian counts as a tenth of a metre, so that a mere turn takes time too.
        self._length = max(dist(*self._points), float((turns[1] * turns[0].inv()).magnitude()) / 10)
        self._top, self._acceleration, self._gone = speed, acceleration, 0.0
        self.freeze()
        self.moving = self._length > 1e-9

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
        change = self._acceleration * seconds
        stoppable = sqrt(2 * self._acceleration * (self._length - self._gone))
        self._speed = min(self._speed + change, max(self._top, self._speed - change), stoppable)
        self._gone = min(self._length, self._gone + self._speed * seconds)
        share = self._gone / self._length
        point = (1 - share, share) @ self._points
        self._step(np.concatenate([point, self._facing(share).as_rotvec()]), seconds)
        if share == 1 or self._speed == 0:
            self.abandon()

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
