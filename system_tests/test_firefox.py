"""Her page, the console and the observer's page in Ubuntu's browser."""

import re
import subprocess
from contextlib import closing

import pytest
from command_line import TOMCOM, wait_for
from firefox import firefox
from study_rig import Console
from study_samples import TASK, write_study

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal

pytest.importorskip("rclpy", reason="needs ROS 2")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox") / "profile") as browser:
        yield browser


def press(screen, folder, *actions):
    for action in actions:

        def taken(action=action):
            return action in [step.action for step in Journal(folder, topics.STEPS).read_new()]

        screen.click(f'[data-action="{action}"]', until=taken)


def test_her_hint_is_painted_and_the_observer_sees_why(browser, tmp_path):
    task, folder = tmp_path / "corridor.yaml", tmp_path / "run"
    task.write_text(TASK)
    settings = ["--set=hint_seconds=600", "--set=hint_cost=0.5"]
    command = [*TOMCOM, "demo", "--play", "--headless", f"--task={task}", f"--out={folder}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, *settings], **pipes) as demo:
        try:
            urls = (found[0] for line in demo.stdout if (found := re.search(r"http://\S+", line)))
            address, _, token = next(url for url in urls if "token" in url).partition("?")
            screen = browser.open(f"{address.removesuffix('observer').rstrip('/')}/participant")
            observer = browser.open(f"{address}?{token}")
            press(screen, folder, "first", "second", "third")
            screen.find('[data-hint="code"]', "The code is violet.")
            wait_for(Journal(folder, topics.HINTS_SHOWN).read_new, "the page's report of it")
            for panel, text in (("steps", "third"), ("belief", "amber"), ("decision", "code")):
                observer.find(f"#{panel}", text)
            browser.close_pages()
        finally:
            demo.terminate()
            demo.communicate()


def test_the_console_takes_her_through_a_trial_and_a_crash(browser, tmp_path):
    folder = tmp_path / "study"
    assert main(["study", "plan", str(write_study(tmp_path)), "--out", str(folder)]) == 0
    with closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, screen = browser.open(process.url), browser.open(process.screen_url)
        console.click("button", "Next participant", until=screen.shows("button", "I agree"))
        screen.click("button", "I agree", until=screen.shows("h1", "Your task"))
        screen.click("button", "Continue", until=console.shows("button:enabled", "Start"))
        console.click("button", "Start", until=screen.shows("body.framed"))
        trial = folder / "participants/P01/trial-1-1"
        press(screen, trial, "first", "second", "third")
        console.find("#steps", "third")
        press(screen, trial, "violet")
        screen.find("main", "It was easy.")
        process.kill()
        console.find("#alarms", "tomcom study resume")
        process.start("resume")
        screen.click("label input", until=screen.shows(".saved"))
        browser.close_pages(cut_off=2)  # the crash may hit either relay while it connects
