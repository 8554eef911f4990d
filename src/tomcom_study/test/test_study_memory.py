"""What a trial takes from her earlier trials, and from earlier participants."""

import json
import shutil

import pytest

from tomcom_inference import Tracker
from tomcom_inference.belief.carrying import carried_after
from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.errors import InputError
from tomcom_sim.episode.loop import Episode
from tomcom_study import fit, read_runs
from tomcom_study.session.memory.earlier_people import SHOWED, teachers
from tomcom_study.session.memory.parameters import had_learnt_priors, trial_parameters
from tomcom_study.session.memory.person import attended, previous_trials
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.entries import Settings, journal
from tomcom_study.session.store.exclusion import rule
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.planning import plan
from tomcom_study.session.withdrawal.withdraw import withdraw
from tomcom_tasks import World, load_task, parse_task

# `mistaken` always takes the lever to be on the left, which the file thinks rare.
TASK = """\
format: 1
name: levers
aspects:
  lever: {values: [right, left], prior: {right: 0.95, left: 0.05}}
  pulled: {values: [0, 1, 2], known: true}
actions:
  right:
    set: {pulled: {map: {0: 1, 1: 2, 2: 2}}}
    cases: [{when: {lever: right}}, {reward: -9}]
  left:
    set: {pulled: {map: {0: 1, 1: 2, 2: 2}}}
    cases: [{when: {lever: left}}, {reward: -9}]
goal: {pulled: 2}
hints:
  lever: {about: lever}
"""
STUDY = """\
format: 1
name: memory
task: levers.yaml
participants: 1
conditions: {told: {hints: tomcom}, alone: {hints: none}}
consent: {text: May we?}
practice: {seconds: 60, at_least: 2, at_most: 2}
trials: {seconds: 60, repeat: 2}
"""
LEARNING = """\
format: 1
name: learning
task: levers.yaml
participants: 4
learn_priors: 3
conditions: {alone: {hints: none}}
consent: {text: May we?}
trials: {seconds: 60, repeat: 2}
"""


def write(folder, text):
    (folder / "levers.yaml").write_text(TASK)
    (folder / "study.yaml").write_text(text)
    return folder / "study.yaml"


def rehearsed(folder, text):
    return rehearse(write(folder, text), folder / "out")


def situations(trial):
    run = attended(trial.path)
    return list(map(Tracker(parse_task(run.task), run.parameters).update, run.evidence))


def carried(session):
    return [bool(attended(each.path).parameters.carried) for each in session.trials]


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("usual"), STUDY)


@pytest.fixture(scope="module")
def learning_once(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("learning"), LEARNING)


@pytest.fixture
def learning(learning_once, tmp_path):
    return StudyFolder(shutil.copytree(learning_once.path, tmp_path / "out"))


def test_her_next_trial_of_a_condition_begins_where_the_last_one_ended(usual):
    (session,) = usual.sessions
    assert carried(session) == [False, True] * 3
    for condition in ("told", "alone"):
        first, second = (situations(t) for t in session.trials if t.stage.condition == condition)
        assert first[0].belief_in(0)[1] == pytest.approx(0.0475)
        assert second[0].belief_in(0) == pytest.approx(first[-1].belief_in(0), abs=0.05)
        assert second[0].unlisted[0] == pytest.approx(first[-1].unlisted[0], abs=0.05)
        assert second[0].rationality == pytest.approx(first[-1].rationality, rel=0.05)
    assert second[0].belief_in(0)[1] > 0.7  # alone, she has shown it and was never told


@pytest.mark.parametrize(
    ("key", "expected"),
    [("all", [False, True, False, True, True, True]), ("None", [False] * 6)],
)
def test_a_key_widens_it_to_other_conditions_or_switches_it_off(tmp_path, key, expected):
    assert carried(rehearsed(tmp_path, f"{STUDY}carry: {key}").sessions[0]) == expected


def test_her_heed_and_rationality_carry():
    task = parse_task(TASK)
    types = {"(heed)": {"few": 1}, "(rationality)": {"low": 1}}
    parameters = task.parameters.changed({"carried": types})
    first = Tracker(task, parameters).update(next(Episode(task, parameters, "informed").evidence()))
    assert (first.heed, first.rationality) == pytest.approx((0.05, 3 / 2.5), abs=1e-3)


def test_that_she_does_not_know_a_rule_carries():
    task = parse_task(TASK.replace("left: 0.05}", "left: 0.05}, unsure: 0.4"))
    start = [World(task, 0).first_evidence()]
    parameters = task.parameters.changed({"carried": {"lever": {"(does not know)": 1}}})
    again = parameters.changed({"carried": carried_after(task, parameters, start)})
    assert Tracker(task, again).update(start[0]).unsure[0] == pytest.approx(0.95 + 0.05 * 0.4)


