"""tomcom against memo-lang on one belief-about-belief problem, which _marbles.py describes.

Both answer after each step, compiled and warm, on the same one core, with their tables of values
made beforehand. Times are the processor's, and the least of some repeats.
memo computes in single precision, its default and fastest. tomcom's `Tracker`
computes in double, with the fewest hypotheses that are as close to the exact posterior as memo.

memo is timed in two forms: as its demos update a belief, and with the sums worked out by hand.
Exits with 1 unless tomcom is ahead of the first from 256 beliefs up, and of the second at 4,096.
memo needs Python 3.12, and is installed into build/peer. Without it the comparison is skipped.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from time import process_time

import numpy as np
from _marbles import BOXES, PERSON, ROUNDS, Game, exact_posteriors, play, presses, task_text
from _peers import ROOT, peer_python
from threadpoolctl import threadpool_limits

from tomcom_inference import Tracker, evidence_of
from tomcom_tasks import parse_task
from tomcom_tasks.model.arrays import Floats

MARBLES = (2, 4, 5, 6)
GAMES, REPEATS = 2, 3
AHEAD_FROM = {"memo": 256, "memo_by_hand": 4096}  # beliefs
STEPS = GAMES * 2 * ROUNDS


def with_memo(python: Path, marbles: int, games: list[Game], exact: Floats) -> dict[str, float]:
    problem = {"boxes": BOXES, "marbles": marbles, "games": games, "repeats": REPEATS, **PERSON}
    command = [str(python), "-I", str(ROOT / "benchmarks/memo_side/marbles.py")]
    answer = subprocess.check_output(command, input=json.dumps(problem), text=True)
    figures = {}
    for name, result in json.loads(answer).items():
        figures[f"{name}_us"] = 1e6 * result["seconds"] / STEPS
        figures[f"{name}_error"] = float(abs(np.array(result["posteriors"]) - exact).max())
    return figures


def with_tomcom(marbles: int, games: list[Game], exact: Floats, allowed: float) -> dict[str, float]:
    task = parse_task(task_text(marbles))
    runs = [evidence_of(task, task.parameters, presses(game)) for game in games]

    def follow(hypotheses: int) -> tuple[Floats, list[float]]:
        posteriors, seconds = [], []
        for start, *steps in runs:
            tracker = Tracker(task, task.parameters.changed({"hypotheses": hypotheses}))
            tracker.update(start)
            task.memo.clear()  # or a repeat would gain from the one before
            began = process_time()
            posteriors.append([tracker.update(each).posterior.mean for each in steps])
            seconds.append(process_time() - began)
        return np.array(posteriors)[..., : BOXES * marbles], seconds

    for hypotheses in (2**n for n in range(2 * marbles + 1)):  # the last holds every belief
        if (error := float(abs(follow(hypotheses)[0] - exact).max())) <= allowed:
            break
    least = np.min([follow(hypotheses)[1] for _ in range(REPEATS)], axis=0).sum()
    return {"tomcom_us": 1e6 * least / STEPS, "tomcom_error": error, "hypotheses": hypotheses}


def compare(python: Path, marbles: int) -> dict[str, float]:
    games = [play(marbles, seed) for seed in range(GAMES)]
    exact = np.array([exact_posteriors(marbles, game) for game in games])
    row = {"beliefs": BOXES**marbles} | with_memo(python, marbles, games, exact)
    allowed = min(row["memo_error"], row["memo_by_hand_error"])
    row |= with_tomcom(marbles, games, exact, allowed)
    fastest = min(row["memo_us"], row["memo_by_hand_us"])
    row["speedup_over_memo"] = row["memo_us"] / row["tomcom_us"]
    row["speedup"] = fastest / row["tomcom_us"] if row["tomcom_error"] <= allowed else 0.0
    return row


def on_target(row: dict[str, float]) -> bool:
    rivals = [name for name, beliefs in AHEAD_FROM.items() if row["beliefs"] >= beliefs]
    ahead = all(row["tomcom_us"] < row[f"{name}_us"] for name in rivals)
    return ahead and row["tomcom_error"] <= min(row["memo_error"], row["memo_by_hand_error"])


def describe(row: dict[str, float]) -> str:
    return (
        "{beliefs} beliefs, microseconds a step and largest error: "
        "tomcom {tomcom_us:.0f}, {tomcom_error:.0e} with {hypotheses} hypotheses; "
        "memo {memo_us:.0f}, {memo_error:.0e}; by hand {memo_by_hand_us:.0f}, "
        "{memo_by_hand_error:.0e}. Speed-up: {speedup_over_memo:.2g} over memo as in its demos, "
        "{speedup:.2g} over the quicker form.{verdict}"
    ).format(**row, verdict="" if on_target(row) else " The target is missed.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="3.12", help="memo's Python, if it is not on the PATH")
    parser.add_argument("--json", action="store_true", help="print one object")
    arguments = parser.parse_args()
    text = sys.stderr if arguments.json else sys.stdout
    rows = []
    if python := peer_python("peer", arguments.python):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # which memo's process inherits
        with threadpool_limits(1):
            for marbles in MARBLES:
                rows.append(compare(python, marbles))
                print(describe(rows[-1]), file=text, flush=True)
    else:
        print("Skipped: memo needs Python 3.12. Install it, or name it with --python.", file=text)
    if arguments.json:
        print(json.dumps({"skipped": not rows, "sizes": rows}))
    return int(not all(map(on_target, rows)))


if __name__ == "__main__":
    sys.exit(main())
