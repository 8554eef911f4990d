"""The chance of her choice, averaged over factors that its softmax couples. Compiled.

The average is taken on a Latin hypercube sample, except over the factor that is being updated. So
it is exact if only one factor bears on her choice, and its cost is linear in their number.

Indices: f is a factor, i a hypothesis, a an offered action, t a person type and k a draw.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, Ints, compiled

DRAWS = 128


class Coupling(NamedTuple):
    first: Ints  # [f]: its first hypothesis. Factor 0 has only one.
    weights: Floats  # [i, t]: their joint probability
    level: Ints  # [t]: its level of rationality
    odds: Floats  # [level, a]: against her best action, with each factor at its likeliest
    ratios: Floats  # [level, i, a]: by which the hypothesis multiplies those odds
    affects: Bools  # [f, a]: whether any of those ratios is not 1
    strays: Bools  # [i]: it has an unlisted value that bears on her choice
    habit: Floats  # [a]: odds
    lapse: float
    stray: float
    strata: Ints  # [f, k]


@lru_cache(maxsize=16)
def strata(factors: int, draws: int) -> Ints:
    """[f, k]: a Latin hypercube. It is always the same, so that replay is exact."""
    return np.random.default_rng(0).permuted(np.tile(np.arange(draws), (factors, 1)), axis=1)


@compiled
def draw_rows(chances: Floats, order: Ints, drawn: Ints) -> Ints:
    """Fill `drawn[k]` with a systematic sample in this order. Returns how often each row came."""
    counts, by_stratum = np.zeros(len(chances), np.int64), np.empty(len(order), np.int64)
    step, i, reached = chances.sum() / len(order), 0, chances[0]
    for k in range(len(order)):
        while reached < (k + 0.5) * step and i < len(chances) - 1:
            i += 1
            reached += chances[i]
        by_stratum[k] = i
        counts[i] += 1
    for k in range(len(order)):
        drawn[k] = by_stratum[np.uint64(order[k])]
    return counts


class _Sample(NamedTuple):
    """Of her beliefs, given her type. The arrays' last axis is k."""

    drawn: Ints  # [f, k]: the hypothesis, counted within its factor
    importance: Floats  # [i]: its probability over its share of the draws
    weights: Floats
    odds: Floats  # [a, k]: not yet limited to 1
    total: Floats  # of the odds, limited and with her habits
    strays: Floats  # how many of the drawn hypotheses do


@compiled
def _bearing(c: Coupling) -> list[int]:
    """The factors on which her choice depends."""
    return [
        f
        for f in range(len(c.affects))
        if c.affects[f].any() or c.strays[c.first[f] : c.first[f + 1]].any()
    ]


@compiled
def _sample(c: Coupling, factors: list[int], t: int, favour: Floats) -> _Sample:
    """Hypothesis i is drawn `favour[i]` times as often as its probability says."""
    draws, ratios = c.strata.shape[1], c.ratios[c.level[t]]
    drawn, importance = np.empty(c.strata.shape, np.int64), np.empty(len(c.weights))
    weights, total, strays = np.ones(draws), np.zeros(draws), np.zeros(draws)
    odds = np.empty((len(c.habit), draws))
    for a in range(len(odds)):
        odds[a] = c.odds[c.level[t], a]
    for f in factors:
        begin, end = c.first[f], c.first[f + 1]
        chances = c.weights[begin:end, t] / max(c.weights[begin:end, t].sum(), 1e-300)
        counts = draw_rows(chances * favour[begin:end], c.strata[f], drawn[f])
        for i in range(end - begin):
            importance[begin + i] = max(chances[i], 1e-100) * draws / max(counts[i], 1)
        for k in range(draws):
            weights[k] *= importance[np.uint64(begin + drawn[f, k])]
            strays[k] += c.strays[np.uint64(begin + drawn[f, k])]
        for a in range(len(odds)):
            for k in range(draws if c.affects[f, a] else 0):
                odds[a, k] *= ratios[np.uint64(begin + drawn[f, k]), a]
    for a in range(len(odds)):
        for k in range(draws):
            total[k] += c.habit[a] * min(odds[a, k], 1.0)
    return _Sample(drawn, importance, weights, odds, total, strays)


@compiled
def _with_lapses(c: Coupling, chance: float) -> float:
    return (1 - c.lapse) * chance + c.lapse / len(c.habit)


