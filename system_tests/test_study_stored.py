"""A study that tomcom 0.1.0 began goes on. The archive is never to be replaced.

That release's console was killed in a script's second trial, two presses in. Its code ran on newer
messages and package metadata, so the plan's version was set back afterwards.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from study_rig import Console, click, pages, press

from tomcom_bringup.cli import main

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


@pytest.mark.long
def test_a_session_that_was_killed_in_a_trial_resumes_and_counts_whole(browser, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("killed_study_0_1_0.zip"), tmp_path)
    folder = tmp_path / "study"
    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("resume")
        console, screen = visit(process.url), visit(process.screen_url)
        expect(console.locator("#alarms")).to_contain_text("restored and paused")
        click(console, "Continue")
        press(screen, "third", "violet")
        screen.get_by_label("Slightly agree").check()
        screen.get_by_label("No", exact=True).check()
        click(screen, "Continue")
        expect(console.locator("#situation")).to_contain_text("P01: complete")

    assert main(["study", "export", str(folder), "--cores", "1"]) == 0
    runs, answers = (pd.read_csv(folder / f"export/{name}.csv") for name in ("runs", "answers"))
    assert runs["counted"].tolist() == [True, True]
    assert runs[["actions", "errors", "crashes"]].to_numpy().tolist() == [[5, 1, 0], [4, 0, 1]]
    assert answers["period"].tolist() == [1, 1, 2, 2]
