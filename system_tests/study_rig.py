"""A study's console as its user runs it, and a browser to look at it."""

import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest
from command_line import TOMCOM, wait_for


class Console:
    def __init__(self, folder, wrapper=()):
        self.folder, self.process, self._command = folder, None, [*wrapper, *TOMCOM, "study"]

    def start(self, command, *options):
        self.process = subprocess.Popen(
            [*self._command, command, str(self.folder), "--headless", *map(str, options)],
            stdout=subprocess.PIPE,
            text=True,
        )
        lines = [self.process.stdout.readline() for _ in range(2)]
        assert all("http://127.0.0.1" in line for line in lines), lines
        self.url, self.screen_url = (line.split()[-1] for line in lines)

    def family(self):
        console = psutil.Process(self.process.pid)
        return [console, *console.children(recursive=True)]

    def kill(self, processes=None):
        """At one blow: none of them gets to see another die."""
        processes = processes or self.family()
        for act in (psutil.Process.suspend, psutil.Process.kill):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    act(process)
        if any(process.pid == self.process.pid for process in processes):
            self.process.communicate()

    def close(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.communicate(timeout=120)
            assert self.process.returncode == 0


@contextmanager
def pages(browser):
    """Gives a function that opens a page. A page's script must raise no error."""
    pytest.importorskip("rclpy", reason="needs ROS 2")
    pytest.importorskip("playwright.sync_api").expect.set_options(timeout=120_000)
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(120_000)
        context.on(
            "weberror", lambda fault: faults.append((fault.error.message, fault.error.stack))
        )

        def visit(url):
            page = context.new_page()
            page.goto(url)
            return page

        yield visit
    assert faults == [], faults


def click(page, label):
    page.get_by_role("button", name=label).first.click()


def speak(console, key):
    """Again if it was dropped, as when a step of the robot overtakes it."""

    expect = pytest.importorskip("playwright.sync_api").expect

    def shown():
        console.keyboard.press(key)
        with suppress(AssertionError):
            expect(console.locator("#screen .notice")).to_be_visible(timeout=2000)
            return True

    wait_for(shown, "the wizard's hint")


def press(screen, *actions):
    for action in actions:
        screen.frame_locator("iframe").locator(f'[data-action="{action}"]:enabled').click()
