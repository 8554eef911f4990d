"""validation/maze_navigation.py, on invented mazes. `make validate` runs it on the real ones."""

import csv
import importlib
import json
from math import log
from pathlib import Path

import numpy as np
import pytest

from tomcom_ros.core.records import Press
from tomcom_tasks import World, load_task

VALIDATION = Path(__file__).resolve().parents[1] / "validation"
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
GRID = [
    "#########",
    "#.......#",
    "#.#####.#",
    "#.....#.#",
    "#########",
]
START, GOAL, DECOY = [3, 1], [2, 7], [3, 5]
CONDITIONS = ("no_uncertainty", "destination_uncertainty", "path_uncertainty")
DIRECT = "UURRRRRRD"
DETOUR = "RRRRLLLL" + DIRECT
PAST_THE_GOAL = DIRECT + "DU"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(VALIDATION)
    return importlib.import_module("maze_navigation")


def trial(task, keys, participant=1):
    path = [START]
    for key in keys:
        row, column = np.add(path[-1], STEPS.get(key, (0, 0))).tolist()
        if key in STEPS and GRID[row][column] == ".":
            path.append([row, column])
    times = [1000 + 250 * i for i in range(len(keys))]
    return {
        "participant": participant,
        "task": task,
        "inputs": keys,
        "times_ms": times,
        "path": path,
    }


def write_data(folder, trials):
    exits = [{"cell": GOAL, "colour": "B"}, {"cell": DECOY, "colour": "Y"}]
    tasks = {
        name: {
            "condition": name,
            "grid": GRID,
            "start": START,
            "goal": GOAL,
            "exits": exits[:count],
        }
        for name, count in zip(CONDITIONS, (1, 2, 1), strict=True)
    }
    cells = list(np.ndindex(len(GRID), len(GRID[0])))
    near = {
        f"{r},{c}": [cell for cell in cells if max(abs(cell[0] - r), abs(cell[1] - c)) <= 1]
        for r, c in cells
        if GRID[r][c] == "."
    }
    visibility = {
        "destination_uncertainty": {"colour_visible_from": {"B": [GOAL, [1, 7]], "Y": [DECOY]}},
        "path_uncertainty": {"cells_visible_from": near},
    }
    (folder / "tasks.json").write_text(json.dumps(tasks))
    (folder / "visibility.json").write_text(json.dumps(visibility))
    (folder / "trials.jsonl").write_text("".join(json.dumps(each) + "\n" for each in trials))


def run(script, folder, trials=None):
    """The exit code and the predictions."""
    if trials is not None:
        write_data(folder, trials)
    code = script.main([str(folder), "--out", str(folder / "out.jsonl")])
    return code, [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]


def test_each_move_gets_chances_that_are_zero_exactly_into_walls(script, tmp_path):
    trials = [trial(task, keys) for keys in (DETOUR, "", PAST_THE_GOAL) for task in CONDITIONS]
    code, lines = run(script, tmp_path, trials)
    assert code == 0
    for each, line in zip(trials, lines, strict=True):
        for (row, column), chances in zip(each["path"][:-1], line, strict=True):
            free = [GRID[row + down][column + right] == "." for down, right in STEPS.values()]
            assert [chance > 0 for chance in chances] == free
            assert sum(chances) == pytest.approx(1)


@pytest.mark.parametrize("task", CONDITIONS)
def test_a_prediction_depends_only_on_earlier_moves(script, tmp_path, task):
    walks = [DETOUR, DETOUR[:5], "RRL", DETOUR]
    _, (whole, cut, other, again) = run(script, tmp_path, [trial(task, keys) for keys in walks])
    assert cut == whole[:5]
    assert other == whole[:3]
    assert again == whole


def test_what_she_cannot_know_draws_her_the_wrong_way(script, tmp_path):
    _, lines = run(script, tmp_path, [trial(task, "R") for task in CONDITIONS])
    knowing, unsure_of_exit, unsure_of_walls = (line[0][3] for line in lines)
    assert knowing < 0.2
    assert min(unsure_of_exit, unsure_of_walls) > 0.45


def test_predicting_gives_no_verdict(script, tmp_path):
    assert run(script, tmp_path, [trial("no_uncertainty", DIRECT)] * 112)[0] == 0


def test_incomplete_data_get_no_verdict(script, tmp_path, capsys):
    people = [her for her in range(60) if her % 3]
    write_data(tmp_path, [trial(task, DIRECT, her) for her in people for task in CONDITIONS[:2]])
    assert script.main([str(tmp_path)]) == 2
    assert "path_uncertainty has 0" in capsys.readouterr().err


