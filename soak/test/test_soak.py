"""A brief soak, which has each fault once."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from soak.__main__ import main

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.usefixtures("browser")  # skips without Chromium
def test_a_brief_soak_keeps_every_promise(tmp_path):
    soak = [sys.executable, "-m", "soak", "--seconds=40", "--seed=1", "--json", "--out", tmp_path]
    finished = subprocess.run(soak, cwd=ROOT, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    result = json.loads(finished.stdout)
    devices = ("arm", "eye tracker", "person board", "shared board", "robot board")
    assert {name for name, count in result["faults"].items() if count} >= {
        *(
            f"{node} killed"
            for node in ("ur5", "buttons", "gaze", "display", "recorder", "markers")
        ),
        "gate+planner+inference+evidence+task+robot killed",
        *(f"{device} {kind}" for device in devices for kind in ("dropped", "silent", "babbling")),
        *("clock stepped forwards", "clock stepped back", "browser reloaded"),
    }
    # Each check had something to look at.
    assert min(result["steps"]["human"], result["steps"]["robot"], result["arm"]["halts"]) > 0
    assert result["presses"]["acknowledged"] > 0
    assert result["hints"]["requested"] > result["hints"]["seen"] > 0
    left = (" ".join(each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"]))
    assert not [command for command in left if str(tmp_path) in command]


def test_a_soak_without_chromium_names_the_cure(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["--out", str(tmp_path / "run")]) == 2
    assert "apt install chromium" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
