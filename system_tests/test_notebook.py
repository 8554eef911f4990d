"""The example notebook, cell by cell."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

NOTEBOOK = Path(__file__).parents[1] / "examples/notebook/own_policy.ipynb"
FEW = 5  # episodes


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_it_draws_a_recording_and_compares_two_policies(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(NOTEBOOK.parent)
    plt.switch_backend("agg")
    names = {}
    for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
            names["EPISODES"] = FEW
    names["figure"].savefig(tmp_path / "figure.png")
    plt.close(names["figure"])
    assert names["tables"]["steps"]["simulated"].all()
    assert all(names["marks"].values())
    assert max(line.get_ydata().max() for line in names["top"].lines) > 0.9
    counts = names["outcomes"].groupby("policy")["hints"].agg(["size", "sum"])
    assert list(counts["size"]) == [FEW] * 3
    assert list(counts["sum"] > 0) == [False, True, True]
    assert "against tomcom's" in capsys.readouterr().out
