"""The counts behind an evaluation, on cases that are small enough to work out by hand."""

from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import bootstrap

from tomcom_inference import Tracker
from tomcom_planner.planner import make_policy
from tomcom_planner.policies.once import OneHintATurn
from tomcom_ros.core.records import HELPER, OFFER, WIZARD
from tomcom_sim.episode.loop import Episode
from tomcom_study.analysis.evaluation.agreement import agreements
from tomcom_study.analysis.evaluation.intervals import ratio
from tomcom_study.analysis.evaluation.roc import (
    ErrorSequence,
    credit_dictation,
    credit_messages,
    in_turns,
)
from tomcom_study.analysis.evaluation.shadow import RANGES, Shadow
from tomcom_tasks import load_task

CHAINS = [ErrorSequence("recipe", [3, 5, 8]), ErrorSequence("slip", [10])]
TELLS = {"card": ["recipe"], "flash": ["place"]}


@pytest.mark.parametrize(
    ("messages", "strict", "lenient"),  # prevented, messages, needless, needless without repeats
    [
        ([], (0, 0, 0, 0), (0, 0, 0, 0)),
        ([(4, "card")], (2, 1, 0, 0), (2, 1, 0, 0)),
        ([(2, "card")], (3, 1, 0, 0), (3, 1, 0, 0)),
        ([(0, "card")], (0, 1, 1, 1), (0, 1, 1, 1)),
        ([(4, "flash")], (0, 1, 1, 1), (2, 1, 0, 0)),
        ([(9, "card"), (10, "card")], (0, 2, 2, 1), (0, 2, 2, 1)),
    ],
)
def test_a_message_is_credited_with_the_later_errors_of_its_sequence(messages, strict, lenient):
    assert credit_messages(CHAINS, messages, TELLS) == strict
    assert credit_messages(CHAINS, messages, None) == lenient


@pytest.mark.parametrize(
    ("k", "prevented", "dictated"),
    # With k = 1, the errors at 3, 8 and 10 each set it off. The last has one press left.
    [(1, 1, 3), (2, 2, 3), (5, 2, 6)],
)
def test_dictation_prevents_the_next_errors_only(k, prevented, dictated):
    assert credit_dictation(CHAINS, k, 12)[:3] == (prevented, dictated, dictated - prevented)


def test_saying_the_same_twice_in_a_turn_counts_once():
    said = [(0, "a"), (2, "a"), (3, "a"), (3, "b"), (5, "a")]
    assert in_turns([2, 5], said) == [(0, "a"), (1, "a"), (1, "b"), (2, "a")]


def test_agreement_with_a_wizard_grows_with_the_window():
    shown = [(2, "a", WIZARD), (5, OFFER, HELPER), (8, "b", WIZARD)]
    hints = [SimpleNamespace(step=step, hint=hint, source=source) for step, hint, source in shown]
    run = SimpleNamespace(presses=range(1, 10), hints=hints, planned=[(3, "a"), (8, "a")])
    found = {(each.match, each.window): each for each in agreements(run)}
    assert [found["any hint", window].matched for window in (0, 1)] == [1, 2]
    assert [found["same hint", window].matched for window in (0, 1, 5)] == [0, 1, 1]
    # The planner spoke in 2 of 10 turns, and each of 2 hints could have fallen on one.
    assert found["any hint", 0].by_chance == pytest.approx(0.4)


def test_intervals_agree_with_scipys_bootstrap_of_participants():
    random = np.random.default_rng(1)
    actions = random.integers(50, 300, 20).astype(float)
    errors = random.binomial(actions.astype(int), random.uniform(0, 0.3, 20)).astype(float)
    expected = bootstrap(
        (errors, actions),
        lambda above, below, axis: above.sum(axis) / below.sum(axis),
        paired=True,
        method="percentile",
        random_state=random,
    ).confidence_interval
    assert ratio(errors, actions) == pytest.approx(
        (errors.sum() / actions.sum(), *expected), abs=0.004
    )


def test_one_participant_gives_no_interval():
    value, *interval = ratio(np.array([1.0]), np.array([4.0]))
    assert value == 0.25 and np.isnan(interval).all()


@pytest.mark.parametrize("policy", RANGES)
def test_skipping_silent_steps_says_what_asking_at_each_setting_says(policy):
    task = load_task("sushi")
    parameters = task.parameters.changed({"policy": "none", "seed": 2})
    key, values = RANGES[policy]
    each = [parameters.changed({"policy": policy, key: value}) for value in values]
    shadow, tracker = Shadow(policy, parameters, values), Tracker(task, parameters)
    asked = [[] for _ in values]
    turns = [OneHintATurn() for _ in values]
    for evidence in islice(Episode(task, parameters, "muddled").evidence(), 45):
        situation = tracker.update(evidence)
        shadow.update(situation)
        for said, setting, turn in zip(asked, each, turns, strict=True):
            if hint := turn.allowed(evidence, make_policy(policy).decide(situation, setting)).hint:
                said.append((evidence.step, hint))
    assert len(asked[0]) > len(asked[-1])
    assert [said.messages for said in shadow.said] == asked