def test_after_a_crash_the_journals_give_the_same_again(usual, tmp_path):
    (session,) = StudyFolder(shutil.copytree(usual.path, tmp_path / "out")).sessions
    *_, before, last = session.trials
    recorded = attended(last.path).parameters
    shutil.rmtree(last.path)
    with (journal := before.path / "journal" / "evidence.jsonl").open("a") as file:
        file.write('{"stamp": 12')
    assert trial_parameters(session, last.stage) == recorded
    journal.write_text("damaged\nand more\n")
    assert trial_parameters(session, last.stage).carried == ""


def test_a_study_that_began_without_it_goes_on_so_also_after_an_amendment(tmp_path):
    folder = plan(file := write(tmp_path, STUDY), tmp_path / "out", participants=3)
    path = journal(folder.path, Settings).path
    old = {key: value for key, value in json.loads(path.read_text()).items() if key != "carries"}
    path.write_text(json.dumps(old) + "\n")
    folder.admit(1, video=False)
    for text in ("description: A typo mended.", "carry: condition"):
        file.write_text(STUDY + text)
        plan(file, folder.path, reason="Why not.")
        folder.admit(2, video=False)
    assert [each.carry for each in folder.sessions] == ["none", "none", "condition"]


def test_only_rules_that_are_the_same_in_every_run_carry():
    task = parse_task(TASK)
    assert task.lasting.tolist() == [True, False]

    class Drawn(type(task)):
        def begin(self, seed):
            return self.encode([("right", "left")[seed % 2], "0"])

    assert not Drawn.of(task).lasting.any()
    assert not load_task("buttons").lasting.any()


def test_a_simulated_person_keeps_her_rules_and_what_she_learnt():
    task = load_task("sushi")
    rules = task.lasting

    def person(seed):
        return Episode(task, task.parameters.changed({"seed": seed}), "mistaken").person

    first, same = person(1), person(2)
    came_with = first.belief[rules].tolist()
    assert same.belief[rules].tolist() != came_with
    first.belief[rules] = task.start[rules]
    same.resume(first, remembers=False)
    assert same.belief[rules].tolist() == came_with
    same.resume(first, remembers=True)
    assert same.belief[rules].tolist() == task.start[rules].tolist()


def test_in_rehearsal_she_stays_mended(usual):
    first, second = (t for t in usual.sessions[0].trials if t.stage.condition == "told")
    assert previous_trials(usual.sessions[0], second.stage)[0].path == first.path
    presses = [[e.action for e in attended(t.path).evidence if e.action] for t in (first, second)]
    assert presses == [["left", "right"], ["right", "right"]]


def next_priors(folder):
    session = folder.sessions[-1]
    return parse_chances(trial_parameters(session, session.trials[0].stage).priors)


def test_the_priors_are_learnt_after_each_batch_and_recorded(learning):
    assert [had_learnt_priors(each) for each in learning.sessions] == [False] * 3 + [True]
    recorded = parse_chances(attended(learning.sessions[-1].trials[0].path).parameters.priors)
    # Three people, once each however many trials they had, against a prior worth two.
    assert recorded["lever"]["left"] == pytest.approx(3.1 / 5, abs=0.03)
    assert recorded == next_priors(learning)


def test_nothing_of_one_who_withdraws_stays_or_is_used(learning):
    hers = learning.session("P02").path / SHOWED
    assert hers.exists()
    withdraw(learning, "P02")
    assert not hers.exists()
    assert next_priors(learning) == {}  # two people are no batch


@pytest.mark.parametrize("stage", ["", "trial-1-1"])
def test_what_is_excluded_teaches_nothing_and_nor_does_her_second_meeting(learning, stage):
    rule(learning.session("P01"), stage, counts=False, reason="She had seen the task.")
    assert next_priors(learning) == {}


def test_a_planted_rule_teaches_neither_the_study_nor_a_fit(tmp_path):
    plants = """\
plants: {rules: lever}
instructions: [{title: Levers, text: "Pull the {lever} one."}]
farewell: {title: Thanks, debriefing: That was untrue.}
"""
    folder = rehearsed(tmp_path, LEARNING.replace("repeat: 2", "repeat: 1") + plants)
    assert next_priors(folder) == {}
    assert fit(read_runs(folder.path), only="priors", scored=False, cores=1).priors[0].value is None


def test_a_played_session_teaches_nothing(learning):
    consent = learning.session("P01").path / "journal" / "consented.jsonl"
    consent.write_text(consent.read_text().replace('"played":false', '"played":true'))
    assert teachers(learning.sessions[-1], learning.sessions) == []


def test_a_batch_that_would_expose_one_person_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 5 \(learn_priors\).*3 or more people"):
        load_study(write(tmp_path, LEARNING.replace("priors: 3", "priors: 1")))


def test_priors_in_a_study_file(tmp_path):
    study = load_study(write(tmp_path, STUDY + "parameters: {priors: {lever: {left: 0.5}}}"))
    assert study.parameters("told").priors == '{"lever": {"left": 0.5}}'
    with pytest.raises(InputError, match=r"line \d+ .*no value 'lift'"):
        load_study(write(tmp_path, STUDY + "parameters: {priors: {lever: {lift: 0.5}}}"))
