"""`tomcom fit`, on simulated people whose parameters are known."""

import importlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar

from tomcom_bringup.cli import main
from tomcom_inference import Tracker
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_study import fit, read_runs
from tomcom_study.analysis.fitting import likelihood
from tomcom_study.analysis.fitting.observed import observed
from tomcom_study.replay.source import from_recording
from tomcom_tasks import parse_task

VALIDATION = Path(__file__).resolve().parents[1] / "validation"
# She knows everything, and only `good` is right. `again` and `twin` cannot be told apart.
TASK = """\
format: 1
name: endless
aspects:
  open: {values: ["yes", "no"], known: true}
actions:
  good: {set: {open: "no"}}
  bad: {set: {open: "no"}, reward: -2}
events: {limit: 1000, cases: [{when: {open: "no"}, set: {open: "yes"}}]}
goal: {open: "no"}
habits:
  again: {weight: 0, after: {good: good, bad: bad}}
  twin: {weight: 0, after: {good: good, bad: bad}}
  relapse: {weight: 0, after: {bad: bad}}
"""
PRESSES = {"ann": "ggbgggbggggbgggggggb", "=bo": "gbbgbggbgbggbggg", "cy": "ggggggbgggggggggbggggg"}


@pytest.fixture(scope="module")
def people():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(VALIDATION)
        return importlib.import_module("sorting.people")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Writes each participant's presses as a CSV, and gives the exit code and the output."""
    monkeypatch.chdir(tmp_path)
    Path("task.yaml").write_text(TASK)

    def run(presses, *arguments):
        for name, keys in presses.items():
            rows = (f"{i},human,{'good' if k == 'g' else 'bad'}\n" for i, k in enumerate(keys))
            Path("runs", name).mkdir(parents=True, exist_ok=True)
            Path("runs", name, "1.csv").write_text("time,actor,action\n" + "".join(rows))
        code = main(["fit", "runs", "--task=task.yaml", "--cores=1", "--json", *arguments])
        out, err = capsys.readouterr()
        return (json.loads(out), err) if code == 0 else (code, err)

    return run


def nats(keys, rationality):
    """By hand, with the default lapse."""
    bad = 0.98 / (1 + np.exp(rationality)) + 0.01
    return -keys.count("b") * np.log(bad) - keys.count("g") * np.log(1 - bad)


def best(keys):
    return minimize_scalar(lambda x: nats(keys, x), bounds=(0.01, 9), method="bounded").x


def test_it_recovers_known_values_from_a_recording(people, tmp_path):
    sorter = people.Sorter(rationality=1.5, lapse=0.1, again=0.8, gaze_width=0.12)
    people.record(tmp_path / "run", people.LOOKING, sorter, presses=300, seed=0)
    found = {each.name: each for each in fit(read_runs(tmp_path / "run"), cores=1).pooled}
    truths = {"rationality": 1.5, "lapse": 0.1, "habits.again": 0.8, "gaze_width": 0.12}
    for name, truth in truths.items():
        assert found[name].low < truth < found[name].high
        assert not found[name].low < found[name].given < found[name].high
    assert "filter=linearised" in found["process_noise"].note


def test_it_recovers_the_process_noise_of_someone_who_follows_the_filter(people, tmp_path):
    sorter = people.Sorter(rationality=1, lapse=0.02, process_noise=0.5, filtered=True)
    for seed in range(3):
        people.record(tmp_path / "her" / str(seed), people.GUESSING, sorter, 50, seed)
    runs = read_runs([tmp_path], changes={"process_noise": 0.02})
    (found,) = fit(runs, only=["process_noise"], cores=1).pooled
    assert 0.02 < found.low < 0.5 < found.high


def test_gaze_is_pooled_again_as_in_a_replay(people, tmp_path):
    people.record(tmp_path / "run", people.LOOKING, people.Sorter(1, 0, 0, 0.1), 5, seed=0)
    (run,) = map(observed, read_runs(str(tmp_path / "run")))
    assert run.simulated
    source = from_recording(tmp_path / "run", {"gaze_width": 0.2})
    assert run.pooled(0.2) == list(source.evidence)
    assert run.pooled(0.2) != run.evidence


def test_estimates_and_held_out_scores_match_a_calculation_by_hand(run):
    result, _ = run(PRESSES, "--only=rationality")
    everyone = "".join(PRESSES.values())
    assert result["pooled"]["rationality"]["value"] == pytest.approx(best(everyone), rel=0.03)
    assert result["choices"] == len(everyone)
    for name, keys in PRESSES.items():
        hers, others = result["people"][name], everyone.replace(keys, "")
        assert hers["held_out"] * len(keys) == pytest.approx(nats(keys, best(others)), rel=0.03)
    own = result["people"]["ann"]["estimates"]["rationality"]
    assert own["value"] == pytest.approx(best(PRESSES["ann"]), rel=0.03)
    # The binomial error of her log odds, which the lapse hardly changes.
    error = np.sqrt(1 / 4 + 1 / 16) / own["value"]
    assert np.log(own["high"] / own["value"]) == pytest.approx(1.96 * error, rel=0.1)


