"""The marker stream, as a real inlet of liblsl gets it."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from command_line import TOMCOM, wait_for
from console_rig import LISTENER
from own_network import in_own_network
from study_rig import Console, click, pages, press
from study_samples import STUDY, TASK, write_study

from tomcom_bringup.cli import main
from tomcom_bringup.launch.plan import make_plan
from tomcom_bringup.runtime.processes import stop_all
from tomcom_ros import InputError, Parameters
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run, read_run
from tomcom_ros.core.records import Answer, Attempt, Hint, Pause, Probe, Step
from tomcom_study.lsl.markers import TrialMarkers
from tomcom_study.lsl.stream import UNHEARD, MarkerStream
from tomcom_study.recording.reader import Recording
from tomcom_study.recording.steady_time import CLOCK_SET
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.views import console_view
from tomcom_study.session.console.wire import Setup, Status
from tomcom_study.session.store.planning import plan

TOLERANCE = 0.002
HOUR = 3600 * 10**9


class Recorder:
    """Connects once, as LabRecorder does. It cannot recover, so a lost stream raises."""

    def __init__(self):
        pylsl = pytest.importorskip("pylsl")
        (found,) = pylsl.resolve_byprop("name", "tomcom", timeout=240)
        assert (found.type(), found.nominal_srate()) == ("Markers", 0)
        self._inlet, self._clock = pylsl.StreamInlet(found, recover=False), pylsl.local_clock
        self._inlet.open_stream(60)

    def until(self, last):
        """Each marker's text and time, up to the first that begins with `last`."""
        heard = []
        while not heard or not heard[-1][0].startswith(last):
            sample, seconds = self._inlet.pull_sample(120)
            assert sample, heard
            heard.append((sample[0], seconds))
        return heard

    def check(self, heard, stamps):
        """`stamps` are those of the run, in the markers' order."""
        # A delay between the two readings can only make a difference smaller.
        ahead = max(self._clock() - time.time() for _ in range(100))
        errors = [abs(t - ahead - stamp / 1e9) for (_, t), stamp in zip(heard, stamps, strict=True)]
        print(f"{len(errors)} markers, largest error {max(errors) * 1000:.4f} ms")
        assert max(errors) < TOLERANCE


def write(folder, topic, *records):
    (folder / "journal").mkdir(parents=True, exist_ok=True)
    journal = Journal(folder, topic)
    journal.read_new()
    for each in records:
        journal.append(each)


def step(stamp, number, action, actor="human"):
    return Step(stamp=stamp, step=number, actor=actor, action=action, reward=0, loss=0, state=())


def texts(markers):
    return [text for text, _ in markers]


def test_each_thing_is_marked_once_with_its_own_stamp(tmp_path):
    pauses = {1: "ready", 2: "", 20: "probe", 23: "", 30: CLOCK_SET, 40: "", 50: "time up"}
    write(
        tmp_path,
        topics.PAUSE,
        *(Pause(stamp=t, paused=bool(r), reason=r) for t, r in pauses.items()),
    )
    steps = step(3, 1, "pour"), step(4, 2, "stir", "robot"), step(5, 3, "ring", "world")
    write(tmp_path, topics.STEPS, *steps, step(9, 4, "test"))
    tried = Attempt(stamp=6, step=4, actor="human", action="test", outcomes=(), labels=())
    write(tmp_path, topics.ATTEMPTS, tried)
    card = {"source": "", "step": 4, "text": "", "seconds": 1, "reason": ""}
    hint = Hint(stamp=10, id="a", name="salt", **card)
    offer = Hint(stamp=11, id="b", name="offer", action="pour", **card)
    write(tmp_path, topics.HINTS_SHOWN, hint, hint, offer)
    write(tmp_path, topics.ANSWERS, Answer(stamp=12, step=4, offer="b", action="", kind="declined"))
    phases = {20: "start", 21: "asked", 23: "end"}
    write(
        tmp_path,
        topics.PROBES,
        *(Probe(stamp=t, number=1, phase=p, aspects=()) for t, p in phases.items()),
    )
    trial = TrialMarkers(tmp_path, "trial-1-1")
    assert [(each.stamp, each.text) for each in trial.read_new()] == [
        *[(2, "trial/start/trial-1-1"), (3, "press/human/pour"), (4, "press/robot/stir")],
        *[(5, "event/ring"), (6, "press/human/test"), (9, "outcome/human/test")],
        *[(10, "hint/salt"), (11, "hint/offer/pour"), (12, "offer/declined")],
        *[(20, "probe/start/1"), (20, "trial/pause/probe"), (21, "probe/asked/1")],
        *[(23, "probe/end/1"), (23, "trial/resume"), (50, "trial/end/time up")],
    ]
    trial.end(60, "stopped")
    assert trial.read_new() == []


