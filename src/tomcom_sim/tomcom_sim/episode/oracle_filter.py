"""The oracle's filter, which looks into the simulated person's head."""

import numpy as np

from tomcom_inference import Observation, Posterior
from tomcom_sim.people.interface import Participant
from tomcom_tasks import Task


class MindReader:
    def __init__(self, task: Task, person: Participant) -> None:
        self._task = task
        self._person = person

    def update(self, seen: Observation) -> Posterior:
        belief, offsets = self._person.belief, self._task.offsets
        mean = np.zeros(offsets[-1])
        mean[offsets[:-1] + belief] = 1.0
        return Posterior(np.ones(1), np.ones((1, 1)), belief[None].copy(), mean, 0.0)
