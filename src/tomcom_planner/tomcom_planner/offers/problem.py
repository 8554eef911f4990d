"""Whether to wait, offer or help with the step that is due, as a POMDP.

Its state is the step's action state, and whether she wants help. Help is unwanted in
`help_needed` without that wish. Her intention is unknown in `aborted`, `ready` and `not_ready`.
"""

from functools import lru_cache

import numpy as np

from tomcom_inference.action_states.hmm import DONE, HELP_NEEDED, LOWEST, SIZES, STATES, Hmm
from tomcom_inference.action_states.model import OfferModel
from tomcom_ros.core.records import ACCEPTED, DECLINED, IGNORED
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.pomdp.model import Pomdp

ACTIONS = ("wait", "offer", "help")
WAIT, ASK, HELP = range(len(ACTIONS))
# The states: each action state before `done` with the wish for help, then without, then these two.
WILLING, UNWILLING = np.arange(DONE), DONE + np.arange(DONE)
AGREED, FINISHED = 2 * DONE, 2 * DONE + 1
COUNT = FINISHED + 1
# The observations: these, and then the sensor's readings.
REPLIES = (ACCEPTED, DECLINED, IGNORED)

# The chance that she accepts in each action state, if she wants help when she needs it.
ACCEPTS = np.array([0.1, 0.1, 0.2, 0.95, 0.03])
ANSWERS = 0.7  # the chance that she says so if she does not accept
CHANGE_OF_MIND = 0.01  # the chance, at each evidence, that her wish is drawn anew
SAMPLED_SEQUENCES, SAMPLED_LENGTH = 500, 100


@lru_cache(maxsize=8)
def confusion(hmm: Hmm) -> Floats:
    """[state, estimate]: p(the filter's likeliest state | true state), on sampled sequences."""
    states, features = hmm.sample(SAMPLED_LENGTH, SAMPLED_SEQUENCES, np.random.default_rng(0))
    counts = np.ones((len(STATES), len(STATES)))
    np.add.at(counts, (states, hmm.filtered(features).argmax(axis=-1)), 1)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def symbols(hmm: Hmm) -> Floats:
    """[state, symbol]: p(each of the 36 combinations of raw features | state)."""
    chances = hmm.likelihood(np.array(list(np.ndindex(SIZES))) + LOWEST).T
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def problem(model: OfferModel, sensor: Floats, acceptance: float) -> Pomdp:
    """`sensor` is p(reading | action state). `acceptance` is the chance that she wants help."""
    hmm, payoffs, wish = model.hmm, model.rewards, np.array([acceptance, 1 - acceptance])
    transitions = np.tile(np.eye(COUNT), (len(ACTIONS), 1, 1))
    observations = np.zeros((len(ACTIONS), COUNT, len(REPLIES) + sensor.shape[1]))
    rewards = np.zeros((len(ACTIONS), COUNT))

    wish_transitions = (1 - CHANGE_OF_MIND) * np.eye(2) + CHANGE_OF_MIND * wish
    transitions[WAIT, :AGREED, :AGREED] = np.kron(wish_transitions, hmm.transitions[:DONE, :DONE])
    transitions[WAIT, :AGREED, FINISHED] = np.tile(hmm.transitions[:DONE, DONE], 2)
    observations[WAIT, :, len(REPLIES) :] = sensor[[*WILLING, *WILLING, HELP_NEEDED, DONE]]
    rewards[:, [WILLING[HELP_NEEDED], UNWILLING[HELP_NEEDED], AGREED]] = payoffs.stuck
    rewards[WAIT, :AGREED] += payoffs.goal * transitions[WAIT, :AGREED, FINISHED]

    # An offer lasts until her answer. Once she has said no, she does not want another.
    transitions[ASK, WILLING, AGREED] = ACCEPTS
    transitions[ASK, WILLING, UNWILLING] = (1 - ACCEPTS) * ANSWERS
    transitions[ASK, WILLING, WILLING] = (1 - ACCEPTS) * (1 - ANSWERS)
    observations[ASK, AGREED, REPLIES.index(ACCEPTED)] = 1
    observations[ASK, [*UNWILLING, FINISHED], REPLIES.index(DECLINED)] = ANSWERS
    observations[ASK, :, REPLIES.index(IGNORED)] = 1 - observations[ASK].sum(axis=1)
    replies = transitions[ASK, :AGREED] @ observations[ASK, :, : len(REPLIES)]
    rewards[ASK, :AGREED] += replies @ [payoffs.approval, payoffs.disapproval, payoffs.no_answer]

    # Help to which she has not agreed only annoys her, so the best plan never gives it.
    transitions[HELP], observations[HELP] = transitions[WAIT], observations[WAIT]
    transitions[HELP, AGREED] = np.eye(COUNT)[FINISHED]
    rewards[HELP, :AGREED] = rewards[WAIT, :AGREED] + payoffs.disapproval
    rewards[HELP, AGREED] = payoffs.goal

    begun = hmm.start[:DONE] + 1e-9  # a step that is due is not done, whatever the file says
    start = np.append(np.kron(wish, begun / begun.sum()), [0, 0])
    return Pomdp(transitions, observations, rewards, payoffs.discount, start, action_names=ACTIONS)
