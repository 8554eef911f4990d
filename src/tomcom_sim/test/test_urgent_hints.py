"""In the closed loop, the hints that are decided are shown, and they help."""

from pathlib import Path

import pytest

from tomcom_ros.core.records import HUMAN
from tomcom_sim import simulate
from tomcom_sim.episode.trace import total
from tomcom_tasks import load_task, parse_task

# Four rules, each of which she needs once, and right after the one before.
VALVES = parse_task(
    "format: 1\nname: valves\naspects:\n  at: {values: [0, 1, 2, 3, 4], known: true}\n"
    + "".join(
        f"  rule{i}: {{values: [left, right], prior: {{left: 0.5, right: 0.5}}}}\n"
        for i in range(4)
    )
    + "actions:\n"
    + "".join(
        f"  {way}:\n    cases:\n"
        + "".join(
            f"      - {{when: {{at: {i}, rule{i}: {way}}}, set: {{at: {i + 1}}}}}\n"
            for i in range(4)
        )
        + "      - {reward: -20}\n"
        for way in ("left", "right")
    )
    + "goal: {at: 4}\nhints:\n"
    + "".join(f"  rule{i}: {{about: rule{i}}}\n" for i in range(4))
)


def play(task, episodes, person="mistaken", **changes):
    return list(simulate(task, task.parameters.changed({"seed": 1, **changes}), person, episodes))


def costly_errors(traces):
    return sum(step.actor == HUMAN and step.loss >= 10 for each in traces for step in each.steps)


def test_a_card_on_the_screen_does_not_cost_her_the_next_hint():
    assert costly_errors(play(VALVES, 100, policy="none")) >= 100
    assert costly_errors(play(VALVES, 100)) <= 20


@pytest.mark.parametrize("policy", ["tomcom", "threshold", "deviation"])
@pytest.mark.parametrize(
    "changes",
    [{}, {"person_seconds": 0.1}, {"hint_seconds": 60}, {"hint_gap": 5}, {"hint_repeats": 1}],
    ids=str,
)
def test_the_policy_decides_no_hint_that_the_gate_drops(policy, changes):
    traces = play(VALVES, 10, policy=policy, threshold=0.6, **changes)
    decided = [d.hint for trace in traces for d in trace.decisions if d.hint]
    assert decided
    assert decided == [hint.name for trace in traces for hint in trace.hints]
    assert total(trace.outcome for trace in traces).dropped == 0


def test_hints_that_the_gate_holds_back_are_counted():
    traces = play(VALVES, 3, speaker="nobody")
    decided = sum(bool(d.hint) for trace in traces for d in trace.decisions)
    assert total(trace.outcome for trace in traces).dropped == decided > 0


@pytest.mark.long
def test_the_planner_s_hints_help_a_cook_with_false_recipes():
    sushi = load_task("sushi")
    helped, alone = (
        total(trace.outcome for trace in play(sushi, 50, policy=policy))
        for policy in ("tomcom", "none")
    )
    assert helped.belief_errors <= 0.7 * alone.belief_errors
    assert helped.reward > alone.reward


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, 6))
def test_a_nurse_with_false_beliefs_seldom_gives_the_wrong_drug(seed):
    task = load_task(Path(__file__).with_name("medication.yaml"))
    assert costly_errors(play(task, 100, seed=seed)) <= 10
