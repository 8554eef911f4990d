"""For models whose clock is the steps and idle ticks: a run as if it had no glances."""

from dataclasses import replace

from tomcom_inference.belief.situation import Situation
from tomcom_ros.core.records import Evidence


class WholeTurns:
    """Give it every situation of a run."""

    def __init__(self) -> None:
        self._glances: Situation | None = None  # those since the last step or idle tick, as one

    def update(self, situation: Situation) -> Situation | None:
        """None for a glance. What it brought is added to the next situation that is none."""
        if earlier := self._glances:
            seen = replace(
                situation.seen,
                hints=earlier.seen.hints + situation.seen.hints,
                looks=earlier.seen.looks + situation.seen.looks,
            )
            evidence = joined(earlier.evidence, situation.evidence)
            situation = replace(situation, evidence=evidence, seen=seen)
        self._glances = situation if situation.evidence.glance else None
        return None if self._glances else situation


def joined(glance: Evidence, following: Evidence) -> Evidence:
    """The evidence that would have followed, had there been no glance before it."""
    seconds = zip(glance.attention, following.attention, strict=True)
    return replace(
        following,
        attention=tuple(a + b for a, b in seconds),
        blind=glance.blind + following.blind,
        paused=glance.paused + following.paused,
        away=glance.away + following.away,
        hints=glance.hints + following.hints,
        said=glance.said + following.said,
        read_aloud=glance.read_aloud + following.read_aloud,
        dictated=following.dictated or glance.dictated,
        reaction=following.reaction or glance.reaction,
        changes=glance.changes + following.changes,
    )
