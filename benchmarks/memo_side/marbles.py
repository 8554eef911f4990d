"""The problem of benchmarks/peer.py in memo. It runs in memo's own environment.

Reads a problem as JSON, and prints the posteriors and the time of each of two formulations.
A belief is a number whose digits, to the base `boxes`, are the boxes of the marbles.
"""

import json
import sys
from time import process_time

import jax
import jax.numpy as np
from memo import memo

# Each answer is awaited at once, so handing the work to another thread would only cost time.
jax.config.update("jax_cpu_enable_async_dispatch", False)

problem = json.load(sys.stdin)
BOXES, MARBLES = problem["boxes"], problem["marbles"]
NOTICE, RATIONALITY, LAPSE = problem["notice"], problem["rationality"], problem["lapse"]
Belief, Box, Action = np.arange(BOXES**MARBLES), np.arange(BOXES), np.arange(BOXES + 1)
UNIT = BOXES ** np.arange(MARBLES)
PLACES = Belief[:, None] // UNIT % BOXES  # [belief, marble]
COUNTS = (PLACES[:, :, None] == Box).sum(axis=1)
VALUES = np.column_stack([COUNTS, COUNTS.max(axis=1) - 1]).astype(float)  # the last is waiting
IN_BOX = (PLACES[:, :, None] == Box).reshape(len(Belief), -1).astype(float)


@jax.jit
def at(array, index):
    return array[index]


@jax.jit
def value(belief, action):
    return VALUES[belief, action]


@jax.jit
def put(belief, marble, box):
    return belief + (box - PLACES[belief, marble]) * UNIT[marble]


@memo
def choice[b: Belief, a: Action]():
    she: knows(b)
    she: chooses(a in Action, wpp=exp({RATIONALITY} * value(b, a)))
    return (1 - {LAPSE}) * Pr[she.a == a] + {LAPSE} / ({BOXES} + 1)


# Like tomcom's values, this table is made before the clock starts.
CHOICE = choice().T


@memo
def after_press[b: Belief](prior: ..., likelihood: ...):
    observer: knows(b)
    observer: thinks[she : given(b in Belief, wpp=at(prior, b))]
    observer: observes_event(wpp=at(likelihood, she.b))
    return observer[Pr[she.b == b]]


@memo
def after_move[b: Belief](prior: ..., marble, box):
    she: given(old in Belief, wpp=at(prior, old))
    return E[{NOTICE} * (put(she.old, marble, box) == b) + (1 - {NOTICE}) * (she.old == b)]


@memo
def after_move_by_hand[b: Belief](prior: ..., marble, box):
    """Only beliefs that differ from b in this marble can lead to b, so only they are summed."""
    she: knows(b)
    she: given(old in Box, wpp=1)
    return (1 - {NOTICE}) * at(prior, b) + {NOTICE} * (put(b, marble, box) == b) * {BOXES} * E[
        at(prior, put(b, marble, she.old))
    ]


def after_press_by_hand(prior, likelihood):
    """Bayes' rule, without the table of all pairs of beliefs that `Pr[she.b == b]` sums."""
    return prior * likelihood / (prior @ likelihood)


def solve(move, press):
    """The belief in each marble's box after each step, and the least time for each game."""

    def with_marginals(update):
        # One compiled call for a step, which also removes memo's checks of its arguments.
        return jax.jit(lambda *given: (joint := update(*given), joint @ IN_BOX))

    moved = with_marginals(move)
    pressed = with_marginals(lambda prior, action: press(prior, CHOICE[action]))
    start = (Belief == 0).astype(float)
    numbers = [np.array(i) for i in range(max(MARBLES, len(Action)))]  # already on the device

    def follow(game):
        joint, answers = start, []
        for marble, box, action in game:
            joint, marginals = moved(joint, numbers[marble], numbers[box])
            answers.append(marginals.block_until_ready())
            joint, marginals = pressed(joint, numbers[action])
            answers.append(marginals.block_until_ready())
        return answers

    def seconds(game):
        began = process_time()
        follow(game)
        return process_time() - began

    posteriors = [np.stack(follow(game)).tolist() for game in problem["games"]]  # and compiles
    times = [min(seconds(game) for _ in range(problem["repeats"])) for game in problem["games"]]
    return {"posteriors": posteriors, "seconds": sum(times)}


results = {
    "memo": solve(after_move, after_press),
    "memo_by_hand": solve(after_move_by_hand, after_press_by_hand),
}
json.dump(results, sys.stdout)
