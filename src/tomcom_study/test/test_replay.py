"""Replay as a stream: in flat memory, and matched with the recorded decisions by number."""

import tracemalloc
from collections import deque

import pytest

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Decision, Evidence, Pause, Run, ScreenGaze
from tomcom_study.replay.numbers import ByNumber
from tomcom_study.replay.source import from_action_log, from_recording, replay
from tomcom_study.session.store.bags import write_bag
from tomcom_tasks import World, load_task

WIDER = {"gaze_width": 0.2}


def decision(number):
    return Decision(number=number, options=(), reason="")


def record(folder, messages):
    """`messages` are gaze, pauses, or the seconds at which an idle tick comes."""
    task = load_task("fetch")
    parameters = task.parameters.changed({"offers": False}).model_dump_json()
    start, number = World(task, 0).first_evidence(), 0
    bag = [(topics.RUN, Run(version="", task=task.text, parameters=parameters))]
    bag.append((topics.EVIDENCE, start))
    for each in messages:
        if isinstance(each, int):
            number += 1
            tick = Evidence(stamp=each * NANOSECONDS, number=number, step=0, state=start.state)
            bag += [(topics.EVIDENCE, tick), (topics.DECISIONS, decision(number))]
        else:
            bag.append((topics.PAUSE if isinstance(each, Pause) else topics.GAZE, each))
    folder.mkdir(exist_ok=True)
    write_bag(folder, bag)
    return folder


def looking(second):
    """Through the second before this one."""
    return [ScreenGaze(stamp=second * NANOSECONDS - i * 10**8) for i in reversed(range(10))]


def peak(work):
    work()  # fills the caches
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_longer_recording_takes_no_more_memory_even_with_gaze_pooled_again(tmp_path):
    def needed(seconds):
        messages = [each for s in range(1, seconds) for each in (looking(s)[-1], s)]
        folder = record(tmp_path / str(seconds), messages)
        return peak(lambda: deque(replay(from_recording(folder, WIDER)), maxlen=0))

    assert needed(450) - needed(100) < 70_000  # one evidence takes 500 bytes


def test_a_longer_log_takes_no_more_memory_than_its_text(tmp_path):
    def needed(rows):
        path = tmp_path / "log.csv"
        lines = "".join(f"{row},human,read_newspaper\n" for row in range(rows))
        path.write_text(f"time,actor,action\n{lines}")
        return peak(lambda: deque(from_action_log(path, load_task("fetch")).evidence, maxlen=0))

    assert needed(1100) - needed(100) < 300_000  # a step and its evidence take 1,000 bytes


def test_missed_and_repeated_decisions_do_not_shift_the_comparison():
    found = map(ByNumber(map(decision, [1, 1, 2, 1, 4])).get, range(6))
    assert [recorded and recorded.number for recorded in found] == [None, 1, 2, None, 4, None]


def test_gaze_in_a_pause_is_not_pooled(tmp_path):
    paused, resumed = (Pause(stamp=s * NANOSECONDS, paused=s == 1) for s in (1, 3))
    pause = [paused, *looking(2), *looking(3), resumed]
    folder = record(tmp_path, [*looking(1), 1, *pause, *looking(4), 5])
    _, before, after = from_recording(folder, WIDER).evidence
    assert any(before.attention)
    assert after.attention == pytest.approx(before.attention)
    assert (before.blind, after.blind) == pytest.approx((0, 1))


def test_gaze_is_pooled_again_across_a_clock_that_was_set_back(tmp_path):
    def pooled(name, seconds):
        messages = [each for second in seconds for each in (*looking(second), second)]
        source = from_recording(record(tmp_path / name, messages), WIDER)
        return [(each.stamp, each.attention, each.blind) for each in source.evidence]

    assert pooled("set", [3, 6, 9, 4, 7]) == pooled("steady", [3, 6, 9, 12, 15])
