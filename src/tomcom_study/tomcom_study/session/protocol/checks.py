"""What can be wrong in a study file whose keys are all in order."""

import re
from collections.abc import Iterable

from tomcom_planner.planner import ORACLE, POLICIES
from tomcom_ros.core.errors import suggest
from tomcom_ros.core.records import WIZARD
from tomcom_ros.files.document import MistakeError, Place, at
from tomcom_ros.plugins.registry import find_plugin
from tomcom_study.session.protocol.form import NO_HINTS, PRACTICE, Condition, StudyForm
from tomcom_study.session.protocol.items import ANALOGUE_TOP, UNORDERED, Item, Scale

# The keys of an item that only some scales have.
_SCALES_OF = {
    "min": ("number", "likert"),
    "max": ("number", "likert"),
    "decimals": ("number",),
    "unit": ("number",),
    "step": ("analogue",),
}


def _check_name(name: str, place: Place) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
        raise MistakeError(place, f"'{name}' is no name. Use up to 40 letters, digits, _ and -.")


def _check_known(name: str, known: Iterable[str], what: str, place: Place) -> None:
    if name not in (names := list(known)):
        raise MistakeError(place, f"'{name}' is no {what}. {suggest(name, names)}")


def check_conditions(form: StudyForm) -> None:
    if not (form.groups or "conditions" in form.model_fields_set):
        raise MistakeError((), "'conditions' is missing. Add it, or 'groups', or both.")
    _check_parameters(form.parameters, ("parameters",))
    for name in form.conditions:
        _check_name(name, ("conditions", name))
        if name == PRACTICE:
            raise MistakeError(("conditions", name), "Practice has this name. Choose another.")
    if form.practice and form.practice.at_least > form.practice.at_most:
        raise MistakeError(
            (PRACTICE, "at_least"), f"'at_most' is {form.practice.at_most}. Raise that too."
        )
    for name, condition in form.with_practice.items():
        _check_condition(condition, place_of(name))
    _check_groups(form)


def _check_condition(condition: Condition, place: Place) -> None:
    _check_parameters(condition.parameters, (*place, "parameters"))
    _check_policy(condition.hints, (*place, "hints"), WIZARD)
    if "policy" in condition.parameters and condition.hints not in (NO_HINTS, WIZARD):
        raise MistakeError((*place, "parameters", "policy"), "'hints' names it. Remove this.")


def _check_groups(form: StudyForm) -> None:
    if len(form.groups) == 1:
        raise MistakeError(("groups",), "One group is compared with nobody. Add another.")
    conditions = form.conditions.values()
    unused = "Every condition sets this too, so no trial would use the group's. Remove one."
    for name, group in form.groups.items():
        _check_name(name, place := ("groups", name))
        _check_condition(group, place)
        for key in sorted(group.model_fields_set - {"parameters"}):
            if all(key in each.model_fields_set for each in conditions):
                raise MistakeError((*place, key), unused)
        for key in group.parameters:
            if all(key in each.parameters for each in conditions):
                raise MistakeError((*place, "parameters", key), unused)
        for key, condition in form.conditions.items():
            if "policy" in condition.parameters:
                _check_condition(group.meets(condition), place_of(key))


def place_of(condition: str) -> Place:
    return (PRACTICE,) if condition == PRACTICE else ("conditions", condition)


def _check_parameters(parameters: dict[str, str], place: Place) -> None:
    if "speaker" in parameters:
        raise MistakeError((*place, "speaker"), "'hints' says who speaks. Remove this.")
    if "policy" in parameters:
        _check_policy(parameters["policy"], (*place, "policy"))


def _check_policy(name: str, place: Place, *others: str) -> None:
    live = {key: make for key, make in POLICIES.items() if key != ORACLE}
    with at(*place):
        find_plugin("policy", name, live | dict.fromkeys(others, POLICIES[NO_HINTS]))


