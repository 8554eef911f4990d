"""What one who does not know expects, against plain loops, and how she comes not to know."""

import json
from dataclasses import replace
from itertools import product
from math import exp

import numpy as np
import pytest
from many_rules import line_text
from tiny_tasks import DOORS, PARCEL, PLAIN, Script, doors, random_run, track
from unsure_person import UNKNOWN, Plan

from tomcom_inference import HumanModel, look_back
from tomcom_inference.belief.inference import Inference
from tomcom_inference.human import ignorance
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, WORLD, Belief
from tomcom_ros.files.document import MistakeError
from tomcom_tasks import load_task, parse_task

SECOND = 10**9


def random_task(seed):
    """Three stages, whose actions read hidden aspects as conditions, for rewards, or to copy."""
    random = np.random.default_rng(seed)
    values = {"p": ["a", "b"], "q": ["a", "b", "c"], "copy": ["a", "b"]}
    aspects = {"stage": {"values": [0, 1, 2, 3], "known": True}}
    for name, own in values.items():
        prior = dict(zip(own, random.dirichlet(np.ones(len(own))).tolist(), strict=True))
        aspects[name] = {"values": own, "prior": prior, "unsure": 0.5}

    def case(stage):
        on = {"stage": stage + 1}
        ways = [{}, {"set": on}, {"outcomes": [{"chance": 0.7, "set": on}, {"chance": 0.3}]}]
        names = random.permutation(list(values))[: random.integers(1, 3)].tolist()
        when = {name: str(random.choice(values[name])) for name in names}
        return {"when": when, "reward": -int(random.integers(1, 6))} | ways[random.integers(3)]

    actions = {"take": {"set": {"copy": {"from": "p"}}}}
    for stage in range(3):
        safe = {"set": {"stage": stage + 1}, "reward": -6}
        actions[f"safe{stage}"] = {"when": {"stage": stage}} | safe
        for i in range(2):
            cases = [case(stage), case(stage), *[safe] * i]
            actions[f"try{stage}{i}"] = {"when": {"stage": stage}, "cases": cases}
    regions = {"card": {"shows": "q", "when": {"stage": 1}}, "sign": {"shows": "p"}}
    keys = {"aspects": aspects, "actions": actions, "regions": regions, "goal": {"stage": 3}}
    return parse_task(json.dumps({"format": 1, "name": "random", "wait": True, **keys}))


@pytest.mark.parametrize("seed", range(6))
def test_her_values_are_those_of_value_iteration_over_all_that_she_may_hold(seed):
    task = random_task(seed)
    model, plan, sizes = HumanModel(task, task.parameters), Plan(task), np.diff(task.offsets)
    ranges = (range(size + (j > 0)) for j, size in enumerate(sizes))
    held = np.array(list(product(*ranges)), np.int16)
    expected = [plan.q(tuple(x)) for x in np.where(held == sizes, UNKNOWN, held).tolist()]
    assert model.q_values(held) == pytest.approx(np.array(expected), abs=1e-7)


def number(task, name):
    return [aspect.name for aspect in task.aspects].index(name)


def after_the_call():
    script = Script(load_task("medication")).press(WORLD, "ring").human("answer_phone")
    return script.press(WORLD, "new_orders").human("hang_up")


def test_after_the_call_she_may_know_that_she_does_not_know():
    script = after_the_call()
    task, dose = script.task, number(script.task, "dose_b")
    script.idle(attention=(0, 0, 5, 0, 0, 0))
    start, *_, back, read = track(task, script.evidence)
    assert start.unsure[dose] == 0
    assert back.unsure[dose] == pytest.approx(0.5, abs=0.01)
    assert back.holds(dose) == pytest.approx([0.5, 0], abs=0.01)
    assert back.belief_in(dose) == pytest.approx([0.75, 0.25], abs=0.01)
    assert read.holds(dose) == pytest.approx([0, 1], abs=1e-6)
    assert read.unsure[number(task, "beds")] > 0.4
    assert not track(task, script.evidence, suspect=0)[-2].unsure.any()


@pytest.mark.parametrize("depth", [1, 2])
def test_going_back_to_the_chart_is_expected_of_one_who_does_not_know(depth):
    script = after_the_call().human("go_cabinet").human("take_top").human("go_ward")
    script.human("give_bed_2").human("go_chart")
    task, dose = script.task, number(script.task, "dose_b")
    *_, before, after = track(task, script.evidence, person_depth=depth)
    best = before.model.q_values(before.held).argmax(axis=1)
    checks = best == task.action_number(HUMAN, "go_chart")
    assert checks.tolist() == before.posterior.unknown[:, dose].tolist()
    assert before.unsure[dose] < 0.1 < 0.5 < after.unsure[dose]
    *_, press = look_back(task, task.parameters.changed({"person_depth": depth}), script.evidence)
    assert {each.name: each.unsure for each in press.belief.aspects}["dose_b"] > 0.5


def test_knowledge_fades_with_the_seconds_however_many_evidences_come():
    task = parse_task(PARCEL.replace("drift: 0.05", "fades_after: 8"))
    address, script = number(task, "address"), Script(task).idle(attention=(0, 60))
    once = Script(task).idle(attention=(0, 60)).idle(stamp=4 * SECOND).evidence
    for second in range(1, 5):
        script.idle(stamp=second * SECOND)
    for evidence in (once, script.evidence):
        faded = track(task, evidence)[-1]
        assert faded.unsure[address] == pytest.approx(1 - exp(-0.5))
        assert faded.holds(address) == pytest.approx([exp(-0.5), 0, 0])


