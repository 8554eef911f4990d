"""YAML as plain data that remembers its lines, so that every error can name one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar
from unicodedata import normalize

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from tomcom_ros.core.custom import spread
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.files.letter_case import TWICE, lower_fields, lower_keys, lower_pairs
from tomcom_ros.files.validation_errors import cure_for
from tomcom_ros.files.yaml_nodes import MAX_DEPTH, compose

Place = tuple[str | int, ...]
NESTED = ("priors", "carried")  # the parameters whose value may be written as a mapping


def _settings(data: Any) -> Any:
    if isinstance(data := lower_keys(data), dict):
        nested = (key for key in NESTED if isinstance(data.get(key), dict))
        data |= {key: json.dumps(data[key], ensure_ascii=False) for key in nested}
        pairs = (pair for key, value in data.items() for pair in spread(key, value))
        data = lower_pairs((".".join(keys), value) for keys, value in pairs)
    return data


# Texts under keys that are tomcom's, such as the names of parameters.
Settings = Annotated[dict[str, str], BeforeValidator(_settings)]


class MistakeError(Exception):
    """Something wrong at a place in a document, given as the keys that lead to it."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Turn an error that knows nothing of the document into a mistake at this place in it."""
    try:
        yield
    except InputError as error:
        raise MistakeError(place, str(error)) from None


class Section(BaseModel):
    """A mapping in a file. Unknown keys are refused, as they are usually misspelt."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _in_lower_case(cls, data: object) -> object:
        return lower_fields(cls, data)


S = TypeVar("S", bound=Section)


def validate(section: type[S], data: object) -> S:
    """Check data against a section's declaration."""
    try:
        return section.model_validate(data)
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        first = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
        place = first["loc"]
        if first["type"] == "extra_forbidden":
            cure = suggest(str(place[-1]), _keys_at(section, place[:-1]))
            raise MistakeError(place, f"This key is unknown. {cure}") from None
        if first["type"] == "missing" and isinstance(place[-1], int):
            raise MistakeError(place[:-1], "This list is too short. Add a number.") from None
        if first["type"] == "missing":
            raise MistakeError(place[:-1], f"'{place[-1]}' is missing. Add it.") from None
        if first["type"] == TWICE:
            place = (*place, first["ctx"]["key"])
        found = f", not '{first['input'][:60]}'" if isinstance(first["input"], str) else ""
        raise MistakeError(place, f"{cure_for(first)}{found}.") from None


def check_format(data: object, kind: str, known: int) -> None:
    """Call it before `validate`, to which the keys of a newer format would seem mistakes."""
    if not isinstance(data, dict) or "format" not in data:
        raise MistakeError((), f"Every {kind} file starts with 'format: {known}'. Add that line.")
    if str(data["format"]) != str(known):
        raise MistakeError(
            ("format",),
            f"This tomcom reads {kind} format {known}, not {data['format']}. "
            "Upgrade tomcom, or correct the number.",
        )


def _keys_at(section: type[Section], place: Place) -> list[str]:
    schema = section.model_json_schema()

    def resolve(part: dict[str, Any]) -> dict[str, Any]:
        part = part.get("anyOf", [part])[0]
        return dict(schema["$defs"][part["$ref"].split("/")[-1]]) if "$ref" in part else part

    part = schema
    for key in place:
        inner = part.get("properties", {}).get(key)
        part = resolve(inner or part.get("items") or part.get("additionalProperties") or {})
    return list(part.get("properties", ()))


class Document:
    """A parsed file. Scalars stay text, so that `no`, `010` and `1.10` are names as typed.

    With `own_keys` the outermost keys are tomcom's own, so `data` has them in lower case.
    """

    def __init__(self, text: str, source: str, *, own_keys: bool = True) -> None:
        self._source, self._own_keys = source, own_keys
        # A no-break space, or an accent typed after its letter, looks like the usual thing.
        self._root = compose(normalize("NFC", text).replace("\u00a0", " "), source)
        with self.locating():
            self.data = self._plain(self._root, ())

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Turn a mistake into an error that names the file and the line."""
        try:
            yield
        except MistakeError as mistake:
            raise InputError(self.message(mistake)) from None

    def message(self, mistake: MistakeError) -> str:
        line, keys = self._find(mistake.place)
        where = f" ({' > '.join(keys)})" if keys else ""
        return f"{self._source}, line {line}{where}: {mistake}"

    def _find(self, place: Place) -> tuple[int, list[str]]:
        """The line of a place, and its keys without those that a shorthand leaves out."""
        node, line, keys = self._root, 0, []
        for key in place:
            if isinstance(node, yaml.MappingNode):
                alike = [(k, v) for k, v in node.value if str(k.value).lower() == str(key).lower()]
                pairs = [(k, v) for k, v in alike if k.value == key] or alike
                if pairs:
                    line, node = pairs[-1][0].start_mark.line, pairs[-1][1]
                    keys.append(str(key))
            elif isinstance(node, yaml.SequenceNode) and key in range(len(node.value)):
                node = node.value[key]
                line = node.start_mark.line
                keys.append(f"item {int(key) + 1}")
        return line + 1, keys

    def _plain(self, node: yaml.Node | None, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise MistakeError(place[:2], f"Aliases nest this over {MAX_DEPTH} deep. Use fewer.")
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, i)) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.value or node.style else None
        return None if node is None else self._mapping(node, place)

    def _mapping(self, node: yaml.Node, place: Place) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key.value, str):
                raise MistakeError(place, "A key here is a list or a mapping. Use a plain name.")
            name = key.value.lower() if self._own_keys and not place else key.value
            if name in data:
                raise MistakeError((*place, key.value), "This key stands twice. Remove one.")
            data[name] = self._plain(value, (*place, name))
            # An empty section is harmless, but a test without its value would always hold.
            section = (self._own_keys and not place) or name.lower() == "ros__parameters"
            if data[name] is None and not section:
                cure = "Give it one, or {} for none; quote one that starts with #."
                if getattr(node, "flow_style", False):
                    cure = "Inside {...}, put a space after a colon, and quote what holds a comma."
                raise MistakeError((*place, name), f"This has no value. {cure}")
        merges = any(key.value == "<<" and not key.style for key, _ in node.value)  # unless quoted
        merged = data.pop("<<", []) if merges else []
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise MistakeError((*place, "<<"), "Write the alias of a mapping here.")
            data = other | data
        return {key: value for key, value in data.items() if value is not None}
