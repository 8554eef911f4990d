"""From a task's name, path or text to the compiled task."""

from dataclasses import replace
from functools import lru_cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.files.document import Document, MistakeError, at, check_format, validate
from tomcom_ros.files.text import read_text
from tomcom_ros.plugins.registry import loading
from tomcom_tasks.families import Family
from tomcom_tasks.families.registry import find_family
from tomcom_tasks.format import pictures
from tomcom_tasks.format.compiler import compile_task
from tomcom_tasks.format.form import TASK_FORMAT, Data, Header, TaskForm
from tomcom_tasks.format.variants import ExplicitVariants
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.planned import ValuesByEvents
from tomcom_tasks.model.task import Solver, Task, Values
from tomcom_tasks.pomdp.task import pomdp_task
from tomcom_tasks.pomdp.tokens import is_pomdp
from tomcom_tasks.solvers import general as solver

BUNDLED = Path(__file__).parents[1] / "bundled"


def load_task(name_or_path: str | Path) -> Task:
    """Load a task file, or a bundled or installed task by its name.

    Raises `InputError` if it is wrong.
    """
    path = Path(name_or_path)
    bundled = {file.stem: file for file in sorted(BUNDLED.glob("*.yaml"))}
    if not path.is_file() and str(name_or_path) in bundled:
        path = bundled[str(name_or_path)]
    elif not path.exists() and not path.suffix:
        return _installed(str(path), list(bundled))
    text = read_text(path)
    if path.suffix.lower() == ".pomdp" or is_pomdp(text):
        return pomdp_task(text, str(path))
    own, copied = pictures.split(text)
    document, form, *_ = _read(own, str(path))
    with document.locating():
        files = {file: at for file, at in pictures.named(form).items() if file not in copied}
        return parse_task(text + pictures.copies(files, path.parent), str(path))


def _installed(name: str, bundled: list[str]) -> Task:
    """A task that another package makes in Python."""
    installed = entry_points(group="tomcom.task")
    if name not in installed.names:
        cure = suggest(name, [*bundled, *sorted(installed.names)])
        raise InputError(f"'{name}' is no file and no bundled task. {cure}")
    with loading(f"The task '{name}'"):
        task = installed[name].load()()
    # Nodes and recordings get only its text, so a subclass's own behaviour would be lost.
    if not isinstance(task, Task) or type(plain := parse_task(task.text, name)) is not type(task):
        raise InputError(
            f"{installed[name].value} gave a {type(task).__name__}. "
            "Return what parse_task or load_task gives."
        )
    return plain


@lru_cache(maxsize=8)
def parse_task(text: str, source: str = "task") -> Task:
    """Compile the text of a task file; `source` names it in errors."""
    if is_pomdp(text):
        return pomdp_task(text, source)
    own, copied = pictures.split(text)
    document, form, solve, family = _read(own, source)
    with document.locating():
        for file, place in pictures.named(form).items():
            if file not in copied:
                raise MistakeError(place, "Text alone has no pictures. Load the task as a file.")
        task = compile_task(form, text, partial(_solve, document, solve), copied)
    return family.finish(task) if family else replace(task, vary=ExplicitVariants)


@lru_cache(maxsize=8)
def _read(text: str, source: str) -> tuple[Document, TaskForm, Solver, Family | None]:
    document = Document(text, source)
    with document.locating():
        data = document.data
        check_format(data, "task", TASK_FORMAT)
        if "view" in data and "family" not in data:
            raise MistakeError(("view",), "Only a family sets this. Remove it.")
        if "family" not in data and "actions" not in data and "steps" in data:
            raise MistakeError(("steps",), "Only a procedure has steps. Add 'family: procedure'.")
        with at("family"):
            family = find_family(str(data["family"])) if "family" in data else None
        form, solve = _expand(family, data) if family else (data, solver.solve)
        return document, validate(TaskForm, form), solve, family


def _expand(family: Family, data: Data) -> tuple[Data, Solver]:
    header = {key: data[key] for key in Header.model_fields if key in data}
    body, solve = family.expand({key: data[key] for key in data if key not in header})
    _check_changed_hints(header.get("hints"), body.get("hints", {}))
    return _overlaid(body, header), solve


def _check_changed_hints(own: object, made: Data) -> None:
    """A hint without `about` can only be meant to change one of the family's."""
    for name, hint in own.items() if isinstance(own, dict) else ():
        only_changes = isinstance(hint, dict) and "about" not in map(str.lower, hint)
        if only_changes and made and name not in made:
            cure = f"{suggest(name, made)} A new hint needs 'about'."
            raise MistakeError(("hints", name), f"The family has no such hint. {cure}")


def _overlaid(under: Any, over: Any) -> Any:
    """The file's own keys add to what its family wrote, such as a cost to one of its hints."""
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    respelt = {key.lower() for key in over if key not in under}
    kept = {key: value for key, value in under.items() if key in over or key not in respelt}
    return kept | {key: _overlaid(under.get(key), value) for key, value in over.items()}


def _solve(document: Document, solve: Solver, task: Task) -> Values:
    """Some mistakes show only in solving, which may go on at every look-up."""
    with document.locating():
        values = solve(task)

    def look_up(values: Values, states: States) -> Floats:
        try:
            return values(states)
        except MistakeError:
            with document.locating():  # only now, since entering it takes as long as a look-up
                raise

    if isinstance(values, ValuesByEvents):
        return ValuesByEvents([partial(look_up, layer) for layer in values.layers])
    return partial(look_up, values)