def check_questions(form: StudyForm) -> None:
    seen: set[str] = set()
    for name, questionnaire in form.questionnaires.items():
        place: Place = ("questionnaires", name)
        _check_name(name, place)
        for condition in questionnaire.conditions:
            _check_known(condition, form.conditions, "condition", (*place, "conditions"))
            if questionnaire.when != "after_condition":
                raise MistakeError((*place, "conditions"), "This needs 'when: after_condition'.")
        for group in questionnaire.groups:
            _check_known(group, form.groups, "group", (*place, "groups"))
        for i, item in enumerate(questionnaire.items):
            if item.id in seen:
                raise MistakeError((*place, "items", i), f"'{item.id}' is taken. Use another id.")
            seen.add(item.id)
            _check_item(item, questionnaire.items[:i], (*place, "items", i))
    numeric = [name for name, item in form.items.items() if item.numeric]
    for name, weights in form.scores.items():
        _check_name(name, ("scores", name))
        if name in seen or not weights:
            raise MistakeError(("scores", name), "Give it a name of its own, and an item or more.")
        for part in weights:
            _check_known(part, numeric, "item with a number", ("scores", name, part))
    for name, scale in form.scales.items():
        _check_name(name, ("scales", name))
        if name in seen or name in form.scores or not scale.all_items:
            raise MistakeError(("scales", name), "Give it a name of its own, and an item or more.")
        _check_scale(scale, {each: form.items[each] for each in numeric}, ("scales", name))
    for i, pair in enumerate(form.correlations):
        for part in pair:
            _check_known(part, [*form.formulas, *numeric], "score or item", ("correlations", i))


def _check_scale(scale: Scale, numeric: dict[str, Item], place: Place) -> None:
    lists: dict[Place, list[str]] = {(*place, "items"): scale.items}
    for name, ids in scale.subscales.items():
        _check_name(name, (*place, "subscales", name))
        lists[(*place, "subscales", name)] = ids
    first = scale.all_items[0]
    for where, ids in lists.items():
        for i, name in enumerate(ids):
            _check_known(name, numeric, "item with a number", (*where, i))
            if name in ids[:i]:
                raise MistakeError((*where, i), f"'{name}' stands twice. Remove one.")
            if numeric[name].ends != numeric[first].ends:
                cure = "Give them the same, or weigh them under 'scores'."
                raise MistakeError(
                    (*where, i), f"'{name}' has another range than '{first}'. {cure}"
                )
    for i, name in enumerate(scale.reversed):
        _check_known(name, scale.all_items, "item of this scale", (*place, "reversed", i))


def _check_item(item: Item, earlier: list[Item], place: Place) -> None:
    _check_name(item.id, (*place, "id"))
    counts, cure = {
        "likert": (range(2, 12), "Give 2 to 11 labels, one for each step."),
        "yes_no": (range(2, 3), "Give two labels, for yes and for no."),
        "analogue": (range(2, 3), "Give two labels, one for each end."),
        "text": (range(0), "Free text has no labels. Remove them."),
        "number": (range(0), "A number has no labels. Give 'min', 'max' and 'unit'."),
    }.get(item.scale, (range(2, 301), "Give 2 to 300 'labels', one for each answer."))
    if (item.labels or item.scale in UNORDERED) and len(item.labels) not in counts:
        raise MistakeError((*place, "labels"), cure)
    for i, label in enumerate(item.labels if item.scale in UNORDERED else ()):
        if not label.strip() or label in item.labels[:i]:
            raise MistakeError((*place, "labels", i), "Give each answer a label of its own.")
    _check_range(item, place)
    if item.only_if:
        gates = [each.id for each in earlier if each.scale == "yes_no"]
        _check_known(item.only_if, gates, "earlier yes_no item here", (*place, "only_if"))


def _check_steps(item: Item, last: float, place: Place) -> None:
    if item.min is None or (steps := last - item.min + 1) not in range(2, 12):
        cure = "Give a 'min' too, for 2 to 11 whole steps. For typing, add 'scale: number'."
        raise MistakeError((*place, "max"), cure)
    if len(item.labels) not in (0, 2, steps):
        cure = f"Give two labels for the ends, or one for each of the {steps:g} steps."
        raise MistakeError((*place, "labels"), cure)


def _check_range(item: Item, place: Place) -> None:
    for key, scales in reversed(_SCALES_OF.items()):
        if key in item.model_fields_set and item.scale not in scales:
            needs = " or ".join(f"'scale: {each}'" for each in scales)
            raise MistakeError((*place, key), f"This needs {needs}.")
    if ANALOGUE_TOP % item.step:
        raise MistakeError((*place, "step"), f"Give a step that divides {ANALOGUE_TOP}, such as 5.")
    if item.scale == "likert" and item.max is not None:
        _check_steps(item, item.max, place)
    if item.scale != "number":
        return
    if item.min is None or item.max is None or item.min >= item.max:
        raise MistakeError(place, "A number needs a 'min', and a greater 'max'.")
    if not (item.accepts(item.min) and item.accepts(item.max)):
        raise MistakeError(place, "She could not type 'min' or 'max'. Allow more 'decimals'.")
