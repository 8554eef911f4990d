"""One run, in the states in which people leave bags."""

import gzip
import json
import re
import shutil
import sqlite3
from base64 import b64decode
from contextlib import closing
from dataclasses import replace

import pytest
from rosbags.rosbag2 import Reader, StoragePlugin, Writer

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_study import read_runs
from tomcom_study.analysis.evaluation.analysis import run_key
from tomcom_study.analysis.evaluation.pipeline import evaluate_runs, write_evaluation
from tomcom_study.analysis.study_results.timeline import write_timeline
from tomcom_study.recording import steady_time
from tomcom_study.recording.bag_writer import FILE_NAME, BagWriter
from tomcom_study.recording.reader import Recording
from tomcom_study.recording.serializing import serialized
from tomcom_study.recording.steady_time import StepWatch
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.rehearsal.trial import rehearse_trial
from tomcom_study.session.store.bags import _channel, _name, write_bag
from tomcom_study.session.store.repairs import repair
from tomcom_tasks import load_task

START = 1_700_000_000 * NANOSECONDS
THREE = (topics.RUN, topics.EVIDENCE, topics.DECISIONS)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, task = tmp_path_factory.mktemp("gaps") / "run", load_task("sushi")
    parameters = task.parameters.changed({"seed": 1, "hint_cost": 0.1})
    rehearse_trial(folder, task, parameters, "mistaken", 60, START)
    return folder


@pytest.fixture(scope="module")
def whole(run):
    (past,) = read_runs(run)
    assert past.hints
    assert (past.lacks, past.cut) == ([], False)
    return past


@pytest.fixture(scope="module")
def messages(run):
    recording = Recording(run)
    kept = (*THREE, topics.STEPS, topics.HINTS_SHOWN, topics.PAUSE, topics.GAZE)
    found = [(topic, each) for topic in kept for each in recording.read(topic)]
    return sorted(found, key=lambda each: each[1].stamp)


def foreign(folder, messages, storage="MCAP"):
    """As `ros2 bag record` stores them, at the times of the computer's clock."""
    with Writer(folder, version=9, storage_plugin=StoragePlugin[storage]) as writer:
        made = {}
        for topic, each in messages:
            if topic not in made:
                about = _channel(topic)
                made[topic] = writer.add_connection(
                    about.topic, about.type_name, msgdef=about.definition, rihs01=about.type_hash
                )
            writer.write(made[topic], each.stamp, serialized(topic, each))
    return folder


def only(messages, *kept):
    return [(topic, each) for topic, each in messages if topic in kept]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def seen(past):
    return [(each.id, each.name, each.step, each.cost) for each in past.hints]


def test_a_killed_recorder_s_log_is_read_and_left_untouched(messages, whole, tmp_path):
    file = foreign(tmp_path / "bag", messages, "SQLITE3") / "bag.db3"
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        later = database.execute("SELECT * FROM messages WHERE id > 300").fetchall()
        database.execute("DELETE FROM messages WHERE id > 300")
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("BEGIN")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", later)
        database.execute("COMMIT")
        left = shutil.copytree(file.parent, tmp_path / "left? #1 100%")
    before = contents(left)
    (past,) = read_runs(left)
    assert (past.steps, past.cut, contents(left)) == (whole.steps, False, before)

    (left / "bag.db3-wal").unlink()
    (past,) = read_runs(left)
    assert past.cut


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_cut_run_is_named_and_kept_apart(run, messages, whole, tmp_path, storage, caplog):
    cut = foreign(tmp_path / "cut", messages, storage)
    (file,) = cut.glob("cut.*")
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    (alone,) = read_runs(cut)
    assert 0 < len(alone.steps) < len(whole.steps)
    assert (alone.cut, alone.counted, alone.condition) == (True, True, "tomcom (cut off)")
    assert f"cut off after step {len(alone.steps)}" in caplog.text
    assert [each.counted for each in read_runs([run, cut])] == [True, False]


