"""Infer from a walk what a student believed and liked, and compare that with people's judgments.

The scenarios and judgments are from Baker, Jara-Ettinger, Saxe and Tenenbaum (2017), "Rational
quantitative attribution of beliefs, desires and percepts in human mentalizing", Nature Human
Behaviour 1, 0064. See docs/results/real-people.md.
Exits with 1 if it falls more than 0.02 short of the
authors' model, and with 2 on bad input.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from _arrays import Floats
from outside import write_text
from tqdm import tqdm
from trucks.conversion import CONTENTS, RATINGS, TRUCKS, Student, legs, task_text
from trucks.data import COLUMNS, DataSet, read_data, read_means
from trucks.scores import correlations, cross_validated

from tomcom_inference import Tracker, evidence_of
from tomcom_ros import InputError, Press
from tomcom_tasks import Task, parse_task

# Chosen with the judgments of 49 scenarios in view. --cross-validate shows what that is worth.
STUDENT = Student(neutral=4, concentration=1, effort=1)
CANDIDATES = [Student(*each) for each in product((2, 3, 4), (3, 1), (1, 2))]
# Pearson's r of the authors' model on those scenarios.
AUTHORS = {"belief": 0.794, "desire": 0.908}
MARGIN = 0.02
ENOUGH_SCENARIOS = 40  # fewer are reported but not judged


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


def report(title: str, predicted: Floats, means: Floats) -> bool:
    """Print the correlations, and say whether they are high enough."""
    found = dict(zip(AUTHORS, correlations(predicted, means), strict=True))
    print(f"{title:<40}belief {found['belief']:.3f}  desire {found['desire']:.3f}")
    return all(found[kind] >= theirs - MARGIN for kind, theirs in AUTHORS.items())


def compare(data: DataSet, predicted: Floats, options: argparse.Namespace) -> bool:
    path = options.data / "human_means.csv"
    judged = read_means(path) if path.exists() else {}
    rows = [i for i, s in enumerate(data.scenarios) if not s.excluded and s.scenario in judged]
    if len(rows) < 2:
        print("Too few scenarios have people's judgments to compare with.")
        return True
    data = DataSet(data.layouts, [data.scenarios[i] for i in rows])
    means = np.array([judged[each.scenario] for each in data.scenarios])
    print(f"Pearson's r with people's mean judgments, on {len(rows)} scenarios:")
    passed = report("tomcom", predicted[rows], means)
    if options.cross_validate:
        passed &= cross_validate(data, means, dict(options.set))
    print(f"The authors' model reaches {AUTHORS['belief']} and {AUTHORS['desire']} on 49.")
    if len(rows) < ENOUGH_SCENARIOS:
        print("These are too few to judge.")
        return True
    if not passed:
        print(f"FAILED: tomcom is more than {MARGIN} short of that.")
    return passed


def cross_validate(data: DataSet, means: Floats, changes: Mapping[str, object]) -> bool:
    # Walks of one type are much alike, so a whole type is left out at a time.
    if len(set(types := [each.type for each in data.scenarios])) < 2:
        raise InputError("Cross-validation needs scenarios of several types. Add their 'type'.")
    candidates = np.array([predict(data, student, changes) for student in CANDIDATES])
    report("with the authors' rewards, not tuned", candidates[0], means)
    predicted, chosen = cross_validated(candidates, means, types)
    passed = report("each type with what suits the others", predicted, means)
    for kind, i in chosen.items():
        print(f"  {kind}: {CANDIDATES[i]}")
    return passed


def validate(options: argparse.Namespace) -> int:
    data = read_data(options.data)
    predicted = predict(data, STUDENT, dict(options.set))
    if options.out:
        lines = [["scenario", *COLUMNS]] + [
            [str(each.scenario), *(f"{value:.4f}" for value in row)]
            for each, row in zip(data.scenarios, predicted, strict=True)
        ]
        write_text(options.out, "".join(",".join(line) + "\n" for line in lines))
    # Only now, with the predictions written, are people's judgments opened.
    return int(not compare(data, predicted, options))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with scenarios.jsonl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write a CSV row per scenario")
    parser.add_argument("--cross-validate", action="store_true", help="test the tuned settings")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=lambda text: text.partition("=")[::2],
        metavar="KEY=VALUE",
        help="change any parameter",
    )
    try:
        return validate(parser.parse_args(arguments))
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
