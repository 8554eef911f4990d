"""What the variants add to the bank's hindsight."""

from dataclasses import replace

import numpy as np

from tomcom_inference.variants.suspicion import Suspicion
from tomcom_ros.core.records import SOMETHING_ELSE, UNLISTED_CAUSE, Cause
from tomcom_tasks.model.arrays import Floats


def marginals_with_variants(
    marginals: tuple[Floats, Floats, Floats], number: int, suspicion: Suspicion | None
) -> tuple[Floats, Floats, Floats]:
    """The bank's `mean`, `unlisted` and `unsure` at this evidence, with the variants mixed in."""
    if suspicion is None or number not in suspicion.smoothed:
        return marginals
    (mean, unlisted, unsure), held = marginals, suspicion.by_aspect(suspicion.smoothed[number])
    mean = mean * np.repeat(1 - held, np.diff(suspicion.task.offsets))
    return mean, held + (1 - held) * unlisted, (1 - held) * unsure


def cause_with_variants(cause: Cause, suspicion: Suspicion | None) -> Cause:
    """The likeliest cause. The bank's own keeps the share of its chance that no variant takes."""
    if suspicion is None or (blame := suspicion.blame.get(cause.number)) is None:
        return cause
    task, (numbers, aspects, _) = suspicion.task, suspicion.candidates
    rules = np.array([task.near_variants.rules[number] for number in numbers.tolist()])
    by_rule = (rules[:, None] == rules) @ blame  # [candidate]: that of all variants of its rule
    listed, same = max(1 - blame.sum(), 0.0) * cause.chance, rules == cause.aspect
    cause = replace(cause, variants=suspicion.named(blame))
    best = int(np.lexsort((blame, by_rule + listed * same))[-1])
    chance = min(float(by_rule[best] + listed * same[best]), 1.0)
    if by_rule[best] <= listed:
        return replace(cause, chance=chance if same[best] else float(listed))
    name = task.near_variants.describe(int(numbers[best])).name
    return replace(
        cause,
        kind=UNLISTED_CAUSE,
        aspect=task.aspects[aspects[best]].name if aspects[best] >= 0 else "",
        value=name if 2 * blame[best] > by_rule[best] else SOMETHING_ELSE,
        chance=chance,
    )
