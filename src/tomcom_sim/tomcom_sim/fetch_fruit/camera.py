"""The observer's view: a pinhole camera. Nothing else of an episode reaches an observer."""

import numpy as np

from tomcom_sim.fetch_fruit.room import EYE, HALF_VIEW, Episode
from tomcom_tasks.model.arrays import Floats

EYE_HEIGHT = 1.0
HALF_WIDTH = np.tan(HALF_VIEW)  # of the picture, at a focal length of 1
NOSE = 0.2  # metres from the actor's centre; it shows the heading


def project(points: Floats) -> Floats:
    """Points on the floor, to the right of the picture's centre and above it."""
    right, depth = np.moveaxis(points - EYE, -1, 0)
    return np.stack([right / depth, -EYE_HEIGHT / depth], axis=-1)


def film(episode: Episode) -> Floats:
    """[frame, apple pear actor nose, right up]. What is outside the picture is NaN."""
    places, heading = episode.poses[:, :2], episode.poses[:, 2]
    noses = places + NOSE * np.stack([np.cos(heading), np.sin(heading)], axis=-1)
    fruits = np.broadcast_to(episode.fruits, (len(places), 2, 2))
    picture = project(np.concatenate([fruits, places[:, None], noses[:, None]], axis=1))
    shown = (np.abs(picture[..., 0]) <= HALF_WIDTH) & (picture[..., 1] < 0)
    shown[:, 3] = shown[:, 2]
    return np.where(shown[..., None], picture, np.nan)
