"""Compile an action's cases, and their outcomes by chance."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tomcom_ros.files.document import MistakeError, Place
from tomcom_tasks.format.cases import Tests, Vocabulary, check_order, check_sum
from tomcom_tasks.format.form import ActionCase, ActionForm, Change, OutcomeForm, TaskForm
from tomcom_tasks.model.parts import OutcomeName
from tomcom_tasks.model.rules import Case, Effects, Outcome
from tomcom_tasks.screen.appearance import Appearance


@dataclass(frozen=True, kw_only=True)
class _Named(Outcome):
    named: OutcomeName


def action_cases(form: TaskForm, names: Vocabulary, action: ActionForm, place: Place) -> list[Case]:
    shared = names.tests(action.when, (*place, "when"))
    if not action.cases:
        return names.possible([_case(form, names, shared, [(action, place)], action.drawn)], place)
    cases = []
    for i, case in enumerate(action.cases):
        here = (*place, "cases", i)
        tests = names.tests(case.when, (*here, "when"), shared)
        cases.append(_case(form, names, tests, [(action, place), (case, here)], action.drawn))
    if form.family:
        # A family's action may have no use in one file, as `up` has none in a corridor.
        return names.disjoint(cases, place)
    check_order([case.when for case in action.cases], (*place, "cases"))
    return names.possible(cases, place)


def _case(
    form: TaskForm,
    names: Vocabulary,
    tests: Tests,
    layers: list[tuple[ActionCase, Place]],
    drawn: bool,
) -> Case:
    """`layers` holds the action and perhaps one of its cases, whose keys then come first."""

    def outcome(chance: float, *own: tuple[Change, Place]) -> Outcome:
        effects: Effects = {}
        reward = -form.turn_cost
        for change, place in (*layers, *own):
            effects |= names.effects(change.set, tests, (*place, "set"))
            reward = reward if change.reward is None else change.reward
        return Outcome(effects, reward, chance)

    outcomes = [outcome(1.0)]
    for layer, place in layers:
        if layer.outcomes:
            check_sum(total := sum(each.chance for each in layer.outcomes), (*place, "outcomes"))
            outcomes = []
            for i, each in enumerate(layer.outcomes):
                plain = outcome(each.chance / total, (each, (*place, "outcomes", i)))
                outcomes.append(_Named(**vars(plain), named=_name(each, i, drawn)))
            _check_names(layer.outcomes, (*place, "outcomes"))
    possible = tuple(each for each in outcomes if each.chance)
    return Case(tests, possible, sum(each.chance * each.reward for each in possible))


def _name(outcome: OutcomeForm, i: int, drawn: bool) -> OutcomeName:
    """One without a name has its number, and is labelled with what it sets."""
    sets = ", ".join(f"{name}: {it.to}" for name, it in outcome.set.items() if it.to is not None)
    label = outcome.label or ("" if outcome.name else sets.replace("_", " "))
    return OutcomeName(outcome.name or str(i + 1), label, drawn)


def _check_names(outcomes: list[OutcomeForm], place: Place) -> None:
    """A log may spell a name in any letter case."""
    names = [(each.name or str(i)).casefold() for i, each in enumerate(outcomes, 1)]
    for i, name in enumerate(names):
        if name in names[:i]:
            raise MistakeError((*place, i), f"Two outcomes are named '{name}'. Rename one.")


def outcome_names(actions: Iterable[list[Case]], appearance: Appearance) -> dict[int, OutcomeName]:
    """Of the outcomes that the file lists, by their numbers once the actions are packed."""
    outcomes = (each for cases in actions for case in cases for each in case.outcomes)
    named = {i: each.named for i, each in enumerate(outcomes) if isinstance(each, _Named)}
    return {i: replace(it, label=appearance.label(it.name, it.label)) for i, it in named.items()}
