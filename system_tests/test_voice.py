"""Spoken hints with the real espeak-ng and aplay, from the display node to a study's tables."""

import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from math import isnan
from statistics import median

import pandas as pd
import psutil
import pytest
from command_line import result_of, tomcom, wait_for
from loudspeaker import BYTES_PER_SECOND, Loudspeaker
from study_samples import STUDY, TASK, write_study

from tomcom_bringup.cli import main
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_nodes import core_nodes
from tomcom_display.voice.sound import synthesise
from tomcom_planner.gate.sentences import speaking_seconds, speech_of
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.records import Hint, Pause
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_study.lsl.markers import TrialMarkers
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.repooling import with_facing
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.planning import plan
from tomcom_tasks import load_task, parse_task

pytestmark = pytest.mark.skipif(
    not (shutil.which("espeak-ng") and shutil.which("aplay")), reason="needs espeak-ng and aplay"
)
LONG = "Mind the lamp, which is dark. " * 40
SPEAKING = STUDY.replace("hint_cost: 0.5", "hint_cost: 0.5, hint_channel: voice")


@pytest.fixture
def loudspeaker(tmp_path, monkeypatch):
    with closing(Loudspeaker(tmp_path)) as speaker:
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(speaker.configuration))
        yield speaker


def sound_of(text):
    return synthesise(text, "en", 175)


def players():
    found = psutil.Process().children()
    return [each for each in found if each.is_running() and each.name() == "aplay"]


class Run:
    """A whole graph but for the robot, in which the test asks for the hints."""

    def __init__(self, graph, folder):
        self.graph, self.folder = graph, folder
        self.probe = probe = graph.add(RunNode("probe", folder))
        self.heard = {t: [] for t in (topics.SPEECH, topics.HINTS_SHOWN, topics.HINTS_DROPPED)}
        for topic, records in self.heard.items():
            probe.listen(topic, records.append)
        self.speech = self.heard[topics.SPEECH]
        self._ask, self.pause = probe.sender(topics.HINT_REQUESTS), probe.sender(topics.PAUSE)
        self.display, *_ = map(graph.add, core_nodes(folder))
        self._presses = PressSender(probe)

    def until(self, condition):
        self.graph.spin(condition, 120)
        assert condition()

    def ask(self, name, text):
        about = {"name": name, "text": text, "step": self.evidence()[-1].step, "seconds": 5}
        now = self.probe.now()
        self._ask(Hint(stamp=now, id=f"{name}-{now}", source="test", reason="", **about))

    def press(self, actor, action):
        step = self.evidence()[-1].step
        self._presses.press(actor, action)
        self.until(lambda: self.evidence()[-1].step > step)

    def evidence(self):
        return Journal(self.folder, topics.EVIDENCE).read_new()


def new_run(folder, channel="voice"):
    settings = {"hint_channel": channel, "policy": "none", "idle_seconds": 600}
    create_run(folder, TASK, parse_task(TASK).parameters.changed(settings), 0)
    return folder


@contextmanager
def running(folder):
    with Graph() as graph:
        yield Run(graph, folder)


def test_a_users_text_is_only_ever_read_out(tmp_path):
    plain = sound_of("a ((h@loU)) b")
    assert sound_of("a [[h@loU]] b") == plain  # phonemes
    assert sound_of("slow \x0180S down") == sound_of("slow  80S down")  # a command for the rate
    assert 2 < sound_of('a <break time="60s"/> b').seconds < 10
    assert sound_of(f"-w {tmp_path}/x.wav").seconds > 1
    assert not list(tmp_path.iterdir())
    assert (
        sound_of("Gr\u00fc\u00dfe \udc80\0 und mehr").seconds > sound_of("Gr\u00fc\u00dfe").seconds
    )


def test_a_simulations_sentences_last_about_as_long_as_real_ones():
    task = load_task("sushi")
    texts = [task.hint_text(hint, task.start) for hint in task.hints]
    real = sum(sound_of(text).seconds for text in texts)
    assert sum(speaking_seconds(text, 175) for text in texts) == pytest.approx(real, rel=0.15)


