"""A questionnaire's items, and the scales that are made of them."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from tomcom_ros.files.document import Section

AGREEMENT = ["Disagree", "Slightly disagree", "Neutral", "Slightly agree", "Agree"]
ANALOGUE_TOP = 100
LONGEST_TEXT = 10_000
UNORDERED = ("choice", "multiple")
# What other questionnaire tools call an item's keys.
_FOREIGN_KEYS = {
    "options": "Write 'labels'",
    "choices": "Write 'labels'",
    "type": "Write 'scale'",
    "required": "It is required unless you write 'optional: true'",
    "reversed": "List it under 'reversed' of its scale, in 'scales'",
}

Text = Annotated[str, Field(min_length=1)]
Limit = Annotated[float, Field(ge=-1e9, le=1e9)]
# A choice is its label, and a multiple one a list of them. None where an item was left open.
Answer = float | str | list[str] | None


class Item(Section):
    id: Text
    text: Text
    scale: Literal["likert", "yes_no", "analogue", "number", "choice", "multiple", "text"] = (
        "likert"
    )
    labels: list[Text] = []  # a Likert scale's steps, an analogue one's ends, or the choices
    min: Limit | None = None  # the least number to type, or the value of the first Likert step
    max: Limit | None = None  # with it, a Likert scale needs labels only for its ends
    decimals: Annotated[int, Field(ge=0, le=6)] = 2  # the most that she may type
    unit: str = ""
    step: Annotated[int, Field(ge=1)] = 1  # of an analogue scale
    only_if: str = ""  # an earlier yes/no item that was answered with yes
    optional: bool = False

    @model_validator(mode="before")
    @classmethod
    def _in_our_words(cls, data: object) -> object:
        for key, cure in _FOREIGN_KEYS.items():
            if isinstance(data, dict) and key in data:
                raise PydanticCustomError("foreign_key", f"An item has no '{key}'. {cure}")
        return data

    @property
    def numeric(self) -> bool:
        return self.scale not in ("text", *UNORDERED)

    @property
    def choices(self) -> dict[float, str]:
        """Each value that has a label. Likert values are centred on 0, unless `min` is given."""
        if self.scale == "likert":
            labels = self.labels or AGREEMENT
            first = (1 - len(labels)) / 2 if self.min is None else self.min
            if self.max is not None and len(labels) != (steps := round(self.max - first) + 1):
                labels = [labels[0], *(f"{first + i:g}" for i in range(1, steps - 1)), labels[-1]]
            return {first + i: label for i, label in enumerate(labels)}
        if self.scale == "yes_no":
            return dict(zip((1.0, 0.0), self.labels or ("Yes", "No"), strict=True))
        if self.scale == "analogue":
            ends = self.labels or ("Not at all", "Very much")
            return dict(zip((0.0, float(ANALOGUE_TOP)), ends, strict=True))
        return {}

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest value of a numeric item."""
        values = list(self.choices) or [self.min or 0.0, self.max or 0.0]
        return min(values), max(values)

    @property
    def coding(self) -> str:
        """What she can answer, and how it is exported."""
        if self.scale == "number":
            return f"from {self.min:.15g} to {self.max:.15g} {self.unit}".rstrip()
        coded = [f"{label} ({value:g})" for value, label in self.choices.items()]
        return "; ".join(coded or self.labels)

    def accepts(self, value: Answer) -> bool:
        if value is None:
            return True
        if isinstance(value, list):
            in_order = [label for label in self.labels if label in value]
            return self.scale == "multiple" and bool(value) and value == in_order
        if isinstance(value, str):
            free = self.scale == "text" and len(value) <= LONGEST_TEXT
            return free or (self.scale == "choice" and value in self.labels)
        within = self.ends[0] <= value <= self.ends[1]
        if self.scale == "number":
            return within and round(value, self.decimals) == value
        return within if self.scale == "analogue" else value in self.choices


class Formula(NamedTuple):
    """A score: a weighted sum of items, plus a constant."""

    weights: Mapping[str, float]
    constant: float = 0.0


class Scale(Section):
    """The mean of its items, those of its subscales included."""

    items: list[str] = []
    subscales: dict[str, Annotated[list[str], Field(min_length=1)]] = {}
    reversed: list[str] = []  # each counts as its least plus its greatest value, less the answer

    @property
    def all_items(self) -> list[str]:
        inner = (item for each in self.subscales.values() for item in each)
        return list(dict.fromkeys([*self.items, *inner]))

    def parts(self, name: str) -> Iterator[tuple[str, list[str]]]:
        """The items of the scale, and those of each subscale, whose name is NAME.SUBSCALE."""
        yield name, self.all_items
        yield from ((f"{name}.{key}", ids) for key, ids in self.subscales.items())

    def formula(self, ids: list[str], items: Mapping[str, Item]) -> Formula:
        weights = {each: (-1 if each in self.reversed else 1) / len(ids) for each in ids}
        turned = sum(sum(items[each].ends) for each in ids if each in self.reversed)
        return Formula(weights, turned / len(ids))
