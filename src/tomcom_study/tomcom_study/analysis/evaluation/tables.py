"""The tidy tables of an evaluation: what happened in the runs, and the figures over all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from math import nan

import numpy as np
import pandas as pd

from tomcom_ros.core.records import ACCEPTED, DECLINED, GUESS_CAUSE, HELPER, HUMAN, OFFER
from tomcom_study.analysis.evaluation.agreement import Agreement, agreements
from tomcom_study.analysis.evaluation.analysis import (
    NO_BELIEF,
    UNKNOWN_CAUSE,
    Action,
    Analysis,
    Label,
    Shown,
)
from tomcom_study.analysis.evaluation.calibration import Bin
from tomcom_study.analysis.evaluation.intervals import ratios
from tomcom_study.analysis.evaluation.label_file import NO_ERROR
from tomcom_study.analysis.evaluation.labels import Error
from tomcom_study.analysis.evaluation.roc import Tally, tallies
from tomcom_study.analysis.evaluation.sentences import Sentence
from tomcom_study.analysis.evaluation.unlisted import Found

Tables = dict[str, pd.DataFrame]
Rows = Iterable[Sequence[object]]

LONGEST = 6  # longer sequences count as this long where lengths are compared
_ERROR = ["error", "cause", "sequence", "corrected", "inferred_cause", "believed", "cause_chance"]
_SEQUENCE = ["sequence", "cause", "length", "first_step", "last_step", "loss", "hints", "corrected"]
_RUN = ["counted", "seconds", "actions", "errors", "belief_errors", "sequences", "hints", "reward"]
_OFFERS = ["offers", "offers_accepted", "offers_declined"]
_CORRECTION = ["counted", "step", "action", "automatic_cause", "automatic_sequence"]
_BY_CAUSE = ["belief_errors", "sequences", "guesses"]
_UNSURE = ["guesses", "checks"]
_RATES = ["errors_per_100", "sequence_length", "seconds_per_action"]


def make_tables(runs: Sequence[Analysis], errors: Sequence[Sequence[Error]]) -> Tables:
    """`errors` has each run's, as `labelled_errors` gives them."""
    real = [[error for error in own if error.cause != NO_ERROR] for own in errors]

    def table(
        columns: Sequence[str], rows: Callable[..., Rows], of: Sequence[Sequence[Error]] = real
    ) -> pd.DataFrame:
        data = [
            (run.name, run.participant, run.condition, *row)
            for run, own in zip(runs, of, strict=True)
            for row in rows(run, own)
        ]
        return pd.DataFrame(data, columns=["run", "participant", "condition", *columns])

    each_run = table([*_RUN, *_RATES, *_OFFERS, "filter", *_UNSURE], _run)
    sequences = table(_SEQUENCE, _sequences)
    # The ROC needs every cause. Leaving out the runs with unknown ones would bias it.
    whole = all(_causes_known(own) for run, own in zip(runs, real, strict=True) if run.said)
    counts = table(Tally._fields, lambda run, own: tallies(run, own) if run.said and whole else ())
    counted = [run.name for run in runs if run.counted]
    matches = table(
        Agreement._fields, lambda run, _: agreements(run) if run.wizard and run.counted else ()
    )
    bins = table(_names(Bin), lambda run, _: map(astuple, run.calibration))
    baselines = _baselines([run for run in runs if run.counted])
    return {
        "runs": each_run,
        "actions": table([*_names(Action), *_ERROR, "guessed"], _actions, errors),
        "hints": table(_names(Shown), lambda run, _: map(astuple, run.hints)),
        "sentences": table(Sentence._fields, lambda run, _: run.sentences),
        "error_sequences": sequences,
        "unlisted_beliefs": table(Found._fields, lambda run, _: run.unlisted),
        "corrections": table([*_CORRECTION, "cause", "sequence"], _corrections, errors),
        "conditions": _conditions(each_run[each_run["run"].isin(counted)], baselines),
        "sequence_lengths": _lengths(sequences[sequences["run"].isin(counted)]),
        "roc": ratios(
            counts,
            ["policy", "setting", "counting"],
            {
                "tpr": ("prevented", "errors"),
                "fpr": ("needless", "optimal"),
                "fpr_once": ("needless_once", "optimal"),
            },
            ["errors", "optimal", "prevented", "messages", "needless"],
        ),
        "agreement": ratios(
            matches,
            ["match", "window"],
            {
                "agreement": ("matched", "wizard_messages"),
                "chance_level": ("by_chance", "wizard_messages"),
            },
            ["wizard_messages", "planner_messages"],
        ),
        "calibration": ratios(
            bins.sort_values("bin", kind="stable"),
            ["reference", "bin"],
            {"predicted": ("predicted", "count"), "observed": ("observed", "count")},
            ["count", "squared_error"],
        ),
    }


def _names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


def _baselines(runs: Sequence[Analysis]) -> dict[str, str | None]:
    """For each condition, the first that its people met without any hint, `none` before others."""
    assisted, people = {run.condition for run in runs if not run.unassisted}, defaultdict(set)
    for run in runs:
        people[run.condition].add(run.participant)
    silent = sorted((name for name in people if name not in assisted), key=lambda n: n != "none")
    return {
        name: next((s for s in silent if people[s] & own), None) for name, own in people.items()
    }


