"""How well the parameters predict people to whom they were not fitted."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tomcom_study.analysis.evaluation.intervals import FEW, ratio
from tomcom_study.analysis.fitting.likelihood import Values, Workers
from tomcom_study.analysis.fitting.observed import Observed
from tomcom_study.analysis.fitting.priors import FittedPriors


@dataclass(frozen=True)
class Score:
    """Nats per choice."""

    choices: int
    given: float  # with the parameters from before the fit
    held_out: float | None  # with those fitted to everyone else


def score(
    runs: Sequence[Observed], without: Mapping[str, Values], priors: FittedPriors, workers: Workers
) -> dict[str, Score]:
    """`without` has the values for each participant, and is empty if there is only one."""
    people = list(dict.fromkeys(run.participant for run in runs))
    given = workers.ask(runs, [(her, [{}]) for her in people], "Scoring")
    held_out: dict[str, float] = {}
    if without:
        fitted = [replace(run, parameters=priors.held_out(run, run.parameters)) for run in runs]
        scored = workers.ask(fitted, [(her, [without[her]]) for her in people], "Scoring the fit")
        held_out = {her: float(n.mean()) for her, n in zip(people, scored, strict=True) if n.size}
    return {
        her: Score(nats.size, float(nats.mean()), held_out.get(her))
        for her, nats in zip(people, given, strict=True)
        if nats.size
    }


def overall(scores: Collection[Score]) -> Score:
    counts = [each.choices for each in scores]
    held_out = [each.held_out for each in scores if each.held_out is not None]
    return Score(
        sum(counts),
        float(np.average([each.given for each in scores], weights=counts)),
        float(np.average(held_out, weights=counts)) if held_out else None,
    )


def verdict(scores: Collection[Score]) -> str:
    total = overall(scores)
    given = f"The given parameters score {total.given:.3f} nats per choice; lower is better."
    if total.held_out is None:
        return f"{given} With one participant, nobody can be left out to test the fit."
    counts = np.array([each.choices for each in scores], np.float64)
    gains = np.array([each.given - (each.held_out or 0.0) for each in scores])
    gain, low, high = ratio(gains * counts, counts)
    doubt = " From so few people that interval is too narrow." * (len(scores) < FEW)
    if low <= 0:
        doubt = " So the fit is not shown to predict someone new any better."
    return (
        f"{given} Fitted to all but the participant that is scored: {total.held_out:.3f}, "
        f"a gain of {gain:.3f} [{low:.3f}, {high:.3f}].{doubt}"
    )
