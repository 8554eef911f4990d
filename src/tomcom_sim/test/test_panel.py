"""Each member of the panel breaks the assumption that she is named for."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from tomcom_inference import Tracker
from tomcom_ros.core.records import Hint
from tomcom_sim import simulate, total
from tomcom_sim.people.registry import PANEL, make_participant
from tomcom_tasks import World, load_task

sys.path.append(str(Path(__file__).resolve().parents[3] / "validation"))
runs, sharing = import_module("simulated.runs"), import_module("simulated.sharing")


@cache
def sushi():
    return load_task("sushi")


@cache
def alone(participant):
    return list(simulate(sushi(), sushi().parameters.changed({"policy": "none"}), participant, 10))


def outcome(participant):
    return total(trace.outcome for trace in alone(participant))


@pytest.mark.parametrize("participant", [*PANEL, "single_minded"])
def test_every_episode_ends(participant):
    assert outcome(participant).unfinished == 0


@pytest.mark.parametrize("participant", ["hasty", "short_sighted"])
def test_she_makes_more_errors_that_no_belief_causes(participant):
    hers, usual = outcome(participant), outcome("mistaken")
    assert hers.errors - hers.belief_errors > 1.5 * (usual.errors - usual.belief_errors)


def test_a_forgetful_persons_false_beliefs_come_back():
    assert outcome("forgetful").error_sequences > 1.3 * outcome("mistaken").error_sequences


def test_a_heedless_person_takes_in_half_of_the_hints():
    task, mended = sushi(), 0
    start = World(task, 0).state
    for seed in range(100):
        person = make_participant("heedless", task, start, seed)
        j = np.flatnonzero(person.belief != start)[0]
        name = task.aspects[j].name
        person.read(Hint(id="1", source="", step=0, name=name, text="", seconds=1, reason=""))
        mended += person.belief[j] == start[j]
    assert 35 < mended < 65


def test_an_unlisted_persons_recipes_are_not_in_the_task_file():
    for trace in alone("unlisted"):
        pairs = zip(sushi().aspects, trace.beliefs[0], strict=True)
        assert sum(value not in aspect.values for aspect, value in pairs) == 2


def test_poor_gaze_leaves_time_without_gaze_data():
    poor, good = (
        np.mean([each.blind for each in alone(name)[0].evidence if each.actor == "human"])
        for name in ("poor_gaze", "mistaken")
    )
    assert good < 0.01 < 0.5 < poor


def test_the_order_that_she_works_on_is_inferred_and_a_hint_mends_it():
    task = sushi()
    j = [aspect.name for aspect in task.aspects].index("working_on")
    found = {True: [], False: []}
    for trace in alone("single_minded")[:5]:
        tracker = Tracker(task, trace.parameters)
        for evidence, hers in zip(trace.evidence, trace.beliefs, strict=True):
            doubt = 1 - tracker.update(evidence).belief_in(j)[0]
            found[hers[j] != evidence.state[j]].append(doubt)
    assert np.mean(found[True]) > 2 * np.mean(found[False])
    start = World(task, 0).state
    people = (make_participant("single_minded", task, start, seed) for seed in range(20))
    person = next(each for each in people if each.belief[j] != start[j])
    for _ in range(5):
        person.read(
            Hint(id="1", source="", step=0, name="working_on", text="", seconds=1, reason="")
        )
    assert person.belief[j] == start[j]


@pytest.mark.parametrize("who", ["muddled", "unlisted"])
def test_sharing_the_inference_changes_no_decision(who):
    shared, traces = sharing.SharedInference(sushi(), who), []
    for each in ({}, {"policy": "threshold", "threshold": 0.5}, {"notice": 0.2}):
        parameters = sushi().parameters.changed(each | {"seed": 3})
        traces.append(apart := next(simulate(sushi(), parameters, who, 1)))
        assert shared.play(apart.parameters) == apart
    assert traces[0].evidence != traces[1].evidence


def test_thresholds_that_decide_alike_are_played_once(monkeypatch):
    settings = [f"policy=threshold threshold={each}" for each in (0.2, 0.2001, 0.6)]
    settings += ["policy=threshold threshold=0.2 hint_cost=1", "policy=none"]
    (job,) = runs.jobs([runs.Run("muddled", each) for each in settings], 1, 3)
    apart = [
        [next(simulate(sushi(), sushi().parameters.changed(each), "muddled", 1)).outcome]
        for each in job.settings
    ]
    played, run = [], sharing.Episode.run
    monkeypatch.setattr(sharing.Episode, "run", lambda self: played.append(self) or run(self))
    assert runs.play_job(job) == apart
    assert len(played) == len(settings) - 1


def test_her_name_means_the_same_person_in_any_letter_case():
    task = load_task("buttons")
    usual, other = (make_participant(n, task, task.start, 0) for n in ("mistaken", "Mistaken"))
    assert type(other) is type(usual)
