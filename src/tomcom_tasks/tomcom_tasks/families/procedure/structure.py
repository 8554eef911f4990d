"""A checked procedure: its steps in a possible order, and the names of its aspects and actions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import NamedTuple

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_ros.files.document import MistakeError, Place
from tomcom_tasks.families.procedure.form import (
    MAX_ORDERINGS,
    MAX_STEPS,
    MAX_TOOLS,
    MAX_WAYS,
    ProcedureForm,
)
from tomcom_tasks.format.cases import number, numbered
from tomcom_tasks.model.offers import ANSWERS
from tomcom_tasks.model.parts import WAIT

# The values of a step's aspect, of its hidden fault, and of a tool's aspect.
STATES = TO_DO, DONE, FAILED, MISSED = "to do", "done", "failed", "missed"
FAULTS = SOUND, HIDDEN, FOUND = "none", "hidden", "found"
RACK = "rack"
HOLDERS = RACK, HUMAN, ROBOT
FINISH = "declare_finished"
ONLY_CHOICE = "choice"


class Choice(NamedTuple):
    aspect: str
    variants: list[str]  # the right one first
    wrong: float  # the prior of the others together


@dataclass(frozen=True)
class Step:
    """A step with the procedure's defaults filled in."""

    name: str
    label: str
    actors: tuple[str, ...]
    after: tuple[str, ...]
    ancestors: frozenset[str]
    tools: tuple[str, ...]
    choices: tuple[Choice, ...]
    fails: float
    cost: float
    mistake: float
    repair: float
    obvious: bool
    early: dict[str, float]  # by earlier step, the priors above 0
    skip: float

    @property
    def can_be_faulty(self) -> bool:
        """Whether a wrong variant goes in unnoticed, and must be undone later."""
        return bool(self.choices) and not self.obvious

    @property
    def fault(self) -> str:
        return f"{self.name}.fault"

    @property
    def need(self) -> str:
        return f"{self.name}.needed"

    @property
    def news(self) -> str:
        """The name of the hint about its progress."""
        return f"{self.name}.state"

    def ordering(self, earlier: str) -> str:
        return f"{self.name}.after.{earlier}"


class Kind(IntEnum):
    DO = 0
    UNDO = 1
    TAKE = 2
    RETURN = 3
    DECLARE = 4
    PASS = 5


class Move(NamedTuple):
    """What an action means."""

    kind: Kind
    subject: str = ""  # a step or a tool
    variants: tuple[str, ...] = ()  # one for each of the step's choices
    actors: tuple[str, ...] = (HUMAN,)


