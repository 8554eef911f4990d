"""Planted beliefs: who is taught what, what hides it, and the debriefing."""

from collections import Counter

import pytest
from planted_samples import PLANTED, PRACTISED, SHEET, TRUTH, admitted, pass_until, write_planted
from study_samples import STUDY, write_study

from tomcom_bringup.cli import main
from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.errors import InputError
from tomcom_study.session.console import requests
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.views import console_view, screen_view
from tomcom_study.session.console.wire import Setup
from tomcom_study.session.memory.parameters import trial_parameters
from tomcom_study.session.protocol.plants import as_values
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.teaching import debriefing_of, taught_through, text_for_her

EACH_TRIAL = PLANTED.replace("plants:\n", "plants:\n  each: trial\n").replace(
    "trials: {", f"trials: {{text: {SHEET}, "
)


def sheet(values):
    return "Base: {}. Bulb: {}. Shade: {}.".format(*(TRUTH | values).values())


def test_each_group_gets_the_same_balanced_plants_and_a_replacement_her_predecessors(tmp_path):
    folder, people = admitted(tmp_path, people=12)
    groups = [[as_values(s.plants) for s in people if s.group == g] for g in ("helped", "alone")]
    assert groups[0] == groups[1]
    assert Counter(rule for each in groups[0] for rule in each) == dict.fromkeys(TRUTH, 2)
    assert all(TRUTH[p.aspect] == p.truth != p.value for s in people for p in s.plants)
    people[4].add(Event(stamp=2, kind="ended", stage="instructions-1"))
    assert as_values(folder.admit(3, video=False).plants) == as_values(people[4].plants)


def test_her_instructions_and_her_practice_agree_on_the_plant_and_the_trial_is_true(tmp_path):
    _, (session,) = admitted(tmp_path, PRACTISED)
    planted = as_values(session.plants)
    assert text_for_her(session, session.stage) == sheet(planted) != sheet({})
    for name, rules in (("practice-1", TRUTH | planted), ("trial-1-1", TRUTH)):
        task = session.task(pass_until(session, name))
        assert rules.items() <= task.by_name(task.decode(task.start)).items()
    assert taught_through(session, session.plants[0]) == ["instructions", "practice"]


def test_a_trials_own_text_teaches_a_new_plant_in_the_conditions_that_have_one(tmp_path):
    _, (session,) = admitted(tmp_path / "a", EACH_TRIAL)
    assert text_for_her(session, session.stage) == sheet({})
    first, second = session.plants
    assert first.aspect != second.aspect
    for plant in (first, second):
        assert plant.value not in debriefing_of(session)
        assert text_for_her(session, pass_until(session, plant.stage)) == sheet(as_values([plant]))
        assert plant.value in debriefing_of(session)
    _, (other,) = admitted(
        tmp_path / "b", EACH_TRIAL.replace("each: trial", "each: trial\n  conditions: [second]")
    )
    assert [each.stage for each in other.plants] == [f"trial-{other.order.index('second') + 1}-1"]


@pytest.mark.parametrize("text", [PRACTISED, EACH_TRIAL])
def test_the_filter_starts_her_first_trial_knowing_nothing_of_a_plant(tmp_path, text):
    study = write_planted(tmp_path, text + "carry: all\n")
    (session,) = rehearse(study, tmp_path / "out", 1).sessions
    first, second = (trial_parameters(session, s) for s in session.stages if s.scored)
    assert first == session.parameters(next(s for s in session.stages if s.scored))
    assert (first.priors, first.carried, second.priors) == ("", "", "")
    carried = TRUTH.keys() & parse_chances(second.carried).keys()
    assert carried == (set() if text is EACH_TRIAL else TRUTH.keys())


