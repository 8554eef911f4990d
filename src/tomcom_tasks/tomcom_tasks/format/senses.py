"""What she perceives without looking, compiled from the three ways to write it."""

from collections.abc import Mapping
from itertools import product
from math import prod

from tomcom_ros.files.document import MistakeError, Place
from tomcom_tasks.format.cases import Vocabulary, number, numbered
from tomcom_tasks.format.form import SenseForm, TaskForm
from tomcom_tasks.model.parts import Sense
from tomcom_tasks.model.rules import Case, Rules, pack, tested
from tomcom_tasks.screen.appearance import Appearance

MAX_SHOWN = 500  # combinations of the values that one sense shows
SEES_THE_END = 0.99


def compile_senses(
    form: TaskForm,
    names: Vocabulary,
    appearance: Appearance,
    her_actions: Mapping[str, list[Case]],
    goal: list[Case],
) -> tuple[tuple[Sense, ...], Rules]:
    cases = [_cases(s, names, her_actions, ("senses", name)) for name, s in form.senses.items()]
    rules = pack([*cases, goal], names.sizes)
    senses = []
    for i, (name, sense) in enumerate(form.senses.items()):
        count = 1 + int(max(case.result for case in cases[i]))
        shown = tuple(names.aspect(each, ()) for each in sense.shows)
        readings = dict.fromkeys(each.reading for each in sense.readings)
        texts = (appearance.label(name), *map(appearance.label, readings)) if readings else ()
        senses.append(Sense(name, count, sense.reliability, tested(rules, i), shown, texts))
    known, decisive = [a.known for a in form.aspects.values()], tested(rules, len(cases))
    if all(known[j] for j in decisive):
        return tuple(senses), pack(cases, names.sizes)
    # She can tell whether the task is over, even if she expected otherwise.
    return (*senses, Sense("done", 2, SEES_THE_END, decisive)), rules


def _cases(
    sense: SenseForm, names: Vocabulary, hers: Mapping[str, list[Case]], place: Place
) -> list[Case]:
    if bool(sense.shows) + bool(sense.readings) + (sense.offered is not None) != 1:
        raise MistakeError(place, "Give one of 'shows', 'readings' and 'offered'.")
    if sense.shows:
        return _showing(sense, names, place)
    if sense.when:
        raise MistakeError((*place, "when"), "This goes with 'shows'. Remove it.")
    if sense.offered is not None:
        number(sense.offered, numbered(hers), "one of the person's actions", (*place, "offered"))
        return [Case(case.tests, result=1) for case in hers[sense.offered]]
    readings = numbered(dict.fromkeys(each.reading for each in sense.readings))
    cases = [
        Case(names.tests(each.when, (*place, "readings", i)), result=1 + readings[each.reading])
        for i, each in enumerate(sense.readings)
    ]
    return names.possible(cases, place)


def _showing(sense: SenseForm, names: Vocabulary, place: Place) -> list[Case]:
    """A reading for each combination of the values."""
    tests = names.tests(sense.when, (*place, "when"))
    aspects = sorted({names.aspect(name, (*place, "shows")) for name in sense.shows})
    values = [sorted(tests.get(j, range(names.sizes[j]))) for j in aspects]
    if prod(map(len, values)) > MAX_SHOWN:
        cure = "Give each a sense of its own."
        raise MistakeError((*place, "shows"), f"These have over {MAX_SHOWN} combinations. {cure}")
    cases = [
        Case(tests | {j: frozenset([v]) for j, v in zip(aspects, each, strict=True)}, result=i)
        for i, each in enumerate(product(*values), 1)
    ]
    return names.possible(cases, place)
