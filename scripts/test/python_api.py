"""The Python API that docs/python.md lists, checked against the code."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, get_args, get_type_hints

MANUAL = Path(__file__).resolve().parents[2] / "docs/python.md"


def listed() -> Iterator[tuple[str, str, str | None]]:
    """Each entry's module, path and arguments. `.name` has the owner of the entry before it."""
    for section in MANUAL.read_text("utf-8").split("\n## "):
        if not (heading := re.match(r"`([\w.]+)`\n", section)):
            continue
        for cell in re.findall(r"^\| (`.*?`) \|", section, re.M):
            owner = ""
            for path, call, arguments in re.findall(r"`([^`(]+)(\((.*?)\))?`", cell):
                path = owner + path if path.startswith(".") else path
                owner = path.rpartition(".")[0] or path
                yield heading[1], path, arguments if call else None


def names() -> dict[str, set[str]]:
    """By module, what can be imported."""
    found: dict[str, set[str]] = {}
    for module, path, _ in listed():
        found.setdefault(module, set()).add(re.split(r"\W", path)[0])
    return found


def check() -> None:
    """Raise `LookupError` where the manual and the code disagree."""
    for module, path, arguments in listed():
        thing = _find(module, path)
        if arguments is not None:
            _check_arguments(path, thing, arguments)
        elif inspect.isfunction(thing):
            raise LookupError(f"The manual leaves out the arguments of {path}.")


def split(written: str) -> tuple[list[str], list[str]]:
    """The arguments that are given by position, and those given by name."""
    before, _, after = written.partition("*")
    return re.findall(r"\w+", before), re.findall(r"\w+", after)


def _find(module: str, path: str) -> Any:
    """`name[i]` is an element of what that attribute holds, or of what that function gives."""
    thing: Any = import_module(module)
    for step in path.split("."):
        name = step.removesuffix("[i]")
        hints = get_type_hints(thing) if inspect.isclass(thing) else {}
        member = getattr(thing, name, None)
        if not (hasattr(thing, name) or name in hints or _assigns(thing, name)):
            raise LookupError(f"{module} has no {path}.")
        if name != step:
            member = get_args(hints.get(name) or get_type_hints(member)["return"])[0]
        thing = member
    return thing


def _assigns(owner: Any, name: str) -> bool:
    return inspect.isclass(owner) and f"self.{name} = " in inspect.getsource(owner)


def _check_arguments(path: str, function: Any, written: str) -> None:
    real = {n: p for n, p in inspect.signature(function).parameters.items() if n != "self"}
    placed, named = ([], list(real)) if written == "..." else split(written)
    needed = [name for name, each in real.items() if each.default is each.empty]
    keywords = {name for name, each in real.items() if each.kind is each.KEYWORD_ONLY}
    if (
        placed != [name for name in real if name not in keywords][: len(placed)]
        or not keywords.issuperset(named)
        or not {*placed, *named}.issuperset(needed)
    ):
        raise LookupError(f"The manual has {path}({written}), the code ({', '.join(real)}).")
