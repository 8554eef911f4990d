"""A whole fit: to everyone, to everyone but each in turn, and to each alone."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN
from tomcom_study.analysis.evaluation.runs import PastRun, check_not_mixed, counted_runs
from tomcom_study.analysis.evaluation.trial_folder import is_practice
from tomcom_study.analysis.fitting.corrected import with_corrections
from tomcom_study.analysis.fitting.estimates import (
    UNIDENTIFIED,
    VAGUE,
    Estimate,
    Fit,
    Z,
    personal,
    pooled,
)
from tomcom_study.analysis.fitting.likelihood import Likelihood, Values, Workers
from tomcom_study.analysis.fitting.observed import Observed, observed
from tomcom_study.analysis.fitting.optimiser import Optimum, Tolerance, run_searches, search
from tomcom_study.analysis.fitting.priors import FittedPriors, fit_priors
from tomcom_study.analysis.fitting.scores import score
from tomcom_study.analysis.fitting.unknowns import (
    NAMES,
    PRIORS,
    Unknown,
    applied,
    find_unknowns,
    obstacle,
)
from tomcom_study.population.likelihoods import in_doubt
from tomcom_tasks import parse_task
from tomcom_tasks.model.arrays import Bools, Floats

DECISIVE = Z**2 / 2  # nats by which the likelihood must prefer one value to another
CLOSE = Tolerance(nats=0.05, step=0.01)
# Leaving one of many out moves the optimum so little that one Newton step finds it.
NEAR = Tolerance(nats=0.5, step=0.25)
MANY = 20


def fit(
    runs: Sequence[PastRun],
    *,
    only: Collection[str] = NAMES,
    per_person: bool = True,
    scored: bool = True,
    rationality_spread: float = 1.0,
    labels: Sequence[Path] = (),
    keep: Path | None = None,
    cores: int | None = None,
    cluster: str | None = None,
) -> Fit:
    """Fit the parameters in `only`, starting from the first run's. Others stay each run's own.

    The names are those of `tomcom fit --only`. Runs that are not `counted` are left out.
    `per_person` also fits each participant alone, and `cores` limits the processes.

    While rationality is fitted, the bank hedges on it by `rationality_spread` and not by the run's.
    `keep` is a folder from which an interrupted fit resumes.

    A press that was corrected to "no error" is no choice of hers. A study's corrections are found
    in its folder, and those of other runs in the files `labels`.
    """
    only = [only] if isinstance(only, str) else only
    every = runs
    runs, corrections = with_corrections(_usable(runs), labels)
    used, workers = list(map(observed, runs)), Workers(keep, cores, cluster)
    people = list(dict.fromkeys(run.participant for run in used))
    wanted = find_unknowns(used, only)
    with_priors = PRIORS in only and any(in_doubt(parse_task(run.task)) for run in used)
    if not (wanted or with_priors):
        lacking = "rules in doubt" if PRIORS in only else "habits"
        raise InputError(f"The task has no {lacking} to fit. Name other parameters in --only.")
    obstacles = {each.name: obstacle(each, used) for each in wanted}
    unknowns = [each for each in wanted if not obstacles[each.name]]
    assumed = {"rationality_spread": rationality_spread} if "rationality" in only else {}
    assuming = [replace(run, parameters=run.parameters.changed(assumed)) for run in used]
    likelihood = Likelihood(assuming, unknowns, workers)

    given = np.array([each.start for each in unknowns])
    optimum, free = _identify(likelihood, people, unknowns)
    others = [[each for each in people if each != her] for her in people if len(people) > 1]
    alone = people if per_person and others and free.any() else []
    tolerance = NEAR if len(people) >= MANY else CLOSE
    searches = [(group, search(optimum.evaluated, given, free, tolerance)) for group in others]
    searches += [([her], search(optimum.evaluated, optimum.point, free, CLOSE)) for her in alone]
    optima = run_searches(searches, likelihood.derivatives)
    folds, own = [each.point for each in optima[: len(others)]], optima[len(others) :]

    def values(point: Floats) -> Values:
        pairs = zip(likelihood.values(point).items(), free, strict=True)
        return dict(pair for pair, kept in pairs if kept) | assumed if free.any() else {}

    found = {each.name: each for each in pooled(unknowns, optimum, folds)}
    without = dict(zip(people, map(values, folds), strict=False))
    population = FittedPriors()
    if with_priors:
        population = fit_priors(_as_fitted(every, used, values(optimum.point)), workers)
    return Fit(
        pooled=[
            found.get(each.name, Estimate(each.name, each.given, UNIDENTIFIED, note=why))
            for each, why in zip(wanted, obstacles.values(), strict=True)
        ],
        people={her: personal(unknowns, hers) for her, hers in zip(alone, own, strict=True)},
        scores=score(used, without, population, workers) if scored else {},
        values=values(optimum.point),
        without=without,
        corrections=corrections,
        population=population,
    )


def _usable(runs: Sequence[PastRun]) -> list[PastRun]:
    runs = counted_runs(runs)
    usable = list(filter(_pressed, runs))
    if not usable:
        raise InputError("The person presses nothing in these runs. Name runs in which she does.")
    if idle := len(runs) - len(usable):
        logging.getLogger(__name__).warning("Runs left out, as she pressed nothing: %d.", idle)
    check_not_mixed(usable)
    filters = {run.parameters.filter for run in usable}
    if len(filters) > 1:
        raise InputError("These runs used several filters. Choose one, as with --set filter=bank.")
    if filters & {"particle", "dirichlet"}:
        raise InputError(
            f"The {min(filters)} filter's likelihood is too noisy to climb. "
            "Fit with --set filter=bank or --set filter=linearised."
        )
    return usable


def _as_fitted(every: Sequence[PastRun], used: Sequence[Observed], values: Values) -> list[PastRun]:
    """The used runs under these values, among the others in which she met the task's rules."""
    fitted, runs = iter(used), []
    for run in every:
        if run.counted and _pressed(run):
            parameters = applied(values, own := next(fitted))
            runs.append(
                replace(run, parameters=parameters, evidence=own.pooled(parameters.gaze_width))
            )
        elif not is_practice(run.recording):
            runs.append(replace(run, counted=False))
    return runs


def _pressed(run: PastRun) -> bool:
    return any(each.actor == HUMAN for each in run.evidence)


def _identify(
    likelihood: Likelihood, people: Sequence[str], unknowns: Sequence[Unknown]
) -> tuple[Optimum, Bools]:
    """The optimum and its free unknowns. A vague one is fixed unless the data reject that."""
    given = np.array([each.start for each in unknowns])

    def optimise(start: Floats, free: Bools) -> Optimum:
        searches = [(people, search(np.where(free, start, given), given, free, CLOSE))]
        return run_searches(searches, likelihood.derivatives)[0]

    free, tried = np.ones(len(given), np.bool_), np.zeros(len(given), np.bool_)
    optimum = optimise(given, free)
    while (vague := np.where(tried, 0, optimum.std_errors)).max(initial=0) > VAGUE:
        j = int(vague.argmax())
        tried[j], fewer = True, free & (np.arange(len(free)) != j)
        held = optimise(optimum.evaluated, fewer)
        # If she needs no looks, ever wider gaze fits better, until each look counts for everything.
        runaway = unknowns[j].name == "gaze_width" and optimum.point[j] > given[j]
        if runaway or held.derivatives.nats < optimum.derivatives.nats + DECISIVE:
            optimum, free = held, fewer
    if not optimum.converged:
        logging.getLogger(__name__).warning("The search did not settle. Fit again from its result.")
    return optimum, free
