"""The arm's nominal kinematics. A real arm differs by its factory calibration and its tool."""

from math import cos, pi, sin

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Standard Denavit-Hartenberg parameters (d, a), by the controller's major version.
LINKS = {
    3: ((0.089159, 0, 0, 0.10915, 0.09465, 0.0823), (0, -0.425, -0.39225, 0, 0, 0)),
    5: ((0.1625, 0, 0, 0.1333, 0.0997, 0.0996), (0, -0.425, -0.3922, 0, 0, 0)),
}
MODELS = {"ur5": 3, "ur5e": 5}
TWISTS = (pi / 2, 0, 0, pi / 2, -pi / 2, 0)
ELBOW_UP = (0, -pi / 2, pi / 2, -pi / 2, -pi / 2, 0)


class UnreachableError(Exception):
    """No joint angles near the present ones give the pose."""


def link_frames(major: int, joints: Array) -> Array:
    """The base's frame and those of the six links, as 4 x 4 matrices."""
    chain = [np.eye(4)]
    for angle, d, a, twist in zip(joints, *LINKS[major], TWISTS, strict=True):
        c, s, ct, st = cos(angle), sin(angle), cos(twist), sin(twist)
        link = [[c, -s * ct, s * st, a * c], [s, c * ct, -c * st, a * s], [0, st, ct, d]]
        chain.append(chain[-1] @ np.array([*link, [0, 0, 0, 1]]))
    return np.array(chain)


def inverse_kinematics(major: int, pose: Array, joints: Array) -> Array:
    """The joints that put the flange at a pose, by Newton's method from the joints given."""
    from scipy.spatial.transform import Rotation  # here, so that the markers start without SciPy

    wanted = Rotation.from_rotvec(pose[3:]).as_matrix()
    for _ in range(50):
        chain = link_frames(major, joints)
        tool, axes = chain[-1, :3, 3], chain[:-1, :3, 2]
        turn = Rotation.from_matrix(wanted @ chain[-1, :3, :3].T).as_rotvec()
        error = np.concatenate([pose[:3] - tool, turn])
        if np.abs(error).max() < 1e-5:
            return joints
        jacobian = np.hstack([np.cross(axes, tool - chain[:-1, :3, 3]), axes]).T
        joints = joints + np.clip(np.linalg.lstsq(jacobian, error, rcond=None)[0], -0.3, 0.3)
    raise UnreachableError
