"""A task as the pages need it: the stage, labels, pictures and senses."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

from tomcom_display.participant.hint_levels import FACTORS
from tomcom_ros.core.records import HUMAN, Attempt
from tomcom_tasks.model.offers import answer_lights
from tomcom_tasks.model.parts import HintDefinition
from tomcom_tasks.model.task import Task
from tomcom_tasks.screen.appearance import Pictures
from tomcom_tasks.screen.buttons import lights
from tomcom_tasks.screen.outcome_buttons import outcome_lights
from tomcom_tasks.screen.wording import runs_right_to_left


def stage(
    task: Task,
    *,
    play: bool,
    watched: bool = False,
    boards: bool = False,
    control: bool = False,
    touch: bool = False,
) -> dict[str, object]:
    """The part of the scene that the participant may have."""
    return {
        "name": task.name,
        "description": task.description,
        "screen": task.screen,
        "play": play,
        "presses": play or touch,  # on the page
        "watched": watched,
        "boards": boards,
        "hint_levels": len(FACTORS) if control else 0,
        "language": task.language,
        "direction": "rtl" if runs_right_to_left(task.language) else "ltr",
        "words": task.words,
        "background": task.pictures.addresses.get(task.pictures.background),
        "regions": [
            {"name": r.name, "label": r.label, "box": r.box, "aspects": _names(task, r.aspects)}
            for r in task.regions
        ],
        # All of hers, lit or not, so that each has its place from the start.
        "buttons": lights(task, [a for a in task.actions_of(HUMAN) if a != task.wait]),
        "answers": answer_lights(task),
    }


def scene(task: Task, **how: bool) -> dict[str, object]:
    """The observer's, with nothing hidden. `how` is as for `stage`."""
    values = {aspect.name: set(aspect.values) for aspect in task.aspects}
    names = [*(action.name for action in task.actions), *(hint.name for hint in task.hints)]
    return {
        **stage(task, **how),
        **glossary(task, values, names),
        "view": task.view,
        "hints": [describe_hint(task, hint) for hint in task.hints],
        "senses": [{"name": s.name, "label": s.texts[0]} for s in task.senses if s.texts],
    }


def glossary(
    task: Task, values: Mapping[str, Collection[str]], names: Iterable[str] = ()
) -> dict[str, object]:
    """Labels and pictures of only these values, actions and hints. Others could be a clue."""
    aspects = [
        {
            "name": aspect.name,
            "label": aspect.label,
            "labels": {
                value: label
                for value, label in zip(aspect.values, aspect.value_labels, strict=True)
                if label != value and value in values[aspect.name]
            },
        }
        for aspect in task.aspects
        if aspect.name in values
    ]
    return {"aspects": aspects, "pictures": _pictures(task.pictures, values, names)}


def _pictures(
    every: Pictures, values: Mapping[str, Collection[str]], names: Iterable[str]
) -> dict[str, object]:
    """Files are numbered, since their names could reveal something."""
    numbers: dict[str, int] = {}

    def chosen(files: Mapping[str, str], wanted: Collection[str]) -> dict[str, int]:
        found = sorted(name for name in files if name in wanted)
        return {name: numbers.setdefault(files[name], len(numbers)) for name in found}

    of_names = chosen(every.of_names, set(names).union(*values.values()))
    of_values = {a: chosen(own, values[a]) for a, own in every.of_values.items() if a in values}
    addresses = [every.addresses[file] for file in numbers]
    return {"addresses": addresses, "of_names": of_names, "of_values": of_values}


def describe_hint(task: Task, hint: HintDefinition) -> dict[str, object]:
    aspects = _names(task, hint.aspects)
    return {"name": hint.name, "aspects": aspects, "style": hint.style, "worded": bool(hint.text)}


def sensed(task: Task, values: Sequence[str]) -> dict[str, list[Any]]:
    """What her senses tell in this state. The screen makes no mistakes for her."""
    pairs = zip(task.senses, task.readings(task.encode(values)[None])[0], strict=True)
    active = [(sense, reading) for sense, reading in pairs if reading]
    return {
        "aspects": [task.aspects[j].name for sense, _ in active for j in sense.shown],
        "readings": [
            (sense.name, sense.texts[reading]) for sense, reading in active if sense.texts
        ],
    }


def covered(task: Task, values: Sequence[str]) -> list[str]:
    """The names of the regions that she cannot see in this state."""
    return [r.name for r in compress(task.regions, ~task.visible(task.encode(values)))]


def describe_attempt(task: Task, attempt: Attempt, *, asking: bool) -> dict[str, object]:
    """A press that waits for its outcome. Only whoever is asked gets the possible ones."""
    label = task.actions[task.action_number(attempt.actor, attempt.action)].label
    return {
        "step": attempt.step,
        "text": task.say("which_outcome" if asking else "awaiting_outcome", action=label),
        "buttons": outcome_lights(task, attempt) if asking else (),
    }


def _names(task: Task, aspects: Iterable[int]) -> list[str]:
    return [task.aspects[number].name for number in aspects]
