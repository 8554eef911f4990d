"""The Python of the manual: its examples run, and its list of names is true, whole and tested."""

import ast
from importlib import import_module

import pytest
import python_api
from manual_commands import PAGES, ROOT, blocks

# Checks of parts that have no public Python, and that no command shows by themselves.
LOOK_INSIDE = (
    *("blocks_world", "fetch_fruit", "legible_motion", "offers_of_help", "planted"),
    *("population", "questionnaire", "screen_registration", "simulated", "sorting", "variants"),
)
# What the other checks borrow. None of it models a person or decides anything.
TOOLS = {
    *("tomcom_ros.core.errors", "tomcom_ros.files.table", "tomcom_ros.files.text"),
    *("tomcom_study.analysis.evaluation.intervals", "tomcom_study.analysis.rendering.style"),
}
USERS = ("system_tests/test_python_api.py", "system_tests/my_lab.py")
EXAMPLES = [
    pytest.param(text, id=page.name)
    for page in PAGES
    for language, text in blocks(page)
    if language == "python"
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_runs(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})


def test_the_first_example_finds_the_false_belief_about_the_door(capsys):
    exec(blocks(python_api.MANUAL)[0][1], {})
    assert capsys.readouterr().out.startswith("door She has the door wrong")


def test_the_code_has_each_listed_name_with_its_arguments():
    assert len(list(python_api.listed())) > 100
    python_api.check()


def test_a_test_uses_each_listed_name_with_its_arguments():
    """Names are matched without their owners. Implementing a method counts as using it."""
    nodes = [node for file in USERS for node in ast.walk(ast.parse((ROOT / file).read_bytes()))]
    words = {last_name(node) for node in nodes}
    calls = [(last_name(n.func), len(n.args), n.keywords) for n in nodes if isinstance(n, ast.Call)]
    calls += [(n.name, len(n.args.args) - 1, []) for n in nodes if isinstance(n, ast.FunctionDef)]

    def is_used(path, arguments):
        parts = path.replace("[i]", "").split(".")
        if arguments is None:
            return {parts[0], parts[-1]} <= words
        placed, named = python_api.split(arguments)
        return any(
            (name, count) == (parts[-1], len(placed)) and {*named} <= {k.arg for k in keywords}
            for name, count, keywords in calls
        )

    assert [
        path for _, path, arguments in python_api.listed() if not is_used(path, arguments)
    ] == []


def last_name(node):
    return getattr(node, "attr", None) or (node.id if isinstance(node, ast.Name) else None)


def test_the_packages_export_what_the_manual_lists():
    listed = python_api.names()
    exporting = {
        ".".join(path.parent.relative_to(ROOT).parts[2:])
        for path in ROOT.glob("src/*/tomcom_*/**/__init__.py")
        if "__all__" in path.read_text("utf-8")
    }
    assert {name: set(import_module(name).__all__) for name in {*exporting, *listed}} == listed
    assert all(names <= set(dir(import_module(name))) for name, names in listed.items())


@pytest.mark.parametrize(
    "entry",
    [
        "Task.nmae",
        "Task.hints[i].nmae",
        "Task.step",
        "Task.step(states)",
        "Task.step(action, states)",
        "World(task, *, seed)",
    ],
)
def test_a_manual_that_differs_from_the_code_is_noticed(entry, tmp_path, monkeypatch):
    monkeypatch.setattr(python_api, "MANUAL", tmp_path / "python.md")
    python_api.MANUAL.write_text(f"\n## `tomcom_tasks`\n| `{entry}` | |\n")
    with pytest.raises(LookupError):
        python_api.check()


def test_examples_and_checks_import_only_public_names():
    public, private = python_api.names(), []
    for path in [*ROOT.glob("examples/**/*.py"), *ROOT.glob("validation/**/*.py")]:
        folder, name = path.relative_to(ROOT).with_suffix("").parts[:2]
        allowed = {"tomcom_msgs.msg"} if folder == "examples" else TOOLS
        private += [
            (path.name, node.module, each.name)
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom) and node.module.startswith("tomcom_")
            for each in node.names
            if each.name not in public.get(node.module, ())
            and not (node.module in allowed or name in LOOK_INSIDE)
        ]
    assert not private
