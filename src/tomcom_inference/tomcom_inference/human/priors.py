"""What the filter expects of her at the start: the parameters `priors` and `carried`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tomcom_ros.core.chances import ROUNDING, Chances, parse_chances
from tomcom_ros.core.errors import InputError, suggest
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.model.parts import Aspect
from tomcom_tasks.model.task import Task

# In `carried`, beside the task's own names.
UNLISTED, UNSURE = "(unlisted)", "(does not know)"
RATIONALITY, LEVELS = "(rationality)", ("low", "usual", "high")
HEED, HEEDS = "(heed)", ("most hints", "half", "few")


def for_task(task: Task, text: str) -> Chances:
    """The parameter `priors` by aspect. TASK/ASPECT holds for that task alone, and ASPECT wins."""
    names, given = {aspect.name for aspect in task.aspects}, parse_chances(text)
    plain = {key: own for key, own in given.items() if key in names or "/" not in key}
    qualified, prefix = [key for key in given if key not in plain], f"{task.name}/"
    own = {key.removeprefix(prefix): given[key] for key in qualified if key.startswith(prefix)}
    if qualified and not own:
        _warn_of_other_task(task.name, qualified[0].partition("/")[0])
    return own | plain


@cache
def _warn_of_other_task(name: str, other: str) -> None:
    logging.getLogger(__name__).warning("The priors for %s do not apply to %s.", other, name)


def with_priors(task: Task, text: str) -> tuple[Aspect, ...]:
    """The task's aspects, with the parameter `priors` in place of the file's."""
    aspects, chances = list(task.aspects), for_task(task, text)
    if chances and not task.takes_priors:
        raise InputError(f"Parameter 'priors': {task.name} has none to replace. Remove it.")
    for name, given in chances.items():
        j = _aspect_number(task, name, "priors")
        old = aspects[j]
        prior = _listed(given, old.values, f"Parameter 'priors' ({name})")
        # The other values share the rest as in the file, or else the truth takes it.
        free = np.array([value not in given for value in old.values])
        others = old.prior * free
        if not others.any():
            others[task.start[j]] = free[task.start[j]]
        if others.any():
            prior += max(1 - prior.sum(), 0) * others / others.sum()
        elif prior.sum() < 1 - ROUNDING:
            raise InputError(
                f"Parameter 'priors' ({name}): the chances sum to {prior.sum():g}, and no other "
                "value has a prior that could take the rest. Make them sum to 1."
            )
        spread = old.concentration if old.prior.max() < 1 else float(np.count_nonzero(prior))
        aspects[j] = replace(old, prior=prior / prior.sum(), concentration=spread)
    return tuple(aspects)


@dataclass(frozen=True)
class Carried:
    """What her earlier trials showed. It holds at the start; she still drifts to the priors."""

    beliefs: dict[int, Floats]  # by rule: [value, then "something else" and "does not know"]
    levels: Floats | None  # [level of rationality]
    heeds: Floats | None  # [resistance to hints]

    @classmethod
    def parse(cls, task: Task, text: str) -> "Carried":
        chances = parse_chances(text)

        def whole(name: str, values: Sequence[str]) -> Floats:
            where = f"Parameter 'carried' ({name})"
            listed = _listed(chances[name], values, where)
            if listed.sum() < 1 - ROUNDING:
                raise InputError(f"{where}: the chances sum to {listed.sum():g}, not to 1.")
            return np.asarray(listed / listed.sum())

        beliefs = {}
        for name in (each for each in chances if each not in (RATIONALITY, HEED)):
            if not task.fixed[j := _aspect_number(task, name, "carried")]:
                raise InputError(f"Parameter 'carried': '{name}' is no fixed rule. Remove it.")
            beliefs[j] = whole(name, (*task.aspects[j].values, UNLISTED, UNSURE))
        levels = whole(RATIONALITY, LEVELS) if RATIONALITY in chances else None
        return cls(beliefs, levels, whole(HEED, HEEDS) if HEED in chances else None)

    def listed(self, j: int, prior: Floats) -> Floats:
        """[value]: over as many as `prior` has. What a filter cannot hold follows `prior`."""
        if j not in self.beliefs:
            return prior
        own = self.beliefs[j][: len(prior)]
        return np.asarray(own + max(1 - own.sum(), 0) * prior)


def _aspect_number(task: Task, name: str, key: str) -> int:
    numbers = {aspect.name: j for j, aspect in enumerate(task.aspects)}
    if name not in numbers:
        cure = suggest(name, (each.name for each in task.aspects if not each.known))
        raise InputError(f"Parameter '{key}': {task.name} has no aspect '{name}'. {cure}")
    if task.known[numbers[name]]:
        raise InputError(f"Parameter '{key}': she always knows '{name}'. Remove it.")
    return numbers[name]


def _listed(given: Mapping[str, float], values: Sequence[str], where: str) -> Floats:
    for value in given:
        if value not in values:
            raise InputError(f"{where}: it has no value '{value}'. {suggest(value, values)}")
    return np.array([given.get(value, 0.0) for value in values])
