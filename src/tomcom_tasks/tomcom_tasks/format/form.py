"""The explicit form of a task file. Users write it, or a family expands a short file into it.

The descriptions are what an editor shows, through the JSON Schema.
"""

from collections.abc import Callable
from operator import itemgetter
from typing import Annotated, Any, Literal

from pydantic import Field, GetJsonSchemaHandler, GetPydanticSchema
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import CoreSchema, core_schema

from tomcom_ros.files.document import Section, Settings

TASK_FORMAT = 1
MAX_VALUES = 10_000  # of one aspect
MAX_PARTS = 2000  # aspects, actions, hints and so on, of each kind
MAX_CASES = 5000  # of one rule, also once they are cut so that none overlap
MAX_OUTCOMES = 100  # of one case
MAX_HABITS = 100
MAX_EVENTS = 100_000

Data = dict[str, Any]  # a mapping of a file, or of the form that a family writes
Chance = Annotated[float, Field(ge=0, le=1)]
# Far larger numbers would make rounding errors exceed the differences between actions.
MOST = 1_000_000
Amount = Annotated[float, Field(ge=-MOST, le=MOST)]
Seconds = Annotated[float, Field(ge=0, le=MOST)]


def _short_form(widen: Callable[[Any], Any], part: Callable[[Data], Data]) -> GetPydanticSchema:
    """`widen` gives the long form of a value. The schema also allows this `part` of itself."""

    def either(core: CoreSchema, handler: GetJsonSchemaHandler) -> Data:
        full = handler(core)
        return {"anyOf": [full, dict(part(handler.resolve_ref_schema(full)))]}

    before = core_schema.no_info_before_validator_function
    return GetPydanticSchema(lambda kind, handler: before(widen, handler(kind)), either)


def _bare(key: str) -> GetPydanticSchema:
    """A bare value stands for a mapping with this one key."""
    return _short_form(
        lambda value: value if isinstance(value, dict) else {key: value},
        lambda schema: schema["properties"][key],
    )


# A single item stands for a list of one.
ONE_OR_MORE = _short_form(lambda v: v if isinstance(v, list) else [v], itemgetter("items"))
Names = Annotated[list[str], ONE_OR_MORE]


