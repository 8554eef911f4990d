import os
from math import inf, isnan, nan
from queue import Queue
from threading import Event

import pytest

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal, create_run, read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Decision, Option, Step


def step(number):
    return Step(step=number, actor="human", action="a\nb", reward=-0.1, loss=0, state=("ü",))


@pytest.fixture
def folder(tmp_path):
    create_run(tmp_path, "the task", Parameters(seed=7), stamp=5)
    return tmp_path


def test_a_reader_gets_each_record_once(folder):
    writer, reader = Journal(folder, topics.STEPS), Journal(folder, topics.STEPS)
    assert reader.read_new() == []
    writer.append(step(1), durable=True)
    assert reader.read_new() == [step(1)]
    writer.append(step(2))
    assert reader.read_new() == [step(2)]
    assert reader.read_new() == []


def test_a_journal_cut_at_any_byte_goes_on_after_its_last_whole_line(folder):
    first = Journal(folder, topics.STEPS)
    first.append(step(1))
    whole = first.path.stat().st_size
    first.append(step(2))
    data = first.path.read_bytes()
    for size in range(whole, len(data)):
        first.path.write_bytes(data[:size])
        writer, reader = Journal(folder, topics.STEPS), Journal(folder, topics.STEPS)
        assert writer.read_new() == reader.read_new() == [step(1)]
        writer.append(step(3))
        assert reader.read_new() == [step(3)]


def test_a_last_line_of_which_a_power_cut_left_only_the_end_costs_no_other(folder):
    first = Journal(folder, topics.STEPS)
    first.append(step(1))
    whole = first.path.stat().st_size
    first.append(step(2))
    data = first.path.read_bytes()
    for end in range(whole + 1, len(data) + 1):
        first.path.write_bytes(data[:whole].ljust(end, b"\0") + data[end:])
        writer = Journal(folder, topics.STEPS)
        assert writer.read_new() == [step(1)]
        writer.append(step(3))
        assert Journal(folder, topics.STEPS).read_new() == [step(1), step(3)]


def test_a_damaged_line_is_named(folder):
    journal = Journal(folder, topics.STEPS)
    journal.append(step(1))
    with journal.path.open("a") as file:
        file.write("nonsense\n")
    with pytest.raises(InputError, match=r"task_steps\.jsonl, line 2"):
        Journal(folder, topics.STEPS).read_new()


def test_a_run_is_never_overwritten(folder):
    with pytest.raises(InputError, match="not empty"):
        create_run(folder, "another", Parameters(), stamp=6)
    assert read_run(folder).task == "the task"


def test_a_folder_without_a_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="no run"):
        read_run(tmp_path)


def test_any_float_is_kept(folder):
    options = tuple(Option(name="a", value=value) for value in (-inf, inf, nan))
    decision = Decision(options=options, reason="")
    Journal(folder, topics.DECISIONS).append(decision)
    assert repr(Journal(folder, topics.DECISIONS).read_new()) == repr([decision])


def test_the_null_that_the_first_release_wrote_for_such_a_float_is_read(folder):
    journal = Journal(folder, topics.DECISIONS)
    journal.path.write_text('{"options":[{"name":"a","value":null}],"reason":""}\n')
    assert isnan(journal.read_new()[0].options[0].value)


def test_every_record_reaches_the_disk_and_no_append_waits_for_that(folder, monkeypatch):
    journal, disk_free, synced = Journal(folder, topics.STEPS), Event(), Queue()

    def slow_sync(descriptor):
        size = os.fstat(descriptor).st_size
        disk_free.wait(60)
        synced.put(size)

    monkeypatch.setattr(os, "fdatasync", slow_sync)
    for number in range(3):
        journal.append(step(number))
    assert synced.empty()
    disk_free.set()
    while synced.get(timeout=60) != journal.path.stat().st_size:
        pass
