"""A simulated person whose false beliefs are none of those that the task file lists."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from tomcom_ros.core.records import HUMAN, Step
from tomcom_sim.people.person import Person, Traits, wrong_presses
from tomcom_tasks import Task, parse_task
from tomcom_tasks.model.arrays import Ints, States


def unlisted(traits: Traits, task: Task, start: States, random: np.random.Generator) -> Person:
    """She believes in the task's `unlisted_variant`, or, without one, mixes up two actions."""
    if own := _variant(task):
        return Person(traits, own, own.encode(task.decode(start)), random)
    return MixedUp(traits, task, start, random)


@lru_cache(maxsize=4)
def _variant(task: Task) -> Task | None:
    text = task.unlisted_variant()
    return parse_task(text, f"{task.name} (as 'unlisted' takes it)") if text else None


class MixedUp(Person):
    """She has a rule wrong in a way that no value describes: it calls for another action.

    The mix-up takes shape at the first press that depends on the rule. She repeats it whenever
    she means that press, until she learns the rule.
    """

    def __init__(
        self, traits: Traits, task: Task, start: States, random: np.random.Generator
    ) -> None:
        rules = [j for j, a in enumerate(task.aspects) if a.fixed and not a.known]
        self._wrong: set[int] = set(random.permutation(rules)[: traits.false_beliefs].tolist())
        self._at_first = frozenset(self._wrong)
        self._instead: dict[int, tuple[str, str]] = {}  # rule: what she means, and what she does
        super().__init__(replace(traits, false_beliefs=0), task, start, random)

    def resume(self, earlier: Person, *, remembers: bool) -> None:
        super().resume(earlier, remembers=remembers)
        if isinstance(earlier, MixedUp) and earlier.task.text == self.task.text:
            self._at_first, self._instead = earlier._at_first, dict(earlier._instead)
            self._wrong = set(earlier._wrong if remembers else earlier._at_first)

    def _learn(self, aspects: Ints) -> None:
        super()._learn(aspects)
        self._wrong -= set(aspects.tolist())

    def watch(self, step: Step) -> None:
        if step.actor == HUMAN and self.mixed_up is not None:
            self._reconsider()  # it did not do what she expected
        super().watch(step)

    def act(self) -> str | None:
        dictated, meant = self._dictated, super().act()
        self.mixed_up = None
        if meant is None or meant == dictated:
            return meant
        task, truth = self.task, self._truth
        for j in sorted(self._wrong & set(np.flatnonzero(task.matters(truth)).tolist())):
            names = [task.actions[a].name for a in wrong_presses(task, truth)]
            if names and j not in self._instead and self._depends(meant, j):
                self._instead[j] = meant, names[self._random.integers(len(names))]
            if j in self._instead and self._instead[j][0] == meant and self._instead[j][1] in names:
                self.mixed_up = j
                return self._instead[j][1]
        return meant

    def _depends(self, action: str, j: int) -> bool:
        """The action is right, and would be wrong with another value of aspect j."""
        task, number = self.task, self.task.action_number(HUMAN, action)
        varied = np.tile(self._truth, (len(task.aspects[j].values), 1))
        varied[:, j] = np.arange(len(varied))
        losses = [task.losses(state, HUMAN)[number] for state in varied]
        return any(losses) and not losses[self._truth[j]]
