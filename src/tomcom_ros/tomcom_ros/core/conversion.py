"""Between records and message objects, whether those come from rclpy or from a recording."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast, get_args, get_origin

T = TypeVar("T")
NANOSECONDS = 10**9


class _Field(NamedTuple):
    name: str
    kind: Any  # its type, or that of its items
    many: bool
    nested: bool  # its items are records


@cache
def _layout(record: type) -> list[_Field]:
    layout = []
    for field in fields(record):
        many = get_origin(field.type) is tuple
        kind = get_args(field.type)[0] if many else field.type
        layout.append(_Field(field.name, kind, many, is_dataclass(kind)))
    return layout


def stamp_of(message: Any) -> int:
    """The time in its header, in nanoseconds."""
    stamp = message.header.stamp
    return int(stamp.sec * NANOSECONDS + stamp.nanosec)


def set_stamp(message: Any, nanoseconds: int) -> None:
    stamp = message.header.stamp
    stamp.sec, stamp.nanosec = divmod(nanoseconds, NANOSECONDS)


def to_record(message: Any, record: type[T]) -> T:
    values: dict[str, Any] = {}
    for name, kind, many, nested in _layout(cast(type, record)):
        if name == "stamp":
            values[name] = stamp_of(message)
        elif (value := getattr(message, name, None)) is None:
            continue  # recorded before the field was added, so its default holds
        elif nested:
            values[name] = tuple([to_record(item, kind) for item in value])
        else:
            values[name] = tuple(map(kind, value)) if many else kind(value)
    return record(**values)


def to_message(record: Any, new: Callable[[str], Any]) -> Any:
    """`new` makes an empty message of the type with a given name."""
    message = new(type(record).__name__)
    for name, kind, many, nested in _layout(record.__class__):
        value = getattr(record, name)
        if name == "stamp":
            set_stamp(message, value)
        elif nested:
            setattr(message, name, [to_message(item, new) for item in value])
        else:
            setattr(message, name, list(map(kind, value)) if many else kind(value))
    return message
