"""Between-subjects and mixed designs: their keys, and who is assigned to what."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from study_samples import MIXED, PRACTICE, write_study

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.study_results.power import simulated_effects
from tomcom_study.session.protocol.order import assign, imbalance, williams
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.exclusion import rule
from tomcom_study.session.store.planning import plan
from tomcom_study.session.withdrawal.withdraw import withdraw

BETWEEN = MIXED.replace("conditions:\n  alone: {hints: none}\n  helped: {}\n", "")


def spread(counts, keys):
    return np.ptp([counts[key] for key in keys])


def go_through(session, trials="done"):
    while stage := session.stage:
        session.add(Event(stamp=1, kind=trials if stage.scored else "done", stage=stage.id))


@pytest.mark.parametrize(("groups", "conditions"), [("xy", "a"), ("xy", "ab"), ("xyz", "abc")])
def test_groups_and_their_orders_are_balanced_wherever_the_study_stops(groups, conditions):
    slots = assign(groups, conditions, 72, seed=4)
    assert slots != assign(groups, conditions, 72, seed=5)
    for count in range(1, 73):
        assert assign(groups, conditions, count, seed=4) == slots[:count]
        assert spread(Counter(each.group for each in slots[:count]), groups) <= 1
        cells = [(group, order) for group in groups for order in williams(conditions)]
        assert spread(Counter(slots[:count]), cells) == bool(imbalance(groups, conditions, count))


def test_a_study_without_groups_is_dealt_as_by_version_0_1_0():
    orders = ["".join(each.order) for each in assign([], "abc", 8, seed=1)]
    assert " ".join(orders) == "bac cab acb abc bca cba bac abc"


def test_a_group_has_its_own_hints_parameters_instructions_and_questions(tmp_path):
    folder = plan(write_study(tmp_path, MIXED + PRACTICE), tmp_path / "study")
    people = {each.group: each for each in (folder.admit(1, video=False) for _ in range(2))}

    def met(session):
        trials = {
            each.condition: session.parameters(each) for each in session.stages if each.number
        }
        pages = [each.page.title for each in session.stages if each.kind == "page"]
        forms = {each.name for each in session.stages if each.items}
        return {name: (p.speaker, p.hint_cost) for name, p in trials.items()}, pages, forms

    assert met(people["machine"]) == (
        {"practice": ("nobody", 0.5), "alone": ("nobody", 0.5), "helped": ("policy", 0.5)},
        ["Your task", "The robot watches"],
        {"round", "trust"},
    )
    assert met(people["person"]) == (
        {"practice": ("nobody", 2), "alone": ("nobody", 2), "helped": ("wizard", 2)},
        ["Your task"],
        {"round"},
    )


@pytest.mark.parametrize(
    ("old", "new", "effects"),
    [
        ("", "", ["group", "condition", "interaction"]),
        ("alone: {hints: none}", "alone: {parameters: {legible: true}}", ["group"]),
        ("{hints: wizard}", "{hints: tomcom, parameters: {hint_cost: 0.5}}", ["condition"]),
    ],
)
def test_a_rehearsal_has_a_power_only_for_what_simulated_people_notice(tmp_path, old, new, effects):
    assert old in MIXED
    folder = plan(write_study(tmp_path, MIXED.replace(old, new)), tmp_path / "study")
    study = SimpleNamespace(folder=folder, form=folder.study.form, tables={})
    assert simulated_effects(study) == effects


def test_groups_need_no_conditions(tmp_path):
    session = plan(write_study(tmp_path, BETWEEN), tmp_path / "study").admit(1, video=False)
    (trial,) = (each for each in session.stages if each.scored)
    assert str(session.assignment) == f"group {session.group}"
    speakers = {"person": "wizard", "machine": "policy"}
    assert session.parameters(trial).speaker == speakers[session.group]


def test_the_plan_ends_balanced_whoever_drops_out_or_comes_back(tmp_path):
    path = write_study(tmp_path, MIXED)
    folder = plan(path, tmp_path / "study", participants=4)
    gone, ended, skipped, excluded = (folder.admit(1, video=False) for _ in range(4))
    withdraw(folder, gone.pseudonym)
    ended.add(Event(stamp=1, kind="ended"))
    go_through(skipped, "skipped")
    go_through(excluded)
    rule(excluded, "", counts=False, reason="She knew the task.")
    stand_ins = [folder.admit(1, video=False).assignment for _ in range(4)]
    assert stand_ins == [each.assignment for each in (gone, ended, skipped, excluded)]
    rule(excluded, "", counts=True, reason="She did not.")
    plan(path, folder.path, participants=8, reason="More power.")
    while folder.free_slots():
        folder.admit(1, video=False)
    counts = Counter(each.assignment for each in folder.sessions if each.holds_slot)
    assert list(counts.values()) == [2, 2, 2, 2]


@pytest.mark.parametrize(
    ("old", "new", "cure"),
    [
        (
            "  person:",
            "  third: {}\n  person:",
            "groups, the conditions and the seed must stay",
        ),
        (
            "hints: wizard",
            "hints: none",
            "group 'person' in 'helped' must keep 'hints: wizard'",
        ),
    ],
)
def test_an_amendment_cannot_change_what_the_groups_are(tmp_path, old, new, cure):
    folder = plan(write_study(tmp_path, MIXED), tmp_path / "study")
    folder.admit(1, video=False)
    with pytest.raises(InputError, match=cure):
        plan(write_study(tmp_path, MIXED.replace(old, new)), folder.path, reason="Why not.")


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("  person: {hints: wizard}\n", "", 7, "Add another"),
        ("person:", "a/b:", 8, "is no name"),
        ("hints: wizard", "hints: wizzard", 8, "Did you mean 'wizard'?"),
        ("hint_cost: 0.5", "hint_cots: 0.5", 11, "Did you mean 'hint_cost'?"),
        ("helped: {}", "helped: {hints: tomcom}", 8, "no trial would use the group's"),
        ("helped: {}", "helped: {parameters: {policy: threshold}}", 15, "'hints' names it"),
        ("groups: [machine]", "groups: [machines]", 35, "Did you mean 'machine'?"),
    ],
)
def test_a_mistake_about_groups_is_told_with_its_line_and_cure(tmp_path, old, new, line, cure):
    path = write_study(tmp_path, MIXED.replace(old, new))
    with pytest.raises(InputError) as refusal:
        load_study(path)
    assert str(refusal.value).startswith(f"{path}, line {line}")
    assert cure in str(refusal.value)
