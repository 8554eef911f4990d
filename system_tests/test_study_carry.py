"""What carries between her trials, at a real console that is killed between them."""

from contextlib import closing

import pytest
from command_line import wait_for
from study_rig import Console, click, pages, press

from tomcom_bringup.cli import main
from tomcom_ros.core.chances import parse_chances
from tomcom_study.replay.source import from_recording, replay

TASK = """\
format: 1
name: lever
aspects:
  lever: {values: [right, left], prior: {right: 0.8, left: 0.2}}
  pulled: {values: ["no", "yes"], known: true}
actions:
  right: {set: {pulled: "yes"}, cases: [{when: {lever: right}}, {reward: -9}]}
  left: {set: {pulled: "yes"}, cases: [{when: {lever: left}}, {reward: -9}]}
goal: {pulled: "yes"}
hints:
  lever: {about: lever}
"""
STUDY = """\
format: 1
name: twice
task: lever.yaml
participants: 4
learn_priors: 3
conditions: {alone: {hints: none}}
consent: {text: We record your presses.}
trials: {seconds: 600, repeat: 2}
"""


@pytest.mark.long
def test_her_second_trial_knows_her_first_after_a_crash(browser, tmp_path):
    (tmp_path / "lever.yaml").write_text(TASK)
    (tmp_path / "study.yaml").write_text(STUDY)
    assert main(["study", "plan", str(tmp_path / "study.yaml"), "--out", str(tmp_path / "s")]) == 0
    hers = tmp_path / "s/participants/P01"
    with pages(browser) as visit, closing(Console(tmp_path / "s")) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        click(console, "Next participant")
        click(screen, "I agree")
        click(console, "Start")
        press(screen, "left")
        wait_for((hers / "trial-1-2").exists, "her second trial")
        process.kill()
        process.start("resume")
        console, screen = visit(process.url), visit(process.screen_url)
        click(console, "Start")
        press(screen, "left")
        wait_for((hers / "journal/showed.json").exists, "what she showed")
    second = from_recording(hers / "trial-1-2")
    assert parse_chances(second.parameters.carried)["lever"]["left"] > 0.8
    assert not any(each.differs for each in replay(second))
