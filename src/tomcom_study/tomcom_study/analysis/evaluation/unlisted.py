"""The false beliefs that the task file does not list, as hindsight has found them in a run."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tomcom_ros.core.records import Cause


class Found(NamedTuple):
    aspect: str
    variant: str
    words: str
    addition: str
    chance: float  # the highest that it caused any one error
    expected_errors: float
    first_step: int


def found_in(causes: Iterable[Cause]) -> list[Found]:
    """The likeliest comes first."""
    blamed = defaultdict(list)
    for cause in causes:
        for each in cause.variants:
            blamed[each.aspect, each.name, each.words, each.addition].append((each.chance, cause))
    found = [
        Found(*key, max(p for p, _ in own), sum(p for p, _ in own), own[0][1].step)
        for key, own in blamed.items()
    ]
    return sorted(found, key=lambda each: -each.chance)
