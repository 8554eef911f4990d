"""The schema and the reference page say what the loader does."""

import json
import re

import pytest
import yaml
from task_samples import CORRIDOR, LAMP, MANUAL, SNACK, TEA, changed

from tomcom_ros.files.document import Section
from tomcom_tasks.format import form
from tomcom_tasks.format.loading import BUNDLED
from tomcom_tasks.format.schema import task_schema
from tomcom_tasks.screen.wording import WORDS

jsonschema = pytest.importorskip("jsonschema", reason="needs jsonschema")

ROOT = MANUAL.parents[2]
FILES = [*sorted(BUNDLED.glob("*.yaml")), *sorted(ROOT.glob("examples/*/task.yaml"))]


@pytest.fixture(scope="module")
def complaints():
    schema = task_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    editor = jsonschema.Draft202012Validator(schema)
    # An editor's keys are always text.
    return lambda text: list(editor.iter_errors(json.loads(json.dumps(yaml.safe_load(text)))))


def test_the_schema_file_is_up_to_date():
    stored = json.loads((ROOT / "config/task.schema.json").read_text(encoding="utf-8"))
    assert stored == task_schema(), "Run: tomcom task schema > config/task.schema.json"


def test_an_editor_accepts_what_the_loader_accepts(complaints):
    changed_hint = SNACK + "hints: {pot: {cost: 3}}"
    files = [file.read_text(encoding="utf-8") for file in FILES]
    for text in (TEA, LAMP, SNACK, CORRIDOR, changed_hint, *files):
        assert complaints(text) == []


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (TEA, "format: 1", "format: 2"),
        (TEA, "hints:", "hint:"),
        (TEA, "known: true", "knwn: true"),
        (TEA, "who: both", "who: cat"),
        (TEA, "0.75", "75"),
        (TEA, "about: tin, ", ""),
        (TEA, "goal: {cup: tea}", ""),
        (TEA, "hint_cost", "hint_kost"),
        (TEA, "hints:", "words: {scor: Punkte}\nhints:"),
        (SNACK, "orders: 4", "goal: {}"),
        (CORRIDOR, "compass", "fly"),
    ],
    ids=lambda part: part[:16],
)
def test_an_editor_marks_a_mistake(complaints, text, old, new):
    assert complaints(changed(text, old, new))


def test_the_reference_names_every_key_and_word():
    page = MANUAL.read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    sections = [s for s in Section.__subclasses__() if s.__module__ == form.__name__]
    sections += [more for section in sections for more in section.__subclasses__()]
    keys = {field.alias or key for s in sections for key, field in s.model_fields.items()}
    assert {"aspects", "cases", "not"} < keys
    assert (keys | WORDS.keys()) - named <= {"view"}  # which only a family sets
