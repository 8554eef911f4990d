"""Offers of help, after Görür, Rosman, Hoffman and Albayrak (2017).

Shows the published trace, the accuracy on sampled sequences, and the comparison that the paper
proposed, on simulated people. Exits with 1 unless the trace is reproduced, the filter beats a
guess without memory, and on each task an unwilling person gets at most a quarter of the offers of
"always", a stuck one is helped in 90% of episodes, and the gain over "always" is at least 90% of
that of the strongest baseline, "features".
"""

import argparse
import sys
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from _arrays import Floats
from _verdict import verdict
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_inference.action_states.hmm import STATES, Hmm
from tomcom_inference.action_states.model import parse_model
from tomcom_ros import InputError
from tomcom_ros.core.records import OFFER
from tomcom_sim.episode.loop import Episode
from tomcom_sim.people.stalling import Stuck
from tomcom_study.analysis.evaluation.intervals import ratio
from tomcom_tasks import Task, load_task

TRACE = (
    ((0, 0, -1, 0), "not_ready"),
    ((0, 0, 1, 0), "in_progress"),
    ((0, 0, 1, 0), "in_progress"),
    ((0, 0, 1, 0), "help_needed"),
    ((0, -1, 0, 0), "aborted"),
)
PUBLISHED_ACCURACY = 0.94
EPISODES = {"fetch": 100, "grid_world": 40, "sushi": 20}
PEOPLE = ("stuck", "engaged", "unwilling")
POLICIES = ("states", "features", "always")
MOST_OFFERS, LEAST_HELPED, LEAST_GAIN = 0.25, 0.9, 0.9
MODEL = parse_model("")


class Score(NamedTuple):
    """Of one episode."""

    spells: int  # in which she had stopped
    helped: int  # those that the robot ended
    offers: int
    unwanted: int  # offers that came while she was not both stuck and willing
    reward: float  # the task's, net of idle turns and hint costs, plus approval and disapproval


def shows_trace(hmm: Hmm) -> bool:
    print("The published trace\n  t  features       published    estimated")
    filtered = hmm.filtered(np.array([features for features, _ in TRACE]))
    for t, ((features, state), chances) in enumerate(zip(TRACE, filtered, strict=True), 1):
        print(f"  {t}  {features!s:15}{state:13}{STATES[chances.argmax()]} ({chances.max():.0%})")
    return [STATES[i] for i in filtered.argmax(axis=1)] == [state for _, state in TRACE]


def beats_guessing(hmm: Hmm, seed: int) -> bool:
    """The baseline names the commonest state for each set of features, in these very samples."""
    states, features = hmm.sample(100, 100, np.random.default_rng(seed))
    right = (hmm.filtered(features).argmax(axis=-1) == states).mean(axis=0)
    print(
        f"\nStates recovered on 100 sampled sequences of length 100: {interval(100 * right, 1)}%; "
        f"published: {PUBLISHED_ACCURACY:.0%}.\nThe sequences come from the model itself, so this "
        "shows only self-consistency, and the paper's matrices are unpublished."
    )
    kinds = np.unique(features.reshape(states.size, -1), axis=0, return_inverse=True)[1]
    guessed = pd.crosstab(kinds.ravel(), states.ravel()).max(axis=1).sum() / states.size
    print(f"The best guess from the present features alone: {guessed:.1%}.")
    return bool(right.mean() > guessed)


def play(task: Task, person: str, policy: str, seed: int) -> Score:
    settings = {"offers": True, "offer_policy": policy, "policy": "none", "seed": seed}
    episode = Episode(task, task.parameters.changed(settings), person)
    her, outcome, hints = episode.person, episode.outcome, episode.trace.hints
    assert isinstance(her, Stuck)
    unwanted = counted = 0
    for _ in episode.evidence():
        if not (her.in_spell and her.WANTS_HELP):
            unwanted += sum(hint.name == OFFER for hint in hints[counted:])
        counted = len(hints)
    replies = outcome.accepted * MODEL.rewards.approval
    replies += outcome.declined * MODEL.rewards.disapproval
    return Score(her.spells, her.helped, outcome.offers, unwanted, outcome.reward + replies)


def interval(values: Floats, digits: int, per: Floats | None = None) -> str:
    mean, low, high = ratio(values, np.ones(len(values)) if per is None else per)
    return f"{mean:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"


def compare(name: str, task: Task, seeds: range) -> dict[str, bool]:
    scores = {
        (person, policy): pd.DataFrame([play(task, person, policy, seed) for seed in seeds])
        for person, policy in tqdm(list(product(PEOPLE, POLICIES)), name, leave=False, disable=None)
    }

    def column(person: str, policy: str, name: str) -> Floats:
        return np.asarray(scores[person, policy][name], float)

    print(f"\n{name}: means of {len(seeds)} episodes, with 95% intervals")
    print(f"  {'':20}{'spells helped (%)':19}{'offers':25}{'unwanted offers':25}reward")
    for person, policy in scores:
        spells, helped, offers, unwanted, reward = (
            column(person, policy, n) for n in Score._fields
        )
        share = interval(100 * helped, 0, spells) if person == "stuck" else ""
        figures = f"{interval(offers, 2):25}{interval(unwanted, 2):25}{interval(reward, 1)}"
        print(f"  {person:10}{policy:10}{share:19}{figures}")
    for person in PEOPLE:
        gain = column(person, "states", "reward") - column(person, "features", "reward")
        print(f"  Reward of states over features, {person}: {interval(gain, 1)}")
    ours, always = (column("unwilling", policy, "offers") for policy in ("states", "always"))
    helped, spells = (column("stuck", "states", n) for n in ("helped", "spells"))
    print(
        f"  The unwilling get {interval(100 * ours, 1, always)}% of the offers of always.\n"
        f"  The stuck are helped in {interval(np.where(helped > 0, 100.0, 0.0), 0)}% of episodes, "
        f"and in each of their spells in {interval(np.where(helped == spells, 100.0, 0.0), 0)}%."
    )
    states, features, baseline = (
        sum(column(person, policy, "reward").sum() for person in PEOPLE) for policy in POLICIES
    )
    return {
        f"{name}: the unwilling are spared": bool(ours.sum() <= MOST_OFFERS * always.sum()),
        f"{name}: the stuck are helped": bool((helped > 0).mean() >= LEAST_HELPED),
        f"{name}: near the reward of features": states - baseline
        >= LEAST_GAIN * (features - baseline),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1000, help="of the first episode")
    parser.add_argument("--task", action="append", help=f"default: {', '.join(EPISODES)}")
    parser.add_argument("--episodes", type=int, help="for each person and policy")
    options = parser.parse_args()
    if options.seed < 0 or (options.episodes is not None and options.episodes < 2):
        parser.error("Give a seed from 0 on, and at least 2 episodes.")
    try:
        tasks = {name: load_task(name) for name in options.task or EPISODES}
    except InputError as error:
        parser.error(str(error))
    threadpool_limits(1, "blas")
    claims = {
        "the published trace": shows_trace(MODEL.hmm),
        "the filter beats a guess without memory": beats_guessing(MODEL.hmm, options.seed),
    }
    print("\nSimulated people, who are no evidence about real ones. The hint policy is none.")
    for name, task in tasks.items():
        count = options.episodes or EPISODES.get(name, 40)
        claims |= compare(name, task, range(options.seed, options.seed + count))
    return verdict(claims)


if __name__ == "__main__":
    sys.exit(main())