@in_own_network
def test_an_inlet_gets_each_marker_once_and_on_its_clock(tmp_path, monkeypatch):
    clock, wall = pytest.importorskip("pylsl").local_clock, time.time_ns
    spans = []

    def now():
        """A stamp, with the span on LSL's clock in which it was taken."""
        before, stamp, after = clock(), time.time_ns(), clock()
        spans.append((before - TOLERANCE, after + TOLERANCE))
        return stamp

    unheard, first, second = (tmp_path / name for name in "abc")
    with closing(MarkerStream()) as stream:
        create_run(unheard, TASK, Parameters(), wall())
        stream.follow(TrialMarkers(unheard))
        create_run(first, TASK, Parameters(), now())
        stream.follow(TrialMarkers(first))
        write(first, topics.STEPS, step(now(), 1, "früh"))
        stream.poll()
        assert stream.problem == UNHEARD
        # The computer's clock is set while two markers wait for a recorder.
        monkeypatch.setattr(time, "time_ns", lambda: wall() - HOUR)
        recorder = Recorder()
        write(first, topics.STEPS, step(now(), 2, "late"))
        stream.trial.end(now(), "finished")
        stream.follow(TrialMarkers(second, "two"))
        write(second, topics.PAUSE, Pause(stamp=now(), paused=False))
        stream.poll()
        assert not stream.problem
        heard = recorder.until("trial/start/two")
    with closing(MarkerStream()) as stream:  # after a crash
        recorder = Recorder()
        stream.follow(TrialMarkers(second, "two"))
        write(second, topics.STEPS, step(now(), 1, "again"))
        stream.poll()
        heard += recorder.until("press")
        (second / "journal/task_steps.jsonl").write_text("damaged" * 100 + "\n")
        stream.poll()
        assert "damaged" in stream.problem
    assert texts(heard) == [
        *("trial/start", "press/human/früh", "press/human/late", "trial/end/finished"),
        *("trial/start/two", "press/human/again"),
    ]
    assert all(low < t < high for (_, t), (low, high) in zip(heard, spans, strict=True))


@pytest.mark.long
@in_own_network
def test_the_console_holds_one_stream_for_all_trials_and_people(tmp_path):
    pytest.importorskip("pylsl")
    folder, rig = (
        plan(write_study(tmp_path), tmp_path / "study"),
        Rig([sys.executable, "-c", LISTENER]),
    )
    with closing(Conductor(folder, Setup(mouse=True, lsl=True), rig, None)) as conductor:
        assert ("lsl", UNHEARD) in console_view(conductor, "")["health"]
        recorder, heard, stamps = Recorder(), [], []
        for ending in ("finished", "stopped"):
            conductor.admit(video=False, on_paper=True)
            while (stage := conductor.stage).kind != "trial":
                conductor.skip(stage, "Not now.")
            create_run(path := conductor.session.trial_path(stage), TASK, Parameters(), 1)
            stamps += [start := time.time_ns(), start + 1, start + 2]
            write(path, topics.PAUSE, Pause(stamp=start, paused=False))
            write(path, topics.STEPS, step(start + 1, 1, "first"))
            rig.status = Status(stage=stage.id, started=True)
            conductor.tick()
            if ending == "finished":
                write(path, topics.PAUSE, Pause(stamp=start + 2, paused=True, reason=ending))
            conductor.end("She must leave.")
            conductor.tick()
            heard += (own := recorder.until("trial/end"))
            assert texts(own) == [
                f"trial/start/{stage.id}",
                "press/human/first",
                f"trial/end/{ending}",
            ]
            assert not rig.alive
        assert ("lsl", "") in console_view(conductor, "")["health"]
        recorder.check(heard[:-1], stamps[:-1])  # no record has the stamp of the stop


def check_run(recorder, heard, steps, hints, start):
    """Against what the run has stored. Its last press has ended it."""
    known = [(start, "trial/start")]
    known += [(each.stamp, f"press/{each.actor}/{each.action}") for each in steps]
    known += [(each.stamp, f"hint/{each.name}") for each in hints]
    known += [(steps[-1].stamp, "trial/end/finished")]
    heard = sorted(heard, key=lambda each: each[0])
    known.sort(key=lambda each: (each[1], each[0]))
    assert texts(heard) == [text for _, text in known]
    recorder.check(heard, [stamp for stamp, _ in known])


