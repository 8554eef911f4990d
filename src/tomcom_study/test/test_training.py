from dataclasses import replace
from pathlib import Path

import pytest
from task_samples import SNACK

from tomcom_inference import Tracker
from tomcom_planner import Assistant
from tomcom_planner.policies.learning.features import History
from tomcom_planner.policies.learning.learner import Learner
from tomcom_planner.policies.learning.policy import TablePolicy
from tomcom_planner.policies.learning.table_file import table_text
from tomcom_planner.policies.learning.task_table import new_table, table_for, with_table
from tomcom_ros.core.errors import InputError
from tomcom_sim import simulate, total
from tomcom_study.analysis.training.learning import NoFilter, train, train_on_run
from tomcom_study.replay.source import Source
from tomcom_tasks import load_task, parse_task

STORED = Path(__file__).parents[2] / "tomcom_planner/test/learned_format_1.yaml"


@pytest.fixture(scope="module")
def snack():
    return parse_task(SNACK)


def played(task, episodes, **changes):
    parameters = task.parameters.changed({"policy": "learned", "learned_table": STORED} | changes)
    return list(simulate(task, parameters, "mistaken", episodes, make_filter=NoFilter))


def situations(task, trace):
    return map(Tracker(task, trace.parameters, make_filter=NoFilter).update, trace.evidence)


def test_an_error_from_a_false_recipe_is_charged_to_the_hint_about_it(snack):
    number, charged = [hint.name for hint in snack.hints].index("recipe_nigiri"), []
    for trace in played(snack, 5, policy="none"):
        history = History(snack)
        for situation in situations(snack, trace):
            history.update(situation)
            evidence = situation.evidence
            if evidence.actor == "human":
                loss = trace.steps[evidence.step - 1].loss
                assert history.losses.max() == pytest.approx(loss)
                if trace.causes.get(evidence.step) == "recipe_nigiri":
                    charged.append(history.losses[number] == pytest.approx(loss))
    assert len(charged) > 3
    assert all(charged)


def test_training_learns_to_give_cheap_hints_that_help(snack):
    table, parameters = new_table(snack, 0.5), snack.parameters.changed({"hint_cost": 0.5})
    lessons = list(train(table, snack, parameters, ["mistaken"], 40, compare=False))
    assert lessons[0].exploration > 10 * lessons[-1].exploration
    settings = {"learned_table": table_text(table), "hint_cost": 0.5}
    helped, alone = (
        total(each.outcome for each in played(snack, 12, policy=policy, **settings))
        for policy in ("learned", "none")
    )
    assert helped.belief_errors < alone.belief_errors / 2
    assert helped.reward > alone.reward


@pytest.mark.parametrize("channel", ["card", "voice"])
def test_hints_of_training_reach_her_as_those_of_a_run_do(channel):
    sushi = load_task("sushi")
    parameters = sushi.parameters.changed({"hint_channel": channel})
    table = new_table(sushi, parameters.hint_cost)
    lessons = train(table, sushi, parameters, ["mistaken"], episodes := 4, compare=False)
    outcome = total(each.outcome for each in lessons)
    assert outcome.hints > 2 * episodes
    assert outcome.dropped < outcome.hints


def test_it_follows_the_table_at_the_present_cost(snack):
    (trace,), (dear,) = played(snack, 1), played(snack, 1, hint_cost=2.5)
    told = [hint.name for hint in trace.hints]
    assert told
    assert sorted(told) == sorted({"recipe_nigiri", "recipe_bowl"}.intersection(told))
    assert not dear.hints


def test_learning_in_a_run_is_repeated_exactly_and_can_be_carried_on(snack):
    (trace,) = played(snack, 1, learning_rate=0.5, exploration=0.3)
    assert any(each.reason.startswith("Exploring") for each in trace.decisions)
    again = Assistant(snack, trace.parameters, make_filter=NoFilter)
    assert [again.update(each)[1] for each in trace.evidence] == trace.decisions
    table, live = (table_for(snack, trace.parameters) for _ in range(2))
    speaker = TablePolicy(live, Learner(0.5), 0.3)
    for situation, decision in zip(situations(snack, trace), trace.decisions, strict=True):
        speaker.observe(situation)
        # A decision leaves out what the gate would drop.
        assert situation.done or {*speaker.choose(situation, 1.5).options} >= {*decision.options}
    train_on_run(table, Source(snack, trace.parameters, trace.evidence, trace.steps))
    assert table == live != table_for(snack, trace.parameters)


def test_a_hint_that_was_not_shown_counts_as_silence(snack):
    (trace,) = played(snack, 1, learning_rate=0.5, speaker="nobody")
    assert any(each.hint for each in trace.decisions)
    table = table_for(snack, trace.parameters)
    train_on_run(table, Source(snack, trace.parameters, trace.evidence, trace.steps))
    assert sum(row.times_spoken for row in table.rows.values()) == 22  # as stored
    assert sum(row.times_silent for row in table.rows.values()) > 70


def test_only_sushi_has_a_table_of_its_own_and_a_run_records_it(snack):
    sushi = load_task("sushi")
    learned = sushi.parameters.changed({"policy": "learned"})
    recorded = with_table(sushi, learned)
    assert recorded.learned_table
    assert table_for(sushi, recorded) == table_for(sushi, learned)
    with pytest.raises(InputError, match=r"no table for snack\. Run `tomcom train --task"):
        table_for(snack, learned)
    with pytest.raises(InputError, match="was learnt for sushi, not for snack"):
        table_for(snack, recorded)
    with pytest.raises(InputError, match="only one of the two has the hint 'working_on'"):
        table_for(replace(sushi, hints=sushi.hints[:-1]), recorded)
