"""A study's trial with a policy that hangs."""

from contextlib import closing

import faulty_lab
import pytest
from study_rig import Console, click, pages, press
from study_samples import STUDY, write_study

from tomcom_bringup.cli import main
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.planning import plan

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


@pytest.mark.long
def test_the_trial_goes_on_with_an_alarm_and_counts(browser, tmp_path, monkeypatch, capfd):
    faulty_lab.install(tmp_path, monkeypatch, "spin")
    text = STUDY.replace("hints: wizard", "hints: wobbly").replace("hints: tomcom", "hints: wobbly")
    folder = plan(write_study(tmp_path, text), tmp_path / "study").path
    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        for label in ("Next participant", "Consent on paper", "She has signed", "Turn the page"):
            click(console, label)
        click(console, "Start")
        press(screen, "first", "second", "third")
        expect(console.locator("#alarms")).to_contain_text("The policy 'wobbly' failed.")
        press(screen, "violet")
        expect(screen.locator("h1")).to_have_text("About this round")
    assert "The policy 'wobbly' failed. It gave no answer" in capfd.readouterr().err
    (trial,) = StudyFolder(folder).sessions[0].trials
    assert (trial.status, trial.clock.gaps()) == ("finished", [])
    assert main(["study", "report", str(folder), "--cores=1"]) == 0
