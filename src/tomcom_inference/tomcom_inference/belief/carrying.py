"""What one trial leaves for her next: the parameter `carried`."""

from collections.abc import Iterable, Sequence

import numpy as np

from tomcom_inference.belief.situation import Situation
from tomcom_inference.belief.tracker import Tracker
from tomcom_inference.filters.bank.hypotheses import Hypotheses
from tomcom_inference.human.priors import HEED, HEEDS, LEVELS, RATIONALITY, UNLISTED, UNSURE
from tomcom_inference.variants.posterior import without_variants
from tomcom_ros.core.chances import Chances, parse_chances
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence
from tomcom_tasks.model.arrays import Bools, Floats
from tomcom_tasks.model.task import Task

# The chance that a rule, or her type, is as in anyone else by her next trial. People forget and
# tire, and without it the filter would be slow to see that.
FRESH = 0.05
DIGITS = 4


def met(situation: Situation) -> Bools:
    """[aspect]: whether it mattered at this evidence, or she was told it or looked at it."""
    touched, seen = situation.matters.copy(), situation.seen
    for each in (*seen.hints, *seen.looks):
        touched[each.aspects] = True
    return touched


def held_by(situation: Situation, j: int) -> Floats:
    """[value, then "something else" and "does not know"]: what she holds about aspect j."""
    latents = situation.posterior.latents
    unsure = latents.unsure[j] if latents else 0.0  # without a listed "?", which is a value here
    sure = situation.belief_in(j) - unsure * situation.model.aspects[j].guess
    return np.append(np.maximum(sure, 0), [situation.unlisted[j], unsure])


def carried_after(task: Task, parameters: Parameters, evidence: Iterable[Evidence]) -> Chances:
    """Her beliefs about the rules that she has met so far, and her type, at the end of a run.

    Where a plug-in filter fails, the last belief before that stands.
    """
    carried, touched, last = parse_chances(parameters.carried), np.zeros_like(task.fixed), None
    for situation in map(Tracker(task, parameters).update, evidence):
        if situation.failure:
            break
        last, touched = situation, touched | met(situation)
    if last is None:
        return carried
    for j in np.flatnonzero(touched & task.lasting).tolist():
        aspect = last.model.aspects[j]
        own, unsure = held_by(last, j), last.model.ignorance.at_start[j]
        usual = np.append((1 - unsure) * aspect.prior, [0, unsure])
        if own[task.start[j]] < 1 - 10**-DIGITS or usual[task.start[j]] < 1:
            carried[aspect.name] = _faded((*aspect.values, UNLISTED, UNSURE), own, usual)
    if isinstance(now := without_variants(last.posterior), Hypotheses):
        by_type = now.weights[: now.first[1]].sum(axis=0)
        kinds = zip(
            (RATIONALITY, HEED), (LEVELS, HEEDS), now.types.kinds, now.types.usual, strict=True
        )
        for key, names, kind, usual in kinds:
            if np.count_nonzero(usual) > 1:
                own = np.bincount(kind, by_type, len(names)).astype(np.float64)
                carried[key] = _faded(names, own, usual)
    return carried


def _faded(names: Sequence[str], own: Floats, usual: Floats) -> dict[str, float]:
    chances = ((1 - FRESH) * own / own.sum() + FRESH * usual).tolist()
    return {name: float(f"{p:.{DIGITS}g}") for name, p in zip(names, chances, strict=True) if p}
