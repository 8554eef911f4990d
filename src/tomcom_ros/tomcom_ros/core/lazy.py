"""Public names that are imported when first used, so that a package's other modules start quickly.

`make setup` imports this on a bare Python of any age, so it uses only the standard library.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path


def exports(package: str, file: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, for what `file` imports under `TYPE_CHECKING`."""
    block = next(each for each in ast.parse(Path(file).read_bytes()).body if type(each) is ast.If)
    imports = (each for each in block.body if isinstance(each, ast.ImportFrom))
    homes = {alias.name: str(each.module) for each in imports for alias in each.names}

    def look_up(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        return getattr(import_module(homes[name]), name)

    return look_up, lambda: list(homes)
