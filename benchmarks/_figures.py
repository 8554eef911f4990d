"""Figures with their targets, and how a benchmark prints them."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    limit: float | None = None


def report(figures: Sequence[Figure], as_json: bool) -> int:
    """Print the figures, and give the exit status: 1 if any is above its limit."""
    for figure in figures:
        target = f" (at most {figure.limit:g})" if figure.limit else ""
        line = f"{figure.name}: {figure.value:.4g}{target}"
        print(line, file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print(json.dumps({figure.name: figure.value for figure in figures}))
    return int(any(figure.limit and figure.value > figure.limit for figure in figures))
