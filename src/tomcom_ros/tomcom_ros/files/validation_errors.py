"""What pydantic finds wrong with a value, in words that say what to write."""

from pydantic_core import ErrorDetails

_PAIRS, _LIST = "Write 'key: value' pairs here", "Write a list here, such as [a, b]"
_CURES = {
    "model_type": _PAIRS,
    "dict_type": _PAIRS,
    "list_type": _LIST,
    "tuple_type": _LIST,
    "string_type": "Write one name or text here, in quotes if need be",
    "float_parsing": "Write a plain number, with a decimal point if need be",
    "int_parsing": "Write a whole number in plain digits",
}


def cure_for(error: ErrorDetails) -> str:
    """A sentence without its full stop."""
    context = error.get("ctx", {})
    if error["type"] == "too_long" and context["field_type"] == "Tuple":
        return f"Write {context['max_length']} items here, and numbers with a decimal point"
    if error["type"] == "too_long":
        return f"This has too many items. List at most {context['max_length']:,}"
    return _CURES.get(error["type"], error["msg"])
