"""The bank in factors, against plain loops and against the bank that holds every combination."""

import json
from itertools import product
from math import log, prod

import numpy as np
import pytest
from many_rules import line, line_text
from plain_person import PlainPerson
from tiny_tasks import PLAIN, Script, random_run, track

from tomcom_inference import look_back
from tomcom_inference.belief.warm_up import _may_become_many
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task, parse_task

SPLIT, WHOLE = {"hypotheses": 32}, {"hypotheses": 100_000}


def play(task, actions):
    script = Script(task)
    for action in actions.split():
        script.human(action)
    return script.evidence


def false_chances(situation):
    """Of each step's rule."""
    rules = [each for each in situation.belief().aspects if each.name.startswith("rule")]
    return np.array([each.probabilities[1] for each in rules])


@pytest.mark.parametrize(("width", "hidden"), [(1, False), (10, True)])
def test_each_of_30_rules_stays_at_its_prior_until_her_choice_depends_on_it(width, hidden):
    task, prior = line(30, width, hidden=hidden), 0.95 * 0.25
    evidence = play(task, " ".join(f"a{i}" for i in range(29)))
    for done, situation in enumerate(track(task, evidence)):
        false = false_chances(situation)
        assert false[done + width :] == pytest.approx(prior, abs=1e-9)
        assert false[done:] == pytest.approx(prior, abs=0.015)  # "something else" gives way
        assert (false[:done] < 0.02).all()


def test_each_of_30_rules_is_found_and_named_as_the_cause():
    task = line(30, 10, hidden=True)
    evidence = play(task, " ".join(f"b{i}" for i in range(10)))
    for i, situation in enumerate(track(task, evidence)[1:]):
        assert false_chances(situation)[i] > 0.8
    causes = [press.cause for press in look_back(task, task.parameters, evidence)]
    assert [(cause.aspect, cause.value) for cause in causes] == [
        (f"rule{i}", "b") for i in range(10)
    ]
    for i in range(10, 30):
        right = " ".join(f"a{n}" for n in range(i % 10, i, 10))
        assert false_chances(track(task, play(task, f"{right} b{i}"))[-1])[i] > 0.8


@pytest.mark.parametrize(
    ("sizes", "ordered", "actions", "error"),
    [
        ((6, 1), False, "b0 a0 a1 b2 b2 a2 b3", 1e-9),
        ((6, 6), False, "b0 a0 a1 b2 b2 a2 b3", 1e-3),
        ((4, 2), True, "a2 a0 b1 a3 a1 b2 a2", 0.06),
    ],
)
def test_the_factors_stay_near_the_posterior_over_all_combinations(sizes, ordered, actions, error):
    task = line(*sizes, ordered=ordered)
    situations = track(task, play(task, actions), heed_outcome=0, **SPLIT, **PLAIN)
    person, rules = PlainPerson(task, situations[0].model.parameters), np.flatnonzero(task.fixed)
    beliefs = np.array(list(product((0, 1), repeat=len(rules))))
    chances = np.array([prod((0.75, 0.25)[value] for value in each) for each in beliefs])
    assert situations[0].posterior.latents.split
    for situation in situations[1:]:
        states = np.tile(situation.seen.before, (len(beliefs), 1))
        states[:, rules] = beliefs
        chances *= [person.likelihood({tuple(x): 1}, situation.seen) for x in states.tolist()]
        assert situation.posterior.surprise == pytest.approx(-log(chances.sum()), abs=4 * error)
        chances /= chances.sum()
        found = [situation.belief_in(j)[1] for j in rules]
        assert found == pytest.approx(chances @ beliefs, abs=error)


