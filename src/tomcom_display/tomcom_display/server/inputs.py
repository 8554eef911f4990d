"""The messages that a page may send. Of the observer's, only `Reported` counts."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from tomcom_display.participant.hint_levels import FACTORS

Share = Annotated[float, Field(ge=0, le=1)]


class _Input(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


class Pressed(_Input):
    type: Literal["press"] = "press"
    action: str


class Reported(_Input):
    """The button of an outcome, for the press that waits at this step."""

    type: Literal["outcome"] = "outcome"
    step: int
    action: str


class Pointed(_Input):
    """`at` is in shares of the stage, or null while the pointer is not on it."""

    type: Literal["pointer"] = "pointer"
    at: tuple[Share, Share] | None


class Painted(_Input):
    type: Literal["painted"] = "painted"
    id: str


class Levelled(_Input):
    """She asks for fewer or more hints."""

    type: Literal["hint_level"] = "hint_level"
    level: Annotated[int, Field(ge=0, lt=len(FACTORS))]


class Claimed(_Input):
    """The page wants to be the primary window. `opened` is when its window was opened."""

    type: Literal["claim"] = "claim"
    opened: float


class Covered(_Input):
    """Whether the page is out of view, as a hidden tab is. It says so several times a second."""

    type: Literal["covered"] = "covered"
    covered: bool


class Left(_Input):
    """The server says this for a page that has gone."""


_Said = Pressed | Reported | Pointed | Painted | Levelled | Claimed | Covered
Input = _Said | Left
_INPUT: TypeAdapter[_Said] = TypeAdapter(Annotated[_Said, Field(discriminator="type")])


def parse(text: str) -> Input | None:
    """None if the text is malformed."""
    try:
        return _INPUT.validate_json(text)
    except ValidationError:
        return None
