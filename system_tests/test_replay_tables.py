"""`replay --gaze --tables`, and the same tables in a notebook."""

from pathlib import Path

import pandas as pd
import pytest

from tomcom_bringup.cli import main
from tomcom_study import read_runs
from tomcom_tasks import load_task

RECORDING = Path(__file__).parents[1] / "src/tomcom_study/test/recording_format_1.mcap"
EPOCH = 1_700_000_000
TASK = """
format: 1
name: cups
aspects:
  ball: {values: ["-5", "=1+1"], prior: {"-5": 0.3, "=1+1": 0.7}}
  lid: {values: [shut, open], known: true}
  found: {values: ["no", "yes"], known: true}
actions:
  open: {when: {lid: shut}, set: {lid: open}}
  left: {when: {lid: open}, cases: [{when: {ball: "-5"}, set: {found: "yes"}}, {reward: -5}]}
  right: {when: {lid: open}, cases: [{when: {ball: "=1+1"}, set: {found: "yes"}}, {reward: -5}]}
goal: {found: "yes"}
regions:
  ball: {box: [0.1, 0.2, 0.2, 0.3], shows: ball}
"""


def replay(*arguments):
    return main(["replay", *map(str, arguments)])


def read(path):
    return pd.read_csv(path, dtype={"value": str}, keep_default_na=False)


@pytest.mark.parametrize(("x", "believed"), [(0.2, 0.97), (0.8, 0.3)])
def test_a_look_before_the_first_row_shows_in_the_tables(tmp_path, x, believed):
    task, log, gaze = (tmp_path / name for name in ("cups.yaml", "log.csv", "gaze.csv"))
    task.write_text(TASK)
    log.write_text(f"time,actor,action\n{EPOCH + 1.125},human,open\n")
    gaze.write_text("time,x,y\n" + "".join(f"{EPOCH + i / 64},{x},0.3\n" for i in range(73)))
    assert replay(log, "--task", task, "--gaze", gaze, "--tables", tmp_path / "out") == 0
    beliefs, predictions = (read(tmp_path / f"out/{n}.csv") for n in ("beliefs", "predictions"))
    assert list(beliefs) == ["number", "time", "aspect", "value", "probability"]
    assert list(predictions) == ["number", "time", "action", "probability"]
    assert beliefs["time"].iloc[[0, -1]].tolist() == [EPOCH, EPOCH + 1.125]
    for table in (beliefs, predictions):
        assert table.groupby("number")["probability"].sum().to_numpy() == pytest.approx(1)
    last = beliefs.groupby("value")["probability"].last()
    assert last["-5"] == pytest.approx(believed, abs=0.03)
    assert "'=1+1" in last
    ball = read(tmp_path / "out/aspects.csv").iloc[-1]
    assert ball["right"] + 0.3 * ball["unsure"] == pytest.approx(last["-5"])
    assert ball["right"] + ball["wrong"] + ball["unsure"] == pytest.approx(1)
    assert (ball["unsure"] > 0.4) == (believed < 0.5)
    chances = predictions.groupby("action")["probability"].last()
    assert (chances["left"] > chances["right"]) == (believed > 0.5)


@pytest.mark.parametrize("kind", ["log", "recording"])
def test_a_past_run_has_the_tables_of_its_replay(tmp_path, kind):
    source, options, task = RECORDING, [], None
    if kind == "log":
        source, options, task = tmp_path / "log.csv", ["--task=medication"], load_task("medication")
        rows = ["2,human,go_cabinet", "3,robot,restock", "9,human,take_50", "22,human,answer_phone"]
        source.write_text("\n".join(["time,actor,action", *rows]))
    assert replay(source, *options, "--tables", tmp_path / "out") == 0
    [run] = read_runs(source, task=task)
    tables = run.tables()
    for name in ("beliefs", "predictions", "evidence"):
        pd.testing.assert_frame_equal(
            read(tmp_path / f"out/{name}.csv"), tables[name], check_dtype=False
        )
    presses = [(step.actor, step.action) for step in run.steps if step.actor != "world"]
    assert list(tables["steps"][["actor", "action"]].itertuples(index=False)) == presses
    assert len(tables["steps"]) + len(tables["events"]) == len(run.steps)
    assert tables["steps"]["error"].any()


def test_a_recording_takes_no_gaze_file(capsys):
    assert replay(RECORDING, "--gaze", "gaze.csv") == 2
    assert "A recording has its own gaze" in capsys.readouterr().err
