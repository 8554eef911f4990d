"""Infer from a walk what a student believed and liked, and compare that with people's judgments.

The scenarios and judgments are from Baker, Jara-Ettinger, Saxe and Tenenbaum (2017), "Rational
quantitative attribution of beliefs, desires and percepts in human mentalizing", Nature Human
Behaviour 1, 0064. See docs/results/real-people.md.
Exits with 1 unless, cross-validated, it matches them as well as the best of the published models,
and with 2 on bad or incomplete data. With --out it only predicts, and needs no judgments.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from _arrays import Floats
from _verdict import verdict
from outside import CURE, write_text
from tqdm import tqdm
from trucks.conversion import CONTENTS, RATINGS, TRUCKS, Student, legs, task_text
from trucks.data import COLUMNS, DataSet, check_all_walked, read_data, read_means, read_published
from trucks.scores import correlations, cross_validated

from tomcom_inference import Tracker, evidence_of
from tomcom_ros import InputError, Press
from tomcom_tasks import Task, parse_task

# For --out. It was tuned on the judgments of the 49 scenarios, so it is never scored on them.
STUDENT = Student(neutral=4, concentration=1, effort=1)
CANDIDATES = [Student(*each) for each in product((2, 3, 4), (3, 1), (1, 2))]
FEWER_PARTICLES = {"particles": 3000}  # since each candidate follows every walk
KINDS = ("belief", "desire")
ENOUGH_SCENARIOS = 20


def follow(task: Task, walk: Sequence[str], changes: Mapping[str, object]) -> list[float]:
    """Her first belief and her likings, in the order of `COLUMNS`."""
    parameters = task.parameters.changed(changes)
    evidence = evidence_of(task, parameters, (Press(actor="human", action=leg) for leg in walk))
    *_, situation = map(Tracker(task, parameters).update, evidence)
    chances = {aspect.name: aspect.probabilities for aspect in situation.belief().aspects}
    likings = (np.dot(chances[f"likes {truck}"][: len(RATINGS)], RATINGS) for truck in TRUCKS)
    return [*chances["far"][: len(CONTENTS)], *map(float, likings)]


def predict(data: DataSet, student: Student, changes: Mapping[str, object]) -> Floats:
    """[scenario, column], from the walks alone."""
    scenes = [(data.layouts[each.layout], each) for each in data.scenarios]
    walks = [(task_text(*scene, student), tuple(legs(*scene))) for scene in scenes]
    rows = {
        (text, walk): follow(parse_task(text), walk, changes)
        for text, walk in tqdm(sorted(set(walks)), "Following the walks", delay=1, leave=False)
    }
    return np.array([rows[each] for each in walks]).reshape(-1, len(COLUMNS))


def report(title: str, predicted: Floats, means: Floats) -> list[float]:
    """Print the correlations, and give them in the order of `KINDS`."""
    belief, desire = correlations(predicted, means)
    print(f"{title:<40}belief {belief:.3f}  desire {desire:.3f}")
    return [belief, desire]


def validate(data: DataSet, folder: Path, changes: Mapping[str, object], show_folds: bool) -> int:
    check_all_walked(folder, data)
    data = DataSet(data.layouts, [each for each in data.scenarios if not each.excluded])
    numbers, types = [s.scenario for s in data.scenarios], [s.type for s in data.scenarios]
    means, published = read_means(folder, numbers), read_published(folder, numbers)
    # Walks of one type are much alike, so a whole type is left out at a time.
    if len(numbers) < ENOUGH_SCENARIOS or len(set(types)) < 2:
        raise InputError(
            f"{folder}: a verdict needs {ENOUGH_SCENARIOS} scenarios of several types, and there "
            f"are {len(numbers)} of {len(set(types))}. {CURE}"
        )
    print(f"Pearson's r with people's mean judgments, on {len(numbers)} scenarios:")
    best = np.max([report(name, each, means) for name, each in published.items()], axis=0)
    candidates = np.array(
        [predict(data, student, {**FEWER_PARTICLES, **changes}) for student in CANDIDATES]
    )
    report("tomcom, with the authors' rewards", candidates[0], means)
    predicted, chosen = cross_validated(candidates, means, types)
    ours = report("tomcom, cross-validated", predicted, means)
    for kind, i in chosen.items() if show_folds else ():
        print(f"  {kind}: {CANDIDATES[i]}")
    return verdict(
        {
            f"{kind}: at least the best published model's {theirs:.3f}": bool(r >= theirs)
            for kind, r, theirs in zip(KINDS, ours, best, strict=True)
        }
    )


def write_predictions(data: DataSet, out: Path, changes: Mapping[str, object]) -> int:
    lines = [["scenario", *COLUMNS]] + [
        [str(each.scenario), *(f"{value:.4f}" for value in row)]
        for each, row in zip(data.scenarios, predict(data, STUDENT, changes), strict=True)
    ]
    write_text(out, "".join(",".join(line) + "\n" for line in lines))
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with scenarios.jsonl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="only predict, a CSV row each")
    parser.add_argument("--cross-validate", action="store_true", help="also show each fold's pick")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=lambda text: text.partition("=")[::2],
        metavar="KEY=VALUE",
        help="change any parameter",
    )
    options = parser.parse_args(arguments)
    try:
        data, changes = read_data(options.data), dict(options.set)
        if options.out:
            return write_predictions(data, options.out, changes)
        return validate(data, options.data, changes, options.cross_validate)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