def errors(task, evidence, **settings):
    """[evidence]: the largest error in a marginal, in a prediction, and in hindsight."""
    split, whole = (track(task, evidence, **cap, **settings) for cap in (SPLIT, WHOLE))
    assert split[-1].posterior.latents.split and not whole[-1].posterior.latents.split
    pairs = list(zip(split, whole, strict=True))
    runs = (
        look_back(task, task.parameters.changed(c | settings), evidence) for c in (SPLIT, WHOLE)
    )
    return (
        [abs(a.posterior.mean - b.posterior.mean).max() for a, b in pairs],
        [abs(a.prediction - b.prediction).max() for a, b in pairs if not a.done],
        [abs(a._held.mean - b._held.mean).max() for a, b in zip(*runs, strict=True)],
    )


@pytest.mark.parametrize(
    ("sizes", "keys", "largest"),
    [
        ((6, 1), {}, 1e-4),
        ((6, 6), {}, 0.02),
        ((4, 2), {"ordered": True}, 0.04),
        ((6, 3), {"hidden": True}, 0.05),
    ],
)
def test_with_types_hints_and_hidden_faults_they_stay_near_the_whole_bank(sizes, keys, largest):
    task = line(*sizes, **keys)
    evidence = list(Episode(task, task.parameters, "mistaken").evidence())
    assert max(map(max, errors(task, evidence))) < largest


def test_a_press_that_takes_two_false_beliefs_is_put_down_to_both():
    task = line(6, 3, hidden=True)
    evidence = Script(task).human("b0").human("b3", hints=("rule0",)).evidence
    assert false_chances(track(task, evidence)[-1])[[0, 3]].min() > 0.5
    assert max(errors(task, evidence)[0]) < 0.01


def test_she_sees_that_the_task_is_not_over_although_two_factors_say_so():
    task = line(6, 6, hidden=True)
    assert max(errors(task, play(task, "b0 b1 a2 a3 a4 a5"))[0]) < 0.05


def test_the_bank_can_split_in_the_middle_of_a_run():
    keys = json.loads(line_text(7))
    for i in range(1, 7):
        keys["aspects"][f"rule{i}"]["matters_when"] = {"step0": "ok"}
    task = parse_task(json.dumps(keys))
    evidence = play(task, "b0 b0 a0 a1 b2 a2")
    assert not track(task, evidence[:3])[-1].posterior.latents.split
    assert max(map(max, errors(task, evidence))) < 1e-4
    assert _may_become_many(task, task.parameters)
    assert not _may_become_many(load_task("sushi"), task.parameters)


def test_an_unlisted_belief_is_suspected_only_of_the_rule_that_bears_on_her_choice():
    keys = json.loads(line_text(8))
    keys["actions"]["fumble"] = {"reward": -5}
    task = parse_task(json.dumps(keys))
    evidence = play(task, "a0 a1 fumble fumble fumble")
    unlisted = track(task, evidence)[-1].unlisted[task.fixed]
    assert unlisted[2] > 0.9
    assert unlisted[3:] == pytest.approx(0.05)
    *_, last = look_back(task, task.parameters, evidence)
    assert (last.cause.kind, last.cause.aspect) == ("unlisted", "rule2")


def test_the_awareness_figure_counts_every_open_rule():
    task = line(30, 10, hidden=True)
    (start,) = track(task, play(task, ""), rationality=30, lapse=0, **PLAIN)
    assert start.awareness().loss == pytest.approx(0.25 * 3, abs=1e-6)


@pytest.mark.parametrize(
    "settings",
    [
        {"rationality": 1000, "lapse": 0, "stray": 1},
        {"rationality": 0, "hypotheses": 1},
    ],
)
@pytest.mark.parametrize("name", ["gearbox", "line"])
def test_senseless_presses_leave_every_chance_in_range(name, settings):
    task = load_task(name) if name == "gearbox" else line(4, 2, hidden=True, ordered=True)
    for situation in track(task, random_run(task, 0, 40), **settings):
        totals = np.add.reduceat(situation.posterior.mean, task.offsets[:-1]) + situation.unlisted
        assert totals == pytest.approx(1)
        assert -1e-9 <= situation.posterior.surprise < 28
        assert situation.done or situation.prediction.sum() == pytest.approx(1)
