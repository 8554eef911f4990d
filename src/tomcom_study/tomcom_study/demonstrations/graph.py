"""From sequences of named steps to one graph, with how sure each of its edges is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.special import betaln, expit

from tomcom_study.demonstrations.model import Constants
from tomcom_study.demonstrations.orders import reduction
from tomcom_study.demonstrations.sampler import precedences, sample_orders
from tomcom_tasks.model.arrays import Bools, Floats, Ints

RARE = 0.25  # no step waits for one that is in less than this share of the sequences
# The prior odds that two steps which seem interchangeable have an order that many get wrong, and
# the Beta(1, RARER) distribution of their share.
SHARED_ODDS, RARER = 1 / 3, 4
LIKELY_EDGE = 0.4  # the expected F1 is highest with a threshold of half of it
AWAITED = 0.9  # the expected number of a step's direct successors from which it gets one


@dataclass(frozen=True)
class Graph:
    steps: list[str]  # as they usually come
    edges: Bools  # [earlier, later], none of which the others imply
    sure: Floats  # [earlier, later]: the posterior chance that the task demands this order
    rare: Bools  # [step]


def learn_graph(sequences: Sequence[Sequence[str]], constants: Constants) -> Graph:
    """The result does not depend on the order of the sequences."""
    steps = _as_they_come(sequences)
    numbers = {step: i for i, step in enumerate(steps)}
    once = _without_repeats([[numbers[step] for step in each] for each in sequences], len(steps))
    rare = np.bincount(np.concatenate(once)) < RARE * len(once)
    votes = precedences(once, len(steps))
    orders = sample_orders(sorted(once), len(steps), constants)
    _add_shared_mistakes(orders, votes)
    orders &= ~rare[:, None]
    # What a third of the people do is taken to be allowed.
    allowed = (votes > 2 * votes.T) & ~rare[:, None]
    if (votes * votes.T).any():
        paths = orders.astype(np.float32)
        direct = (orders & (paths @ paths == 0)).mean(axis=0)
    else:  # nothing shows that any step may move
        direct = reduction(allowed).astype(float)
    return Graph(steps, _choose(direct, allowed), orders.mean(axis=0), rare)


def _as_they_come(sequences: Sequence[Sequence[str]]) -> list[str]:
    places = defaultdict(list)
    for sequence in sequences:
        firsts = dict.fromkeys(sequence)
        for place, step in enumerate(firsts, 1):
            places[step].append(place / (len(firsts) + 1))
    return sorted(places, key=lambda step: (fmean(places[step]), step))


def _without_repeats(sequences: list[list[int]], count: int) -> list[list[int]]:
    """Of a repeated step keep the try that fits the other sequences best, or else the first.

    One person does a step too early and again in its place, and another does it again needlessly.
    """
    tries = [np.bincount(each, minlength=count) for each in sequences]
    singles = [[s for s in each if n[s] == 1] for each, n in zip(sequences, tries, strict=True)]
    votes = precedences(singles, count)
    lead = (votes - votes.T) / (votes + votes.T + 1)  # [a, b]: from -1 to 1, how usually a is first
    result = []
    for sequence, counts in zip(sequences, tries, strict=True):
        fit = np.zeros(count)  # of each step, if it stood here and not at the start
        best: dict[int, tuple[float, int]] = {}
        for time, step in enumerate(sequence):
            if step not in best or fit[step] > best[step][0]:
                best[step] = fit[step], time
            if counts[step] == 1:
                fit += lead[step]
        result.append(sorted(best, key=lambda step: best[step][1]))
    return result


def _add_shared_mistakes(orders: Bools, votes: Ints) -> None:
    """Order two interchangeable steps if one of them comes first too often for chance.

    The sampler takes each run's mistakes for its own, so a false belief that many share looks to it
    like freedom. But steps with the same predecessors and successors would each lead half the time.
    """
    log_odds = betaln(1 + votes.T, RARER + votes) + np.log(RARER * SHARED_ODDS)
    chances = expit(log_odds + np.log(2) * (votes + votes.T))
    random = np.random.default_rng(0)
    for a, b in np.argwhere((votes > 2 * votes.T) & (votes.T > 1)):
        alike = (orders[:, a] == orders[:, b]) & (orders[:, :, a] == orders[:, :, b])
        orders[:, a, b] |= alike.all(axis=1) & (random.random(len(orders)) < chances[a, b])


def _choose(direct: Floats, allowed: Bools) -> Bools:
    """The likeliest edges first, unless they contradict or imply one that is already chosen.

    A step may surely be waited for, while none of the candidates is likely. It gets the likeliest.
    """
    count = len(direct)
    edges, up_to = np.zeros((count, count), bool), np.eye(count, dtype=bool)
    awaited = direct.sum(axis=1) >= AWAITED
    for pair in np.argsort(-direct, axis=None, kind="stable")[: np.count_nonzero(direct)]:
        a, b = divmod(pair, count)
        wanted = direct[a, b] > LIKELY_EDGE or (awaited[a] and not edges[a].any())
        implied = np.outer(up_to[:, a], up_to[b])
        if wanted and allowed[a, b] and not (up_to[a, b] or up_to[b, a] or (implied & edges).any()):
            edges[a, b] = True
            up_to |= implied
    return edges
