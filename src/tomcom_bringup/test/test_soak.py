"""A brief soak, which has each fault once."""

import json

import psutil
import pytest
from command_line import tomcom

from tomcom_bringup.cli import main
from tomcom_bringup.runtime.processes import MODULES


@pytest.mark.usefixtures("browser")  # skips without Chromium
def test_a_brief_soak_keeps_every_promise(tmp_path):
    finished = tomcom("soak", "--seconds=40", "--seed=1", "--json", "--out", tmp_path)
    assert finished.returncode == 0, finished.stderr
    result = json.loads(finished.stdout)
    devices = ("arm", "eye tracker", "person board", "shared board", "robot board")
    assert {name for name, count in result["faults"].items() if count} >= {
        *(f"{node} killed" for node in MODULES.keys() - {"participant", "replay"}),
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
    pytest.importorskip("playwright", reason="needs playwright")
    monkeypatch.setenv("PATH", "")
    assert main(["soak", "--out", str(tmp_path / "run")]) == 2
    assert "apt install chromium" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
