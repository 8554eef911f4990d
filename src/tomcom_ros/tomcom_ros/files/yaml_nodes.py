"""From YAML text to its tree of nodes, within limits that refuse a wrong file quickly."""

import re
from typing import Any

import yaml

from tomcom_ros.core.errors import InputError

MAX_ITEMS = 500_000  # keys, values, lists and mappings, with those that aliases stand for
MAX_DEPTH = 40

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# In "Press button #2", YAML takes the number and all after it for a comment.
_NUMBERED = re.compile(r"(?<=[^\W\d_]) +#\d")
_CURE = (
    "Indent with spaces, close every bracket, quote text that holds ':' or '#', "
    "and begin a title or a remark with '#'."
)


def compose(text: str, source: str) -> yaml.Node | None:
    """None if the text holds nothing but comments. Raises `InputError` with the line."""
    if control := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = 1 + text.count("\n", 0, control.start())
        raise InputError(
            f"{source}, line {line}: this holds the control character U+{ord(control[0]):04X}. "
            "Remove it, and save the file as plain text."
        )
    try:
        _check_size(text, source)
        _check_number_signs(text, source)
        root: yaml.Node | None = yaml.compose(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        mark, began = error.problem_mark or error.context_mark, error.context_mark
        context = f" ({error.context} from line {_line(began)})" if began else ""
        raise InputError(
            f"{source}, line {_line(mark)}: {error.problem}{context}. {_CURE}"
        ) from None
    except InputError:
        raise
    except (ValueError, OverflowError):  # an escape that names no character
        raise InputError(f"{source}, line 1: this is not YAML. Check the path.") from None
    return root


def _line(mark: Any) -> int:
    return int(mark.line) + 1 if mark else 1


def _check_size(text: str, source: str) -> None:
    """Count without building anything, since aliases multiply and composing recurses."""
    items = 0
    opened: list[tuple[str | None, int]] = []  # each open collection's anchor, and the items before
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.ScalarEvent):
            items += 1
        elif isinstance(event, yaml.AliasEvent):
            items += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, items))
            sizes[event.anchor] = MAX_ITEMS  # an alias of it within it would never end
            items += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = items - before
        if items > MAX_ITEMS or len(opened) > MAX_DEPTH:
            problem = (
                f"the file passes {MAX_ITEMS:,} keys and values here. Use fewer aliases or values."
                if items > MAX_ITEMS
                else f"this is nested over {MAX_DEPTH} deep. Check the brackets and the indents."
            )
            raise InputError(f"{source}, line {_line(event.start_mark)}: {problem}")


def _check_number_signs(text: str, source: str) -> None:
    if not _NUMBERED.search(text):
        return
    lines = text.splitlines()
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.ScalarEvent) and event.value and not event.style:
            end: Any = event.end_mark
            if _NUMBERED.match(lines[end.line], end.column):
                raise InputError(
                    f"{source}, line {_line(end)}: the text would end at its '#'. "
                    "Put it in quotes, or a space after the '#' of a comment."
                )
