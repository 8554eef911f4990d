"""How common each false rule is among the people of a fit."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tomcom_inference.human.priors import for_task
from tomcom_ros.core.chances import Chances
from tomcom_ros.core.parameters import Parameters
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.evaluation.trial_folder import plantable
from tomcom_study.analysis.fitting.likelihood import Workers
from tomcom_study.analysis.sweep import sweep
from tomcom_study.population.likelihoods import (
    Attended,
    Likelihoods,
    first_meetings,
    in_doubt,
    stacked,
)
from tomcom_study.population.shares import as_chances, expected_shares, interval, telling
from tomcom_tasks import Task, parse_task


@dataclass(frozen=True)
class PriorEstimate:
    """The share of people who come with one false value of a rule."""

    task: str
    aspect: str
    false_value: str
    given: float  # by the task file
    people: int  # who showed something about the rule. With none, the rest is None.
    value: float | None = None
    low: float | None = None  # of the 95% interval
    high: float | None = None

    @property
    def brief(self) -> str:
        if self.value is None:
            return "not identified"
        return f"{self.value:.3f} [{self.low:.3f}, {self.high:.3f}]"

    @property
    def surprising(self) -> bool:
        """Whether the interval excludes the task file's prior."""
        return self.low is not None and not self.low <= self.given <= (self.high or 0)


@dataclass(frozen=True)
class FittedPriors:
    estimates: list[PriorEstimate] = field(default_factory=list)
    chances: Chances = field(default_factory=dict)  # for the parameter, by TASK/ASPECT
    without: dict[str, Chances] = field(default_factory=dict)  # the same without this participant

    def held_out(self, run: PastRun, parameters: Parameters) -> Parameters:
        """With the priors that the other participants gave. Those of planted rules stay."""
        if not (learnt := self.without.get(run.participant)):
            return parameters
        task = parse_task(run.task)
        names = {aspect.name for aspect in task.aspects} - plantable(run.recording)
        own = {name: learnt[key] for name in names if (key := f"{task.name}/{name}") in learnt}
        return parameters.changed({"priors": for_task(task, parameters.priors) | own})


def fit_priors(runs: Sequence[PastRun], workers: Workers) -> FittedPriors:
    """A run that is not `counted` says nothing itself, but she has met its rules after it."""
    rules = list(_shared_rules([parse_task(text) for text in dict.fromkeys(r.task for r in runs)]))
    if not rules:
        return FittedPriors()
    hers = defaultdict[tuple[str, str], list[Attended]](list)
    for run in sorted(runs, key=lambda run: run.evidence[0].stamp):
        task = parse_task(run.task)
        silent = plantable(run.recording) if run.counted else {a.name for a in task.aspects}
        attended = Attended(run.task, run.parameters, run.evidence, sorted(silent))
        hers[task.name, run.participant].append(attended)
    jobs, title = list(hers.values()), "Fitting priors"
    done = sweep(
        first_meetings,
        jobs,
        workers.keep,
        title=title,
        cores=workers.cores,
        cluster=workers.cluster,
    )
    shown = defaultdict[str, dict[str, Likelihoods]](dict)
    for (name, her), each in zip(hers, done, strict=True):
        shown[name][her] = {rule: own for run in each for rule, own in run.items()}
    people = list(dict.fromkeys(run.participant for run in runs if run.counted))
    return FittedPriors(
        [each for task, j in rules for each in _estimates(task, j, shown[task.name])],
        _chances(rules, shown),
        {her: _chances(rules, shown, her) for her in people if len(people) > 1},
    )


def _shared_rules(tasks: Sequence[Task]) -> Iterator[tuple[Task, int]]:
    """Those in doubt. One parameter cannot serve tasks of one name that differ in a rule."""

    def rules(task: Task) -> dict[tuple[str, tuple[str, ...], int], int]:
        return {
            (task.aspects[j].name, task.aspects[j].values, task.start[j]): j for j in in_doubt(task)
        }

    for name in dict.fromkeys(task.name for task in tasks):
        first, *others = (task for task in tasks if task.name == name)
        theirs = list(map(rules, others))
        for rule, j in rules(first).items():
            if all(rule in each for each in theirs):
                yield first, j
            else:
                logging.getLogger(__name__).warning(
                    "No prior is fitted for %s, as it differs between tasks named %s.",
                    rule[0],
                    name,
                )


def _support(task: Task, j: int) -> list[str]:
    return [task.aspects[j].values[value] for value in np.flatnonzero(task.aspects[j].prior)]


def _chances(
    rules: Sequence[tuple[Task, int]],
    shown: Mapping[str, Mapping[str, Likelihoods]],
    without: str | None = None,
) -> Chances:
    chances = {}
    for task, j in rules:
        aspect, values = task.aspects[j], _support(task, j)
        people = (own for her, own in shown[task.name].items() if her != without)
        if telling(rows := stacked(people, aspect.name, values)):
            shares = expected_shares(rows, aspect.prior[aspect.prior > 0])
            chances[f"{task.name}/{aspect.name}"] = as_chances(values, shares)
    return chances


def _estimates(task: Task, j: int, shown: Mapping[str, Likelihoods]) -> Iterator[PriorEstimate]:
    aspect, values = task.aspects[j], _support(task, j)
    rows, given = stacked(shown.values(), aspect.name, values), aspect.prior[aspect.prior > 0]
    people, shares = telling(rows), expected_shares(rows, given).tolist()
    for i, value in enumerate(values):
        if value != aspect.values[task.start[j]]:
            found = [shares[i], *interval(rows, i)] if people else []
            # The given prior pulls at the estimate, and not at the interval.
            found[1:] = [min(found), max(found)] if found else []
            yield PriorEstimate(task.name, aspect.name, value, float(given[i]), people, *found)
