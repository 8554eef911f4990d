"""Compile an action's cases, and their outcomes by chance."""

from tomcom_ros.files.document import Place
from tomcom_tasks.format.cases import Tests, Vocabulary, check_order, check_sum
from tomcom_tasks.format.form import ActionCase, ActionForm, Change, TaskForm
from tomcom_tasks.model.rules import Case, Effects, Outcome


def action_cases(form: TaskForm, names: Vocabulary, action: ActionForm, place: Place) -> list[Case]:
    shared = names.tests(action.when, (*place, "when"))
    if not action.cases:
        return names.possible([_case(form, names, shared, [(action, place)])], place)
    cases = []
    for i, case in enumerate(action.cases):
        here = (*place, "cases", i)
        tests = names.tests(case.when, (*here, "when"), shared)
        cases.append(_case(form, names, tests, [(action, place), (case, here)]))
    if form.family:
        # A family's action may have no use in one file, as `up` has none in a corridor.
        return names.disjoint(cases, place)
    check_order([case.when for case in action.cases], (*place, "cases"))
    return names.possible(cases, place)


def _case(
    form: TaskForm, names: Vocabulary, tests: Tests, layers: list[tuple[ActionCase, Place]]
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
            outcomes = [
                outcome(each.chance / total, (each, (*place, "outcomes", i)))
                for i, each in enumerate(layer.outcomes)
            ]
    possible = tuple(each for each in outcomes if each.chance)
    return Case(tests, possible, sum(each.chance * each.reward for each in possible))
