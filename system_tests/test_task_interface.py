"""No code outside a family asks which kind of task it has."""

import ast
import inspect
import re
from pathlib import Path

import pytest

from tomcom_display.participant.visibility import SCREENS
from tomcom_display.server.serving import WEB
from tomcom_inference.filters.registry import FILTER_SETS
from tomcom_sim.people.registry import PERSON_MODELS
from tomcom_tasks import Task

ROOT = Path(__file__).parents[1]
SOURCES = ("src/*/tomcom_*", "validation", "benchmarks", "soak", "examples")
CLASSES = [each for each in Task.__subclasses__() if each.__module__.startswith("tomcom_tasks.")]
FOLDERS = {each.__name__: Path(inspect.getfile(each)).parent.name for each in CLASSES}
KINDS = {"filter_set", "person_model", "screen"}
# Only these may read a task's `view`: the families that write it, and the screens that draw it.
VIEW_READERS = {"families", "participant"}


def questions(source, folders):
    """The lines of a file in these folders that tell one kind of task from another.

    A family's own filter, person or screen may name its class, but only to annotate `__init__`.
    """
    nodes = list(ast.walk(ast.parse(source)))
    made = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name == "__init__"]
    annotations = [arg.annotation for init in made for arg in init.args.args]
    annotated = {each.id for each in annotations if isinstance(each, ast.Name)}
    foreign = {name for name, folder in FOLDERS.items() if folder not in folders}

    def of_task(node, names):
        attribute = isinstance(node, ast.Attribute) and node.attr in names
        return attribute and ast.unparse(node.value).endswith("task")

    def asks(node):
        match node:
            case ast.alias(name, renamed):
                return name in foreign and (renamed or name not in annotated)
            case ast.Name(name) | ast.Attribute(_, name) if name in foreign:
                return node not in annotations
            case ast.Compare(left, _, others):
                return any(of_task(each, KINDS) for each in (left, *others))
        return of_task(node, {"view"}) and not VIEW_READERS & set(folders)

    return [node.lineno for node in nodes if asks(node)]


def test_no_code_outside_a_family_asks_for_the_kind_of_task():
    files = [file for folder in SOURCES for file in ROOT.glob(f"{folder}/**/*.py")]
    files = [file for file in files if "tomcom_" in file.read_text()]
    assert len(files) > 100
    found = [
        f"{file.relative_to(ROOT)}:{line}"
        for file in files
        for line in questions(file.read_text(), file.relative_to(ROOT).parts)
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "from tomcom_tasks.pomdp.task import PomdpTask",
        "isinstance(task, buttons.SequenceTask)",
        "def __init__(self, task: GridTask): return type(task) is GridTask",
        "self._task.screen == 'kitchen'",
        "task.view.get('recipes')",
    ],
)
def test_a_question_is_found(source):
    assert questions(source, ["tomcom_planner"])


@pytest.mark.parametrize("task", [Task, *CLASSES])
def test_every_name_that_a_task_gives_has_its_row(task):
    assert "bank" in FILTER_SETS[task.filter_set]
    assert task.person_model in PERSON_MODELS
    assert task.screen in SCREENS
    painters = re.search(r"PAINTERS = \{(.*?)\}", (WEB / "screen/screen.js").read_text(), re.DOTALL)
    assert task.screen in re.findall(r"\w+", painters[1])
