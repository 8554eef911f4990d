"""The tutorial, run as it is written."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from command_line import TOMCOM, wait_for

from tomcom_bringup.cli import main
from tomcom_ros.core.errors import InputError
from tomcom_tasks import Task, load_task, parse_task

ROOT = Path(__file__).resolve().parents[1]
PAGE = (ROOT / "docs/own-task.md").read_text(encoding="utf-8")
TEA, PUMP, *KIT = re.findall(r"```yaml\n(.*?)```", PAGE, re.S)
CHECK_PUMP, TRY_PUMP, CHECK, SIMULATE, PLAY, PACKAGE = (
    [shlex.split(line) for line in block.splitlines()]
    for block in re.findall(r"```sh\n(.*?)```", PAGE, re.S)
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert command[0] == "tomcom"
        assert main([*command[1:], "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_procedures_load_and_the_pump_s_steps_are_drawn(run):
    assert [step.after for step in parse_task(TEA).ordered_steps()] == [(), (), ("boil", "bag")]
    assert (ROOT / "examples/pump_service/task.yaml").read_text(encoding="utf-8").endswith(PUMP)
    checked, shown = map(run, CHECK_PUMP)
    assert checked["warnings"] == []
    assert f"`{shown['drawing']}`" in PAGE
    page = Path(shown["drawing"]).read_text(encoding="utf-8")
    assert (page.count("<rect"), page.count("<path")) == (11, 11)
    assert "arrow up" in Path(shown["figures"][0]).read_text(encoding="utf-8")


def test_hints_spare_her_errors_at_the_pump(run):
    alone, helped = map(run, TRY_PUMP[:2])
    assert alone["unfinished"] == helped["unfinished"] == 0
    assert helped["errors"] < alone["errors"]
    assert helped["reward"] > alone["reward"]


def test_the_page_builds_the_example_which_the_library_never_names():
    lines = (ROOT / "examples/kit_assembly/task.yaml").read_text(encoding="utf-8").splitlines()
    assert "\n".join(KIT).splitlines() == lines[1:]
    assert len(lines) < 100
    library = [f for f in ROOT.glob("src/*/tomcom_*/**/*") if f.suffix in (".py", ".js", ".yaml")]
    assert library
    assert not [file for file in library if b"kit_assembly" in file.read_bytes()]


def test_it_passes_the_check_and_is_drawn(run):
    checked, shown = map(run, CHECK)
    assert checked["warnings"] == []
    assert f"`{shown['drawing']}`" in PAGE
    assert Path(shown["drawing"]).read_text(encoding="utf-8").count("<circle") == checked["reached"]


def test_hints_spare_her_a_third_of_her_errors(run):
    alone, helped = map(run, SIMULATE)
    assert alone["unfinished"] == helped["unfinished"] == 0
    assert helped["errors"] <= 2 / 3 * alone["errors"]
    assert helped["reward"] > alone["reward"]


def test_she_plays_it_to_the_end(run, browser, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    pytest.importorskip("rclpy", reason="needs ROS 2")

    opened, opener = tmp_path / "opened", tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\necho "$1" >> "{opened}"\n')
    opener.chmod(0o755)
    desktop = os.environ | {"WAYLAND_DISPLAY": "none", "BROWSER": str(opener)}
    command = [*TOMCOM, *PLAY[0][1:], "--json", "--set=robot_seconds=0.1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=desktop, **pipes) as demo, browser.new_page() as page:
        try:
            said = (found[0] for line in demo.stderr if (found := re.search(r"http://\S+", line)))
            url, hers, observers = next(said), next(said), next(said)
            wait_for(lambda: opened.exists() and opened.read_text(), "the browser")
            assert opened.read_text().split() == [hers] == [f"{url}/participant"]
            asked = [page.request.get(each) for each in (url, f"{url}/observer", observers)]
            assert [answer.status for answer in asked] == [403, 403, 200]
            page.goto(hers)
            kit = ["take_bracket", "fit", "take_cover", "fit", "take_right_screw", "fit"]
            order = page.locator("[data-aspect=order] b")
            for action in ("take_cover", "fit"):
                page.click(f"[data-action={action}]")
            expect(order).to_have_text("bracket first")
            for action in ("start_over", *kit):
                page.click(f"[data-action={action}]")
            expect(page.locator("[data-aspect=kits] b")).to_have_text("1")
            for action in kit:
                page.click(f"[data-action={action}]")
            out, _ = demo.communicate()
        finally:
            demo.terminate()
    assert json.loads(out).items() >= {"actions": 15, "errors": 2}.items()


def test_the_outside_package_adds_a_task_and_a_policy(run, tmp_path, monkeypatch):
    pytest.importorskip("hatchling", reason="needs hatchling to build the package")
    install, *commands = PACKAGE
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--target", "site"]
    subprocess.run([sys.executable, "-m", *install, *offline], check=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    checked, simulated = map(run, commands)
    assert (checked["name"], checked["reached"], checked["warnings"]) == ("hanoi", 27, [])
    assert simulated["hints"] > 0 == simulated["unfinished"]
    assert run(["tomcom", "task", "solve", "hanoi"])["value"] == -7

    # The nodes would read its text, and play by other rules than the simulation.
    subclass = type("Trick", (Task,), {})
    trick = subclass.of(load_task("hanoi"))
    monkeypatch.setattr(import_module("hanoi_lab"), "hanoi", lambda: trick)
    with pytest.raises(InputError, match="gave a Trick"):
        load_task("hanoi")
