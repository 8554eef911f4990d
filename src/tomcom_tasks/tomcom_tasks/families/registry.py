"""The built-in families and those of plug-ins, by name."""

import pkgutil
from functools import partial
from importlib import import_module
from typing import Any

from tomcom_ros.files.document import Section
from tomcom_ros.plugins.registry import find_plugin
from tomcom_tasks import families
from tomcom_tasks.families import Family
from tomcom_tasks.families.guarded import expand_guarded

_FOLDERS = [each.name for each in pkgutil.iter_modules(families.__path__) if each.ispkg]
FAMILIES: dict[str, Family] = {
    name: import_module(f"{families.__name__}.{name}").FAMILY
    for name in sorted(_FOLDERS, reverse=True)  # the manual's order
}


def find_family(name: str) -> Family:
    """Raises `InputError` if there is none of this name, or if its plug-in cannot be loaded."""
    found: Any = find_plugin("family", name, FAMILIES)
    if name.lower() in FAMILIES:
        return FAMILIES[name.lower()]
    return Family(Section, partial(expand_guarded, name, found))
