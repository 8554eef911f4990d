"""Compile the world's own moves: the events that follow a step, and those of the clock."""

from tomcom_ros.core.records import OUTCOME
from tomcom_ros.files.document import MistakeError, Place
from tomcom_tasks.format import form as forms
from tomcom_tasks.format.cases import Vocabulary
from tomcom_tasks.model.parts import ClockEvent
from tomcom_tasks.model.rules import Case, Outcome, Rules, pack
from tomcom_tasks.screen.appearance import Appearance

SHORTEST_REPEAT = 0.1  # seconds


def compile_events(form: forms.TaskForm, names: Vocabulary) -> Rules:
    rules = []
    for i, case in enumerate(form.events.cases):
        place = ("events", "cases", i)
        if case.reward is not None:
            raise MistakeError((*place, "reward"), "An event has no reward. Remove this.")
        rules.append([_case(case, names, place)])
    return pack(rules, names.sizes)


def compile_clock(
    form: forms.TaskForm, names: Vocabulary, appearance: Appearance
) -> tuple[tuple[ClockEvent, ...], Rules]:
    events, rules = [], []
    for name, event in form.clock.items():
        place, after = ("clock", name), event.after or 0.0
        if name.startswith(OUTCOME):
            raise MistakeError(place, "This name is taken. Choose another.")
        if event.at is None and event.after is None:
            cure = "Give 'at', in seconds of the run, or 'after', in seconds since 'when' holds."
            raise MistakeError(place, f"This event has no time. {cure}")
        if event.limit > 1 and after < SHORTEST_REPEAT:
            cure = f"Give it an 'after' of at least {SHORTEST_REPEAT} seconds."
            raise MistakeError((*place, "limit"), f"This would fire again at once. {cure}")
        label = appearance.label(name, event.label)
        events.append(ClockEvent(name, label, event.at or 0.0, after, event.limit))
        rules.append(names.possible([_case(event, names, place)], place))
    return tuple(events), pack(rules, names.sizes)


def _case(event: forms.Case | forms.ClockEventForm, names: Vocabulary, place: Place) -> Case:
    tests = names.tests(event.when, (*place, "when"))
    return Case(tests, (Outcome(names.effects(event.set, tests, (*place, "set"))),))
