"""Foresee real people's moves and errors from what they have looked at, with the default filter.

The trials were recorded by Frederick Callaway, Miaomiao Yu and Marcelo Mattar for "Revealing human
planning strategies with eye tracking" (2024). See docs/results/real-people.md.
Exits with 1 if a target is missed, and with 2 on bad or incomplete data. With --out it only
predicts, from the stored parameters, and does not read where she moved.
"""

import argparse
import sys
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from _arrays import Floats
from _verdict import verdict
from outside import CURE, write_text
from tqdm import tqdm
from trees.conversion import AHEAD, foresee
from trees.data import Trial, read_trials
from trees.scores import FALSE_ALARMS, error_auc, errors, nats, picks, risk, warned

from tomcom_ros import InputError

# Fitted to the 19 people of the data set. Its looks are whole fixations, so each one counts.
STORED: dict[str, object] = {
    "rationality": 0.65,
    "fading": 0.033,
    "rationality_spread": 1.6,
    "lapse": 0.003,
    "gaze_rate": 200,
    "blind_share": 0.001,  # so in a second without gaze she sees a reward with the chance 0.18
}
CANDIDATES = [
    dict(zip(("rationality", "fading", "blind_share"), each, strict=True))
    for each in product((0.5, 0.65), (0, 0.033), (0.0005, 0.001, 0.002))
]
TICK = 250  # milliseconds
LEAST_AUC, MOST_NATS, LEAST_WARNED = 0.865, 0.355, 0.38


def predict(trials: Sequence[Trial], changes: dict[str, object]) -> Floats:
    """[trial]: the chance of the second child, from the looks until a second before her move."""
    shown = tqdm(trials, "Following the looks", delay=1, leave=False, disable=None)
    return np.array([foresee(each, [each.moved_at - AHEAD], changes)[0] for each in shown])


def live(trials: Sequence[Trial], changes: dict[str, object]) -> float:
    """The share of errors that draw an alarm a second ahead, if the risk is read at every tick."""
    early, ever = [], []
    for trial in tqdm(trials, "Following them live", delay=1, leave=False, disable=None):
        times = np.arange(TICK, trial.moved_at, TICK)
        risks = risk(trial.gap, np.array(foresee(trial, times.tolist(), changes)))
        early.append(risks[times <= trial.moved_at - AHEAD].max(initial=0))
        ever.append(risks.max(initial=0))
    return warned(trials, np.array(early), np.array(ever))


def report(title: str, trials: Sequence[Trial], chances: Floats) -> dict[str, bool]:
    auc, surprise = error_auc(trials, chances), float(nats(trials, chances).mean())
    print(f"{title:<20}error AUC {auc:.3f}  nats a move {surprise:.3f}")
    return {
        f"{title}: an error AUC of at least {LEAST_AUC}": auc >= LEAST_AUC,
        f"{title}: at most {MOST_NATS} nats a move": surprise <= MOST_NATS,
    }


def validate(folder: Path, changes: dict[str, object]) -> int:
    trials = read_trials(folder, scored=True)
    people, wrong = {each.participant for each in trials}, errors(trials)
    if len(people) < 2 or wrong.all() or not wrong.any():
        raise InputError(
            f"{folder}: a verdict needs several people, errors and right moves. {CURE}"
        )
    print(f"{len(trials)} first moves of {len(people)} people, of which {wrong.sum()} are errors:")
    claims = report("stored parameters", trials, predict(trials, STORED | changes))
    candidates = np.array([predict(trials, STORED | each | changes) for each in CANDIDATES])
    chosen = picks(trials, candidates)
    held_out = [candidates[chosen[each.participant], i] for i, each in enumerate(trials)]
    claims |= report("cross-validated", trials, np.array(held_out))
    for i in sorted(set(chosen.values())):
        print(f"  {list(chosen.values()).count(i)} folds pick {CANDIDATES[i]}")
    share = live(trials, STORED | changes)
    print(f"Live, {share:.1%} of the errors draw an alarm a second ahead.")
    claim = f"live: warns of {LEAST_WARNED:.0%} of errors at {FALSE_ALARMS:.0%} false alarms"
    return verdict(claims | {claim: share >= LEAST_WARNED})


def write_predictions(folder: Path, out: Path, changes: dict[str, object]) -> int:
    chances = predict(read_trials(folder, scored=False), STORED | changes)
    write_text(out, "".join(f"{chance:.9f}\n" for chance in chances))
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with trials.jsonl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="only predict, a number a trial")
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
        if options.out:
            return write_predictions(options.data, options.out, dict(options.set))
        return validate(options.data, dict(options.set))
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
