"""`tomcom evaluate`, on action logs and on simulated people."""

import json
import re

import pandas as pd
import pytest
from study_samples import TASK

from tomcom_bringup.cli import main
from tomcom_study.analysis.evaluation.simulated import episode_jobs, play
from tomcom_study.analysis.evaluation.tables import make_tables
from tomcom_tasks import load_task

WALK = ["first", "second", "third"]
LOGS = {
    "ann": [*WALK, "amber", "amber", "violet"],
    "=béa <b>": [*WALK, "amber", "violet"],
    "cy": [*WALK, "violet"],
}


@pytest.fixture
def evaluate(tmp_path, capsys):
    # Ann tries the wrong code twice, so she is not one who learns from a shut door.
    (tmp_path / "task.yaml").write_text(TASK + "parameters: {heed_outcome: 0}\n")
    (tmp_path / "logs").mkdir()
    for name, actions in LOGS.items():
        rows = "".join(f"{i},human,{action}\n" for i, action in enumerate(actions))
        (tmp_path / "logs" / f"{name}.csv").write_text(f"time,actor,action\n{rows}")

    def run(*arguments, status=0):
        places = ["--task", tmp_path / "task.yaml", "--out", tmp_path / "out", "--cores", 1]
        assert main(["evaluate", "--json", *map(str, [*arguments, *places])]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def test_logs_give_a_report_tables_and_labels_that_can_be_corrected(evaluate, tmp_path):
    out = tmp_path / "out"
    result = evaluate(tmp_path / "logs")
    counts = [result[key] for key in ("participants", "actions", "errors", "sequences")]
    assert (counts, result["simulated"]) == ([3, 15, 3, 2], False)
    assert {row["policy"] for row in result["roc"]} == {"tomcom", "threshold", "deviation"}

    page = (out / "report.html").read_text()
    assert not re.search(r'(src|href)="(?!data:|#)', page) and "<b>" not in page
    assert {"roc.svg", "roc.pdf"} <= {file.name for file in (out / "figures").iterdir()}
    runs, dictionary = (pd.read_csv(out / f"tables/{name}.csv") for name in ("runs", "dictionary"))
    assert "'=béa <b>.csv" in set(runs["participant"])
    assert set(runs.columns) <= set(dictionary.query("file == 'runs.csv'")["column"])

    labels = pd.read_csv(out / "labels.csv")
    assert list(labels["cause"]) == ["code"] * 3
    labels["cause"] = ["No Error", "code", "Slip"]
    labels.to_csv(out / "labels.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    result = evaluate(tmp_path / "logs")
    assert (result["errors"], result["sequences"]) == (2, 2)
    assert result["conditions"][0]["belief_errors"] == 1

    labels.loc[1, "cause"] = "cod"
    labels.to_csv(out / "labels.csv", index=False)
    assert re.search(r"line 3: 'cod' is no cause.*code", evaluate(tmp_path / "logs", status=2))


def test_practice_is_labelled_and_does_not_count(evaluate, tmp_path):
    (hers := tmp_path / "study/P01").mkdir(parents=True)
    for name in ("practice-1", "trial-1-1"):
        (hers / f"{name}.csv").write_text((tmp_path / "logs/ann.csv").read_text())
    result = evaluate(tmp_path / "study")
    assert result["runs"] == result["conditions"][0]["runs"] == 1
    assert len(pd.read_csv(tmp_path / "out/labels.csv")) == 2 * result["errors"] > 0


def test_a_simulation_compares_the_policies_on_the_same_people(evaluate, tmp_path):
    result = evaluate("--episodes", 6)
    conditions = {row["condition"]: row for row in result["conditions"]}
    assert result["simulated"] and result["participants"] == 6
    assert conditions["tomcom"]["errors"] < conditions["none"]["errors"]
    assert conditions["tomcom"]["gain"] == pytest.approx(
        conditions["tomcom"]["reward"] - conditions["none"]["reward"]
    )
    assert {"deviation", "deviation-warn"} <= conditions.keys()
    assert "true belief" in {row["reference"] for row in result["calibration"]}
    assert "simulated" in (tmp_path / "out/report.html").read_text()


def test_offers_are_counted_apart_and_the_baseline_has_none():
    task = load_task("fetch")
    runs = [play(job) for job in episode_jobs(task, task.parameters, "stuck", 1)[:2]]
    tables = make_tables(runs, [[], []])
    alone, helped = tables["conditions"].to_dict("records")
    assert [run.unassisted for run in runs] == [True, False]
    assert (alone["condition"], alone["offers"], runs[0].hints) == ("none", 0, [])
    assert (helped["condition"], helped["hints"]) == ("none+offers", 0)
    assert helped["offers"] >= helped["offers_accepted"] > 0
    assert helped["gain"] == pytest.approx(helped["reward"] - alone["reward"])


def test_wrong_requests_are_refused_before_anything_is_written(evaluate, tmp_path):
    assert "no such file" in evaluate(tmp_path / "missing", status=2)
    assert "belongs to a simulation" in evaluate(tmp_path / "logs", "--episodes", 2, status=2)
    assert "mistaken" in evaluate("--participant", "mistakn", status=2)
    assert not (tmp_path / "out").exists()
