"""The report's section on the mind-reading."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from tomcom_study.analysis.evaluation.intervals import ratios
from tomcom_study.analysis.rendering.numbers import records, with_interval
from tomcom_study.analysis.rendering.page import Flagged, Part, Plot, Section, Table
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.mind_reading.figure import reading_figure
from tomcom_study.analysis.study_results.mind_reading.scores import (
    ALARM,
    ANSWERS,
    BINS,
    PLANTS,
    SHUFFLED,
    UNUSED,
    references,
)
from tomcom_study.session.protocol.probes import DONT_KNOW
from tomcom_study.session.store.teaching import DEBRIEFING

METHOD = (
    "tomcom gives a chance that she does not hold an aspect's true value. The prior alone is that "
    "chance at the start of her trial, and without gaze is the same filter on the same presses, "
    "with no eye tracker. AUC is the chance that a wrong case got a higher chance than a right "
    "one, where 0.5 is guessing. The Brier score is the mean squared error, and the calibration "
    f"error the mean gap between chance and outcome in {BINS} bins; lower is better for both. A "
    f"detection is a chance above {ALARM:.0%}, and its time is on the trial's clock."
)
# For each set of cases: what its wrong ones are called, and what it is.
CASES = {
    ANSWERS: (
        "Wrong answers",
        f"Against her answers. One is wrong unless it names the true value, so '{DONT_KNOW}' is "
        "wrong too. tomcom's chance was recorded before she was asked, and a detection must last "
        "until then. The interval of the shuffled answers holds 95% of the shuffles.",
    ),
    UNUSED: (
        "Wrong answers",
        "Against only those answers about a rule that no press of hers had yet depended on. Here "
        "tomcom would have to know before she shows it.",
    ),
    PLANTS: (
        "Plants",
        "Against the plants. Each plantable rule is a case, taken after her first press "
        "that depends on it. If a hint or her screen may have shown her the truth by then, it is "
        "taken just before that, and no later detection counts. A mistake of her own is a false "
        "alarm here, and a plant that she has dropped by herself is a miss.",
    ),
}


def mind_sections(study: Collected) -> list[Section]:
    tables = study.tables
    if "mind_reading" not in tables:
        return []
    parts: list[Part] = list(_warnings(study))
    if tables["mind_reading"].empty:
        return [Section("Mind-reading", [*parts, "No trial that counts has anything to score."])]
    parts.append(METHOD)
    for reference, cases in references(tables):
        scores, bins = (tables[name] for name in ("mind_reading", "mind_calibration"))
        scores, bins = (each[each["reference"] == reference] for each in (scores, bins))
        sought, about = CASES[reference]
        count = f"{sought}: {cases['wrong'].sum()} of {len(cases)} cases."
        parts.append(_scores(f"{about} {count}", scores))
        if reference != UNUSED and 0 < cases["wrong"].sum() < len(cases):
            caption = f"The mind-reading against the {reference}. Bars are tomcom's intervals."
            parts.append(Plot(f"mind_{reference}", reading_figure(cases, bins, sought), caption))
    if len(probes := tables.get("probes", pd.DataFrame())):
        parts.append(_answers(probes))
    return [Section("Mind-reading", parts)]


def mind_summary(study: Collected) -> dict[str, Any]:
    """For `--json`."""
    if (scores := study.tables.get("mind_reading")) is None:
        return {}
    return {"mind_reading": json.loads(scores.to_json(orient="records"))}


def _warnings(study: Collected) -> Iterator[Part]:
    sessions, tables = study.folder.sessions, study.tables
    if study.folder.simulated:
        yield Flagged(
            "These people are simulated. They hold their plants, learn from hints, and answer from "
            "their own beliefs with some noise. The scores say nothing about real people."
        )
    if "plants" in tables:
        told = tables["plants"]["filter_told"].any()
        yield (
            Flagged("The filter was told the plants.")
            if told
            else "The plants were hidden from the filter."
        )
    unbriefed = [
        each.pseudonym
        for each in sessions
        if each.plants and not (each.stage or each.played)
        if DEBRIEFING not in each.closed or each.closed[DEBRIEFING].kind != "done"
    ]
    if unbriefed:
        yield Flagged(f"Did not confirm the debriefing on her screen: {', '.join(unbriefed)}.")
    if "probes" in tables:
        counted = {run.name for run in study.runs if run.counted}
        trials = (
            (s, t) for s in sessions for t in s.trials if f"{s.pseudonym}/{t.stage.id}" in counted
        )
        planned = sum(len(probe.aspects) for s, t in trials for probe in s.probes(t.stage))
        if missed := planned - len(tables["probes"]):
            yield Flagged(
                f"Of {planned} planned questions, {missed} have no answer, since they were skipped "
                "or the trial ended first."
            )
        if apart := len(tables["probes_left_out"]):
            yield f"Answers that do not count: {apart}. They are in probes_left_out.csv."
        if failed := int(tables["probes"]["inferred_wrong"].isna().sum()):
            yield Flagged(f"Answers that are in no score, since the filter had failed: {failed}.")


def _scores(caption: str, scores: pd.DataFrame) -> Table:
    columns = {
        "AUC": ("auc", ".2f"),
        "tomcom's lead": ("auc_behind", ".2f"),
        "Brier": ("brier", ".3f"),
        "Calibration error": ("calibration_error", ".3f"),
        "Detected": ("detected", ".0%"),
        "False alarms": ("false_alarms", ".0%"),
        "Time to detection (s)": ("detection_seconds", ".1f"),
    }
    rows = [
        [
            "shuffled answers" if row["reader"] == SHUFFLED else row["reader"],
            *(with_interval(row, *column) for column in columns.values()),
        ]
        for row in records(scores)
    ]
    return Table(caption, ["Reader", *columns], rows)


def _answers(probes: pd.DataFrame) -> Table:
    """Whether the plants took, and whether hints changed her mind."""
    counts = probes.assign(
        answers=1,
        unknown=probes["answer"] == DONT_KNOW,
        held=probes["planted"] & (probes["answer"] == probes["taught"]),
        others=~probes["planted"],
        own=~probes["planted"] & probes["wrong"],
    )
    shares = {
        "Wrong": ("wrong", "answers"),
        DONT_KNOW: ("unknown", "answers"),
        "Named the plant": ("held", "planted"),
        "Wrong without a plant": ("own", "others"),
    }
    keys = [key for key in ("group", "condition") if probes[key].nunique() > 1] or ["condition"]
    rows = [
        [
            *(row[key] for key in keys),
            row["answers"],
            *(with_interval(row, s, ".0%") for s in shares),
        ]
        for row in records(ratios(counts, keys, shares, ["answers"]))
    ]
    caption = (
        "What she answered. The last two are shares of the questions about a rule that was planted "
        "in her, and of the other questions."
    )
    return Table(caption, [*map(str.capitalize, keys), "Answers", *shares], rows, words=len(keys))
