"""What can be wrong with a study's plants and probes, given its task."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.files.document import MistakeError, Place, at
from tomcom_study.session.protocol.belief_form import Limited, Plants, Probes
from tomcom_study.session.protocol.form import NO_HINTS, PRACTICE, StudyForm
from tomcom_study.session.protocol.plants import (
    aspect_numbers,
    blanks,
    false_values,
    planted_task,
    spelt,
)
from tomcom_study.session.protocol.probes import DONT_KNOW
from tomcom_tasks import Task
from tomcom_tasks.screen.wording import BLANK, check_blanks


def check_beliefs(form: StudyForm, task: Task, practice: Task) -> None:
    """`task` is that of the trials, and `practice` that of the practice."""
    if plants := form.plants:
        _check_limits(form, plants, "plants")
        _check_plants(form, plants, task)
        _check_texts(form, plants, task)
        _check_taught(form, plants)
        if form.practice and plants.each == "participant":
            _check_practice(form, plants, task, practice)
    if probes := form.probes:
        _check_limits(form, probes, "probes")
        _check_window(form, probes)
        _check_asked(probes, task)


def _check_known(name: str, known: Iterable[str], what: str, place: Place) -> None:
    if name not in (names := list(known)):
        raise MistakeError(place, f"'{name}' is no {what}. {suggest(name, names)}")


def _check_limits(form: StudyForm, limited: Limited, key: str) -> None:
    for name in limited.groups:
        _check_known(name, form.groups, "group", (key, "groups"))
    for name in limited.conditions:
        _check_known(name, form.conditions, "condition", (key, "conditions"))


def _check_plants(form: StudyForm, plants: Plants, task: Task) -> None:
    if not form.farewell.debriefing.strip():
        raise MistakeError(
            ("farewell",) if "farewell" in form.model_fields_set else ("plants",),
            "This study teaches her something untrue, so its 'farewell' needs a 'debriefing'. "
            "Add one; tomcom lists below it what was untrue.",
        )
    check_blanks(form.words.untrue, ("rule", "taught", "truth"), ("words", "untrue"))
    if not blanks(form.words.untrue) >= {"taught", "truth"}:
        raise MistakeError(("words", "untrue"), "It must show her both {taught} and {truth}.")
    if plants.count > len(plants.rules):
        raise MistakeError(("plants", "count"), f"'rules' lists only {len(plants.rules)}.")
    if plants.conditions and plants.each != "trial":
        raise MistakeError(
            ("plants", "conditions"),
            "What she is taught at the start holds in all her trials. "
            "Write 'each: trial', or use 'groups'.",
        )
    if plants.tell_filter and not task.takes_priors:
        raise MistakeError(("plants", "tell_filter"), f"{task.name} takes no priors. Remove this.")
    for name in plants.rules:
        _check_rule(plants, task, name)


def _check_rule(plants: Plants, task: Task, name: str) -> None:
    place: Place = ("plants", "rules", name)
    rules = [each.name for each in task.aspects if each.fixed and not each.known]
    _check_known(name, rules, f"fixed rule of {task.name} that she can have wrong", place)
    aspect = task.aspects[j := aspect_numbers(task)[name]]
    if not task.lasting[j]:
        raise MistakeError(
            place, "Its true value is drawn anew for each trial. Plant another rule."
        )
    if region := next((each for each in task.regions if j in each.aspects), None):
        raise MistakeError(
            place, f"Her screen shows its true value, in '{region.name}'. Plant another rule."
        )
    false = np.array(aspect.values)[aspect.false_values(task.start[j])].tolist()
    if not (values := false_values(plants, task, name)):
        raise MistakeError(place, f"The task's prior allows no false value. Name one of: {false}.")
    for value in values:
        _check_known(value, false, f"false value of '{name}'", place)


def _texts(form: StudyForm) -> Iterator[tuple[Place, str]]:
    """Those that she reads before the end, and whose blanks are filled."""
    for i, page in enumerate(form.instructions):
        yield ("instructions", i, "text"), page.text
    for name, group in form.groups.items():
        for i, page in enumerate(group.instructions):
            yield ("groups", name, "instructions", i, "text"), page.text
    if form.practice:
        yield (PRACTICE, "text"), form.practice.text
    yield ("trials", "text"), form.trials.text


def _plain_texts(form: StudyForm, task: Task) -> Iterator[tuple[Place, str]]:
    """The others that she reads before her last trial is over."""
    yield ("task",), task.description
    yield ("consent", "text"), form.consent.text
    for name, each in form.questionnaires.items():
        if each.when != "end":
            yield ("questionnaires", name), "\n".join([each.text, *(i.text for i in each.items)])
    for name, question in form.probes.about.items() if form.probes else ():
        yield ("probes", "about", name), question


def _check_texts(form: StudyForm, plants: Plants, task: Task) -> None:
    rules, filled = [each.name for each in task.aspects if each.fixed], dict(_texts(form))
    for place, text in filled.items():
        check_blanks(text, rules, place)
    for place, text in (*filled.items(), *_plain_texts(form, task)):
        for name in plants.rules:
            if line := _giveaway(BLANK.sub("", text), task, name):
                blank = f", or write {{{name}}} in place of the value" * (place in filled)
                raise MistakeError(
                    place,
                    f"'{line}' states the true value of a rule that may be planted. "
                    f"Reword it{blank}.",
                )


def _giveaway(text: str, task: Task, name: str) -> str:
    """The first line that has a word of the rule's name, and of its values only the true one."""
    aspect = task.aspects[j := aspect_numbers(task)[name]]
    subject = re.findall(r"[^\W_]{3,}", f"{name} {aspect.label}")
    for line in text.splitlines():
        stated = [i for i in range(len(aspect.values)) if _has(line, task.spell(j, i))]
        if stated == [task.start[j]] and any(_has(line, word) for word in subject):
            return line.strip()
    return ""


