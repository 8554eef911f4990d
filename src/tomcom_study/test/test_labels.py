"""labels.csv means what it says, and keeps what the researcher wrote in it."""

import csv
import shutil
import subprocess
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.evaluation.analysis import Analysis, Label
from tomcom_study.analysis.evaluation.labels import labelled_errors

ASPECTS = ["recipe", "pot", "007", "1-2", "true", "=sum", "may 5", "ご飯の炊き方"]
# Far apart, which must make no difference.
AUTOMATIC = {1: ("slip", 1), 50: ("pot", 2), 52: ("pot", 2), 54: ("pot", 2), 200: ("slip", 3)}


def run(labels=AUTOMATIC, key="1234e567", name="ann"):
    given = dict.fromkeys(Analysis.__dataclass_fields__) | {
        "name": name,
        "key": key,
        "recording": "",
        "aspects": ASPECTS,
        "actions": [SimpleNamespace(action="take", loss=1.5)] * 300,
        "inferred_labels": {step: Label(*label) for step, label in labels.items()},
    }
    return Analysis(**given)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit(path, changes):
    """`changes` has the cells to change, by step."""
    table = [row | changes.get(int(row["step"]), {}) for row in rows(path)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list({name: 0 for row in table for name in row}))
        writer.writeheader()
        writer.writerows(table)


def labels(path, analysis=None):
    (errors,) = labelled_errors([analysis or run()], path)
    return {error.step: (error.cause, error.sequence) for error in errors}


def shown(path):
    return {int(row["step"]): (row["cause"], int(row["sequence"])) for row in rows(path)}


@pytest.fixture
def path(tmp_path):
    assert labels(tmp_path / "labels.csv") == AUTOMATIC
    return tmp_path / "labels.csv"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({1: ("recipe", 1), 200: ("recipe", 1)}, {}),
        ({1: ("recipe", 3), 200: ("recipe", 3)}, {}),
        ({1: ("recipe", 1), 200: ("recipe", 3)}, {}),
        ({50: ("recipe", 2), 52: ("recipe", 2), 54: ("recipe", 2)}, {}),
        ({54: ("pot", 9)}, {}),
        ({50: ("recipe", 2), 54: ("recipe", 2)}, {50: ("recipe", 4), 54: ("recipe", 4)}),
        ({52: ("slip", 2), 54: ("slip", 2)}, {52: ("slip", 4), 54: ("slip", 5)}),
        ({200: ("slip", 2)}, {200: ("pot", 2)}),
    ],
)
def test_one_cause_and_number_are_one_sequence_and_the_file_shows_those(path, typed, expected):
    edit(path, {step: {"cause": c, "sequence": n} for step, (c, n) in typed.items()})
    assert labels(path) == shown(path) == AUTOMATIC | typed | expected


def test_whatever_is_typed_the_file_then_shows_what_counts_and_stays_so(path):
    random, clean, tried = np.random.default_rng(0), path.read_bytes(), 0
    for _ in range(150):
        path.write_bytes(clean)
        causes = random.choice(["recipe", "pot", "slip", "no error"], 3)
        typed = zip(
            random.choice(list(AUTOMATIC), 3), causes, random.integers(1, 5, 3), strict=True
        )
        edit(path, {step: {"cause": c, "sequence": n} for step, c, n in typed})
        said = shown(path)
        try:
            found = labels(path)
        except InputError:
            continue
        tried, settled = tried + 1, path.read_bytes()
        assert found == shown(path) == labels(path)
        assert path.read_bytes() == settled
        for a, b in combinations([s for s in found if found[s][0] != "no error"], 2):
            assert found[a][1] != found[b][1] or found[a] == found[b]
            assert said[a] != said[b] or said[a][0] == "slip" or found[a] == found[b]
    assert tried > 80


def test_a_row_with_its_own_cause_cannot_join_another_s_sequence(path):
    edit(path, {200: {"cause": "recipe", "sequence": 2}})
    before = path.read_bytes()
    with pytest.raises(InputError, match="line 6: sequence 2 of this run has the cause 'pot'"):
        labels(path)
    assert path.read_bytes() == before


def test_a_press_that_was_no_error_needs_no_sequence(path):
    edit(path, {1: {"cause": "No error", "sequence": ""}})
    assert labels(path)[1][0] == "no error"


def test_a_new_analysis_moves_no_correction_into_another_sequence(path):
    edit(path, {200: {"cause": "pot", "sequence": 2}})
    anew = run({1: ("recipe", 1), 9: ("slip", 2)} | dict.fromkeys((50, 52, 54), ("pot", 3)))
    anew = replace(anew, inferred_labels=anew.labels | {200: Label("slip", 4)})
    expected = {1: ("recipe", 1), 9: ("slip", 5)} | dict.fromkeys((50, 52, 54, 200), ("pot", 2))
    assert labels(path, anew) == shown(path) == expected


def test_her_columns_titles_and_remarks_stay_as_runs_come_and_go(path, caplog):
    note = '- "sure"; see\nthe vidéo'
    edit(path, {1: {"Notes": note}, 52: {"cause": "Recipe", "coder": "B"}})
    path.write_text(f"Coded in May\n{path.read_text('utf-8-sig')},,,,,,,,,ask Bo,\n", "utf-8")
    other = run(key="ab", name="bo")
    labelled_errors([other], path)
    assert "belong to no error of these runs: 1" in caplog.text
    assert labelled_errors([run(), other], path)[0][2].cause == "recipe"
    title, *lines = path.read_text("utf-8-sig").splitlines(keepends=True)
    table = list(csv.DictReader(lines))
    assert "Coded in May" in title
    assert [row["Notes"] for row in table if row["Notes"]] == [note, "ask Bo"]
    assert (table[2]["cause"], table[2]["coder"], len(table)) == ("Recipe", "B", 11)
    assert [file.name for file in path.parent.iterdir()] == ["labels.csv"]


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice Calc (soffice)")
@pytest.mark.parametrize(
    "saved_as",  # the separator, the quote, the encoding; then quoting all text
    ["44,34,76", "59,34,76,1,,0,true", "9,34,65535"],
)
def test_a_round_trip_through_libreoffice_changes_no_label(tmp_path, saved_as):
    def convert(file, kind, *options):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", *options, "--convert-to", kind, file]
        subprocess.run(command, cwd=tmp_path, check=True, timeout=300, capture_output=True)

    path, note = tmp_path / "labels.csv", 'ためらった; "sure", 5 €\nsee 1:20'
    automatic = {step: (cause, step) for step, cause in enumerate([*ASPECTS, "slip"], start=1)}
    analysis = run(automatic, name="2026-03-04")
    labels(path, analysis)
    edit(path, {1: {"cause": "no error", "notes": note}, 9: {"cause": "pot", "sequence": 2}})
    before = labelled_errors([analysis], path)
    assert [error.step for error in before[0] if error.corrected] == [1, 9]

    # The last field turns on the detection of dates, times and truth values.
    convert("labels.csv", "ods", "--infilter=CSV:44,34,76,1,,1033,false,true")
    path.unlink()
    convert("labels.ods", f"csv:Text - txt - csv (StarCalc):{saved_as}")
    assert labelled_errors([analysis], path) == before
    labelled_errors([analysis, run(key="ab")], path)  # so tomcom writes it again
    assert labelled_errors([analysis], path) == before
    with path.open(encoding="utf-8-sig", newline="") as file:
        table = csv.DictReader(file, delimiter=chr(int(saved_as.split(",")[0])))
        assert next(table)["notes"] == note
