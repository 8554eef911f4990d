"""A parameter that holds chances by aspect and value, such as `priors`.

Users write it as a mapping, or name a file with one. The parameter keeps it as a line of JSON.
"""

import json
from functools import lru_cache
from math import nan

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.document import Document, MistakeError, Place

Chances = dict[str, dict[str, float]]

ROUNDING = 0.011  # by which chances of two digits may miss their sum
EXAMPLE = "{ASPECT: {VALUE: 0.7}}"


def chances_text(given: object, source: str) -> str:
    """The parameter's value for a mapping, or for YAML text. Raises `InputError`."""
    if isinstance(given, str):
        return _from_text(given, source)
    try:
        return _as_line(given)
    except MistakeError as mistake:
        where = f" ({' > '.join(map(str, mistake.place))})" if mistake.place else ""
        raise InputError(f"{source}{where}: {mistake}") from None


def parse_chances(text: str) -> Chances:
    """From a parameter's value."""
    return dict(json.loads(_from_text(text, "The chances") or "{}"))


@lru_cache(maxsize=256)
def _from_text(text: str, source: str) -> str:
    document = Document(text, source, own_keys=False)
    with document.locating():
        return _as_line(document.data if text else {})  # an empty file has a line break


def _as_line(data: object) -> str:
    if not isinstance(data, dict):
        raise MistakeError((), f"Write each aspect with the chances of its values: {EXAMPLE}.")
    chances = {str(name): _checked(own, (name,)) for name, own in data.items()}
    return json.dumps(chances, ensure_ascii=False) if chances else ""


def _checked(own: object, place: Place) -> dict[str, float]:
    if not isinstance(own, dict) or not own:
        raise MistakeError(place, "Write its values with their chances, as in {VALUE: 0.7}.")
    chances = {str(value): _chance(chance, (*place, value)) for value, chance in own.items()}
    if (total := sum(chances.values())) > 1 + ROUNDING:
        raise MistakeError(place, f"The chances sum to {total:g}. Make them sum to at most 1.")
    return chances


def _chance(given: object, place: Place) -> float:
    try:
        chance = float(str(given))
    except ValueError:
        chance = nan
    if not 0 <= chance <= 1:
        raise MistakeError(place, f"'{given}' is no chance. Write a number from 0 to 1, as 0.7.")
    return chance
