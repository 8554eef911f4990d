"""Find a task family, filter, policy or participant by name, also in users' packages."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import TypeVar, cast

from tomcom_ros.errors import InputError, suggest

T = TypeVar("T")


def find(kind: str, name: str, built_in: Mapping[str, T]) -> T:
    """In any letter case: among the built-in ones, then in the entry points `tomcom.<kind>`."""
    if name.lower() in built_in:
        return built_in[name.lower()]
    installed = {each.name.lower(): each for each in entry_points(group=f"tomcom.{kind}")}
    if name.lower() not in installed:
        cure = suggest(name, [*built_in, *sorted(installed)])
        raise InputError(f"There is no {kind} '{name}'. {cure}")
    return cast(T, installed[name.lower()].load())