def test_people_who_differ_widen_the_pooled_interval(run):
    def width(first, second):
        presses = {str(i): keys * 3 for i, keys in enumerate([first, second] * 2)}
        found = run(presses, "--only=rationality", "--pooled")[0]["pooled"]["rationality"]
        return np.log(found["high"] / found["low"])

    assert width("ggggggggggggggb", "gggggggggbbbbbb") > 2 * width(
        "g" * 11 + "bbbb", "g" * 12 + "bbb"
    )


def test_the_file_sets_the_fitted_values_and_keeps_those_given(run):
    arguments = "--only=rationality,habits.again", "--set=habits=relapse=0.5", "--set=hint_cost=2"
    result, _ = run({"ann": "ggggggggggbbbb" * 4}, *arguments, "--seed=3")
    written = read_parameter_file(Path("fitted.yaml"))
    assert written.keys() == {"rationality", "rationality_spread", "habits", "hint_cost"}
    again = result["pooled"]["habits.again"]["value"]
    assert again > 1
    model = Tracker(parse_task(TASK), Parameters().changed(written)).model
    assert model.habits[:2] == pytest.approx(np.diag([again, again + 0.5]), abs=1e-3)
    assert result["held_out"] is None


def test_it_says_what_the_data_cannot_identify(run):
    result, said = run({"ann": "g" * 30})
    notes = {name: each["note"] for name, each in result["pooled"].items()}
    assert all(each["status"] == "not identified" for each in result["pooled"].values())
    assert notes["habits.relapse"] == "No choice in these runs depends on it."
    assert "say too little" in notes["lapse"]
    assert "no raw gaze" in notes["gaze_width"]
    assert all(note in said for note in notes.values())
    assert read_parameter_file(Path("fitted.yaml")) == {}


def test_of_two_habits_that_act_alike_only_one_is_fitted(run):
    result, _ = run({"ann": "ggggggbbbb" * 4}, "--only=habits.again,habits.twin")
    assert {each["status"] for each in result["pooled"].values()} == {"fitted", "not identified"}


def test_gaze_is_not_widened_without_end_for_one_who_needs_no_looks(people, tmp_path):
    sorter = people.Sorter(rationality=3.0, lapse=0.02, again=0.0, gaze_width=100.0)
    people.record(tmp_path / "run", people.LOOKING, sorter, presses=80, seed=0)
    found = fit(read_runs(tmp_path / "run"), only="gaze_width", scored=False, cores=1)
    assert found.values == {}
    assert found.pooled[0].status == "not identified"


def test_a_lapse_that_never_occurs_is_bounded_on_one_side(run):
    result, _ = run({"ann": "g" * 60}, "--only=lapse", "--set=rationality=20", "--set=lapse=0.3")
    lapse = result["pooled"]["lapse"]
    assert (lapse["status"], lapse["low"], lapse["high"]) == ("bounded", None, 0.3)
    assert lapse["value"] < 0.05


def test_a_report_has_tables_and_lets_the_fit_resume(run, monkeypatch):
    result, _ = run(PRESSES, "--only=rationality", "--report=report")
    assert 'data-figure="people"' in Path(result["report"]).read_text()
    table = pd.read_csv("report/tables/fit_estimates.csv", keep_default_na=False)
    assert list(table["participant"]) == ["", "'=bo", "ann", "cy"]
    monkeypatch.setattr(likelihood, "Tracker", None)
    assert run(PRESSES, "--only=rationality", "--report=report")[0] == result


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--only=laps", "Did you mean 'lapse'?"),
        ("--only=gaze_width,habits.agian", "Did you mean 'habits.again'?"),
        ("--set=habits=agian=1", "has no habit 'agian'"),
        ("--set=habits=again", "Write NAME=WEIGHT"),
        ("--set=filter=particle", "too noisy"),
        ("--out=task.yaml", "no earlier result"),
        ("--out=task.yaml/fitted.yaml", "task.yaml/fitted.yaml"),
        ("--report=runs", "files of no fit"),
    ],
)
def test_bad_input_exits_with_2_and_changes_nothing(run, argument, message):
    code, said = run(PRESSES, argument)
    assert code == 2
    assert message in said
    assert Path("task.yaml").read_text() == TASK
    assert not Path("fitted.yaml").exists()


def test_runs_without_a_press_are_refused(people, tmp_path):
    people.record(tmp_path / "run", people.LOOKING, people.Sorter(1, 0), 0, seed=0)
    with pytest.raises(InputError, match="presses nothing"):
        fit(read_runs(tmp_path / "run"))


def test_a_studys_practice_counts_only_if_it_is_named(people, tmp_path):
    def choices(*paths):
        found = fit(read_runs([tmp_path / path for path in paths]), only="lapse", cores=1)
        return sum(score.choices for score in found.scores.values())

    for name, presses in {"P01/practice-1": 3, "P01/trial-1-1": 5, "P02/practice-1": 2}.items():
        people.record(tmp_path / name, people.LOOKING, people.Sorter(1, 0, 0, 0.1), presses, 0)
    assert choices(".") == 5
    assert choices("P01", "P01/practice-1") == 8
    with pytest.raises(InputError, match="All of these runs are practice"):
        choices("P02")
    assert read_runs([]) == []
