"""The timeline shows what she saw, with the study's condition and the labels that hold."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from study_samples import STUDY, TASK, write_study

from tomcom_study import read_runs
from tomcom_study.analysis.study_results.collect import collect
from tomcom_study.analysis.study_results.playlist import playlist
from tomcom_study.analysis.study_results.timeline import write_timeline
from tomcom_study.recording.reader import Recording
from tomcom_study.session.rehearsal.rehearse import rehearse

BACK = "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}"
NEXT = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
# An error that does not show her that she has the code wrong, so that a second one follows.
SHORT_CUT = """\
  short_cut:
    cases:
      - {when: {place: p1, code: amber}, set: {place: door}}
      - {when: {place: p1, code: violet}, set: {place: door}, reward: -5}
"""


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    home = tmp_path_factory.mktemp("timeline")
    text = STUDY.replace("  wizard: {hints: wizard}", "  alone: {parameters: {policy: tomcom}}")
    file = write_study(home, text)
    (home / "corridor.yaml").write_text(TASK.replace("  amber:\n", f"{SHORT_CUT}  amber:\n"))
    study = rehearse(file, home / "study", participants=1)
    return {trial.stage.condition: trial.path for trial in study.sessions[0].trials}


def test_her_screen_has_a_hidden_value_only_while_a_hint_tells_it(trials):
    (run,) = read_runs(trials["planner"])
    run = replace(run, hints=[hint := replace(run.hints[0], seconds=0.25)])
    *lines, index = map(json.loads, playlist(run, Recording(trials["planner"]), []).split("\n"))

    def posts(subject):
        return [
            (index["moments"][at]["time"], lines[n]["value"]) for at, n in index["hers"][subject]
        ]

    assert all(state["aspects"] == ["place", "lamp"] for _, state in posts("state"))
    told = [(time, [card["told"] for card in cards]) for time, cards in posts("hints")]
    began = run.seconds(hint.stamp)
    assert told == [(0, []), (began, [{"code": "violet"}]), (began + 0.25, [])]


def test_the_page_names_condition_and_causes_and_calls_unheard_advice_no_hint(trials, browser):
    from playwright.sync_api import expect

    trial = trials["alone"]
    collect(trial.parents[2], cores=1)
    labels = pd.read_csv(trial.parent / "labels.csv")
    first, second, *others = labels.index[labels["run"].str.endswith(trial.name)]
    labels.loc[first, "cause"] = "no error"
    labels.to_csv(trial.parent / "labels.csv", index=False)

    page = browser.new_page()
    page.goto(write_timeline(trial, trial / "timeline.html").as_uri())
    expect(page.locator("#about")).to_contain_text(
        "condition: alone · finished · corrected labels: 1"
    )
    expect(page.locator(".lanes .error line")).to_have_count(1 + len(others))
    page.get_by_role("button", name=f"error {NEXT}").click()
    expect(page.locator("#transport output")).to_contain_text(f"step {labels.loc[second, 'step']}")
    for text in ("1 error", "cause: code #1", "no error, corrected from code #1"):
        expect(page.locator("#steps")).to_contain_text(text)
    page.get_by_role("button", name=f"{BACK} step").click()
    expect(page.locator("#decision")).to_contain_text("Advice, not shown: code")
    expect(page.locator("#screen")).to_contain_text("door")
    expect(page.locator("#screen")).not_to_contain_text("code")


def test_a_printed_page_has_her_whole_screen_on_one_sheet(trials, browser):
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.goto(write_timeline(trials["planner"], trials["planner"] / "timeline.html").as_uri())
    page.locator("#screen .stage").wait_for()
    page.evaluate("""() => matchMedia("print").addEventListener("change", ({ matches }) => {
        const width = (part) => document.querySelector(part).getBoundingClientRect().width;
        if (matches) window.share = width("#screen .stage") / width("#screen .frame");
    })""")
    pdf = page.pdf(prefer_css_page_size=True)
    assert page.evaluate("share") == pytest.approx(1, abs=0.01)
    assert b"/Count 1\n" in pdf
