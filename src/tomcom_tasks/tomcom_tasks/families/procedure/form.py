"""The keys of a procedure's task file."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from tomcom_ros.files.document import Section
from tomcom_tasks.format.form import MAX_PARTS, AnyOf, AspectForm, ClockEventForm, Names, described

MAX_STEPS = 60  # a set of steps is one 64-bit word
MAX_TOOLS = 8
MAX_ORDERINGS = 300
MAX_WAYS = 12  # combinations of one step's variants, each of which is a button
MAX_COST = 1000

Unlikely = Annotated[float, Field(ge=0, lt=1)]
Variants = Annotated[list[str], Field(min_length=2, max_length=MAX_WAYS)]


def _shape(value: Any) -> str:
    return "by name" if isinstance(value, dict) else "alone"


Chances = Annotated[
    Annotated[Unlikely, Tag("alone")] | Annotated[dict[str, Unlikely], Tag("by name")],
    Discriminator(_shape),
]
Choices = Annotated[
    Annotated[Variants, Tag("alone")] | Annotated[dict[str, Variants], Tag("by name")],
    Discriminator(_shape),
]


class Priors(Section):
    """The chance of each false belief. 0 leaves it out."""

    early: Unlikely = described("That a step need not wait for an earlier one.", 0.05)
    skip: Unlikely = described("That a step is done already, or needless.", 0.02)
    wrong: Unlikely = described("That a choice has another right variant.", 0.2)


class StepPriors(Section):
    """The chances of this step's false beliefs, in place of the procedure's."""

    early: Chances = described("That it need not wait: one number, or one by earlier step.", {})
    skip: Unlikely | None = described("That it is done already, or needless.", None)
    wrong: Chances = described("That another variant is right: one number, or one by choice.", {})


class StepForm(Section):
    after: Names = described("The steps that must be done before it.", [])
    who: Literal["human", "robot", "both"] = described("Who may do it.", "human")
    label: str = described("What she reads for it.", "")
    tools: Names = described("What one must hold to do it.", [])
    choices: Choices = described("Its variants, the right one first; or such lists by name.", {})
    fails: float = described("The chance that a try fails.", 0.0, ge=0, le=0.99)
    cost: float = described("The price of a try, in turns.", 1.0, ge=0, le=MAX_COST)
    mistake: float | None = described("In place of the procedure's.", None, ge=0.01, le=MAX_COST)
    repair: float | None = described("In place of the procedure's.", None, ge=0.01, le=MAX_COST)
    obvious: bool | None = described("In place of the procedure's.", None)
    priors: StepPriors = StepPriors()


class ProcedureForm(Section):
    steps: dict[str, StepForm] = described("What is to be done.", min_length=1)
    tools: Names = described("What she and the robot take from a rack, one holder at a time.", [])
    reward: float = described("For finishing.", 0.0, ge=0, le=100 * MAX_COST)
    mistake: float = described(
        "The extra cost of a step that is early, repeated or without its tool.",
        3.0,
        ge=0.01,
        le=MAX_COST,
    )
    repair: float = described(
        "The cost of undoing a step, or of clearing up a failed try.", 1.0, ge=0.01, le=MAX_COST
    )
    obvious: bool = described("She sees at once that a step is early or its variant wrong.", False)
    priors: Priors = Priors()
    layout: Literal["alphabetical", "listed"] = described(
        "The order of the steps on her screen.", "alphabetical"
    )
    aspects: dict[str, AspectForm] = described(
        "Further parts of the state, such as a phone that rings.", {}, max_length=MAX_PARTS
    )
    clock: dict[str, ClockEventForm] = described(
        "Events that fire by the run's clock, without a press.", {}, max_length=MAX_PARTS
    )
    visible_when: AnyOf = described("When she sees the steps and tools; always by default.", [{}])
