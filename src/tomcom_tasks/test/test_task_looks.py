"""A task's own pictures, words and layout, and the senses that uncover aspects."""

from base64 import b64decode
from itertools import combinations

import numpy as np
import pytest
from task_samples import TEA, all_states

from tomcom_ros.core.errors import InputError
from tomcom_tasks import load_task, parse_task
from tomcom_tasks.format import pictures
from tomcom_tasks.screen.wording import runs_right_to_left

SVG = b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture
def load(tmp_path):
    folder = tmp_path / "tea"
    (folder / "my art").mkdir(parents=True)
    for file in (folder / "my art" / "Tässe.svg", tmp_path / "outside.svg"):
        file.write_bytes(SVG)
    (folder / "notes.png").write_text("words")
    (folder / "bare.svg").write_text("<svg/>")
    (folder / "huge.png").write_bytes(b"\x89PNG" + bytes(pictures.MAX_BYTES))

    def load(more):
        (folder / "tea.yaml").write_text(TEA + more, encoding="utf-8")
        return load_task(folder / "tea.yaml")

    return load


@pytest.mark.parametrize("file", ["my art/Tässe.svg", "my art\\Tässe.svg"])
def test_the_text_of_a_task_carries_its_pictures(load, file):
    task = parse_task(load(f"pictures:\n  tea: {file}").text)
    kind, data = task.pictures.addresses[task.pictures.of_names["tea"]].split(",")
    assert (kind, b64decode(data)) == ("data:image/svg+xml;base64", SVG)
    rewritten = f"{TEA}pictures:\n  boil: {file}" + pictures.copies_in(task.text)
    assert parse_task(rewritten).pictures.addresses == task.pictures.addresses


@pytest.mark.parametrize(
    ("more", "cure"),
    [
        ("pictures: {tea: my art/Tasse.svg}", "Did you mean 'my art/Tässe.svg'"),
        ("pictures: {tea: ../outside.svg}", "outside the task's folder"),
        ("pictures: {tea: notes.png}", "is no picture"),
        ("pictures: {tea: bare.svg}", "Add xmlns"),
        ("background: huge.png", "pass 4 MB"),
        ("pictures: {tee: my art/Tässe.svg}", "Did you mean 'tea'"),
        ("labels: {ketle: Kessel}", "Did you mean 'kettle'"),
        ("words: {scor: Punkte}", "Did you mean 'score'"),
        ("words: {result: '{scores} Punkte'}", "Did you mean 'score'"),
        ("language: German", "such as de"),
        ("regions: {a: {box: [0.8, 0, 0.5, 0.5]}}", "off the screen"),
        ("regions: {a: {box: [0, 0, 0.5, 0.5]}, b: {}}", "every region a box"),
        ("senses: {peek: {when: {kettle: hot}}}", "Give one of"),
        ("senses: {peek: {when: {kettle: hot}, offered: boil}}", "goes with 'shows'"),
        ("senses: {peek: {shows: tim}}", "Did you mean 'tin'"),
        ("senses: {peek: {offered: boyl}}", "Did you mean 'boil'"),
    ],
)
def test_a_mistake_names_its_line_and_cure(load, more, cure):
    with pytest.raises(InputError, match=rf"tea\.yaml, line {TEA.count(chr(10)) + 1} .*{cure}"):
        load(more)


def test_accents_may_be_spelt_either_way(load, tmp_path):
    (tmp_path / "tea" / "the\u0301.svg").write_bytes(SVG)
    task = load("regions: {caf\u00e9: {}}\nlabels: {cafe\u0301: bar}\nbackground: th\u00e9.svg")
    assert task.regions[0].label == "bar"
    assert task.pictures.background in task.pictures.addresses


def test_loading_runs_no_code(tmp_path):
    call = f"!!python/object/apply:os.mkdir ['{tmp_path / 'made'}']"
    with pytest.raises(InputError):
        parse_task(TEA + f"description: {call}")
    with pytest.raises(InputError, match="Nothing can fill"):
        parse_task(TEA.replace("The tea is on the right", "'{tin.__class__}'"))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("language", "leftwards"),
    [("de", False), ("ar-EG", True), ("az-Arab", True), ("sd-Deva", False)],
)
def test_the_language_sets_the_direction(language, leftwards):
    assert runs_right_to_left(language) == leftwards


@pytest.mark.parametrize("count", [1, 2, 5, 12, 40])
def test_regions_without_boxes_are_laid_out_apart(count):
    shown = ["[]", "cup", "[cup, tin, kettle]"]
    regions = ", ".join(f"r{i}: {{shows: {shown[i % 3]}}}" for i in range(count))
    boxes = np.array([r.box for r in parse_task(f"{TEA}regions: {{{regions}}}").regions])
    corners = np.stack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]], axis=1)
    assert (boxes > 0).all()
    assert (corners < (1, 0.68)).all()
    assert all((a[1] < b[0]).any() or (b[1] < a[0]).any() for a, b in combinations(corners, 2))


def test_a_sense_tells_apart_exactly_what_it_shows_while_its_condition_holds():
    task = parse_task(TEA + "senses: {steam: {when: {kettle: hot}, shows: [tin, cup]}}")
    states = all_states(task)
    readings, hot = task.readings(states)[:, 0], states[:, 0] == 1
    assert readings[~hot].tolist() == [0] * 4
    assert sorted(readings[hot]) == [1, 2, 3, 4]
    assert task.senses[0].shown == (1, 2)
