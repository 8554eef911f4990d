"""How far is the bank in factors from the bank that holds every combination?

Both follow the same assisted episodes of simulated people, on tasks of six rules. The error after
an evidence is the largest difference in the chance of any value. Exits with 1 if its mean is above
0.05 on any task.
"""

import argparse
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
from _verdict import verdict
from simulated.runs import print_table

from tomcom_inference import Tracker
from tomcom_sim import simulate
from tomcom_tasks import Task

sys.path.append(str(Path(__file__).resolve().parents[1] / "src/tomcom_inference/test"))
line = import_module("many_rules").line

TASKS = {
    "one step open at a time": line(6, 1),
    "six open at once": line(6, 6),
    "two open, and missed preconditions": line(4, 2, ordered=True),
    "three open, and hidden faults": line(6, 3, hidden=True),
}
PEOPLE = ("mistaken", "muddled")  # with two false beliefs, and with four
MOST_MEAN_ERROR = 0.05


def errors(task: Task, person: str, episodes: int) -> list[float]:
    found = []
    for trace in simulate(task, task.parameters.changed({"seed": 1}), person, episodes):
        whole = trace.parameters.changed({"hypotheses": 100_000})
        trackers = Tracker(task, trace.parameters), Tracker(task, whole)
        for evidence in trace.evidence:
            split, exact = (each.update(evidence).posterior.mean for each in trackers)
            found.append(float(abs(split - exact).max()))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=10, help="for each task and person")
    episodes = max(1, parser.parse_args().episodes)
    found = {(n, who): errors(task, who, episodes) for n, task in TASKS.items() for who in PEOPLE}
    print_table(
        f"The error after an evidence, in {episodes} episodes each.",
        ["task", "person", "mean", "largest"],
        ([*key, f"{np.mean(each):.4f}", f"{max(each):.4f}"] for key, each in found.items()),
    )
    near = all(np.mean(each) <= MOST_MEAN_ERROR for each in found.values())
    return verdict({f"a mean error of at most {MOST_MEAN_ERROR} everywhere": near})


if __name__ == "__main__":
    sys.exit(main())