def test_a_file_cut_between_two_walks_gets_no_verdict(script, tmp_path, capsys):
    write_data(tmp_path, [trial(task, DIRECT, her) for her in range(100) for task in CONDITIONS])
    assert script.main([str(tmp_path)]) == 2
    assert "300 of the 458 walks" in capsys.readouterr().err


def test_an_exported_walk_can_be_played_in_its_task(script, tmp_path):
    write_data(tmp_path, [trial("no_uncertainty", ""), trial("path_uncertainty", "ULIURR")])
    assert script.main([str(tmp_path), "--export", "1", "--to", str(tmp_path / "walk")]) == 0
    world = World(load_task(tmp_path / "walk" / "maze.yaml"), 0)
    rows = list(csv.DictReader((tmp_path / "walk" / "walk.csv").read_text().splitlines()))
    for row in rows:
        world.press(Press(source="", sequence=0, actor=row["actor"], action=row["action"]))
    assert [float(row["time"]) for row in rows] == [0, 0.75, 1, 1.25]
    assert world.describe(0).values[0] == "3 3"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("trials.jsonl", "", None, "trials.jsonl: No such file"),
        ("trials.jsonl", "]]}", "]]", "trials.jsonl, line 1: this is not JSON"),
        ("trials.jsonl", '"path"', '"trail"', "line 1 (path): Field required"),
        ("trials.jsonl", "[2, 1]", "[2, 2]", "line 1: no move leads from [3, 1] to [2, 2]"),
        ("trials.jsonl", "[3, 1], ", "", "line 1: the path must begin at [3, 1]"),
        ("trials.jsonl", "no_unc", "noo_unc", "Did you mean 'no_uncertainty'?"),
        ("tasks.json", '"goal": [2, 7]', '"goal": [0, 0]', "the goal one of the exits"),
        ("tasks.json", "#.#####.#", "#", "no rectangle"),
        ("visibility.json", "path_uncertainty", "other", "seen in path_uncertainty is missing"),
    ],
)
def test_bad_data_exits_with_2_and_one_message(script, tmp_path, capsys, name, old, new, message):
    write_data(tmp_path, [trial("no_uncertainty", DIRECT)])
    if new is None:
        (tmp_path / name).unlink()
    else:
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    assert script.main([str(tmp_path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_trial_that_is_not_there_cannot_be_exported(script, tmp_path, capsys):
    write_data(tmp_path, [trial("no_uncertainty", DIRECT)])
    assert script.main([str(tmp_path), "--export", "1", "--to", str(tmp_path)]) == 2
    assert "There is no trial 1" in capsys.readouterr().err


def test_the_baselines_match_a_calculation_by_hand(script, tmp_path):
    # Two even choices at the start; then she goes on three times and turns back once.
    write_data(tmp_path, [trial("no_uncertainty", "RRRR"), trial("no_uncertainty", "UD")])
    data = script.read_data(tmp_path)
    by_hand = -(2 * log(1 / 2) + 3 * log(3 / 4) + log(1 / 4)) / 6
    assert importlib.import_module("mazes.baselines").baselines(data.mazes, data.trials)[
        1
    ] == pytest.approx(by_hand)


def test_a_held_out_score_owes_nothing_to_her_own_walks(script, tmp_path):
    held_out = importlib.import_module("mazes.held_out").held_out
    walks = {1: DIRECT, 2: "RL" * 8}
    write_data(tmp_path, [trial("no_uncertainty", keys, her) for her, keys in walks.items()])
    data = script.read_data(tmp_path)
    found, nats = held_out(
        {"no_uncertainty": script.text_of(data, "no_uncertainty")}, data.trials, 1
    )
    # Only the second turns back, so only the first is judged as someone who does.
    assert found.without["1"]["habits.turn_back"] > 0 > found.without["2"]["habits.turn_back"]
    assert nats[2] / len(walks[2]) > 2


def test_with_beliefs_off_she_knows_the_way_in_every_condition(script, tmp_path):
    all_known = importlib.import_module("mazes.conversion").all_known
    write_data(tmp_path, [])
    mazes, walker = script.read_data(tmp_path).mazes, script.WALKERS["no_uncertainty"]
    texts = {script.task_text("maze", all_known(maze), walker) for maze in mazes.values()}
    assert texts == {script.task_text("maze", mazes["no_uncertainty"], walker)}


def test_beliefs_that_explain_nothing_fail_against_the_model_without_them(script, tmp_path, capsys):
    # These people all guess the exit rightly, as if they knew it.
    condition = "destination_uncertainty"
    write_data(tmp_path, [trial(condition, DIRECT, her) for her in (1, 2)])
    data = script.read_data(tmp_path)
    claims = importlib.import_module("mazes.held_out").judge(data, condition, data.trials, 1, False)
    assert not claims[f"{condition}, not tuned on: beats each baseline"]
    assert "not tuned on, beliefs off" in capsys.readouterr().out