@pytest.mark.parametrize("channel", ["voice", "both"])
def test_a_whole_sentence_sounds_is_recorded_and_enters_the_evidence(
    loudspeaker, tmp_path, channel
):
    sound = sound_of("The code is violet.")
    with running(new_run(tmp_path / "run", channel)) as run:
        run.ask("code", "The code is violet.")
        run.until(lambda: len(run.speech) == 2 and run.heard[topics.HINTS_SHOWN])
        run.press("human", "first")
    wait_for(lambda: sound.samples in loudspeaker.sound, "every sample")
    start, end = Recording(run.folder).read(topics.SPEECH)
    assert (start.phase, end.phase, end.text) == ("start", "said", "The code is violet.")
    assert end.seconds == end.length == sound.seconds
    markers = {(each.stamp, each.text) for each in TrialMarkers(run.folder).read_new()}
    assert {(start.stamp, "speech/start/code"), (end.stamp, "speech/said/code")} < markers
    (shown,) = run.heard[topics.HINTS_SHOWN]
    assert shown.stamp >= end.stamp if channel == "voice" else shown.stamp <= start.stamp
    last = run.evidence()[-1]
    assert last.hints == (last.said if channel == "voice" else last.read_aloud) == ("code",)


@pytest.mark.parametrize("why", ["has changed", "was paused", "run ended"])
def test_a_sentence_is_cut_off_and_tells_nothing(loudspeaker, tmp_path, why):
    with running(new_run(tmp_path / "run")) as run:
        loudspeaker.limit = BYTES_PER_SECOND
        run.ask("lamp", LONG)
        run.until(lambda: run.speech)
        run.ask("code", "The code is violet.")
        run.until(lambda: run.heard[topics.HINTS_DROPPED])
        assert run.heard[topics.HINTS_DROPPED][0].reason == "The voice is still saying 'lamp'."
        run.press("human", "first")
        assert run.evidence()[-1].talking == "lamp"
        assert players()
        if why == "has changed":
            run.press("robot", "light")
            run.until(lambda: len(run.speech) == 2)
            run.press("human", "second")
            assert run.evidence()[-1].talking == ""
        elif why == "was paused":  # as a freeze probe does
            run.pause(Pause(stamp=run.probe.now(), paused=True, reason="probe"))
            run.until(lambda: len(run.heard[topics.HINTS_DROPPED]) == 2)
    wait_for(lambda: not players(), "the player to end")
    _, end = Recording(run.folder).read(topics.SPEECH)
    assert end.phase == "cut"
    assert why in end.reason
    assert 0 < end.seconds < end.length
    assert not run.heard[topics.HINTS_SHOWN]
    assert not any(each.hints for each in run.evidence())


