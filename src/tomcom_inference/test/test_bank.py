"""The bank against a posterior over every state, in which nothing is marginalised or pruned."""

from dataclasses import replace

import pytest
from brute_force import ADDRESS, OTHER, SHELF, SIZE, BruteForce, uptake
from tiny_tasks import PLAIN, Script, eventful, forgetful_parcel, parcel, random_run, track

from tomcom_inference import look_back
from tomcom_tasks import load_task

RICH = {"unlisted": 0.2, "variants": 0, "inattentive": 0.4, "rationality_spread": 3}


@pytest.mark.parametrize(
    ("seed", "settings"),
    [*((seed, PLAIN) for seed in [None, *range(6)]), *((seed, RICH) for seed in [None, 6, 7, 8])],
)
def test_the_bank_is_the_exact_posterior(seed, settings):
    task = parcel()
    situations = track(task, eventful() if seed is None else random_run(task, seed, 25), **settings)
    assert_exact(situations, BruteForce(task, task.parameters.changed(settings)))


@pytest.mark.parametrize("seed", range(6))
def test_the_bank_is_exact_for_one_who_may_not_know(seed):
    task, settings = forgetful_parcel(), RICH if seed < 2 else PLAIN | {"unsure": 0.4}
    evidence = [replace(each, stamp=each.number**2 * 10**8) for each in random_run(task, seed, 16)]
    exact = BruteForce(
        task,
        task.parameters.changed(settings),
        unsure={SIZE: 0.3},
        fading={SHELF: 1 / 10, SIZE: 1 / 20, ADDRESS: 1 / 40},
        suspect={SHELF: 0.5},
    )
    situations = track(task, evidence, fading=1 / 40, **settings)
    assert_exact(situations, exact)
    assert max(each.unsure[SHELF] for each in situations) > 0.1


def assert_exact(situations, exact):
    task = exact.task
    for situation in situations:
        assert situation.posterior.surprise == pytest.approx(exact.update(situation.seen), abs=1e-8)
        for j in range(len(task.aspects)):
            found = [*situation.belief_in(j), *[situation.unlisted[j]] * (j in OTHER)]
            assert found == pytest.approx(exact.marginal(j), abs=1e-8)
            assert situation.unsure[j] == pytest.approx(exact.unsure(j), abs=1e-8)
            rest = situation.unsure[j] + situation.unlisted[j]
            assert situation.holds(j).sum() + rest == pytest.approx(1)
        hypotheses, truth = exact.chances.items(), tuple(situation.truth.tolist())
        assert situation.rationality == pytest.approx(sum(p * m.rationality for m, p in hypotheses))
        assert situation.heed == pytest.approx(sum(p * uptake(m, 0.95) for m, p in hypotheses))
        for hint in task.hints:
            mistaken = [
                (m, p) for m, p in hypotheses if any(m.x[j] != truth[j] for j in hint.aspects)
            ]
            if (need := sum(p for _, p in mistaken)) > 1e-3:
                taken = sum(p * uptake(m, hint.reliability) for m, p in mistaken)
                assert situation.uptake(hint) == pytest.approx(taken / need)
        if not situation.done:
            policies = exact.policies(truth, situation.last_press)
            predicted = sum(p * policies[m[:2]] for m, p in hypotheses)
            assert situation.prediction == pytest.approx(predicted, abs=1e-8)


def test_a_rule_that_does_not_matter_takes_no_room_in_the_bank():
    task = parcel()
    start = track(task, Script(task).evidence, **PLAIN)[0]
    assert len(start.posterior.weights) == 2
    assert start.belief_in(ADDRESS) == pytest.approx([0.5, 0.3, 0.2])


def test_a_robot_move_is_missed_with_the_stated_chance():
    task = parcel()
    script = Script(task).robot("fetch_small").human("pack")
    after = track(task, script.evidence[:2], notice=0.7)[-1]
    # Of the 30% who missed it, the sense then tells 80%.
    assert after.belief_in(SHELF)[0] == pytest.approx(0.3 * 0.2, abs=1e-6)


def test_the_cap_keeps_the_heaviest_hypotheses():
    task = parcel()
    evidence = Script(task).robot("fetch_small").human("pack").evidence
    capped = track(task, eventful(), hypotheses=2, variants=0)
    assert max(len(s.posterior.latents.states) for s in capped) == 2
    posting = track(task, evidence, hypotheses=2, **PLAIN)[-1]
    assert posting.belief_in(ADDRESS) == pytest.approx([0.625, 0.375, 0], abs=0.01)


def test_with_a_lapse_rate_one_slip_does_not_overturn_a_hint():
    task = parcel()
    script = Script(task).robot("fetch_small").human("pack")
    script.idle(hints=("address",) * 4).human("south")

    def as_she_pressed(**settings):
        *_, press = look_back(task, task.parameters.changed(settings), script.evidence)
        return press.belief.aspects[-1].probabilities

    with_lapse, without = (
        as_she_pressed(rationality=5, lapse=lapse, dawdle=1, **PLAIN) for lapse in (0.05, 0)
    )
    assert with_lapse[0] > 0.8
    assert without[0] < 0.1


def posting(task):
    return Script(task).robot("fetch_small").human("pack")


def test_hints_that_change_nothing_show_that_she_does_not_take_them_in():
    task, address = parcel(), parcel().hints[2]
    ignoring, heeding = posting(task), posting(task).human("south")
    for _ in range(3):
        ignoring.human("south", hints=("address",))
    heeding.human("north", hints=("address",))
    (start, *_, ignored), (*_, heeded) = (
        track(task, script.evidence, rationality=5) for script in (ignoring, heeding)
    )
    assert ignored.heed < 0.6 < start.heed < heeded.heed
    assert ignored.uptake(address) < start.uptake(address) / 2


def test_her_rationality_is_learnt():
    task = parcel()
    careful, careless = posting(task).human("north"), Script(task)
    for _ in range(6):
        careless.robot("fetch_small", hints=("box",)).human("clear")
    (start, *_, high), (*_, low) = (track(task, s.evidence) for s in (careful, careless))
    assert low.rationality < start.rationality < high.rationality


def test_the_goal_that_she_walks_to_is_inferred():
    task = load_task("grid_world")
    script = Script(task)
    for action in ["right", "forward", "left", "forward", "forward", "forward"]:
        script.human(action)
    goal = [aspect.name for aspect in task.aspects].index("goal")
    start, *_, walked = track(task, script.evidence, filter="bank", person_depth=1)
    assert start.belief_in(goal)[1] < 0.5
    assert walked.belief_in(goal)[1] > 0.95
