"""Numbers, intervals and p values as a report prints them."""

import re
from math import isnan
from typing import Any

import pandas as pd

MISSING = "\N{EN DASH}"


def records(table: pd.DataFrame) -> list[Any]:
    """The rows, as dictionaries."""
    return table.to_dict("records")


def rounded(value: Any, form: str = ".2f") -> str:
    if value is None or isnan(value):
        return MISSING
    text = format(value, form)
    if "inf" in text:
        return text.replace("inf", "\N{INFINITY}").replace("-", "\N{MINUS SIGN}")
    return text.replace("-", "\N{MINUS SIGN}" if re.search("[1-9]", text) else "")


def with_interval(row: Any, name: str, form: str = ".2f") -> str:
    value, low, high = (rounded(row[name + end], form) for end in ("", "_low", "_high"))
    return value if low == MISSING else f"{value} [{low}, {high}]"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 1e-4 else rounded(p, ".4f" if p < 0.01 else ".3f")
