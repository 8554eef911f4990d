"""The JSON Schema of task files, for editors. It is made from the declarations that load them."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from tomcom_ros.core.parameters import Parameters
from tomcom_tasks.families.registry import FAMILIES
from tomcom_tasks.format.form import Data, Header, TaskForm
from tomcom_tasks.screen.wording import WORDS

SHORT_FORMS = {name: family.keys for name, family in FAMILIES.items()}


def task_schema() -> Data:
    models: list[type[BaseModel]] = [Header, TaskForm, Parameters, *SHORT_FORMS.values()]
    _, whole = models_json_schema([(model, "validation") for model in models])
    parts = _for_yaml(whole["$defs"])
    header, explicit = parts.pop("Header"), parts.pop("TaskForm")
    words = {name: {"type": "string", "default": text} for name, text in WORDS.items()}
    header["properties"]["words"] |= {"properties": words, "additionalProperties": False}
    header["properties"]["parameters"] = {"$ref": "#/$defs/Parameters"}
    header["properties"]["family"]["examples"] = list(SHORT_FORMS)
    # A change to a family's hint need not say again what it is about.
    parts["HintForm"].pop("required")
    explicit["properties"]["hints"]["additionalProperties"] = {"required": ["about"]}

    def form(condition: Data, body: Data) -> Data:
        own = {k: v for k, v in body["properties"].items() if k not in header["properties"]}
        common: Data = dict.fromkeys(header["properties"], True)
        if body is explicit:
            common["hints"] = explicit["properties"]["hints"]
        return {"if": condition, "then": body | {"properties": common | own}}

    forms = [form({"not": {"required": ["family"]}}, explicit)]
    for name, section in SHORT_FORMS.items():
        condition = {"required": ["family"], "properties": {"family": {"const": name}}}
        forms.append(form(condition, parts.pop(section.__name__)))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "tomcom task file",
        "type": "object",
        "properties": header["properties"],
        "required": header["required"],
        "allOf": forms,
        "$defs": parts,
    }


def _for_yaml(part: Any) -> Any:
    """An editor reads the names `no` and `1` as a boolean and a number, where tomcom sees text."""
    if isinstance(part, list):
        return [_for_yaml(each) for each in part]
    if not isinstance(part, dict):
        return part
    part = {k: _for_yaml(v) for k, v in part.items() if not (k == "title" and isinstance(v, str))}
    if part.get("type") == "string" and "enum" not in part:
        part["type"] = ["string", "number", "boolean"]
    return part