def test_a_hint_or_a_sense_ends_not_knowing():
    task = doors()
    prize = number(task, "prize")
    start, told = track(task, Script(task).idle(hints=("prize",)).evidence, inattentive=0)
    assert (start.unsure[prize], told.unsure[prize]) == pytest.approx((0.5, 0.05))
    heard = track(task, Script(task).human("listen").evidence, rationality=0)[-1]
    assert heard.unsure[prize] == pytest.approx(0.5 * 0.2, abs=0.01)


def unsure_line(steps, width):
    keys = json.loads(line_text(steps, width, repair=8))
    keys["regions"] = {f"card{i}": {"shows": f"rule{i}"} for i in range(steps)}
    return parse_task(json.dumps(keys))


@pytest.mark.parametrize(("width", "error"), [(1, 1e-8), (6, 0.02)])
def test_factors_hold_not_knowing_as_the_whole_bank_does(width, error):
    task = unsure_line(6, width)
    script = Script(task).human("b0", stamp=SECOND).human("a0", stamp=2 * SECOND)
    script.human("a1", stamp=3 * SECOND, attention=(0, 0.2, 0.1, 0, 0, 0)).human(
        "b2", stamp=4 * SECOND
    )
    settings = PLAIN | {"unsure": 0.5, "fading": 0.05, "heed_outcome": 0}
    split, whole = (track(task, script.evidence, hypotheses=n, **settings) for n in (32, 1000))
    assert split[0].posterior.latents.split and not whole[0].posterior.latents.split
    for one, other in zip(split, whole, strict=True):
        assert one.unsure == pytest.approx(other.unsure, abs=error)
        assert one.posterior.mean == pytest.approx(other.posterior.mean, abs=error)
        assert one.prediction == pytest.approx(other.prediction, abs=error)


@pytest.mark.parametrize(("rows", "error"), [(256, 1e-9), (150, 0.25)])
def test_a_program_that_ignores_unknown_still_finds_her_expected_belief(rows, error):
    task = random_task(0)
    (start,) = track(task, Script(task).evidence, unlisted=0, samples=40, states=rows)
    weights, states = start.posterior.weights, start.posterior.states
    assert len(states) <= rows
    for j, aspect in enumerate(task.aspects):
        found = np.bincount(states[:, j], weights, len(aspect.values))
        assert found == pytest.approx(start.belief_in(j), abs=error)


@pytest.mark.parametrize("make", [doors, lambda: unsure_line(6, 1)])
def test_a_message_carries_what_she_does_not_know(make):
    task = make()
    reader = Inference(task, task.parameters)
    situations = track(task, random_run(task, 1, 6))
    assert situations[0].posterior.unknown.any()
    for situation in situations:
        again = reader.read(situation.evidence, belief := situation.belief())
        assert again.belief() == belief
        assert (again.held == situation.held).all()
        assert not situation.factors or (again.factors.states == situation.factors.states).all()


@pytest.mark.parametrize("make", [doors, lambda: unsure_line(6, 1)])
def test_marginals_alone_carry_it_too(make):
    task, j = make(), 1
    (start,) = track(task, Script(task).evidence)
    bare = Belief(number=0, step=0, aspects=start.belief().aspects)
    again = Inference(task, task.parameters).read(start.evidence, bare)
    assert again.holds(j) == pytest.approx(start.holds(j))
    assert again.posterior.weights @ again.posterior.unknown[:, j] == pytest.approx(0.5, abs=0.01)
    assert not start.factors or (again.factors.states[:, j] == 2).any()


@pytest.mark.parametrize(
    ("flags", "cause"), [((True,), "does not fit"), ((False, False, True), "for 'beast'")]
)
def test_a_message_with_misplaced_flags_is_malformed(flags, cause):
    task = doors()
    (start,) = track(task, Script(task).evidence)
    belief = replace(start.belief(), weights=(1.0,), states=(0, 0, 0), unknown=flags)
    assert cause in Inference(task, task.parameters).read(start.evidence, belief).failure


@pytest.mark.parametrize("key", ["unsure: 0.5", "fades_after: 5"])
def test_a_known_aspect_cannot_be_unknown(key):
    with pytest.raises(InputError, match=r"line 6.*is known has no"):
        parse_task(DOORS.replace("known: true", f"known: true, {key}"))


def test_a_task_too_large_for_it_is_refused_only_if_its_file_asks(monkeypatch):
    def too_large(task):
        raise MistakeError((), "")

    monkeypatch.setattr(ignorance, "solve", too_large)
    monkeypatch.setattr(ignorance, "solve_briefly", too_large)
    plain = parse_task(DOORS + "# as it is")
    assert not track(plain, Script(plain).evidence)[0].unsure.any()
    asking = parse_task(DOORS.replace("concentration: 6", "unsure: 1"))
    with pytest.raises(InputError, match="may not know prize"):
        track(asking, Script(asking).evidence)


@pytest.mark.parametrize("name", ["sushi", "grid_world", "fetch"])
def test_she_stays_sure_in_a_family_and_of_what_nothing_shows(name):
    task = load_task(name)
    assert not HumanModel(task, task.parameters.changed({"fading": 1})).ignorance.anywhere