class Procedure:
    """Raises `MistakeError` at the first thing in the form that cannot be right."""

    def __init__(self, form: ProcedureForm) -> None:
        self.form = form
        _check_sizes(form)
        self.steps: dict[str, Step] = {}  # each after those that it needs
        for name in _in_order(form):
            self.steps[name] = self._step(name)
        if not any(HUMAN in step.actors for step in self.steps.values()):
            raise MistakeError(("steps",), "The person has no step. Give her one.")
        self.tools = list(dict.fromkeys(form.tools))
        for tool in self.tools:
            if not self.users(tool):
                raise MistakeError(("tools",), f"No step needs '{tool}'. Add it to one's 'tools'.")
        _check_distinct(self._aspect_names(), ())
        _check_distinct(((name, place) for name, _, place in self._moves()), (WAIT, *ANSWERS))
        self.moves = {name: move for name, move, _ in self._moves()}

    @cached_property
    def on_screen(self) -> list[Step]:
        """A file usually lists the steps in a right order, which the screen must not give away."""
        steps = [self.steps[name] for name in self.form.steps]
        if self.form.layout == "listed":
            return steps
        return sorted(steps, key=lambda step: (step.label or step.name).casefold())

    def users(self, tool: str) -> tuple[str, ...]:
        needing = [step for step in self.steps.values() if tool in step.tools]
        return tuple(a for a in (HUMAN, ROBOT) if any(a in step.actors for step in needing))

    def undone_with(self, name: str) -> list[str]:
        """The step, and all that come after it."""
        return [name, *(step.name for step in self.steps.values() if name in step.ancestors)]

    def _step(self, name: str) -> Step:
        form, own, place = self.form, self.form.steps[name], ("steps", name)
        for tool in own.tools:
            number(tool, numbered(form.tools), "in the list 'tools' on top", (*place, "tools"))
        actors = (HUMAN, ROBOT) if own.who == "both" else (own.who,)
        after = tuple(dict.fromkeys(own.after))
        implied = frozenset().union(*(self.steps[earlier].ancestors for earlier in after))
        early = _spread(own.priors.early, after, form.priors.early, (*place, "priors", "early"))
        return Step(
            name=name,
            label=own.label,
            actors=actors,
            after=after,
            ancestors=implied | set(after),
            tools=tuple(own.tools),
            choices=self._choices(name),
            fails=own.fails,
            cost=own.cost,
            mistake=own.mistake or form.mistake,
            repair=own.repair or form.repair,
            obvious=form.obvious if own.obvious is None else own.obvious,
            # Missing an ordering that others imply, or the robot's, would not change what she does.
            early={e: p for e, p in early.items() if p and e not in implied and HUMAN in actors},
            skip=form.priors.skip if own.priors.skip is None else own.priors.skip,
        )

    def _choices(self, name: str) -> tuple[Choice, ...]:
        own, place = self.form.steps[name], ("steps", name, "choices")
        choices = own.choices if isinstance(own.choices, dict) else {ONLY_CHOICE: own.choices}
        if choices and own.who == ROBOT:
            raise MistakeError(place, "The robot never chooses wrongly. Remove this.")
        if (ways := prod(map(len, choices.values()))) > MAX_WAYS:
            cure = f"The limit is {MAX_WAYS}. Split the step."
            raise MistakeError(place, f"These make {ways} combinations. {cure}")
        for choice, variants in choices.items():
            if len(set(variants)) < len(variants):
                raise MistakeError((*place, choice), "A variant stands twice. Remove one.")
        priors = ("steps", name, "priors", "wrong")
        wrong = _spread(own.priors.wrong, choices, self.form.priors.wrong, priors)
        return tuple(Choice(f"{name}.{c}", variants, wrong[c]) for c, variants in choices.items())

    def _aspect_names(self) -> Iterator[tuple[str, Place]]:
        for step in self.steps.values():
            own = [step.name, step.fault, step.need, step.news, *map(step.ordering, step.after)]
            yield from ((name, ("steps", step.name)) for name in own)
            yield from ((each.aspect, ("steps", step.name, "choices")) for each in step.choices)
        yield from ((tool, ("tools",)) for tool in self.tools)
        yield from ((name, ("aspects", name)) for name in self.form.aspects)

    def _moves(self) -> Iterator[tuple[str, Move, Place]]:
        """The most used come first, since keys and buttons are given out in this order."""
        for step in self.on_screen:
            for variants in product(*(sorted(choice.variants) for choice in step.choices)):
                move = Move(Kind.DO, step.name, variants, step.actors)
                yield " ".join([step.name, *variants]), move, ("steps", step.name)
        for tool in self.tools:
            yield f"take_{tool}", Move(Kind.TAKE, tool, (), self.users(tool)), ("tools",)
            yield f"return_{tool}", Move(Kind.RETURN, tool, (), self.users(tool)), ("tools",)
        yield FINISH, Move(Kind.DECLARE), ("steps", FINISH)
        for step in self.on_screen:
            if step.can_be_faulty:
                move = Move(Kind.UNDO, step.name, (), step.actors)
                yield f"undo_{step.name}", move, ("steps", step.name)


def _check_sizes(form: ProcedureForm) -> None:
    orderings = sum(len(step.after) for step in form.steps.values())
    for place, what, count, most, cure in (
        ("steps", "steps", len(form.steps), MAX_STEPS, "Merge steps, or split the task."),
        ("tools", "tools", len(form.tools), MAX_TOOLS, "List only those that are shared."),
        ("steps", "orderings", orderings, MAX_ORDERINGS, "Drop those that others imply."),
    ):
        if count > most:
            raise MistakeError((place,), f"There are {count} {what}; the limit is {most}. {cure}")


def _in_order(form: ProcedureForm) -> list[str]:
    for name, step in form.steps.items():
        for earlier in step.after:
            number(earlier, numbered(form.steps), "a step", ("steps", name, "after"))
    try:
        graph = {name: step.after for name, step in form.steps.items()}
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        raise MistakeError(
            ("steps", circle[0], "after"),
            f"This goes round in a circle: {' after '.join(circle)}. Remove one of these.",
        ) from None


def _spread(
    given: float | Mapping[str, float], names: Iterable[str], default: float, place: Place
) -> dict[str, float]:
    """A prior for each name, from one number or from a mapping of some of them."""
    if not isinstance(given, Mapping):
        return dict.fromkeys(names, given)
    for name in given:
        number(name, numbered(names), "listed in this step", (*place, name))
    return {name: given.get(name, default) for name in names}


def _check_distinct(names: Iterable[tuple[str, Place]], taken: Iterable[str]) -> None:
    seen = set(taken)
    for name, place in names:
        if name in seen or not name.strip():
            raise MistakeError(place, f"The name '{name}' is taken or empty. Choose another.")
        seen.add(name)
