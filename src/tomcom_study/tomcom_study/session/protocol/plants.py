"""Which false rules a participant is taught, and the pages and the practice that teach them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tomcom_ros.core.records import Stamped
from tomcom_ros.core.seeds import Stream, generator
from tomcom_study.session.protocol.belief_form import Plants
from tomcom_study.session.protocol.form import StudyForm
from tomcom_tasks import Task, parse_task
from tomcom_tasks.screen.wording import BLANK, fill


@dataclass(frozen=True, kw_only=True)
class Plant(Stamped):
    """A line of her journal, written with her consent. Values are named as in the task."""

    aspect: str
    truth: str
    value: str  # the false one
    stage: str = ""  # the trial that it is for; without one, it is for all


def aspect_numbers(task: Task) -> dict[str, int]:
    return {aspect.name: j for j, aspect in enumerate(task.aspects)}


def false_values(plants: Plants, task: Task, name: str) -> list[str]:
    """Those that may be planted for this rule: the named one, or all that the task allows."""
    aspect = task.aspects[j := aspect_numbers(task)[name]]
    believable = aspect.false_values(task.start[j]) & (aspect.prior > 0)
    listed = [value for value, false in zip(aspect.values, believable, strict=True) if false]
    return [plants.rules[name]] if plants.rules[name] else listed


def draw_plants(
    plants: Plants, task: Task, seed: int, place: int, stages: Sequence[str]
) -> list[Plant]:
    """For the person at this place in her group, from 0. So all groups get the same plants.

    Among as many people as there are rules, each rule is planted equally often. Her trials go on
    through the rules, so that none returns before all have had their turn.
    """
    block, seat = divmod(place, len(plants.rules))
    random, numbers, drawn = generator(seed, Stream.PLANTS, 2 * block), aspect_numbers(task), []
    rules = [list(plants.rules)[i] for i in random.permutation(len(plants.rules))]
    first = random.permutation(len(rules))[seat]
    random = generator(seed, Stream.PLANTS, 2 * place + 1)
    for turn in range(len(stages) * plants.count):
        name = rules[(first + turn) % len(rules)]
        values, j = false_values(plants, task, name), numbers[name]
        truth, value = task.aspects[j].values[task.start[j]], values[random.integers(len(values))]
        drawn.append(
            Plant(aspect=name, truth=truth, value=value, stage=stages[turn // plants.count])
        )
    return drawn


def as_values(plants: Iterable[Plant]) -> dict[str, str]:
    return {each.aspect: each.value for each in plants}


def blanks(text: str) -> set[str]:
    return set(BLANK.findall(text))


def spelt(task: Task, name: str, value: str) -> str:
    j = aspect_numbers(task)[name]
    return task.spell(j, task.aspects[j].values.index(value))


def filled(text: str, task: Task, planted: Mapping[str, str]) -> str:
    """Each blank that names a rule shows its planted value, or else the true one."""
    truth = task.by_name(task.decode(task.start))
    rules = blanks(text) & {aspect.name for aspect in task.aspects if aspect.fixed}
    return fill(text, {name: spelt(task, name, planted.get(name, truth[name])) for name in rules})


def planted_task(task: Task, planted: Mapping[str, str]) -> Task:
    """The task in which the planted rules are true."""
    return _planted_task(task, tuple(sorted(planted.items()))) if planted else task


@lru_cache(maxsize=8)
def _planted_task(task: Task, planted: tuple[tuple[str, str], ...]) -> Task:
    for name, value in planted:
        task = parse_task(task.with_rule(name, value), "the task with a planted rule")
    return task


def debriefing(form: StudyForm, task: Task, plants: Iterable[Plant]) -> str:
    """The farewell's debriefing, and below it what was untrue."""
    numbers = aspect_numbers(task)
    lines = [
        fill(
            form.words.untrue,
            {
                "rule": task.aspects[numbers[each.aspect]].label,
                "taught": spelt(task, each.aspect, each.value),
                "truth": spelt(task, each.aspect, each.truth),
            },
        )
        for each in plants
    ]
    untrue = "\n".join(f"- {line}" for line in dict.fromkeys(lines))
    return f"{form.farewell.debriefing.rstrip()}\n\n{untrue}"
