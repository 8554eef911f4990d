"""Random numbers that depend on nothing but the run's seed and what they are for."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    """Recordings rely on these numbers, so they never change."""

    EVENTS = 1
    ROBOT = 2
    FILTER = 3
    PERSON = 4
    TURNS = 5
    EPISODES = 6
    OUTCOMES = 20
    ROBOT_TIME = 21
    EXPLORATION = 30
    TRAINING = 31
    PLANTS = 50
    PROBES = 51
    PROBE_ANSWERS = 52
    HEARING = 60


def generator(seed: int, stream: Stream, number: int = 0) -> np.random.Generator:
    """The generator for one numbered use, so that a restarted node draws the same."""
    return np.random.default_rng([int(stream), number, seed])
