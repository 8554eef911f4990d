"""validation/food_trucks.py, on an invented campus. `make validate` runs it on the real one."""

import csv
import importlib
import json
from pathlib import Path

import numpy as np
import pytest

VALIDATION = Path(__file__).resolve().parents[1] / "validation"
# The near spot is at the west end. The far spot shows from the east end and from behind the wall.
LAYOUT = {
    "width": 7,
    "height": 3,
    "walls": [[x, 1] for x in range(6)],
    "near_spot": [0, 0],
    "far_spot": [4, 2],
    "p_see_far_spot": [[0] * 6 + [1], [0] * 6 + [1], [1] * 7],
}
STEPS = {"w": (-1, 0), "e": (1, 0), "n": (0, 1), "-": (0, 0)}
WALKS = {
    "no look": ("w", "L", True),
    "turns back from L": ("eeeee-wwwwww", "L", True),
    "turns back from M": ("eeeee-wwwwww", "M", True),
    "goes on to L": ("eeeee-nnww", "L", True),
    "finds nothing": ("eeeee-", "none", False),
    "stands": ("", "L", False),
}


@pytest.fixture(scope="module")
def script():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(VALIDATION)
        return importlib.import_module("food_trucks")


def write_data(folder):
    lines = []
    for number, (keys, holds, eats) in enumerate(WALKS.values()):
        path = np.cumsum([(1, 0), *map(STEPS.get, keys)], axis=0).tolist()
        actions = [*keys, *["eat"] * eats]
        about = {"scenario": number, "layout": "a", "far_spot_holds": holds}
        lines.append(json.dumps({**about, "path": path, "actions": actions}) + "\n")
    (folder / "scenarios.jsonl").write_text("".join(lines))
    (folder / "layouts.json").write_text(json.dumps({"a": LAYOUT}))


@pytest.fixture(scope="module")
def inferred(script, tmp_path_factory):
    """Without any human_means.csv."""
    write_data(folder := tmp_path_factory.mktemp("campus"))
    out = folder / "out.csv"
    assert script.main([str(folder), "--out", str(out), "--set=particles=2000"]) == 0
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert list(rows[0]) == ["scenario", *script.COLUMNS]
    return {
        name: {key: float(value) for key, value in row.items()}
        for name, row in zip(WALKS, rows, strict=True)
    }


def test_whoever_has_not_moved_keeps_the_prior(inferred):
    assert list(inferred["stands"].values())[1:] == pytest.approx([1 / 3] * 3 + [4] * 3, rel=0.07)


def test_she_likes_where_she_eats(inferred):
    assert inferred["no look"]["desire_K"] > 5.5 > 4 > inferred["no look"]["desire_L"]
    assert inferred["goes on to L"]["desire_L"] > 5.5 > 4 > inferred["goes on to L"]["desire_K"]


@pytest.mark.parametrize(("seen", "missing"), ["LM", "ML"])
def test_turning_back_shows_that_she_wanted_and_expected_the_other_truck(inferred, seen, missing):
    row = inferred[f"turns back from {seen}"]
    assert row[f"desire_{missing}"] > row["desire_K"] > row[f"desire_{seen}"]
    assert row[f"belief_{missing}"] > 0.45


def test_the_belief_is_her_first_and_not_what_she_saw(inferred):
    assert inferred["finds nothing"]["belief_none"] < 0.3


def test_cross_validation_never_lets_a_group_choose_for_itself(script):
    means = np.random.default_rng(0).random((8, 6))
    first, second = means.copy(), means.copy()
    first[4:], second[:4] = 1 - means[4:], 1 - means[:4]
    predicted, chosen = script.cross_validated(np.array([first, second]), means, list("aaaabbbb"))
    assert chosen == {"a": 1, "b": 0}
    assert script.correlations(predicted, means) == pytest.approx([-1, -1])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("scenarios.jsonl", '"layout": "a"', '"layout": "b"', "line 1: there is no such layout"),
        ("scenarios.jsonl", "[6, 1]", "[5, 1]", "line 4: no move leads from [6, 0] to [5, 1]"),
        ("scenarios.jsonl", "[0, 0]]", "[2, 0]]", "line 1: there is no truck to eat at"),
        ("scenarios.jsonl", '"M"', '"K"', "line 3 (far_spot_holds)"),
        ("layouts.json", '"width": 7', '"width": 8', "one number per cell"),
        ("layouts.json", "[5, 1]", "[5, 1], [6, 1]", "no way leads"),
    ],
)
def test_bad_data_exits_with_2_and_one_message(script, tmp_path, capsys, name, old, new, message):
    write_data(tmp_path)
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    assert script.main([str(tmp_path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("rated", "message"),
    [
        (0, "human_means.csv"),
        (5, "scenario 5 has no ratings by people"),
        (6, "needs 20 scenarios"),
        (7, "has 0 walks for scenario 6"),
    ],
)
def test_incomplete_data_get_no_verdict(script, tmp_path, capsys, rated, message):
    write_data(tmp_path)
    head, ratings = ",".join(["scenario", *script.COLUMNS]), ",1" * len(script.COLUMNS)
    models = importlib.import_module("trucks.data").MODELS
    rows = [f"{n}{ratings},{model}" for n in range(len(WALKS)) for model in models]
    (tmp_path / "published_models.csv").write_text("\n".join([f"{head},model", *rows]))
    if rated:
        rows = [f"{n}{ratings}" for n in range(rated)]
        (tmp_path / "human_means.csv").write_text("\n".join([head, *rows]))
    assert script.main([str(tmp_path)]) == 2
    assert message in capsys.readouterr().err
