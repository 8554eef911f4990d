"""Whether she has an aspect right, has it wrong or does not know it, for the page and for rviz."""

from typing import NamedTuple

from tomcom_ros.core.records import AspectBelief
from tomcom_tasks.model.parts import UNKNOWN

# The worst first. In an unclear case it is tomcom that does not know.
FALSE, NOT_KNOWN, UNCLEAR, RIGHT = VERDICTS = ("false", "unknown", "unclear", "right")
LEAD = 0.1  # by which a false value or not knowing must lead the truth
SURE = 0.7  # from this chance on she counts as having it right


class Holding(NamedTuple):
    sure: dict[str, float]  # the chance that she is sure of each value
    unknown: float  # and that she does not know
    verdict: str


def holding(aspect: AspectBelief) -> Holding:
    # Without `holds`, as from a lab's own node, not knowing is taken from all values alike.
    unsure = aspect.unsure if aspect.unsure > 0 else 0.0
    chances = aspect.holds or [(1 - unsure) * each for each in aspect.probabilities]
    sure = {v: min(p, 1.0) for v, p in zip(aspect.values, chances, strict=False) if p > 0}
    unknown = min(sure.pop(UNKNOWN, 0.0) + unsure, 1.0)
    right = sure.get(aspect.truth, 0.0)
    rival = max((p for value, p in sure.items() if value != aspect.truth), default=0.0)
    verdict = RIGHT if right >= SURE else UNCLEAR
    if max(rival, unknown) > right + LEAD:
        verdict = FALSE if rival > unknown else NOT_KNOWN
    return Holding(sure, unknown, verdict)