@compiled
def _mean_chance(c: Coupling, sample: _Sample, a: int) -> float:
    indifferent, habit, mean = c.habit[a] / c.habit.sum(), c.habit[a], 0.0
    for k in range(len(sample.weights)):
        own = habit * min(sample.odds[a, k], 1.0) / max(sample.total[k], 1e-300)
        mean += sample.weights[k] * (own + c.stray * (sample.strays[k] > 0) * (indifferent - own))
    return _with_lapses(c, mean / sample.weights.sum())


@compiled
def predict(c: Coupling) -> Floats:
    """[a]: the chance that she chooses it."""
    factors, chances = _bearing(c), np.zeros(len(c.habit))
    for t in range(len(c.level)):
        sample = _sample(c, factors, t, np.ones(len(c.weights)))
        for a in range(len(chances)):
            chances[a] += c.weights[0, t] * _mean_chance(c, sample, a)
    return chances


@compiled
def likelihoods(c: Coupling, choice: int) -> tuple[Floats, list[int]]:
    """[i, t]: p(choice | hypothesis, type), for factor 0 and the factors that are listed."""
    factors, result = _bearing(c), np.ones(c.weights.shape)
    indifferent, favour = c.habit[choice] / c.habit.sum(), np.empty(len(c.weights))
    for t in range(len(c.level)):
        # The sample leans towards what explains her choice, lest it miss a rare explanation.
        odds, ratios = c.odds[c.level[t]], c.ratios[c.level[t]]
        for i in range(len(favour)):
            own = min(odds[choice] * ratios[i, choice], 1.0) * indifferent
            favour[i] = np.sqrt(_with_lapses(c, own))
        sample = _sample(c, factors, t, favour)
        marginal, most = _mean_chance(c, sample, choice), 0.0
        for f in factors:
            begin, end = c.first[f], c.first[f + 1]
            given = _given_each(c, sample, ratios[begin:end], f, choice)
            total, mean, square = 1e-100, 0.0, 0.0
            for i in range(begin, end):
                weight, chance = c.weights[i, t], given[i - begin]
                result[i, t] = chance
                total += weight
                mean += weight * chance
                square += weight * chance * chance
            # The sample errs least if the factor with the most influence is summed over exactly.
            variance = square / total - mean * mean / (total * total)
            if variance > most:
                marginal, most = mean / total, variance
        result[0, t] = marginal
    return result, factors


@compiled
def _given_each(c: Coupling, sample: _Sample, ratios: Floats, f: int, choice: int) -> Floats:
    """[i of factor f]: the chance of her choice, with i in place of the one in each draw."""
    begin, drawn, draws = c.first[f], sample.drawn[f].view(np.uint64), len(sample.weights)
    affected = np.flatnonzero(c.affects[f])
    # First take factor f out of each draw.
    odds, rest = np.empty((len(affected), draws)), sample.total.copy()
    chosen, weights, others = np.empty(draws), np.empty(draws), np.empty(draws)
    for n, a in enumerate(affected):
        for k in range(draws):
            odds[n, k] = sample.odds[a, k] / ratios[drawn[k], a]
            rest[k] -= c.habit[a] * min(sample.odds[a, k], 1.0)
    for k in range(draws):
        row = np.uint64(begin) + drawn[k]
        chosen[k] = sample.odds[choice, k] / ratios[drawn[k], choice]
        weights[k] = sample.weights[k] / sample.importance[row]
        others[k] = c.stray * (sample.strays[k] > c.strays[row])
    weights /= weights.sum()
    result, total = np.empty(len(ratios)), np.empty(draws)
    indifferent, habit = c.habit[choice] / c.habit.sum(), c.habit[choice]
    for i in range(len(ratios)):
        for k in range(draws):
            total[k] = max(rest[k], 1e-300)
        for n, a in enumerate(affected):
            ratio, weight = ratios[i, a], c.habit[a]
            for k in range(draws):
                total[k] += weight * min(odds[n, k] * ratio, 1.0)
        ratio, least, mean = ratios[i, choice], c.stray * c.strays[begin + i], 0.0
        for k in range(draws):
            own = min(habit * min(chosen[k] * ratio, 1.0) / total[k], 1.0)
            mean += weights[k] * (own + max(least, others[k]) * (indifferent - own))
        result[i] = _with_lapses(c, mean)
    return result
