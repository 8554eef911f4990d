"""Predict real people's moves in mazes with tomcom's own task format and filter.

The walks were recorded by Jan Pöppel and Stefan Kopp for "Satisficing Models of Bayesian Theory
of Mind for Explaining Behavior of Differently Uncertain Agents" (AAMAS 2018).
See docs/results/real-people.md.
Each person is scored with the parameters fitted to all others. Exits with 1 if a target is missed
or a baseline predicts a condition as well, and with 2 on bad or incomplete data. With --out it only
predicts, from the stored parameters.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from _verdict import verdict
from mazes.conversion import task_text, walk_csv
from mazes.data import DataSet, Trial, read_data
from mazes.held_out import cross_validate
from mazes.walkers import WALKERS
from mazes.walks import next_move, walk_evidence
from outside import write_text
from tqdm import tqdm

from tomcom_inference import Tracker
from tomcom_ros import InputError
from tomcom_tasks import Task, parse_task


def follow(task: Task, trial: Trial) -> list[list[float]]:
    """[move, up / down / left / right]. Each move is predicted, and only then revealed."""
    situations = map(Tracker(task, task.parameters).update, walk_evidence(task, trial)[:-1])
    return [next_move(situation) for situation in situations]


def text_of(data: DataSet, name: str) -> str:
    maze = data.mazes[name]
    return task_text(name, maze, WALKERS[maze.condition])


def predict(data: DataSet) -> list[list[list[float]]]:
    """Maze by maze, so that only one maze's tables are in memory."""
    results = {}
    total = sum(len(trial.moves) for trial in data.trials)
    with tqdm(desc="Following the walks", total=total, unit="move", mininterval=1) as bar:
        for name in sorted({trial.task for trial in data.trials}):
            task = parse_task(text_of(data, name), f"the task made from {name}")
            for i, trial in enumerate(data.trials):
                if trial.task == name:
                    results[i] = follow(task, trial)
                    bar.update(len(trial.moves))
    return [results[i] for i in range(len(data.trials))]


def write_predictions(data: DataSet, out: Path) -> int:
    write_text(out, "")  # fail now and not after minutes
    write_text(out, "".join(json.dumps(each) + "\n" for each in predict(data)))
    return 0


def export(data: DataSet, number: int, folder: Path) -> int:
    if not 0 <= number < len(data.trials):
        count = len(data.trials)
        raise InputError(f"There is no trial {number}. Choose among the {count}, counting from 0.")
    trial = data.trials[number]
    write_text(folder / "maze.yaml", text_of(data, trial.task))
    write_text(folder / "walk.csv", walk_csv(data.mazes[trial.task], trial))
    print(f"tomcom replay {folder / 'walk.csv'} --task {folder / 'maze.yaml'} --live")
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with trials.jsonl")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--out", type=Path, metavar="FILE", help="only predict, a JSON line each")
    job.add_argument("--export", type=int, metavar="N", help="only convert trial N, from 0")
    job.add_argument("--fit", action="store_true", help="also print the fitted parameters")
    parser.add_argument("--cores", type=int, metavar="N", help="for fitting; default: all")
    parser.add_argument("--to", type=Path, metavar="DIR", help="for maze.yaml and walk.csv")
    options = parser.parse_args(arguments)
    if (options.export is None) != (options.to is None):
        parser.error("--export and --to go together")
    try:
        data = read_data(options.data)
        if options.to:
            return export(data, options.export, options.to)
        if options.out:
            return write_predictions(data, options.out)
        return verdict(cross_validate(data, options.cores, show_fits=options.fit))
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
