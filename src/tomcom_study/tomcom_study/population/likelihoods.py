"""What one run says of the rules with which she came: a likelihood for each value.

The filter is run again for each value, as if she had begun with it. So a hint or her own insight
explains a later right choice, and that choice is then no evidence that she was always right.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tomcom_inference import Situation, Tracker
from tomcom_inference.belief.carrying import held_by, met
from tomcom_inference.belief.whole_turns import joined
from tomcom_inference.filters.bank.filter import Bank
from tomcom_inference.human.model import HumanModel
from tomcom_inference.human.priors import UNLISTED, UNSURE
from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence
from tomcom_tasks import Task, parse_task
from tomcom_tasks.model.arrays import Floats

LEAST_INSIGHT = 0.01  # per choice. With it, the shares of simulated people come out unbiased.
SAME = 0.002  # beliefs this close predict alike, so the rest of the run tells no values apart

# By rule and value, with 1 for the likeliest value.
Likelihoods = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Attended:
    """One of her runs."""

    task: str
    parameters: Parameters
    evidence: Sequence[Evidence]
    without: Sequence[str] = ()  # rules about which it must say nothing, such as planted ones


def in_doubt(task: Task) -> list[int]:
    """The rules of which people may hold one value or another."""
    lasting = np.flatnonzero(task.lasting).tolist()
    return [j for j in lasting if np.count_nonzero(task.aspects[j].prior) > 1]


def first_meetings(runs: Sequence[Attended]) -> list[Likelihoods]:
    """For one person's runs in their order. Each rule is in the run in which she first met it.

    Later runs show what she learnt here, and would count her twice.
    """
    behind, found = defaultdict[str, set[str]](set), []
    for run in runs:
        task = parse_task(run.task)
        barred = {*run.without, *parse_chances(run.parameters.carried), *behind[task.name]}
        rules = [j for j in in_doubt(task) if task.aspects[j].name not in behind[task.name]]
        base = _situations(task, run) if rules else []
        touched = [j for j in rules if any(met(each)[j] for each in base)]
        behind[task.name].update(task.aspects[j].name for j in touched)
        own = {j: _of_rule(base, j) for j in touched if task.aspects[j].name not in barred}
        found.append({task.aspects[j].name: each for j, each in own.items() if each})
    return found


def stacked(people: Iterable[Likelihoods], rule: str, values: Sequence[str]) -> Floats:
    """[person, value], for those who met the rule with all of these values."""
    own = [each[rule] for each in people if each.get(rule, {}).keys() >= set(values)]
    return np.array([[each[value] for value in values] for each in own]).reshape(-1, len(values))


def _of_rule(base: Sequence[Situation], j: int) -> dict[str, float]:
    """Empty if it never mattered."""
    if not (steps := [i for i, each in enumerate(base) if each.matters[j]]):
        return {}
    aspect = base[0].task.aspects[j]
    values = np.flatnonzero(aspect.prior).tolist()
    gains = np.array([_gain(base[: steps[-1] + 2], j, value) for value in values])
    names = [aspect.values[value] for value in values]
    return dict(zip(names, np.exp(gains - gains.max()).tolist(), strict=True))


def _situations(task: Task, run: Attended) -> list[Situation]:
    insight = max(run.parameters.insight, LEAST_INSIGHT)
    changes = {"filter": "bank", "insight": insight, "variants": 0}
    tracker = Tracker(task, run.parameters.changed(changes))
    turns: list[Evidence] = []
    for each in run.evidence:  # a glance holds no choice, so it can wait for the next step
        turns.append(joined(turns.pop(), each) if turns and turns[-1].glance else each)
    return list(map(tracker.update_or_raise, turns))


def _gain(base: Sequence[Situation], j: int, value: int) -> float:
    """Nats by which her choices are likelier than in `base`, if she began with this value."""
    task, parameters = base[0].task, base[0].model.parameters
    # A prior divides those who are sure of a listed value, so the others keep their shares.
    aspect, (unlisted, unsure) = task.aspects[j], held_by(base[0], j)[-2:].tolist()
    own = {aspect.values[value]: max(1 - unlisted - unsure, 0), UNLISTED: unlisted, UNSURE: unsure}
    carried = parse_chances(parameters.carried) | {aspect.name: own}
    bank = Bank(HumanModel(task, parameters.changed({"carried": carried})), base[0].truth)
    gain = 0.0
    for usual in base:
        supposed = bank.update(usual.seen)
        gain += usual.posterior.surprise - supposed.surprise
        if np.abs(supposed.mean - usual.posterior.mean).max() < SAME:
            break
    return gain
