"""How likely an order is, and how likely the demonstrations are if it is the task's.

See docs/reference/demonstrations.md.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from tomcom_study.demonstrations.orders import ANCESTORS, PARENTS, SEQUENCE
from tomcom_tasks.model.arrays import Floats, Ints, compiled
from tomcom_tasks.model.bits import lowest, size

# The styles in which people choose among the open steps. In the first, each right sequence is
# about equally likely. In the others, a step that her last one opened has this weight, others 1.
EVEN_SEQUENCES = 0.0
STYLES = (EVEN_SEQUENCES, 1.0, 4.0, 16.0)
STYLE_PRIOR = (0.97, 0.01, 0.01, 0.01)
FORWARD, BACKWARD = range(2)


class Constants(NamedTuple):
    """docs/results/real-people.md says how they were chosen."""

    # What the prior charges an order, in nats.
    end: float = 2.5  # for a step that none waits for
    twin: float = 1.5  # for a step that waits for the same steps as another
    fork: float = 5.0  # for each further set of steps in which a step is waited for
    # A rarer kind of task branches freely. Its ends and forks cost this share of the above, and
    # the kind itself this much times the square of the number of steps.
    branching: tuple[float, float] = (0.3, 0.04)
    # Equally likely populations: the share of careful runs, and the chance that a choice in such a
    # run breaks the order. In a careless run, that chance has this Beta distribution.
    populations: tuple[tuple[float, float], ...] = (
        (0.3, 0.003),
        (0.65, 0.003),
        (0.999, 0.0005),
        (0.97, 0.05),
    )
    careless: tuple[float, float] = (3.0, 10.0)


class Data(NamedTuple):
    """The demonstrations, in which no step stands twice, as the kernels read them."""

    steps: Ints  # [direction, demonstration, time], padded
    times: Ints  # [direction, demonstration, step], or -1 if it was skipped
    lengths: Ints  # [demonstration]
    log_care: Floats  # [population, choices that could break the order, those that did]
    costs: tuple[float, float, float, float, float]  # end, twin, fork and branching


def data_of(sequences: Sequence[Sequence[int]], count: int, constants: Constants) -> Data:
    steps, times = np.full((2, 2, len(sequences), count), -1)
    for i, sequence in enumerate(sequences):
        for direction, listed in enumerate((list(sequence), list(sequence)[::-1])):
            steps[direction, i, : len(listed)] = listed
            times[direction, i, listed] = range(len(listed))
    choices, broken = np.mgrid[: count + 1, : count + 1]
    kept, (a, b) = np.maximum(choices - broken, 0), constants.careless
    careless = np.exp(betaln(a + broken, b + kept) - betaln(a, b))
    care = [
        share * slip**broken * (1 - slip) ** kept + (1 - share) * careless
        for share, slip in constants.populations
    ]
    costs = constants.end, constants.twin, constants.fork, *constants.branching
    lengths = np.array([len(sequence) for sequence in sequences])
    return Data(steps, times, lengths, np.log(care), costs)


@compiled
def log_prior(order: Ints, data: Data) -> float:
    """Up to a constant. It favours steps that open together, and mostly threads that merge."""
    count = order.shape[1]
    twins = edges = awaited = 0
    for step in range(count):
        parents, same = order[PARENTS, step], 0
        while order[PARENTS, same] != parents:
            same += 1
        if parents and same < step:
            twins += 1
        else:
            edges += size(parents)
            awaited |= parents
    end, twin, fork, share, rarity = data.costs
    untidy = end * (count - size(awaited) - 1) + fork * (edges - size(awaited))
    return float(np.logaddexp(-untidy, -share * untidy - rarity * count**2) - twin * twins)


@compiled
def _reverse(order: Ints, turned: Ints) -> None:
    """Write the opposite order into `turned`, which holds zeros."""
    count = order.shape[1]
    for step in range(count):
        turned[SEQUENCE, step] = order[SEQUENCE, count - 1 - step]
        for row in range(SEQUENCE):
            earlier = order[row, step]
            while earlier:
                turned[row, lowest(earlier)] |= 1 << step
                earlier &= earlier - 1


@compiled
def _share_of_mistakes(order: Ints, opens: Ints, left: int, time: int, step: int) -> float:
    """That a mistake picks this blocked step: the fewer are left before it, the likelier."""
    total, others = 0.0, left
    while others:
        if opens[lowest(others)] > time:
            total += 1 / size(order[ANCESTORS, lowest(others)] & left) ** 2
        others &= others - 1
    return 1 / size(order[ANCESTORS, step] & left) ** 2 / total


@compiled
def log_likelihood(order: Ints, style: float, data: Data) -> float:
    """Of the demonstrations' sequences, given which steps each of them holds.

    Each choice is of an open step or, by mistake, of a blocked one. A step is open once its parents
    are done, even if they were early; a skipped one is passed as soon as it opens.

    Sequences are equally likely if, read backwards, each step is chosen in proportion to the number
    of steps that lead up to it, itself included. That is exact where threads only merge.
    """
    count, direction, thread = order.shape[1], FORWARD, style
    work = np.zeros((5, count + 1), np.int64)
    weights, opens, passed, opening, opening_weight = work[0], work[1], work[2], work[3], work[4]
    for step in range(count):
        weights[step] = 1 + (size(order[ANCESTORS, step]) if style == EVEN_SEQUENCES else 0)
    if style == EVEN_SEQUENCES:
        turned = np.zeros((3, count), np.int64)
        _reverse(order, turned)
        order, direction, thread = turned, BACKWARD, 1.0
    total, by_population = 0.0, np.zeros(len(data.log_care))
    for run in range(len(data.lengths)):
        length, left = data.lengths[run], 0
        for time in range(length + 1):
            opening[time] = opening_weight[time] = 0
        for i in range(count):
            step = order[SEQUENCE, i]
            parents, time, done = order[PARENTS, step], 0, data.times[direction, run, step]
            while parents:
                time = max(time, passed[lowest(parents)])
                parents &= parents - 1
            opens[step], passed[step] = time, time if done < 0 else done + 1
            if done >= 0:
                left |= 1 << step
            if done >= time:
                opening[time] += 1
                opening_weight[time] += weights[step]

        chance, open_count, open_weight, choices, broken = 1.0, 0, 0, 0, 0
        for time in range(length):
            step = data.steps[direction, run, time]
            open_count += opening[time]
            open_weight += opening_weight[time]
            choices += open_count < length - time
            if opens[step] <= time:
                own = weights[step] * (thread if opens[step] == time else 1.0)
                chance *= own / (open_weight + (thread - 1) * opening_weight[time])
                open_count -= 1
                open_weight -= weights[step]
            else:
                chance *= _share_of_mistakes(order, opens, left, time, step)
                broken += 1
            left &= ~(1 << step)
        total += log(chance)
        for population in range(len(by_population)):
            by_population[population] += data.log_care[population, choices, broken]
    care = -np.inf
    for each in by_population:
        care = np.logaddexp(care, each)
    return total + care - log(len(by_population))
