"""Studies of tasks with a clock, and with outcomes that the experimenter reports."""

import csv
from contextlib import closing
from pathlib import Path

import pytest
from command_line import result_of, wait_for
from interrupted_tasks import SEAL
from study_rig import Console, click, pages, press

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_study.analysis.evaluation.runs import read_runs
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.rehearsal.trial import rehearse_trial
from tomcom_tasks import load_task

STUDY = """
format: 1
name: interrupted
task: {task}
participants: 2
seed: 1
conditions:
  helped: {{hints: tomcom}}
consent: {{text: We record your presses.}}
trials: {{seconds: 600}}
"""


def plan(tmp_path, task, more=""):
    (tmp_path / "study.yaml").write_text(STUDY.format(task=task) + more)
    assert main(["study", "plan", str(tmp_path / "study.yaml"), "--out", str(tmp_path / "s")]) == 0
    return tmp_path / "s"


def test_a_simulated_round_of_medication_replays_exactly(tmp_path):
    task = load_task("medication")
    rehearse_trial(tmp_path, task, task.parameters, "mistaken", 600, 10**18)
    replayed = list(replay(from_recording(tmp_path)))
    assert all(each.decision.options == each.recorded.options for each in replayed)
    assert not any(each.differs for each in replayed)
    assert any(each.reaches_screen for each in replayed)
    (run,) = read_runs([tmp_path])
    assert [run.seconds(step.stamp) for step in run.steps if step.action == "ring"] == [20]


def test_a_simulated_trial_of_a_procedure_is_recorded_with_its_factors(tmp_path):
    task = load_task("gearbox")
    rehearse_trial(tmp_path, task, task.parameters, "mistaken", 20, 10**18)
    assert any(belief.factors for belief in Recording(tmp_path).read(topics.BELIEF))
    assert not any(each.differs for each in replay(from_recording(tmp_path)))


@pytest.mark.long
def test_a_trial_killed_between_a_press_and_its_outcome_goes_on(browser, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    clock = "clock:\n  glow: {at: 0.5, set: {lamp: lit}}\n"
    text = SEAL.replace("actions:", "  lamp: {values: [dark, lit], known: true}\nactions:")
    (tmp_path / "seal.yaml").write_text(text + clock)
    folder = plan(tmp_path, "seal.yaml", "parameters: {outcomes: observer, robot_seconds: 0.1}\n")
    trial = folder / "participants/P01/trial-1-1"

    def steps():
        return [(step.actor, step.action) for step in Journal(trial, topics.STEPS).read_new()]

    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        click(console, "Next participant")
        click(screen, "I agree")
        expect(console.get_by_role("button", name="Start", exact=True)).to_be_enabled()
        console.wait_for_timeout(1000)
        assert steps() == []
        click(console, "Start")
        wait_for(steps, "the event")
        press(screen, "hammer")
        expect(console.locator(".attempt")).to_contain_text("How did it turn out")

        process.kill()
        process.start("resume")
        console, screen = visit(process.url), visit(process.screen_url)
        click(console, "Continue")
        for outcome in ("seated", "shut"):
            console.click(f'[data-action="outcome/{outcome}"]')
        wait_for(lambda: len(steps()) == 3, "the outcomes")
        expect(console.get_by_role("button", name="Next participant")).to_be_visible()
    assert steps() == [("world", "glow"), ("human", "hammer"), ("robot", "close")]
    assert not any(each.differs for each in replay(from_recording(trial)))
    with Path(result_of("study", "export", folder)["folder"], "actions.csv").open(
        encoding="utf-8-sig"
    ) as file:
        rows = [(row["outcome"], row["error"].lower()) for row in csv.DictReader(file)]
    assert rows == [("", "false"), ("seated", "true"), ("shut", "false")]
