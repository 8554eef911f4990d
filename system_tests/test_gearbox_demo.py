"""The bundled gearbox in the live graph: played in a browser, and by a simulated person."""

import json
import re
import subprocess
from contextlib import closing

import pytest
from command_line import SET_QUICK, TOMCOM, result_of, wait_for
from study_rig import Console, click, pages, press
from test_interrupted_studies import plan

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import HUMAN
from tomcom_tasks import load_task

pytestmark = pytest.mark.long
pytest.importorskip("rclpy", reason="needs ROS 2")


HINT = "pinion.choice"


class Player:
    """She has the pinion the wrong way round, and builds on it until a hint tells her."""

    def __init__(self, page, folder):
        self.page, self.task, self.steps, self.decisions = page, load_task("gearbox"), [], []
        self.journals = Journal(folder, topics.STEPS), Journal(folder, topics.DECISIONS)
        self.told = False

    def wait(self, condition):
        def holds():
            self.steps += self.journals[0].read_new()
            self.decisions += self.journals[1].read_new()
            return condition()

        wait_for(holds, "the run")

    @property
    def state(self):
        return self.task.encode(self.steps[-1].state) if self.steps else self.task.start

    def belief(self):
        false = {} if self.told else {HINT: "hub out", "pinion.fault": "none"}
        values = self.task.by_name(self.task.decode(self.state)) | false
        return self.task.encode(list(values.values()))

    def turn(self):
        """She leaves to the robot what it can do, or both might do it at once."""
        task, count = self.task, len(self.steps)
        if task.robot_move(self.state, 0, 0) is None:
            action = task.actions[task.best_actions(self.belief(), HUMAN)[0]].name
            assert action != "wait", "no hint came"
            self.page.click(f"[data-action='{action}']")
        self.wait(lambda: len(self.steps) > count)
        if not self.told:
            self.wait(lambda: self.decisions and self.decisions[-1].step == len(self.steps))
            self.told = self.decisions[-1].hint == HINT
            if self.told:
                self.page.wait_for_selector(f"[data-hint='{HINT}']:has-text('choose hub in')")


def test_she_is_told_of_a_false_belief_and_plays_to_the_end(browser, tmp_path):
    folder = tmp_path / "run"
    arguments = ["demo", "--task=gearbox", "--play", "--headless", "--json", "--out", str(folder)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [*TOMCOM, *arguments, "--set=robot_seconds=0.1"]
    with subprocess.Popen(command, **pipes) as demo, browser.new_page() as page:
        try:
            urls = (found[0] for line in demo.stderr if (found := re.search(r"http://\S+", line)))
            page.goto(f"{next(urls)}/participant")
            player = Player(page, folder)
            while not player.task.done(player.state[None])[0]:
                player.turn()
            out, _ = demo.communicate()
        finally:
            demo.terminate()
    assert player.told
    assert json.loads(out)["actions"] == sum(step.actor == HUMAN for step in player.steps)
    assert result_of("replay", folder)["differences"] == 0


def test_a_simulated_person_finishes_it(tmp_path):
    arguments = ["--task=gearbox", "--participant=informed", "--headless", "--seconds=300"]
    result_of("demo", *arguments, *SET_QUICK, "--out", tmp_path / "run")
    task, last = load_task("gearbox"), Journal(tmp_path / "run", topics.STEPS).read_new()[-1]
    assert task.done(task.encode(last.state)[None])[0]


def test_in_a_lab_without_boards_she_presses_on_her_screen(browser, tmp_path):
    folder, lab = tmp_path / "run", tmp_path / "lab"
    lab.mkdir()
    command = [*TOMCOM, "run", "--task=gearbox", "--headless", f"--lab={lab}", f"--out={folder}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as run, browser.new_page(has_touch=True) as page:
        try:
            urls = (found[0] for line in run.stdout if (found := re.search(r"http://\S+", line)))
            page.goto(f"{next(urls)}/participant")
            page.tap("[data-action=cover]")
            page.wait_for_selector("[data-region=cover][data-state=step_done]")
        finally:
            run.terminate()
            run.communicate()
    steps = Journal(folder, topics.STEPS).read_new()
    assert [(s.action, s.loss) for s in steps if s.actor == HUMAN] == [("cover", 3)]
    assert result_of("replay", folder)["differences"] == 0


def test_a_study_in_a_lab_without_boards_takes_her_presses(browser, tmp_path):
    (lab := tmp_path / "lab").mkdir()
    folder = plan(tmp_path, "gearbox")
    steps = Journal(folder / "participants/P01/trial-1-1", topics.STEPS)
    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--lab", lab)
        console, screen = visit(process.url), visit(process.screen_url)
        click(console, "Next participant")
        click(screen, "I agree")
        click(console, "Start")
        press(screen, "cover")
        wait_for(lambda: any(step.action == "cover" for step in steps.read_new()), "her press")
