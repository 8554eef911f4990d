"""What is public is listed, and stays as it was released."""

import ast
from importlib import import_module

import pytest

import python_api
import record_promises
from record_promises import ROOT

# Checks of parts that have no public Python, and that no command shows by themselves.
LOOK_INSIDE = (
    *("blocks_world", "offers_of_help", "questionnaire"),
    *("screen_registration", "simulated", "sorting"),
)
# What the other checks borrow. None of it models a person or decides anything.
TOOLS = {
    *("tomcom_ros.errors", "tomcom_ros.table", "tomcom_ros.text"),
    *("tomcom_study.evaluation.intervals", "tomcom_study.reporting.style"),
}


def test_every_promise_is_kept_and_recorded():
    present, recorded = record_promises.present(), record_promises.recorded()
    assert not sorted(recorded - present), "Users rely on these. Bring them back."
    assert not sorted(present - recorded), "Run: .venv/bin/python scripts/record_promises.py"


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
        list(python_api.promises())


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