def described(description: str, default: Any = ..., **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Among(Section):
    """A test of one aspect. A bare value or list stands for `is`."""

    allowed: Names | None = described("The values that pass.", None, alias="is")
    barred: Names = described("The values that fail.", [], alias="not")


class Effect(Section):
    """A new value: `to` a constant, or `from` an aspect through `map`. A bare value is `to`."""

    to: str | None = described("The new value.", None)
    source: str | None = described("The aspect whose value is copied.", None, alias="from")
    map: dict[str, str] = described("Old value to new value; others are copied as they are.", {})


Condition = dict[str, Annotated[Among, _bare("is")]]
AnyOf = Annotated[list[Condition], ONE_OR_MORE]
Effects = dict[str, Annotated[Effect, _bare("to")]]


class Change(Section):
    set: Effects = described("Aspects and their new values.", {})
    reward: Amount | None = described(
        "The action's whole reward; minus turn_cost by default.", None
    )


class OutcomeForm(Change):
    chance: Chance = described("The chances of an action's outcomes sum to 1.")
    name: str = described("By which a lab or a log reports it; its number from 1 by default.", "")
    label: str = described("The text on the button that reports it.", "")


class Case(Change):
    when: Condition = described("Aspects and the values that they must have.", {})


class ActionCase(Case):
    outcomes: list[OutcomeForm] = described(
        "What may happen by chance, on top of `set`.", [], max_length=MAX_OUTCOMES
    )


class ActionForm(ActionCase):
    """Its own keys hold for all of `cases`, of which the first that fits applies."""

    who: Literal["human", "robot", "both"] = described("Who can do it.", "human")
    label: str = described("The text on its button.", "")
    key: str = described("Its key on the keyboard, such as a or ArrowUp.", "")
    drawn: bool = described("Its outcomes come from the seed, also where the lab decides.", False)
    cases: list[ActionCase] = described(
        "What it does in which states. If none fits, it is not offered.", [], max_length=MAX_CASES
    )


class AspectForm(Section):
    values: list[str] = described("All that it can be.", min_length=1, max_length=MAX_VALUES)
    start: str | None = described("Its true value at the start; the first by default.", None)
    label: str = described("What she reads for its name.", "")
    labels: dict[str, str] = described("What she reads for its values.", {})
    pictures: dict[str, str] = described("Picture files for its values.", {})
    known: bool = described("She always knows it.", False)
    prior: dict[str, Chance] = described(
        "Chances of what she believes at first. They sum to 1.", {}
    )
    concentration: float | None = described("Of a Dirichlet around the prior.", None, gt=0, le=MOST)
    drift: Chance = described("Chance per action that she falls back on the prior.", 0.0)
    unsure: Chance | None = described(
        "Chance that she starts not knowing it, and weighs its values by the prior.", None
    )
    fades_after: float | None = described(
        "Mean seconds after which she no longer knows it.", None, ge=0.001, le=MOST
    )
    matters_when: AnyOf = described("When it bears on what to do; always by default.", [{}])


class Reading(Section):
    when: Condition
    reading: str


class SenseForm(Section):
    """One of `shows`, `readings`, of which the first that fits applies, and `offered`."""

    when: Condition = described("With `shows`: when she perceives them; always by default.", {})
    shows: Names = described("The aspects that she perceives.", [])
    readings: list[Reading] = described(
        "What she perceives in which states.", [], max_length=MAX_CASES
    )
    offered: str | None = described("She perceives whether this action of hers is offered.", None)
    reliability: Chance = described("Chance that she perceives it rightly.", 0.99)


class RegionForm(Section):
    box: tuple[Chance, Chance, Chance, Chance] | None = described(
        "Left, top, width and height, as shares of the screen; laid out for you by default.", None
    )
    shows: Names = described("The aspects that a look at it reveals.", [])
    label: str = described("Its heading.", "")
    when: AnyOf = described("When she can see it; always by default.", [{}])


class CostCase(Section):
    when: Condition = {}
    cost: float = described("A multiple of the parameter hint_cost.", ge=0, le=MOST)


class HintForm(Section):
    about: Names = described("The aspects that it tells truthfully.", min_length=1)
    text: str = described("What she reads. {NAME} stands for the value of one of its aspects.", "")
    reliability: Chance = described("Chance that she takes it in.", 0.95)
    cost: Annotated[list[Annotated[CostCase, _bare("cost")]], ONE_OR_MORE] = described(
        "A multiple of the parameter hint_cost, or cases of them; 1 by default.", []
    )
    seconds: float | None = described("Its time on the screen.", None, ge=0.05, le=600)
    style: Literal["explanation", "flash"] = described(
        "An explanation has a card. A flash lights its aspects up in place.", "explanation"
    )


class HabitForm(Section):
    weight: Amount = described("Added to the logit of the next action.")
    after: dict[str, Names] = described("Her previous action, and the next that it favours.")


class EventsForm(Section):
    limit: int = described("The most events in a run.", ge=0, le=MAX_EVENTS)
    cases: list[Case] = described("A seeded draw picks among those that fit.", max_length=MAX_CASES)


class ClockEventForm(Section):
    """It fires once `at` has come and `when` has held for `after` seconds. Give one or both."""

    at: Seconds | None = described("Seconds since the start of the run, without pauses.", None)
    after: Seconds | None = described("Seconds for which `when` must have held.", None)
    when: Condition = described("Aspects and the values that they must have.", {})
    set: Effects = described("Aspects and their new values.", min_length=1)
    limit: int = described("How often it can fire in a run.", 1, ge=1, le=MAX_EVENTS)
    label: str = described("What the observer reads for it.", "")


class Header(Section):
    """What every task file has, whatever its family."""

    format: int = described(
        "The version of the file format.", json_schema_extra={"const": TASK_FORMAT}
    )
    name: str = described("The task's title.")
    family: str = described(
        "Expands a short file; without it, the file is in the explicit form.", ""
    )
    description: str = described("One line that she reads beside the title.", "")
    language: str = described("A tag such as de, ar or pt-BR.", "en")
    words: Settings = described("Replaces the screen's fixed words.", {})
    labels: dict[str, str] = described(
        "What she reads for any aspect, value, action, outcome, region, sense or reading.", {}
    )
    pictures: dict[str, str] = described("Picture files for any value, action or hint.", {})
    hints: dict[str, HintForm] = described("What she can be told.", {}, max_length=MAX_PARTS)
    habits: dict[str, HabitForm] = described(
        "Her leanings from one action to the next.", {}, max_length=MAX_HABITS
    )
    parameters: Settings = described("The task's defaults for run parameters.", {})


class TaskForm(Header):
    aspects: dict[str, AspectForm] = described(
        "The parts of the state.", min_length=1, max_length=MAX_PARTS
    )
    actions: dict[str, Annotated[list[ActionForm], ONE_OR_MORE]] = described(
        "What can be done. A list gives each actor a definition of its own.",
        min_length=1,
        max_length=MAX_PARTS,
    )
    goal: AnyOf = described("The task ends when this holds, or one of a list.", min_length=1)
    wait: bool = described("She may wait, as she always may beside a robot.", False)
    turn_cost: float = described("The price of a turn.", 1.0, gt=0, le=MOST)
    events: EventsForm = described("The world's own moves.", EventsForm(limit=0, cases=[]))
    clock: dict[str, ClockEventForm] = described(
        "Events that fire by the run's clock, without a press.", {}, max_length=MAX_PARTS
    )
    senses: dict[str, SenseForm] = described(
        "What she perceives without looking.", {}, max_length=MAX_PARTS
    )
    regions: dict[str, RegionForm] = described(
        "The places on the screen that she can look at.", {}, max_length=MAX_PARTS
    )
    background: str = described("A picture file that fills the screen behind the regions.", "")
    view: SkipJsonSchema[Data] = {}  # what a family's own screen needs; no file sets it
