"""validation/eye_tracking.py, on invented trials. `make validate` runs it on the real ones."""

import importlib
import json
from math import exp
from pathlib import Path

import numpy as np
import pytest

VALIDATION = Path(__file__).resolve().parents[1] / "validation"
# The first branch is a leaf worth 2. The second is worth 1, and leads on to 8 or -4.
TRIAL = {
    "participant": 1,
    "start": 2,
    "children": [[], [], [4, 3], [0, 1], []],
    "rewards": [8, -4, 0, 1, 2],
    "time_limit_s": 15,
    "timeout": False,
    "looks": [[2, 0, 100], [4, 100, 500], [1, 500, 900], [0, 2100, 2900]],
    "moves": [[4, 3000]],
}
PLAIN = ["rationality=1", "rationality_spread=1", "fading=0", "lapse=0", "blind_share=0"]


@pytest.fixture(scope="module")
def script():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(VALIDATION)
        return importlib.import_module("eye_tracking")


def write(folder, changes):
    (folder / "trials.jsonl").write_text("".join(json.dumps(TRIAL | c) + "\n" for c in changes))
    return str(folder)


def predict(script, folder, changes, settings=()):
    options = [word for each in settings for word in ("--set", each)]
    assert script.main([write(folder, changes), "--out", str(folder / "out"), *options]) == 0
    return [float(line) for line in (folder / "out").read_text().splitlines()]


def test_an_unseen_reward_counts_as_its_mean_until_a_second_before_her_move(script, tmp_path):
    swapped = {"children": [[], [], [3, 4], [0, 1], []]}
    changes = [{}, swapped, {"moves": [[4, 3500]]}, {"moves": [[4, 900]]}, {"looks": []}]
    gaps = [0 - 2, 2 - 0, 8 - 2, 0, 0]
    expected = [1 / (1 + exp(-gap)) for gap in gaps]
    assert predict(script, tmp_path, changes, PLAIN) == pytest.approx(expected, abs=1e-8)


def test_in_the_last_second_she_may_yet_see_any_reward(script, tmp_path):
    (sees_all,) = predict(script, tmp_path, [{"looks": []}], [*PLAIN, "blind_share=1"])
    assert sees_all == pytest.approx(1 / (1 + exp(-(9 - 2))))


def test_a_live_forecast_is_the_one_for_a_move_a_second_later(script):
    times = [250, 500, 750, 2250, 2750]
    alone = [script.Trial(**TRIAL | {"moves": [[4, time + 1000]]}) for time in times]
    live = script.foresee(script.Trial(**TRIAL), times, script.STORED)
    assert live == pytest.approx(script.predict(alone, script.STORED), abs=1e-12)


def test_every_trial_gets_a_number_whatever_her_move(script, tmp_path):
    moves = [[[3, 3000]], [[None, 3000]], [], None]
    changes = [{}, {"timeout": True}, *({"moves": each} for each in moves)]
    usual, *others, missing, null = predict(script, tmp_path, changes)
    assert others == [usual] * 3
    assert usual < 0.5 < missing == null


def test_a_verdict_fails_on_people_who_ignore_what_they_see(script, tmp_path, capsys):
    changes = [{"participant": i // 2, "moves": [[3 + i % 2, 3000]]} for i in range(4)]
    assert script.main([write(tmp_path, changes)]) == 1
    assert "stored parameters   error AUC 0.500" in capsys.readouterr().out


def test_nobody_s_own_moves_pick_her_parameters(script):
    trials = [script.Trial(**TRIAL | {"participant": i, "moves": [[3 + i, 0]]}) for i in range(2)]
    assert script.picks(trials, np.array([[0.9, 0.9], [0.1, 0.1]])) == {"0": 1, "1": 0}


def test_the_alarm_is_set_by_the_right_moves_at_any_time(script):
    trials = [script.Trial(**TRIAL | {"moves": [[node, 0]]}) for node in [3] * 20 + [4] * 4]
    ever = np.array([*range(20), 99, 99, 99, 99])
    assert script.warned(trials, np.array([0] * 20 + [0, 17, 18, 30]), ever) == 0.5


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"children": [[], [], [4, 3], [0, 3], []]}, "no tree"),
        ({"children": [[1], [0], [4, 3], [], []]}, "lead to every node"),
        ({"rewards": [1]}, "one number for each node"),
        ({"looks": [[9, 0, 1]]}, "a node that the tree lacks"),
        ({"moves": []}, "no first move"),
    ],
)
def test_a_bad_trial_is_named(script, tmp_path, capsys, change, cause):
    assert script.main([write(tmp_path, [{}, change])]) == 2
    message = capsys.readouterr().err
    assert "line 2" in message and cause in message
