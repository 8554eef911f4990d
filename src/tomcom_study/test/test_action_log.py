import pytest

from tomcom_ros.core.errors import InputError
from tomcom_study.recording.action_log import read_action_log
from tomcom_study.replay.source import from_action_log, replay
from tomcom_tasks import load_task

CLEAN = "time,actor,action\n0.5,human,right\n2,human,right\n9.25,human,forward\n"


def read(tmp_path, data):
    path = tmp_path / "walk.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(read_action_log(path, load_task("grid_world"), seed=0))


def test_times_count_from_the_first_row(tmp_path):
    steps = read(tmp_path, CLEAN)
    assert [(s.step, s.stamp / 1e9, s.action) for s in steps] == [
        (1, 0, "right"),
        (2, 1.5, "right"),
        (3, 8.75, "forward"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.upper(),
        ("Séance 3,,\n\n" + CLEAN.replace("\n2", "\n,,\n2") + "\n\n").encode("cp1252"),
        'note,action,time,actor\n"a, b",right,"0,5",human\n,right,2,human\n,forward,9.25,human',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the header is missing. Start with time,actor,action"),
        ("Walk 3\ntime (ms);actor;action\n", "line 2: no column is named 'time'"),
        (
            'time,actor,action,note\n1,human,left,"odd\n2,human,left,\n',
            'line 2: a " is never closed',
        ),
        ("time,actor,action\n", "line 2: there is no action"),
        (CLEAN + "10,human,forwad\n", "line 5: .*Did you mean 'forward'"),
        (CLEAN + "10,cat,left\n", "line 5: 'cat' is no actor. Write human or robot"),
        (CLEAN + "soon,human,left\n", "line 5: 'soon' is no time. Write seconds"),
        (CLEAN + "inf,human,left\n", "line 5: 'inf' is no time"),
        (CLEAN + "1,human,left\n", "line 5: The time goes back from 9.25. Sort"),
        (CLEAN + "10,human\n", "line 5: the action is missing"),
        (CLEAN + "10,5,human,left\n", "line 5: there are more cells than columns"),
    ],
)
def test_a_bad_row_is_named_with_its_cure(tmp_path, text, message):
    with pytest.raises(InputError, match=r"walk\.csv, " + message):
        read(tmp_path, text)


def test_an_action_that_is_not_offered_is_refused_with_those_that_are(tmp_path):
    path = tmp_path / "cook.csv"
    path.write_text("time,actor,action\n1,human,serve\n")
    with pytest.raises(InputError, match=r"line 2: The human cannot 'serve'.*take_rice"):
        list(read_action_log(path, load_task("sushi"), seed=0))


def test_a_pause_gives_idle_ticks_and_no_hint_counts_as_seen(tmp_path):
    path = tmp_path / "walk.csv"
    path.write_text(CLEAN)
    source = from_action_log(path, load_task("grid_world"), {"idle_seconds": 3})
    assert [e.action for e in source.evidence] == ["", "right", "right", "", "", "forward"]
    replayed = list(replay(source))
    assert any(each.reaches_screen for each in replayed)
    assert not any(each.situation.seen.hints or each.differs for each in replayed)


@pytest.mark.parametrize(("unit", "cure"), [(1000, "milliseconds"), (1 / 86400, "not days")])
def test_times_in_another_unit_are_refused(tmp_path, unit, cure):
    path = tmp_path / "walk.csv"
    rows = "".join(f"{seconds * unit:.9f},human,right\n" for seconds in (0.5, 2, 4))
    path.write_text(f"time,actor,action\n{rows}")
    with pytest.raises(InputError, match=cure):
        from_action_log(path, load_task("grid_world"))
    if unit > 1:
        assert (
            len(list(from_action_log(path, load_task("grid_world"), {"idle_seconds": 50}).steps))
            == 3
        )
