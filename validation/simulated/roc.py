"""The published ROC of the three policies, on unassisted episodes of `mistaken`."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from simulated.runs import print_table, run_jobs
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.evaluation import figures
from tomcom_study.analysis.evaluation.labels import labelled_errors
from tomcom_study.analysis.evaluation.simulated import EpisodeJob, play
from tomcom_study.analysis.evaluation.tables import make_tables
from tomcom_study.analysis.rendering.style import rendered, styled
from tomcom_tasks import load_task

SHOWN = {"tomcom": (0.5, 1.5, 2.5), "threshold": (0.9, 0.6, 0.4), "deviation": (1, 3, 5)}
LEAST_PREVENTED = 0.4


def roc(options: Namespace) -> dict[str, bool]:
    task, count = load_task("sushi"), max(2, options.episodes // 5)
    alone = task.parameters.changed({"policy": "none", "seed": options.seed})
    runs = run_jobs(
        play, [EpisodeJob(task.text, alone, "mistaken", i) for i in range(count)], options
    )
    with TemporaryDirectory() as folder:
        points = make_tables(runs, labelled_errors(runs, Path(folder, "labels.csv")))["roc"]
    with styled():
        write_file(options.keep / "roc.svg", rendered(figures.roc(points), True)["svg"])
    at = {
        (each["policy"], each["setting"], each["counting"]): each
        for each in points.to_dict("records")
    }

    def cell(point: tuple[str, float, str], name: str, digits: int) -> str:
        value, low, high = (100 * at[point][name + end] for end in ("", "_low", "_high"))
        return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"

    print_table(
        f"The ROC in percent: {count} episodes. The curves are in {options.keep / 'roc.svg'}.",
        ["policy", "setting", "TPR, strict", "TPR, lenient", "FPR, strict"],
        (
            [
                *(policy, setting),
                *(cell((policy, setting, each), "tpr", 0) for each in ("strict", "lenient")),
                cell((policy, setting, "strict"), "fpr", 1),
            ]
            for policy, settings in SHOWN.items()
            for setting in settings
        ),
    )
    ours = at["tomcom", alone.hint_cost, "strict"]
    rivals = [each for key, each in at.items() if key[0] != "tomcom" and key[2] == "strict"]
    return {
        f"the planner prevents at least {LEAST_PREVENTED:.0%} of the errors": (
            ours["tpr"] >= LEAST_PREVENTED
        ),
        "no baseline, at any setting, prevents as many with fewer needless messages": not any(
            each["tpr"] >= ours["tpr"] and each["fpr"] < ours["fpr"] for each in rivals
        ),
    }
