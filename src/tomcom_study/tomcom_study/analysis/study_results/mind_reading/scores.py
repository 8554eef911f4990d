"""AUC, Brier score, calibration and time to detection, with intervals over participants."""

from collections.abc import Iterator
from math import nan

import numpy as np
import pandas as pd

from tomcom_study.analysis.evaluation.intervals import ratio, resamples
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_tasks.model.arrays import Bools, Floats, Ints

ALARM = 0.5  # a chance above this counts as a detection
BINS, SHUFFLES = 5, 1000
DIGITS = 6  # chances that differ only by rounding are tied
TOMCOM, PRIOR, NO_GAZE = "tomcom", "prior alone", "without gaze"
READERS = {TOMCOM: "inferred", PRIOR: "prior", NO_GAZE: "no_gaze"}  # how their columns begin
SHUFFLED = "tomcom, answers shuffled"
ANSWERS, UNUSED, PLANTS = "answers", "answers before she acted", "plants"

_SCORES = ["auc", "auc_behind", "brier", "calibration_error"]
_SCORES += ["detected", "false_alarms", "detection_seconds"]
_ENDS = "", "_low", "_high"


def score_tables(tables: Tables) -> Tables:
    """They are empty while there is no case, so that an earlier export's do not stay."""
    if not tables.keys() & {"probes", "plants"}:
        return {}
    scores, bins = [], []
    for reference, cases in references(tables):
        about = reference, cases["participant"].nunique(), len(cases), int(cases["wrong"].sum())
        read = {reader: _Reading(cases, reader) for reader in READERS}
        for reader, reading in read.items():
            scores.append((reader, *about, *reading.scores(read[TOMCOM])))
            bins += [(reference, reader, *row) for row in reading.bins()]
        if reference == ANSWERS:
            scores.append((SHUFFLED, *about, *read[TOMCOM].shuffled()))
    counts = ["reader", "reference", "participants", "cases", "wrong_cases"]
    columns = [*counts, *(name + end for name in _SCORES for end in _ENDS)]
    binned = ["reference", "reader", "cases", "predicted", *(f"observed{end}" for end in _ENDS)]
    return {
        "mind_reading": pd.DataFrame(
            [(*s, *[nan] * (len(columns) - len(s))) for s in scores], columns=columns
        ),
        "mind_calibration": pd.DataFrame(bins, columns=binned),
    }


def references(tables: Tables) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each set of cases, with `wrong` as what was to be found. One without a belief is no case."""
    sets: Tables = {}
    if "probes" in tables:
        probes = tables["probes"]
        sets |= {ANSWERS: probes, UNUSED: probes[probes["acted"].eq(False)]}
    if "plants" in tables:
        sets[PLANTS] = tables["plants"].assign(wrong=tables["plants"]["planted"])
    for name, cases in sets.items():
        if len(whole := cases.dropna(subset=[f"{each}_wrong" for each in READERS.values()])):
            yield name, whole


def auc(ranks: Ints, wrong: Bools, weights: Floats) -> float:
    """The chance that a wrong case ranks above a right one. A tie counts half."""
    size = ranks.max() + 1
    wrongs = np.bincount(ranks, weights * wrong, size)
    rights = np.bincount(ranks, weights * ~wrong, size)
    pairs = wrongs.sum() * rights.sum()
    return float(wrongs @ (rights.cumsum() - rights / 2) / pairs) if pairs else nan


def _interval(values: Floats) -> tuple[float, float, float]:
    """From the value of the whole sample, followed by those of the resamples."""
    if not len(drawn := values[1:][~np.isnan(values[1:])]):
        return float(values[0]), nan, nan
    low, high = np.quantile(drawn, [0.025, 0.975]).tolist()
    return float(values[0]), low, high


class _Reading:
    """One reader's chances for one set of cases."""

    def __init__(self, cases: pd.DataFrame, reader: str) -> None:
        self._chances = cases[f"{READERS[reader]}_wrong"].to_numpy(float).round(DIGITS)
        self._since = cases[f"{READERS[reader]}_detected"].to_numpy(float)
        self._wrong = cases["wrong"].to_numpy(bool)
        self._ranks = np.unique(self._chances, return_inverse=True)[1]
        self._bins = np.minimum((self._chances * BINS).astype(int), BINS - 1)
        self._person, people = pd.factorize(cases["participant"])
        # [sample, participant]: everybody once, and then the resamples.
        drawn = resamples(len(people)) if len(people) > 1 else np.ones((0, 1))
        self._samples = np.vstack([np.ones(len(people)), drawn])
        self.aucs = np.array(
            [auc(self._ranks, self._wrong, w[self._person]) for w in self._samples]
        )

    def _sums(self, values: Floats | Bools) -> Floats:
        """[participant]"""
        return np.bincount(self._person, values).astype(np.float64)

    def _mean(self, values: Floats | Bools, among: Bools) -> tuple[float, float, float]:
        return ratio(self._sums(values * among), self._sums(among))

    def scores(self, tomcom: "_Reading") -> list[float]:
        chances, wrong, alarm = self._chances, self._wrong, ~np.isnan(self._since)
        everywhere = np.ones(len(wrong), np.bool_)
        gaps = np.array([self._sums((chances - wrong) * (self._bins == b)) for b in range(BINS)])
        errors = np.abs(self._samples @ gaps.T).sum(1) / (self._samples @ self._sums(everywhere))
        return [
            *_interval(self.aucs),
            *(_interval(tomcom.aucs - self.aucs) if tomcom is not self else [nan] * 3),
            *self._mean((chances - wrong) ** 2, everywhere),
            *_interval(errors),
            *self._mean(alarm, wrong),
            *self._mean(alarm, ~wrong),
            *self._mean(np.nan_to_num(self._since), alarm & wrong),
        ]

    def bins(self) -> Iterator[tuple[float, ...]]:
        for within in (self._bins == each for each in np.unique(self._bins)):
            yield int(within.sum()), self._chances[within].mean(), *self._mean(self._wrong, within)

    def shuffled(self) -> tuple[float, float, float]:
        """The mean AUC when the answers are dealt to the cases at random, and its range."""
        random, once = np.random.default_rng(0), np.ones(len(self._wrong))
        aucs = [auc(self._ranks, random.permutation(self._wrong), once) for _ in range(SHUFFLES)]
        return _interval(np.array([np.mean(aucs), *aucs]))