@pytest.mark.long
@in_own_network
def test_a_demo_is_marked_as_it_is_recorded(tmp_path):
    pytest.importorskip("rclpy", reason="needs ROS 2")
    (task := tmp_path / "corridor.yaml").write_text(TASK)
    command = [*TOMCOM, "demo", "--lsl", "--headless", "--task", task, "--out", tmp_path / "run"]
    with subprocess.Popen([*command, "--set=person_seconds=0.5", "--set=hint_cost=0.1"]) as demo:
        recorder = Recorder()
        heard = recorder.until("trial/end")
    assert demo.returncode == 0
    recording = Recording(tmp_path / "run")
    steps, hints = (list(recording.read(each)) for each in (topics.STEPS, topics.HINTS_SHOWN))
    assert hints
    check_run(recorder, heard, steps, hints, recording.run().stamp)


@pytest.mark.long
@in_own_network
def test_a_launch_is_marked_for_a_recorder_that_comes_after_its_end(tmp_path):
    pytest.importorskip("rclpy", reason="needs ROS 2")
    (task := tmp_path / "corridor.yaml").write_text(TASK)
    given = {"task": str(task), "recording": str(run := tmp_path / "run"), "lsl": "true"}
    launch = make_plan("sim", given | {"settings": "person_seconds=0.5,policy=none"}, os.environ)
    needed = [
        each for each in launch.processes if each.executable in ("chain", "participant", "lsl")
    ]
    running = [each.start(launch.environment) for each in needed]

    def steps():
        return Journal(run, topics.STEPS).read_new()

    try:
        wait_for(lambda: any("out" in each.state for each in steps()), "the goal")
        recorder = Recorder()
        heard = recorder.until("trial/end")
    finally:
        stop_all(running, 30)
    check_run(recorder, heard, steps(), [], read_run(run).stamp)


@pytest.mark.long
@in_own_network
def test_a_recorder_keeps_the_stream_through_a_study(browser, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    folder = plan(
        write_study(tmp_path, STUDY[: STUDY.index("questionnaires:")]), tmp_path / "study"
    )
    with pages(browser) as visit, closing(Console(folder.path)) as process:
        process.start("run", "--mouse", "--lsl")
        console, screen = visit(process.url), visit(process.screen_url)
        expect(console.locator("#health")).to_contain_text(UNHEARD)
        recorder, heard = Recorder(), []
        expect(console.locator("#health")).not_to_contain_text(UNHEARD)
        for trials in (2, 1):  # the second person has a new rig
            for label in (
                "Next participant",
                "Consent on paper",
                "She has signed",
                "Turn the page",
            ):
                click(console, label)
            for _ in range(trials):
                click(console, "Start")
                press(screen, "first", "second", "third", "violet")
                heard += recorder.until("trial/end")
                expect(screen.locator("iframe")).to_be_hidden()
    known = []
    for trial in (
        each for session in folder.sessions for each in session.trials if each.clock.ending
    ):
        (start, end), steps = (
            trial.clock.stretches()[0],
            Journal(trial.path, topics.STEPS).read_new(),
        )
        known += [(start, f"trial/start/{trial.path.name}"), (end, "trial/end/finished")]
        known += [(each.stamp, f"press/{each.actor}/{each.action}") for each in steps]
    heard = sorted((each for each in heard if "hint" not in each[0]), key=lambda each: each[1])
    assert sum("trial/end" in text for text in texts(heard)) == 3
    assert texts(heard) == [text for _, text in sorted(known)]
    recorder.check(heard, [stamp for stamp, _ in sorted(known)])


@pytest.mark.parametrize("command", [["demo", "--headless"], ["study", "run", "study", "--play"]])
@pytest.mark.parametrize(
    ("failure", "words"), [("ImportError", "[lsl]"), ("RuntimeError", "PYLSL_LIB")]
)
def test_a_missing_library_gives_one_message(
    command, failure, words, tmp_path, monkeypatch, capsys
):
    """pylsl raises the second if its wheel holds no liblsl."""
    plan(write_study(tmp_path), tmp_path / "study")
    (tmp_path / "pylsl.py").write_text(f"raise {failure}('Not here')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pylsl", raising=False)
    monkeypatch.chdir(tmp_path)
    assert main([*command, "--lsl"]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message
    assert not Path("recordings").exists()


def test_a_launch_has_none_unless_asked_nor_on_a_bags_clock(tmp_path):
    (task := tmp_path / "corridor.yaml").write_text(TASK)
    given = {"task": str(task), "recording": str(tmp_path / "run")}
    with pytest.raises(InputError, match="real time"):
        make_plan("sim", given | {"lsl": "true", "use_sim_time": "true"}, {})
    assert "lsl" not in [each.executable for each in make_plan("sim", given, {}).processes]
