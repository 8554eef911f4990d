"""Telling a simulated person's belief errors from her guesses and slips, in sequences."""

import numpy as np

from tomcom_ros.core.records import HUMAN, Step
from tomcom_sim.people.interface import Participant
from tomcom_sim.people.person import Person
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.faults import root_causes
from tomcom_tasks.model.parts import UNKNOWN

SLIP = ""


class Causes:
    """A sequence is one slip or guess, or the errors of one false belief until it is mended."""

    def __init__(self, task: Task, person: Participant) -> None:
        """`task` is the task as she takes it."""
        self._task, self._person = task, person
        self._open: dict[int, int] = {}  # the sequence of each aspect that she still has wrong
        self.causes: dict[int, str] = {}
        self.sequences: dict[int, int] = {}
        self.guesses: set[int] = set()

    def press(self, before: tuple[str, ...], step: Step) -> None:
        """Call it before she sees the step."""
        if not (step.loss or self._open):
            return
        person, truth = self._person, self._task.encode(before)
        belief, aspects = person.belief, self._task.aspects
        differing = (belief != truth).nonzero()[0].tolist()
        wrong = [j for j in differing if aspects[j].false_values(truth[j])[belief[j]]]
        mixed_up = person.mixed_up if isinstance(person, Person) else None
        self._open = {j: n for j, n in self._open.items() if j in wrong or j == mixed_up}
        if not step.loss:
            return
        action = self._task.action_number(HUMAN, step.action)
        cause = self._blame(truth, wrong, action) if mixed_up is None else mixed_up
        if cause is None:
            blank = (j for j in differing if aspects[j].values[belief[j]] == UNKNOWN)
            cause = next((j for j in blank if self._task.matters(truth)[j]), None)
            guessed = cause is not None
        else:
            guessed = hasattr(person, "unknown") and person.unknown[cause]
        self.causes[step.step] = SLIP if cause is None else aspects[cause].name
        self.sequences[step.step] = step.step
        if guessed:
            self.guesses.add(step.step)
        elif cause is not None:
            self.sequences[step.step] = self._open.setdefault(cause, step.step)

    def _blame(self, truth: States, wrong: list[int], action: int) -> int | None:
        task, belief = self._task, self._person.belief
        if not wrong or task.losses(belief, HUMAN)[action]:
            return None

        def would_prevent(j: int) -> bool:
            mended = belief.copy()
            mended[j] = truth[j]
            return bool(task.losses(mended, HUMAN)[action])

        matters = task.matters(truth)
        cause = max(wrong, key=lambda j: (would_prevent(j), matters[j], j in self._open))
        return int(root_causes(task, np.array([cause]), np.isin(range(len(truth)), wrong))[0])