def _hints(run: Analysis) -> list[Shown]:
    """Without offers and the help that she accepted, which are counted apart."""
    return [each for each in run.hints if each.source != HELPER and each.hint != OFFER]


def _causes_known(errors: Sequence[Error]) -> bool:
    return all(error.cause != UNKNOWN_CAUSE for error in errors)


def _run(run: Analysis, errors: Sequence[Error]) -> Iterator[Sequence[object]]:
    durations = [action.duration for action in run.actions if action.actor == HUMAN]
    presses, known = len(durations), _causes_known(errors)
    sequences = len({error.sequence for error in errors}) if known else nan
    by_belief = sum(error.cause not in NO_BELIEF for error in errors) if known else nan
    counts = presses, len(errors), by_belief, sequences, len(_hints(run))
    rates = (
        100 * len(errors) / presses if presses else nan,
        len(errors) / sequences if sequences else nan,
        np.mean(durations[1:]) if presses > 1 else nan,
    )
    offers = sum(each.hint == OFFER for each in run.hints)
    answers = map(run.answers.count, (ACCEPTED, DECLINED))
    guesses = sum(error.cause == GUESS_CAUSE for error in errors) if known else nan
    checks = sum(action.check_cost > 0 for action in run.actions)
    totals = *counts, run.reward, *rates, offers, *answers
    yield run.counted, run.seconds, *totals, run.filter, guesses, checks


def _actions(run: Analysis, errors: Sequence[Error]) -> Iterator[Sequence[object]]:
    by_step = {error.step: error for error in errors}
    for action in run.actions:
        about: Sequence[object] = (False, "", None, False, "", "", nan, "")
        if error := by_step.get(action.step):
            inferred = run.inferred_labels.get(action.step, Label("", 0))
            label = error.cause, _sequence(error), error.corrected
            guessed = run.labels[error.step].guessed if error.cause == GUESS_CAUSE else ""
            by_hindsight = inferred.cause, inferred.believed, inferred.chance
            about = (error.cause != NO_ERROR, *label, *by_hindsight, guessed)
        yield *vars(action).values(), *about


def _sequence(error: Error) -> int | None:
    return None if error.cause in (NO_ERROR, UNKNOWN_CAUSE) else error.sequence


def _corrections(run: Analysis, errors: Sequence[Error]) -> Iterator[Sequence[object]]:
    for error in errors:
        if error.replaces:
            press = run.counted, error.step, run.actions[error.step - 1].action
            yield *press, *error.replaces, error.cause, _sequence(error)


def _sequences(run: Analysis, errors: Sequence[Error]) -> Iterator[Sequence[object]]:
    groups = defaultdict(list)
    for error in errors if _causes_known(errors) else ():
        groups[error.sequence].append(error)
    for sequence, group in groups.items():
        first, last = group[0].step, group[-1].step
        loss = sum(run.actions[error.step - 1].loss for error in group)
        hints = sum(first <= hint.step < last for hint in _hints(run))
        corrected = any(error.corrected for error in group)
        yield sequence, group[0].cause, len(group), first, last, loss, hints, corrected


def _conditions(runs: pd.DataFrame, baselines: dict[str, str | None]) -> pd.DataFrame:
    rows = runs.assign(runs=1, hundreds=runs["actions"] / 100)
    table = ratios(
        rows,
        ["condition"],
        {
            "errors_per_100": ("errors", "hundreds"),
            "hints_per_100": ("hints", "hundreds"),
            "sequence_length": ("errors", "sequences"),
            "reward": ("reward", "runs"),
        },
        ["runs", "actions", "errors", "belief_errors", "sequences", "hints", *_OFFERS, *_UNSURE],
    )
    if unknown := set(runs[runs["sequences"].isna()]["condition"]):
        lacking = [*_BY_CAUSE, *table.filter(like="sequence_length").columns]
        table[lacking] = table[lacking].mask(table["condition"].isin(unknown), axis=0)
    means = runs.groupby(["participant", "condition"], as_index=False)[["reward"]].mean()
    rewards = {(who, name): reward for who, name, reward in means.itertuples(index=False)}
    baseline = means["condition"].map(baselines)
    alone = [rewards.get(pair, nan) for pair in zip(means["participant"], baseline, strict=True)]
    gains = means.assign(gain=means["reward"] - alone, pairs=1)
    gains = gains[gains["gain"].notna() & (gains["condition"] != baseline)]
    paired = ratios(gains, ["condition"], {"gain": ("gain", "pairs")})
    paired = paired.rename(columns={"participants": "gain_participants"})
    return table.join(paired.set_index("condition"), on="condition")


def _lengths(sequences: pd.DataFrame) -> pd.DataFrame:
    capped = sequences["length"].clip(upper=LONGEST)
    rows = pd.concat(
        sequences.assign(length=length, sequences=(capped == length).astype(int), all=1)
        for length in range(1, LONGEST + 1)
    )
    return ratios(rows, ["condition", "length"], {"share": ("sequences", "all")}, ["sequences"])
