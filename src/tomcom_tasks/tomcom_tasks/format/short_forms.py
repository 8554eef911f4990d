"""Shorter ways to write a key. Each widens the value when it is read, and the schema to match."""

from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

Schema = dict[str, Any]


class _ShortForm:
    def widen(self, value: object) -> object:
        raise NotImplementedError

    def short(self, full: Schema, handler: GetJsonSchemaHandler) -> Schema:
        raise NotImplementedError

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.widen, handler(kind))

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        full = handler(core)
        return {"anyOf": [full, self.short(full, handler)]}


class OneOrMore(_ShortForm):
    """A single item stands for a list of one."""

    def widen(self, value: object) -> object:
        return value if isinstance(value, list) else [value]

    def short(self, full: Schema, handler: GetJsonSchemaHandler) -> Schema:
        return dict(full["items"])


class Bare(_ShortForm):
    """A bare value stands for a mapping with this one key."""

    def __init__(self, key: str) -> None:
        self._key = key

    def widen(self, value: object) -> object:
        return value if isinstance(value, dict) else {self._key: value}

    def short(self, full: Schema, handler: GetJsonSchemaHandler) -> Schema:
        return dict(handler.resolve_ref_schema(full)["properties"][self._key])
