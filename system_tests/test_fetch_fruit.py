"""validation/legible_motion.py: the published paths, and what the classifiers are given."""

import importlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tomcom_sim.fetch_fruit import actor, camera, scenarios

VALIDATION = Path(__file__).resolve().parents[1] / "validation"


@pytest.fixture
def parts(monkeypatch):
    monkeypatch.syspath_prepend(VALIDATION)
    own = {n: importlib.import_module(f"fetch_fruit.{n}") for n in ("judgement", "observers")}
    return SimpleNamespace(**own)


def test_the_five_scenarios_have_the_published_paths_and_views():
    sights = {"both": [1, 1], "the apple": [1, 0], "the pear": [0, 1], "neither": [0, 0]}
    for scenario in scenarios.SCENARIOS.values():
        episodes = actor.fetch_each_way(scenario.fruits, 0)
        assert scenarios.pattern(*episodes) == scenario.published
        shown = ~np.isnan(camera.film(episodes[0])[0, :2, 0])
        assert shown.tolist() == sights[scenario.sees]


def test_the_classifiers_see_neither_the_future_nor_the_model(parts):
    fruits = scenarios.SCENARIOS["Blind-Outside"].fruits
    film = camera.film(actor.fetch_each_way(fruits, 0)[0])
    assert np.isnan(film[-1]).all()
    whole = parts.observers.features(film)
    for frames in range(1, len(film)):
        assert parts.observers.features(film[:frames]) == pytest.approx(whole[:frames])
    source = Path(parts.observers.__file__).read_text()
    assert not any(name in source for name in ("tomcom", "fetch_fruit"))


@pytest.mark.parametrize(
    ("script", "arguments", "cure"),
    [
        ("legible_motion", ["--pictures", __file__], "Name a folder"),
        ("legible_motion", ["--seed", str(2**40)], "Give a seed"),
        ("offers_of_help", ["--task", "fetsh"], "fetch"),
    ],
)
def test_a_validation_refuses_a_wrong_argument(parts, monkeypatch, capsys, script, arguments, cure):
    monkeypatch.setattr("sys.argv", [script, *arguments])
    with pytest.raises(SystemExit, match="2"):
        importlib.import_module(script).main()
    assert cure in capsys.readouterr().err


def test_a_contrast_has_the_signed_rank_tests_sign_size_and_chance(parts):
    gains = np.arange(1, 21) / 100
    scores = np.stack([0 * gains, gains, gains], axis=1)
    z = (210 - 105) / np.sqrt(20 * 21 * 41 / 24)  # all 20 ranks are positive
    better, worse, equal = (parts.judgement.contrast(scores, *p) for p in ((1, 0), (0, 1), (2, 1)))
    assert (better.r, worse.r, equal.r) == pytest.approx((z / 20**0.5, -z / 20**0.5, 0))
    assert (better.p, worse.p, equal.p) == pytest.approx((8.86e-5, 8.86e-5, 1), rel=0.01)