def test_the_filter_is_told_if_the_study_says_so(tmp_path):
    _, (session,) = admitted(
        tmp_path, PLANTED.replace("plants:\n", "plants:\n  tell_filter: true\n")
    )
    priors = trial_parameters(session, pass_until(session, "trial-1-1")).priors
    assert parse_chances(priors) == {p.aspect: {p.value: 0.9} for p in session.plants}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("farewell: {debriefing: We misled you.}", "", "needs a 'debriefing'"),
        ("debriefing: We misled you.", "debriefing: ' '", "needs a 'debriefing'"),
        ("Bulb: {bulb.choice}.", "", "Nothing would teach it to the group 'helped'"),
        ("{bulb.choice}.", "{bulb.choise}.", "Nothing can fill .* 'bulb.choice'"),
        ("seconds: 600", "seconds: 600, text: Use the warm bulb.", "states the true value"),
        ("Which base?", "Is the base oak?", "states the true value"),
        ("rules: [base.choice, ", "rules: [base, ", "'base' is no fixed rule"),
        ("[base.choice, bulb.choice, shade.choice]", "{base.choice: oak}", "no false value"),
        ("plants:\n", "plants:\n  count: 4\n", "'rules' lists only 3"),
        ("plants:\n", "plants:\n  conditions: [first]\n", "Write 'each: trial'"),
        ("plants:\n", "plants:\n  each: trial\n", "in the 'text' of 'trials'"),
        ("plants:\n", "plants:\n  groups: [helpd]\n", "'helpd' is no group"),
        ("plants:\n", "words: {untrue: Something was wrong.}\nplants:\n", "both {taught} and"),
        ("  presses: [2, 2]\n", "", "either 'seconds' or 'presses'"),
        ("presses: [2, 2]", "presses: [2, 2]\n  count: 2", "no room for 2 probes"),
        ("presses: [2, 2]", "seconds: [10, 700]", "A trial ends after 600 s"),
        ('shade.choice: ""', 'shade: ""', "'shade' is no aspect of lamp that she can have wrong"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, old, new, message):
    assert old in PLANTED
    with pytest.raises(InputError, match=f"line .*{message}"):
        load_study(write_planted(tmp_path, PLANTED.replace(old, new)))


def test_a_hint_of_the_practice_must_not_contradict_the_plant(tmp_path):
    text = STUDY + "plants: {rules: code}\nfarewell: {debriefing: Sorry.}\npractice: {seconds: 9"
    assert load_study(write_study(tmp_path, text + "}")).form.plants.rules == {"code": ""}
    with pytest.raises(InputError, match=r"'The code is violet\.' would contradict 'amber'"):
        load_study(write_study(tmp_path, text + ", hints: tomcom}"))


def test_one_who_ends_early_is_debriefed_even_after_a_crash_before_the_next_is_called(tmp_path):
    folder, (session,) = admitted(tmp_path)
    (plant,) = session.plants

    def console():
        return Conductor(folder, Setup(mouse=True), Rig(["true"]), None)

    def do(acts, act):
        acts[act](conductor, requests.Request(do=act, key=conductor.key))

    conductor = console()
    assert plant.value not in str(console_view(conductor, ""))
    do(requests.OPERATOR, "end")
    conductor = console()
    view = screen_view(conductor)
    assert view["show"] == "debriefing"
    assert f"you were taught “{plant.value}”, but “{plant.truth}” is right" in view["text"]
    for act in ("invite", "next"):
        with pytest.raises(InputError):
            do(requests.OPERATOR, act)
    do(requests.PARTICIPANT, "next")
    assert screen_view(conductor) == view | {"show": "farewell", "text": ""}
    do(requests.OPERATOR, "invite")
    assert console().session is None


def test_a_withdrawal_passes_on_a_debriefing_that_she_has_not_had(tmp_path, capsys):
    folder, (session,) = admitted(tmp_path)
    assert main(["study", "withdraw", str(folder.path), "P01"]) == 0
    assert f"you were taught “{session.plants[0].value}”" in capsys.readouterr().out
