"""Spoken hints, probes and LSL's markers together, in a study run from its console."""

from contextlib import closing

import pandas as pd
import pytest
from loudspeaker import Loudspeaker
from own_network import in_own_network
from study_rig import Console, click, pages, press
from study_samples import STUDY, TASK, write_study
from test_lsl import Recorder, texts
from test_voice import pytestmark  # noqa: F401

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.planning import plan

SPOKEN = STUDY[: STUDY.index("conditions:")] + (
    "conditions: {wizard: {hints: wizard}}\n"
    "consent: {text: We record your presses.}\n"
    "trials: {seconds: 600}\n"
    "parameters: {hint_channel: voice, hint_gap: 0, hint_seconds: 1}\n"
    "probes: {about: code, presses: [1, 1]}\n"
)
WORDY = TASK.replace("The code is violet.", "The code is violet as it always was. " * 3)


@pytest.mark.long
@in_own_network
def test_a_sentence_is_heard_out_before_a_probe_and_all_is_marked(browser, tmp_path, monkeypatch):
    expect = pytest.importorskip("playwright.sync_api").expect
    file = write_study(tmp_path, SPOKEN)
    (tmp_path / "corridor.yaml").write_text(WORDY)
    folder = plan(file, tmp_path / "study")
    with (
        closing(Loudspeaker(tmp_path)) as speaker,
        pages(browser) as visit,
        closing(Console(folder.path)) as process,
    ):
        speaker.paced, plugged_in = True, speaker.configuration.read_text()
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(speaker.configuration))
        process.start("run", "--mouse", "--lsl")
        console, screen, recorder = visit(process.url), visit(process.screen_url), Recorder()
        fate = console.locator("#hotkeys .note")
        speaker.configuration.write_text("")
        click(console, "Next participant")
        click(screen, "I agree")
        expect(console.locator("#health")).to_contain_text("Connect a loudspeaker")
        expect(console.locator("#actions .go")).to_be_disabled()
        speaker.configuration.write_text(plugged_in)
        click(console, "Start")

        console.locator('[data-hint="code"]').click()
        expect(fate).to_contain_text("speaking")
        press(screen, "first")  # the probe is due
        screen.get_by_label("I do not know").check()
        expect(fate).to_contain_text("said")
        click(screen, "Continue")
        press(screen, "second", "third")
        console.locator('[data-hint="code"]').click()
        expect(fate).to_contain_text("speaking")
        click(console, "Pause")
        expect(fate).to_contain_text("Not said to its end")
        click(console, "Continue")
        press(screen, "violet")
        heard = sorted(recorder.until("trial/end"), key=lambda each: each[1])
        expect(screen.locator("h1")).to_have_text("Thank you")

    assert [text for text in texts(heard) if "robot" not in text] == [
        *("trial/start/trial-1-1", "speech/start/code", "press/human/first"),
        *("speech/said/code", "hint/code"),
        *("probe/start/1", "trial/pause/probe", "probe/asked/1", "probe/end/1", "trial/resume"),
        *("press/human/second", "press/human/third", "speech/start/code"),
        *("trial/pause/operator", "speech/cut/code", "trial/resume"),
        *("press/human/violet", "trial/end/finished"),
    ]
    path = folder.sessions[0].trials[0].path
    for kind, topic in {"speech": topics.SPEECH, "probe": topics.PROBES}.items():
        marked = [each for each in heard if each[0].startswith(kind)]
        recorder.check(marked, [each.stamp for each in Recording(path).read(topic)])
    assert not any(each.differs for each in replay(from_recording(path)))
    assert main(["study", "report", str(folder.path), "--cores", "1"]) == 0
    assert pd.read_csv(folder.path / "export/sentences.csv")["whole"].tolist() == [True, False]
    with pages(browser) as visit:
        table = visit((folder.path / "report.html").as_uri()).locator("table", has_text="Cut off")
        expect(table.locator("tr").last.locator("> *")).to_have_text(["wizard", "2", "1", "1"])
