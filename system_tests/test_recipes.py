"""validation/recipes.py, on a few recipes. `make validate` runs it on all."""

import importlib
import json
from pathlib import Path

import pytest

VALIDATION = Path(__file__).resolve().parents[1] / "validation"


@pytest.fixture(scope="module")
def script():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(VALIDATION)
        return importlib.import_module("recipes")


def write_data(folder, runs):
    steps = dict(enumerate(["START", "boil", "pour", "stir", "END"]))
    recipe = {"steps": steps, "edges": [[i, i + 1] for i in range(4)]}
    (folder / "recipes.json").write_text(json.dumps({"tea": recipe}))
    lines = []
    for number, (nodes, labelled) in enumerate(runs):
        done = [
            {"nodes": [n], "start_s": t, "errors": [["Order Error", ""]] * (n in labelled)}
            for t, n in enumerate(nodes)
        ]
        about = {"recording": str(number), "participant": 1, "recipe": "tea"}
        lines.append(json.dumps(about | {"error_run": nodes != [1, 2, 3], "steps": done}))
    (folder / "recordings.jsonl").write_text("\n".join(lines))


def test_an_invented_recipe_is_played_scored_and_learned(script, tmp_path):
    write_data(tmp_path, [([1, 2, 3], [])] * 8 + [([3, 1, 2], [3, 1, 2]), ([1, 3], [])])
    assert script.main([str(tmp_path), "--out", str(tmp_path / "out.json")]) == 0
    figures = json.loads((tmp_path / "out.json").read_text())
    assert (figures["recordings_played"], figures["refused"]) == (10, [])
    errors = figures["order_errors"]
    assert (errors["precision"], errors["recall"]) == (1 / 2, 1 / 3)
    assert errors["unlabelled"] == {"skip": 1}
    assert figures["learned"]["all"]["f1"] == pytest.approx(
        {"tomcom": 1, "unanimous": 2 / 3, "vote": 1}
    )


def test_a_step_that_the_recipe_lacks_is_refused(script, tmp_path, capsys):
    write_data(tmp_path, [([1, 9], [])])
    assert script.main([str(tmp_path)]) == 2
    assert "line 1: its steps are not those of a recipe" in capsys.readouterr().err


def test_real_recordings_play_and_their_graph_is_learned(script, shared_data):
    if not (shared_data / "captaincook4d").is_dir():
        pytest.skip("needs outside data: TOMCOM_DATA has no folder captaincook4d")
    recipes, recordings = script.read_data(shared_data / "captaincook4d")
    recipes = dict(sorted(recipes.items(), key=lambda item: len(item[1].steps))[:4])
    recordings = [each for each in recordings if each.recipe in recipes]
    assert script.play(recipes, recordings)["recordings_played"] == len(recordings)
    scores = script.learn(recipes, recordings)
    assert scores["f1"]["tomcom"] > scores["f1"]["unanimous"]
