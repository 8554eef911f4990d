import random

import numpy as np
import pytest

from tomcom_ros.core.errors import InputError
from tomcom_study.replay.source import from_action_log
from tomcom_tasks import parse_task

TASK = """
format: 1
name: cups
aspects:
  ball: {values: [left, right], prior: {left: 0.3, right: 0.7}}
  score: {values: ["-5", "=1+1"], prior: {"-5": 0.5, "=1+1": 0.5}}
  lid: {values: [shut, open], known: true}
  found: {values: ["no", "yes"], known: true}
actions:
  open: {when: {lid: shut}, set: {lid: open}}
  left: {when: {lid: open}, cases: [{when: {ball: left}, set: {found: "yes"}}, {reward: -5}]}
  right: {when: {lid: open}, cases: [{when: {ball: right}, set: {found: "yes"}}, {reward: -5}]}
goal: {found: "yes"}
regions:
  ball: {box: [0.1, 0.2, 0.2, 0.3], shows: ball}
  score: {box: [0.7, 0.2, 0.2, 0.3], shows: score}
"""
LOG = "time,actor,action\n102,human,open\n103.5,human,left\n"
# One second on the ball before the first row, and half a second on the score after it.
ROWS = [(100 + i / 50, 0.2, 0.35) for i in range(51)]
ROWS += [(101 + i / 50, np.nan, np.nan) for i in range(1, 76)]
ROWS += [(102.5 + i / 50, 0.8, 0.35) for i in range(1, 26)]
ROWS += [(103 + i / 50, 0.5, 0.9) for i in range(1, 200)]


def as_csv(rows):
    return "time,x,y\n" + "".join(f"{t:.2f},{x},{y}\n" for t, x, y in rows)


def source_of(folder, gaze, log=LOG):
    (folder / "log.csv").write_text(log)
    (folder / "gaze.csv").write_text(gaze)
    return from_action_log(folder / "log.csv", parse_task(TASK), {}, folder / "gaze.csv")


def test_gaze_counts_from_before_the_first_row_until_the_last(tmp_path):
    source = source_of(tmp_path, as_csv(ROWS))
    start, *evidence = source.evidence
    assert (source.start_time, start.stamp, source.lacks) == (100, -2 * 10**9, [])
    first = next(i for i, each in enumerate(evidence, 1) if each.actor)
    before, after = (
        np.sum([each.attention for each in part], axis=0)
        for part in (evidence[:first], evidence[first:])
    )
    assert (*before, *after) == pytest.approx([1, 0, 0, 0.5])
    assert sum(each.blind for each in evidence) == pytest.approx(1.5)
    assert evidence[-1].action == "left"


CLEAN = as_csv(ROWS)


@pytest.mark.parametrize(
    "saved",
    [
        as_csv(random.Random(0).sample(ROWS, len(ROWS))),
        as_csv([(99, np.nan, np.nan), *ROWS, *ROWS]),
        *(CLEAN.replace("nan", lost) for lost in ("", "NaN", "NA", ".", "#N/A")),
        CLEAN.replace("nan,nan", "0.2,"),
        CLEAN.replace(",", ";").replace(".", ","),
        "Tracker export\n\n" + CLEAN.upper().replace("\n", ",left eye\n") + ",,,\n",
    ],
    ids=range(10),
)
def test_gaze_as_people_save_it_reads_like_a_clean_file(tmp_path, saved):
    clean = list(source_of(tmp_path, CLEAN).evidence)
    assert list(source_of(tmp_path, saved).evidence) == clean


@pytest.mark.parametrize(
    ("gaze", "message"),
    [
        (as_csv((t, x * 1920, y * 1080) for t, x, y in ROWS), "If these are pixels, divide"),
        (as_csv((t, x * 100, y * 100) for t, x, y in ROWS), "Write shares of the screen"),
        (as_csv((t * 1000, x, y) for t, x, y in ROWS), "milliseconds, divide them by 1000"),
        (as_csv((t + 1.7e9, x, y) for t, x, y in ROWS), "log's from 102 to 103.5. Put both on"),
        (as_csv((t - 100, x, y) for t, x, y in ROWS), "times go from 0 to 6.98"),
        ("time,x,y\n", "there is no gaze"),
        ("time,x\n101,0.5\n", "no column is named 'y'"),
        ("time,x,y\n101,0.5,0.5\n,0.5,0.5\n", "line 3: the time is missing"),
        ("time,x,y\n101,0.5,0.5\n102,left,0.5\n", "line 3: 'left' is no number, in the column x"),
    ],
    ids=range(9),
)
def test_gaze_that_cannot_be_meant_is_refused_with_its_cause(tmp_path, gaze, message):
    with pytest.raises(InputError, match=message):
        source_of(tmp_path, gaze)


@pytest.mark.parametrize(
    ("rows", "remark"),
    [
        ([(t, x - 0.5, -y) for t, x, y in ROWS], "100% of its gaze is off the screen"),
        (ROWS[::20], "not one row for each fixation"),
        ([(t + 10, x, y) for t, x, y in ROWS], "No known gaze comes before its last row"),
    ],
    ids=range(3),
)
def test_doubtful_gaze_is_remarked_on(tmp_path, rows, remark):
    [said] = source_of(tmp_path, as_csv(rows)).lacks
    assert remark in said
