"""The time from `tomcom study resume` until a crashed trial can go on. The target is 30 s.

The trial is the worst that the sushi study allows: 12 minutes, with as many sensor messages as an
arm and an eye tracker send. A simulated person played it.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.topics import Topic
from tomcom_study.recording.bag_writer import BagWriter, own_files
from tomcom_study.recording.reader import Recording
from tomcom_study.recording.serializing import channel
from tomcom_study.session.console.address import Address, write_address
from tomcom_study.session.console.wire import Setup
from tomcom_study.session.protocol.study import study_path
from tomcom_study.session.rehearsal.trial import rehearse_trial
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.planning import plan

TARGET_SECONDS = 30
MESSAGES_PER_SECOND = 800
# A rehearsal writes these to the bag only.
JOURNALS: tuple[Topic[Any], ...] = (topics.EVIDENCE, topics.DECISIONS, topics.HINTS_SHOWN)
GAZE = f"{topics.NAMESPACE}/{topics.GAZE.name}"


def crashed_study(home: Path) -> Path:
    file, text = home / "long.yaml", study_path("sushi").read_text("utf-8")
    file.write_text(text.replace("\ntrials:", "\ntrials:\n  task_keys: {orders: 40}"), "utf-8")
    folder = plan(file, home / "study")
    session = folder.admit(1, video=False)
    while (stage := session.stage) and not stage.period:
        session.add(Event(kind="skipped", stage=stage.id))
    assert stage is not None
    path, task = session.trial_path(stage), session.study.task_of(stage.condition)
    seconds = int(stage.seconds) - 5
    start = time.time_ns() - seconds * NANOSECONDS
    rehearse_trial(path, task, session.parameters(stage), "mistaken", seconds, start)

    recording = Recording(path)
    for topic in JOURNALS:
        journal = Journal(path, topic)
        for each in recording.read(topic):
            journal.append(each)
    _, sample = next(recording.bag.messages(recording.key(topics.GAZE)))
    writer = BagWriter(path, [channel(GAZE, topics.GAZE.type_name, topics.GAZE.delivery)])
    for number in range(MESSAGES_PER_SECOND * seconds):
        writer.write(GAZE, start + number * NANOSECONDS // MESSAGES_PER_SECOND, sample.data)
        if number % MESSAGES_PER_SECOND == 0:
            writer.flush()
    writer.close()
    marks, bag = Journal(path, topics.PAUSE).path, own_files(path)[-1]
    marks.write_bytes(marks.read_bytes().splitlines(keepends=True)[0])
    bag.write_bytes(bag.read_bytes()[:-100_000])
    write_address(folder.path, Address(setup=Setup(mouse=True), port=0, screen_port=0))
    return folder.path


def is_restored(url: str) -> bool:
    try:
        answer = build_opener(ProxyHandler({})).open(url.replace("/?", "/do?"), b"{}")
    except HTTPError as refusal:  # which tells the view too
        answer = refusal
    return bool(json.load(answer)["view"]["session"]["stage"]["live"])


def main() -> int:
    with TemporaryDirectory() as home:
        folder = crashed_study(Path(home))
        command = [sys.executable, "-m", "tomcom_bringup.cli", "study", "resume", str(folder)]
        start = time.monotonic()
        with subprocess.Popen([*command, "--headless"], stdout=subprocess.PIPE, text=True) as run:
            try:
                assert run.stdout is not None
                url = run.stdout.readline().split()[-1]
                while not is_restored(url):
                    time.sleep(0.5)
                seconds, console = time.monotonic() - start, psutil.Process(run.pid)
                cpu = sum(sum(each.cpu_times()[:2]) for each in (console, *console.children()))
            finally:
                run.terminate()
    print(f"Restored after {seconds:.1f} s, with {cpu:.1f} s of CPU. Target: {TARGET_SECONDS} s.")
    return int(seconds > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
