"""What the joints do along a path: the taught configuration, singularities and joint limits.

A straight move keeps the configuration in which it starts. So the same taught pose, reached from
another configuration, puts the elbow where nobody has tried it.
"""

from collections.abc import Iterable, Iterator
from math import cos, radians, sin, tau

import numpy as np
from scipy.spatial.transform import Rotation

from tomcom_hw.robot import paths
from tomcom_hw.robot.kinematics import (
    LINKS,
    Array,
    UnreachableError,
    inverse_kinematics,
    link_frames,
)
from tomcom_hw.robot.paths import LimitError, Vector

PARTS = ("shoulder", "elbow", "wrist")
# The least distance from each part's singularity: in metres, and as the sines of two angles.
MARGINS = np.array([0.05, sin(radians(5)), sin(radians(5))])
# An arm's factory calibration moves its tool by a few millimetres.
NOMINAL_METRES = 0.02
SAME_RADIANS = 0.5
BY_HAND = "Move the arm to its rest pose by hand, bent as it was taught."


class Model:
    """The nominal arm of a controller's major version, with its tool."""

    def __init__(self, major: int, tcp: Vector) -> None:
        self._major = major
        self._tool = _matrix(tcp)

    def pose(self, joints: Vector) -> Vector:
        return _pose(link_frames(self._major, np.array(joints))[-1] @ self._tool)

    def check_fits(self, joints: Vector, pose: Vector) -> None:
        if paths.distance(self.pose(joints), pose) > NOMINAL_METRES:
            raise LimitError("The joint angles do not put the tool where a UR5's would. Use a UR5.")

    def flipped_parts(self, joints: Vector, taught: Vector) -> str:
        """The parts that are bent the other way, as a phrase; empty if there is none."""
        signs = self._singular_distances(joints) * self._singular_distances(taught)
        return " and ".join(part for part, sign in zip(PARTS, signs, strict=True) if sign < 0)

    def follow(self, joints: Vector, poses: Iterable[Vector]) -> Iterator[Vector]:
        """The joints at each of a dense row of poses. Raises where the arm should not go."""
        sides = np.sign(self._singular_distances(joints))
        to_flange = np.linalg.inv(self._tool)
        for pose in poses:
            try:
                flange = np.array(_pose(_matrix(pose) @ to_flange))
                joints = inverse_kinematics(self._major, flange, np.array(joints)).tolist()
            except UnreachableError:
                raise LimitError(f"The arm cannot reach {paths.place(pose)}.") from None
            near = sides * self._singular_distances(joints) < MARGINS
            if near.any():
                part = PARTS[near.argmax()]
                raise LimitError(f"At {paths.place(pose)}, the {part} is at a singularity.")
            if max(map(abs, joints)) > tau:
                raise LimitError(f"At {paths.place(pose)}, a joint is beyond its limit.")
            yield joints

    def check_as_taught(self, joints: Vector, taught: Vector) -> None:
        """Raises unless the arm is bent and wound as if it had come straight from `taught`."""
        if parts := self.flipped_parts(joints, taught):
            raise LimitError(f"The arm's {parts} is bent the other way than at teaching.")
        *_, expected = self.follow(taught, paths.along([self.pose(taught), self.pose(joints)]))
        for number, (angle, wanted) in enumerate(zip(joints, expected, strict=True), 1):
            if abs(angle - wanted) > SAME_RADIANS:
                raise LimitError(f"Joint {number} is wound a turn away from where it was taught.")

    def _singular_distances(self, joints: Vector) -> Array:
        """[part]: zero at its singularity. The three signs name the configuration."""
        (d, a), (_, lift, elbow, wrist_1, wrist_2, _) = LINKS[self._major], joints
        out = a[1] * cos(lift) + a[2] * cos(lift + elbow) + d[4] * sin(lift + elbow + wrist_1)
        return np.array([out, sin(elbow), sin(wrist_2)])


def _matrix(pose: Vector) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_rotvec(np.array(pose[3:])).as_matrix(), pose[:3]
    return matrix


def _pose(matrix: Array) -> Vector:
    return [*matrix[:3, 3].tolist(), *Rotation.from_matrix(matrix[:3, :3]).as_rotvec().tolist()]
