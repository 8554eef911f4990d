"""Predict real people's moves in mazes with tomcom's own task format, filter and planner.

The walks were recorded by Jan Pöppel and Stefan Kopp for "Satisficing Models of Bayesian Theory
of Mind for Explaining Behavior of Differently Uncertain Agents" (AAMAS 2018).
See docs/results/real-people.md.
Exits with 1 if a baseline predicts a condition at least as well, or with --fit if a target is
missed, and with 2 on bad input.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mazes.baselines import baselines
from mazes.conversion import task_text, walk_csv
from mazes.data import ENOUGH_MOVES, DataSet, Trial, read_data
from mazes.held_out import cross_validate
from mazes.walkers import WALKERS
from mazes.walks import nats, next_move, walked
from outside import write_text
from tqdm import tqdm

from tomcom_planner import Assistant
from tomcom_ros import InputError
from tomcom_tasks import Task, parse_task


@dataclass(frozen=True)
class Result:
    trial: Trial
    predictions: list[list[float]]  # [move, up / down / left / right]
    hints: int


def follow(task: Task, trial: Trial) -> Result:
    """Predict each move, and only then reveal it."""
    assistant, predictions, hints = Assistant(task, task.parameters), [], 0
    for situation, decision in map(assistant.update, walked(task, trial)[:-1]):
        predictions.append(next_move(situation))
        hints += bool(decision.hint)
    return Result(trial, predictions, hints)


def text_of(data: DataSet, name: str) -> str:
    maze = data.mazes[name]
    return task_text(name, maze, WALKERS[maze.condition])


def predict(data: DataSet) -> list[Result]:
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


def report(data: DataSet, results: Sequence[Result]) -> list[str]:
    """Print nats per move, and return the conditions in which a baseline is not beaten."""
    print(f"\n{'condition':<26}  moves  tomcom  knows everything  rarely turns back  hints")
    failed: list[str] = []
    for condition in WALKERS:
        own = [r for r in results if data.mazes[r.trial.task].condition == condition]
        if not (moves := sum(len(result.predictions) for result in own)):
            continue
        ours = sum(nats(result.trial, result.predictions) for result in own) / moves
        knowing, habitual = baselines(data.mazes, [result.trial for result in own])
        hints = sum(result.hints for result in own)
        note = "  (too few moves to judge)" if moves < ENOUGH_MOVES else ""
        print(f"{condition:<26}{moves:7}{ours:8.3f}{knowing:18.3f}{habitual:19.3f}{hints:7}{note}")
        if moves >= ENOUGH_MOVES and not ours < min(knowing, habitual):
            failed.append(condition)
    return failed


def validate(data: DataSet, out: Path | None) -> int:
    if out:
        write_text(out, "")  # fail now and not after minutes
    results = predict(data)
    if out:
        write_text(out, "".join(json.dumps(result.predictions) + "\n" for result in results))
    print("Nats per move; lower is better. The planner's hints were never shown.")
    print("The parameters are fixed beforehand. --fit cross-validates them by participant.")
    if failed := report(data, results):
        print(f"\nFAILED: a baseline is not beaten in {', '.join(failed)}.")
    return int(bool(failed))


def refit(data: DataSet, cores: int | None) -> int:
    print("Each participant is scored with the parameters fitted to all others. 95% intervals.")
    if missed := cross_validate(data, cores):
        print(f"\nFAILED: the target is missed in {', '.join(missed)}.")
    return int(bool(missed))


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
    job.add_argument("--out", type=Path, metavar="FILE", help="write one JSON line per trial")
    job.add_argument("--export", type=int, metavar="N", help="only convert trial N, from 0")
    job.add_argument("--fit", action="store_true", help="fit anew, and cross-validate")
    parser.add_argument("--cores", type=int, metavar="N", help="for --fit; default: all")
    parser.add_argument("--to", type=Path, metavar="DIR", help="for maze.yaml and walk.csv")
    options = parser.parse_args(arguments)
    if (options.export is None) != (options.to is None):
        parser.error("--export and --to go together")
    try:
        data = read_data(options.data)
        if options.to:
            return export(data, options.export, options.to)
        return refit(data, options.cores) if options.fit else validate(data, options.out)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