def test_an_sqlite_file_cut_within_a_page_gives_only_whole_messages(messages, tmp_path):
    file = foreign(tmp_path / "bag", only(messages, *THREE), "SQLITE3") / "bag.db3"
    data, evidence = file.read_bytes(), [each for _, each in only(messages, topics.EVIDENCE)]
    for size in range(len(data) // 2, len(data), len(data) // 23):
        file.write_bytes(data[:size])
        read = list((recording := Recording(file)).read(topics.EVIDENCE))
        assert (read, recording.bag.cut) == (evidence[: max(1, len(read))], True)
        assert file.read_bytes() == data[:size]


@pytest.mark.parametrize(("kept", "cut"), [(1, False), (0.8, True), (0.5, True)])
def test_a_trial_s_end_vouches_only_for_evidence_that_reaches_it(run, whole, tmp_path, kept, cut):
    copy = shutil.copytree(run, tmp_path / "run")
    journals = [Journal(copy, topic).path for topic in (topics.EVIDENCE, topics.STEPS)]
    for file, share in (copy / FILE_NAME, 0.5), *((journal, kept) for journal in journals):
        file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    (past,) = read_runs(copy)
    assert past.cut == (len(past.steps) < len(whole.steps)) == cut


def test_a_run_that_has_lost_its_bag_is_read_from_its_journals(run, whole, tmp_path):
    shutil.copytree(run / "journal", tmp_path / "runs/bare/journal")
    (past,) = read_runs(tmp_path / "runs")
    assert (past.steps, seen(past), past.cut) == (whole.steps, seen(whole), False)
    assert "Its bag is missing" in past.lacks[0]
    (out := tmp_path / "out").mkdir()
    repair(tmp_path / "runs/bare", out)
    assert read_runs(out)[0].steps == whole.steps


def test_an_sqlite_bag_without_metadata_was_not_closed(messages, tmp_path):
    bag = foreign(tmp_path / "bag", messages[: len(messages) // 2], "SQLITE3")
    (bag / "metadata.yaml").unlink()
    assert read_runs(bag)[0].cut


@pytest.mark.parametrize(("storage", "empty"), [("MCAP", "bag_1.mcap"), ("SQLITE3", "bag_1.db3")])
def test_a_recorder_that_was_killed_at_a_split_left_a_cut_run(messages, tmp_path, storage, empty):
    bag = foreign(tmp_path / "bag", half := messages[: len(messages) // 2], storage)
    (bag / empty).touch()
    (past,) = read_runs(bag)
    assert (past.cut, past.evidence) == (True, [each for _, each in only(half, topics.EVIDENCE)])


def test_the_evaluation_s_report_and_the_timeline_say_what_is_missing(messages, tmp_path):
    bag = foreign(tmp_path / "bag", only(messages[: len(messages) // 4], *THREE), "SQLITE3")
    (bag / "metadata.yaml").unlink()
    report = write_evaluation(evaluate_runs(read_runs(bag), tmp_path / "out", cores=1))
    for page in report, write_timeline(bag, tmp_path / "timeline.html"):
        assert "The recording is cut off after step" in page.read_text()
        assert "task/steps" in page.read_text()


@pytest.mark.parametrize("share", [0.5, 1])
def test_a_second_copy_of_a_file_changes_nothing(run, whole, tmp_path, share):
    data = (shutil.copytree(run, tmp_path / "run") / FILE_NAME).read_bytes()
    (tmp_path / "run/recording_0 (1).mcap").write_bytes(data[: int(share * len(data))])
    (past,) = read_runs(tmp_path / "run")
    assert replace(past, name=whole.name, recording=whole.recording) == whole


def test_the_repaired_copy_of_a_cut_run_is_still_cut(run, tmp_path):
    (cut := tmp_path / "cut").mkdir()
    data = (run / FILE_NAME).read_bytes()
    (cut / FILE_NAME).write_bytes(data[: len(data) // 2])
    (out := tmp_path / "out").mkdir()
    repair(cut, out)
    with Reader(out) as reader:
        assert reader.message_count
    assert read_runs(out)[0].cut


def test_three_topics_give_the_steps_and_hints_too(messages, whole, tmp_path):
    bag = foreign(tmp_path / "bag", only(messages, *THREE))
    (past,) = read_runs(bag)
    assert (past.steps, seen(past)) == ([replace(s, source="") for s in whole.steps], seen(whole))
    assert sum(each.reaches_screen for each in replay(from_recording(bag))) == len(whole.hints)
    wider = from_recording(bag, {"gaze_width": 0.3})
    assert list(wider.evidence) == whole.evidence
    for topic in (topics.STEPS, topics.HINTS_SHOWN, topics.PAUSE, topics.GAZE):
        assert f"'{topic.name}'" in " ".join(wider.lacks)


def test_steps_stand_in_for_evidence_and_are_compared_with_nothing(messages, whole, tmp_path):
    kept = only(messages, topics.RUN, topics.STEPS, topics.DECISIONS)
    source = from_recording(foreign(tmp_path / "bag", kept))
    assert [e.action for e in source.evidence if e.actor] == [s.action for s in whole.steps]
    assert not list(source.decisions)
    assert "lacks the topic 'evidence'" in source.lacks[-1]


def test_hints_of_which_nothing_tells_are_not_counted_as_none(messages, whole, tmp_path):
    bag = foreign(tmp_path / "bare", only(messages, topics.RUN, topics.STEPS))
    with pytest.raises(InputError, match="hints that she saw cannot be counted"):
        read_runs(bag)
    kept = only(messages, topics.RUN, topics.STEPS, topics.HINTS_SHOWN)
    (past,) = read_runs(foreign(tmp_path / "told", kept))
    assert (past.hints, past.cut) == (whole.hints, False)
    kept.remove((topics.STEPS, whole.steps[5]))
    (past,) = read_runs(foreign(tmp_path / "holed", kept))
    assert (len(past.steps), past.cut) == (5, True)


def test_shown_hints_that_only_the_journal_has_are_not_lost(run, messages, whole, tmp_path):
    shutil.copytree(run / "journal", tmp_path / "journal")
    journal = Journal(tmp_path, topics.HINTS_SHOWN)
    journal.read_new()
    last = replace(whole.hints[-1], id="last", stamp=whole.evidence[-1].stamp + 1)
    for hint in (*whole.hints, last):
        journal.append(hint)
    write_bag(tmp_path, messages)
    assert read_runs(tmp_path)[0].hints == [*whole.hints, last]


def stepped(messages, at, seconds):
    step = seconds * NANOSECONDS
    return [(t, replace(e, stamp=e.stamp + step * (e.stamp > at))) for t, e in messages]


def stamps(recording, kinds=(topics.EVIDENCE, topics.STEPS, topics.HINTS_SHOWN, topics.PAUSE)):
    return [(each.stamp - START) / NANOSECONDS for t in kinds for each in recording.read(t)]


@pytest.mark.parametrize(
    ("seconds", "storage"), [(3600, "MCAP"), (-3600, "SQLITE3"), (-12, "MCAP")]
)
def test_a_step_of_the_clock_is_found_in_any_bag(run, messages, whole, tmp_path, seconds, storage):
    at = whole.steps[len(whole.steps) // 2].stamp + 1
    bag = foreign(tmp_path / "bag", stepped(messages, at, seconds), storage)
    idle, recording = whole.parameters.idle_seconds, Recording(bag)
    assert recording.time.steps == pytest.approx([seconds], abs=idle)
    assert stamps(recording) == pytest.approx(stamps(Recording(run)), abs=idle)
    gaze = [topics.GAZE]
    assert stamps(recording, gaze) == pytest.approx(stamps(Recording(run), gaze), abs=idle)
    (past,) = read_runs(bag)
    assert "clock stepped" in past.lacks[-1]
    as_recorded = [each for _, each in only(stepped(messages, at, seconds), topics.STEPS)]
    assert run_key(past) == run_key(replace(whole, steps=as_recorded))  # so labels stay with it


def times_in_results(bag):
    """Those of the evaluation's tables, and of the timeline's moments."""
    tables = evaluate_runs(read_runs(bag), bag.with_suffix(".evaluation"), cores=1).tables
    page = write_timeline(bag, bag.with_suffix(".html")).read_text()
    played = gzip.decompress(b64decode(re.search(r"H4sI[\w+/=]+", page)[0]))
    moments = [each["time"] for each in json.loads(played.splitlines()[-1])["moments"]]
    return [*tables["runs"]["seconds"], *tables["actions"]["seconds"], moments[-1]]


@pytest.mark.parametrize("seconds", [3600, -3600])
def test_a_step_bends_no_time_in_an_evaluation_or_a_timeline(messages, whole, tmp_path, seconds):
    short = messages[: len(messages) // 3]
    steady = times_in_results(foreign(tmp_path / "steady", short))
    bent = foreign(tmp_path / "bent", stepped(short, whole.steps[2].stamp + 1, seconds))
    assert steady[-1] > 3 * (idle := whole.parameters.idle_seconds)
    assert times_in_results(bent) == pytest.approx(steady, abs=idle)


@pytest.mark.parametrize("seconds", [3600, 5, -12])
def test_the_recorder_notes_a_step_exactly(run, messages, whole, tmp_path, monkeypatch, seconds):
    at, now = whole.steps[len(whole.steps) // 2].stamp + 1, [START, START]
    monkeypatch.setattr(steady_time, "monotonic_ns", lambda: now[0])
    watch = StepWatch(lambda: now[1], 0, 0)
    with closing(BagWriter(tmp_path, list(map(_channel, topics.ALL)))) as bag:
        for (topic, true), (_, each) in zip(messages, stepped(messages, at, seconds), strict=True):
            now[:] = true.stamp, each.stamp
            time, ahead = watch.read()
            bag.write(_name(topic), time, serialized(topic, each), ahead)
    assert stamps(Recording(tmp_path)) == stamps(Recording(run))
    assert stamps(Recording(tmp_path), [topics.GAZE]) == stamps(Recording(run), [topics.GAZE])
    with Reader(tmp_path) as reader:  # so `ros2 bag play` neither stalls nor rushes
        assert reader.duration == pytest.approx(60 * NANOSECONDS)
