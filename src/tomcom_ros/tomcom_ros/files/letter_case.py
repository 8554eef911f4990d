"""tomcom's own keys and choices are read in any letter case. Users' names are read as typed."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal, get_origin

from pydantic import BaseModel
from pydantic_core import PydanticCustomError

TWICE = "key_twice"


def lower_keys(data: Any) -> Any:
    """A validator for a mapping whose keys are tomcom's. Anything else passes unchanged."""
    return lower_pairs(data.items()) if isinstance(data, dict) else data


def lower_pairs(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    lowered = {}
    for key, value in pairs:
        if str(key).lower() in lowered:
            raise PydanticCustomError(TWICE, "This key stands twice. Remove one", {"key": key})
        lowered[str(key).lower()] = value
    return lowered


def lower_fields(model: type[BaseModel], data: Any) -> Any:
    """`lower_keys`, and the values of the model's fields that offer a fixed choice."""
    if isinstance(data := lower_keys(data), dict):
        data |= {key: data[key].lower() for key in _choices(model) if type(data.get(key)) is str}
    return data


@cache
def _choices(model: type[BaseModel]) -> list[str]:
    fields = model.model_fields.items()
    return [name for name, field in fields if get_origin(field.annotation) is Literal]
