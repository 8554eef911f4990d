"""Drawing orders from their posterior, by Metropolis-Hastings with a Gibbs step for the style."""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from tomcom_study.demonstrations.model import (
    STYLE_PRIOR,
    STYLES,
    Constants,
    Data,
    data_of,
    log_likelihood,
    log_prior,
)
from tomcom_study.demonstrations.orders import (
    ANCESTORS,
    PARENTS,
    complete,
    matrices,
    order_of,
    union,
)
from tomcom_tasks.model.arrays import Bools, Floats, Ints, compiled
from tomcom_tasks.model.bits import lowest, size

# Each move is its own inverse. A proposal draws one of these, and two steps.
TOGGLE_PAIR, TOGGLE_EDGE, MOVE_TAIL, MOVE_HEAD, SWAP = range(5)
MOVES = np.array([*[TOGGLE_PAIR] * 3, *[TOGGLE_EDGE] * 2, MOVE_TAIL, MOVE_HEAD, SWAP])
WARM_UP, KEPT = 40, 80  # sweeps of a chain
PROPOSALS = 2  # in a sweep, for each pair of steps
# Many demonstrations make a chain slow, but they also leave few orders to choose from.
FEWEST_CHAINS, MOST_CHAINS, RUNS_IN_ALL_CHAINS = 2, 16, 240


def precedences(sequences: Sequence[Sequence[int]], count: int) -> Ints:
    """[a, b]: in how many sequences a comes before b."""
    counts = np.zeros((count, count), np.int64)
    for sequence in sequences:
        counts[np.ix_(sequence, sequence)] += ~np.tri(len(sequence), dtype=bool)
    return counts


def sample_orders(sequences: Sequence[Sequence[int]], count: int, constants: Constants) -> Bools:
    """[sample, earlier, later]. No order has an edge that most of the sequences go against.

    The chains start sooner if the steps are numbered as they usually come.
    """
    data, votes = data_of(sequences, count, constants), precedences(sequences, count)
    forbidden = (1 << np.arange(count)) @ (votes < votes.T)
    start = order_of(np.triu(votes > 3 * votes.T))
    chains = np.clip(RUNS_IN_ALL_CHAINS // len(sequences), FEWEST_CHAINS, MOST_CHAINS)
    samples = [each for seed in range(chains) for each in _chain(start, data, forbidden, seed)]
    return matrices(np.array(samples))


def _chain(start: Ints, data: Data, forbidden: Ints, seed: int) -> Iterator[Ints]:
    """The ancestors after each sweep. During the warm-up, the likelihood is phased in."""
    random, order, count = np.random.default_rng(seed), start.copy(), start.shape[1]
    length = PROPOSALS * count**2
    powers = np.geomspace(min(0.3, 4 / len(data.lengths)), 1, WARM_UP)
    for sweep, power in enumerate([*powers, *[1.0] * KEPT]):
        fits = np.array([log_likelihood(order, style, data) for style in STYLES])
        logits = power * fits + np.log(STYLE_PRIOR)
        style = STYLES[np.argmax(logits + random.gumbel(size=len(STYLES)))]
        draws = random.integers([len(MOVES), count, count, 2**30], size=(length, 4))
        draws[:, 0] = MOVES[draws[:, 0]]
        _sweep(order, style, power, data, forbidden, draws, random.exponential(size=length))
        if sweep >= WARM_UP:
            yield order[ANCESTORS].copy()


@compiled
def _sweep(
    order: Ints, style: float, power: float, data: Data, forbidden: Ints, draws: Ints, slack: Floats
) -> None:
    """Change `order`. A proposal is accepted if it loses no more nats than its `slack`."""
    score = log_prior(order, data) + power * log_likelihood(order, style, data)
    proposal, count = order.copy(), order.shape[1]
    for i in range(len(draws)):
        odds = _propose(order, proposal, draws[i, 0], draws[i, 1], draws[i, 2], draws[i, 3])
        for step in range(count):
            if proposal[PARENTS, step] & forbidden[step]:
                odds = 0.0
        if odds and complete(proposal):
            new = log_prior(proposal, data) + power * log_likelihood(proposal, style, data)
            if new + log(odds) + slack[i] > score:
                score = new
                for row in range(len(order)):
                    for step in range(count):
                        order[row, step] = proposal[row, step]


@compiled
def _propose(order: Ints, proposal: Ints, move: int, a: int, b: int, pick: int) -> float:
    """Write the proposal's parents. Gives the Hastings ratio, or 0 if the move does not apply."""
    count, parents, ancestors = order.shape[1], proposal[PARENTS], proposal[ANCESTORS]
    if a == b:
        return 0.0
    for step in range(count):
        parents[step], ancestors[step] = order[PARENTS, step], order[ANCESTORS, step]
    if move == TOGGLE_PAIR:  # a before b, and every other pair stays as it is
        ancestors[b] ^= 1 << a
        for step in range(count):
            implied = union(ancestors, ancestors[step])
            if implied & ~ancestors[step] or implied >> step & 1:
                return 0.0
            parents[step] = ancestors[step] & ~implied
    elif move == TOGGLE_EDGE:  # with all that it implies
        parents[b] ^= 1 << a
    elif move == SWAP:
        parents[a], parents[b] = parents[b], parents[a]
        for step in range(count):
            if (parents[step] >> a ^ parents[step] >> b) & 1:
                parents[step] ^= 1 << a | 1 << b
    else:  # one end of an edge into b goes to a
        edges = rest = parents[b]
        if not edges:
            return 0.0
        for _ in range(pick % size(edges)):
            rest &= rest - 1
        tail = lowest(rest)
        source, target = (a, b) if move == MOVE_TAIL else (tail, a)
        if parents[target] >> source & 1:
            return 0.0
        parents[b] ^= 1 << tail
        parents[target] |= 1 << source
        return size(edges) / size(parents[target])
    return 1.0