def _has(line: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", line, re.IGNORECASE))


def _check_taught(form: StudyForm, plants: Plants) -> None:
    for group, met in form.by_group.items():
        taught, where = blanks(form.trials.text), "the 'text' of 'trials'"
        if plants.each == "participant":
            taught |= blanks("\n".join(page.text for page in met.instructions))
            taught |= set(plants.rules) if form.practice else set()
            where = "the 'instructions', or add a 'practice', which will follow it"
        for name in plants.rules if plants.holds_in(group) else ():
            if name not in taught:
                whom = f"the group '{group}'" if group else "her"
                raise MistakeError(
                    ("plants", "rules", name),
                    f"Nothing would teach it to {whom}. Write {{{name}}} in {where}.",
                )


def _check_practice(form: StudyForm, plants: Plants, task: Task, practice: Task) -> None:
    """Its world follows the plant, and so must its hints."""
    assert form.practice is not None
    for name in plants.rules:
        with at(PRACTICE, "task_keys"):
            if name not in aspect_numbers(practice):
                raise InputError(f"The practice would lack the rule '{name}', which is planted.")
        j = aspect_numbers(practice)[name]
        hints = practice.hints if form.practice.hints != NO_HINTS else ()
        told = {practice.hint_text(hint, practice.start) for hint in hints if j in hint.aspects}
        for value in false_values(plants, task, name):
            with at("plants", "rules", name):
                world = planted_task(practice, {name: value})
            if same := told & {world.hint_text(hint, world.start) for hint in world.hints}:
                raise MistakeError(
                    (PRACTICE, "hints"),
                    f"The hint '{min(same)}' would contradict '{spelt(task, name, value)}', which "
                    f"is planted. Write 'hints: none', or put {{{name}}} into the task's hint.",
                )


def _check_window(form: StudyForm, probes: Probes) -> None:
    if not (window := probes.seconds or probes.presses) or (probes.seconds and probes.presses):
        raise MistakeError(
            ("probes",), "Say when they may come, with either 'seconds' or 'presses': [FROM, TO]."
        )
    place: Place = ("probes", "seconds" if probes.seconds else "presses")
    if window[0] > window[1]:
        raise MistakeError(place, "Write the smaller number first.")
    if window[1] - window[0] + 1 < probes.count:
        raise MistakeError(place, f"This has no room for {probes.count} probes. Widen it.")
    if probes.seconds and window[1] >= form.trials.seconds:
        raise MistakeError(place, f"A trial ends after {form.trials.seconds:g} s. End this sooner.")


def _check_asked(probes: Probes, task: Task) -> None:
    if (probes.questions or 0) > len(probes.about):
        raise MistakeError(("probes", "questions"), f"'about' lists only {len(probes.about)}.")
    open_to_doubt = {each.name: each for each in task.aspects if not each.known}
    for name in probes.about:
        place: Place = ("probes", "about", name)
        _check_known(name, open_to_doubt, f"aspect of {task.name} that she can have wrong", place)
        if DONT_KNOW in open_to_doubt[name].values:
            raise MistakeError(place, f"'{DONT_KNOW}' is one of its values. Rename that value.")