def test_the_sound_stops_when_its_process_is_killed(loudspeaker):
    loudspeaker.limit = BYTES_PER_SECOND
    program = (
        "from tomcom_display.voice import playing, sound\n"
        f"playing.Playing(sound.synthesise({LONG!r}, 'en', 175)).play()"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        wait_for(lambda: len(loudspeaker.sound) >= loudspeaker.limit, "a second of sound")
        (player,) = psutil.Process(process.pid).children()
        process.kill()
    loudspeaker.limit = float("inf")
    wait_for(lambda: not player.is_running() or player.status() == "zombie", "the player to end")
    assert len(loudspeaker.sound) < 1.6 * BYTES_PER_SECOND  # with the loudspeaker's own buffers


def test_a_restart_records_the_sentence_that_a_crash_has_cut(loudspeaker, tmp_path):
    folder = new_run(tmp_path / "run")
    hint = Hint(id="h", source="", step=0, name="code", text="A", seconds=5, reason="")
    Journal(folder, topics.SPEECH).append(speech_of(replace(hint, channel="voice"), 1, 2.0))
    with running(folder) as run:
        run.press("human", "first")
    _, end = Recording(folder).read(topics.SPEECH)
    assert (end.phase, end.reason) == ("cut", "The display crashed.")
    assert isnan(end.seconds)
    assert (run.evidence()[-1].hints, run.evidence()[-1].talking) == ((), "")


def test_an_output_that_fails_during_a_run_drops_the_hint_and_says_so(loudspeaker, tmp_path):
    with running(new_run(tmp_path / "run")) as run:
        loudspeaker.configuration.write_text("")
        problems = {}
        run.probe.watch_health(problems.__setitem__)
        run.ask("code", "The code is violet.")
        run.until(lambda: run.heard[topics.HINTS_DROPPED] and problems.get("display"))
    assert "sound output does not work" in problems["display"]
    assert [(each.phase, each.seconds) for each in run.speech] == [("cut", 0)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("programs", "lacks espeak-ng and aplay. Run: sudo apt install"),
        ("output", "Connect a loudspeaker"),
        ("voice", "cannot speak with the voice 'nosuch'"),
    ],
)
def test_without_a_voice_nothing_starts(loudspeaker, tmp_path, monkeypatch, capsys, fault, message):
    voice = "nosuch" if fault == "voice" else "en"
    text = SPEAKING.replace("hint_channel", f"voice: {voice}, hint_channel")
    study = plan(write_study(tmp_path, text), tmp_path / "study")
    if fault == "programs":
        monkeypatch.setenv("PATH", str(tmp_path))
    elif fault == "output":
        loudspeaker.configuration.write_text("")
    demo = ["demo", "--headless", "--task", tmp_path / "corridor.yaml", "--out", tmp_path / "run"]
    for command in (
        [*demo, "--set=hint_channel=gaze", f"--set=voice={voice}"],
        ["study", "run", study.path, "--mouse", "--headless"],
    ):
        assert main(list(map(str, command))) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert message in line
    assert not (tmp_path / "run").exists()


@pytest.mark.long
def test_a_live_run_speaks_and_replays_exactly(loudspeaker, tmp_path):
    loudspeaker.paced, folder = True, tmp_path / "run"
    settings = "hint_channel=gaze", "hint_cost=0.3", "person_seconds=1", "voice_rate=300"
    options = "--headless", "--participant=hands_on", "--seed=1", "--seconds=40", "--out", folder
    result_of("demo", *options, *(f"--set={each}" for each in settings))
    speech = list(Recording(folder).read(topics.SPEECH))
    assert "said" in {each.phase for each in speech}
    assert speech[-1].phase != "start"
    for each in replay(from_recording(folder)):
        assert replace(each.decision, stamp=0) == replace(each.recorded, stamp=0)
    source = from_recording(folder)
    again = with_facing(Recording(folder), source.task, source.evidence)
    apart = [abs(a.facing - b.facing) for a, b in zip(again, source.evidence, strict=True)]
    assert median(apart) < 0.05  # as a replay works it out for a run that has none


@pytest.mark.long
def test_a_study_has_the_voice_as_a_condition(tmp_path):
    study = write_study(tmp_path, SPEAKING)
    result_of("study", "rehearse", study, "--out", tmp_path / "study", "--cores=1")
    (path,) = (tmp_path / "study").rglob("sentences.csv")
    sentences, hints = pd.read_csv(path), pd.read_csv(path.with_name("hints.csv"))
    assert set(sentences["condition"]) == {"planner"}
    spoken = hints[hints["condition"] == "planner"]
    assert set(spoken["channel"]) == {"voice"}
    assert len(spoken) == sentences["whole"].sum()


@pytest.mark.long
def test_the_doctor_counts_aloud(loudspeaker, tmp_path):
    assert "ok    voice" in tomcom("doctor", "--voice", "--lab", tmp_path, "--out", tmp_path).stdout
    wait_for(lambda: sound_of("1, 2, 3").samples in loudspeaker.sound, "the sound")
