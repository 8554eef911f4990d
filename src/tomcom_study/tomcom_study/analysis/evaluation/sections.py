"""The words and tables of an evaluation's report. A study's report uses them too."""

from typing import Any

import pandas as pd

from tomcom_study.analysis.evaluation import figures
from tomcom_study.analysis.evaluation.agreement import USUAL_WINDOW
from tomcom_study.analysis.evaluation.analysis import BANK, UNKNOWN_CAUSE
from tomcom_study.analysis.evaluation.calibration import HINDSIGHT, TRUE_BELIEF
from tomcom_study.analysis.evaluation.disclosure import about_corrections, corrections
from tomcom_study.analysis.evaluation.intervals import FEW, RESAMPLES, ratios
from tomcom_study.analysis.evaluation.roc import LEAD, LENIENT, STRICT
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.evaluation.unlisted_section import unlisted_beliefs
from tomcom_study.analysis.rendering.numbers import records, rounded, with_interval
from tomcom_study.analysis.rendering.page import Flagged, Part, Plot, Section, Table

MOST_CAUSES = 12
ORACLE = "the oracle policy, which reads her mind and so mostly speaks before she errs,"


def evaluation_sections(tables: Tables, true_labels: bool) -> tuple[list[Part], list[Section]]:
    people = tables["runs"].query("counted")["participant"].nunique()
    return [*about_intervals(people), *about_corrections(tables)], [
        Section("Errors and reward", errors(tables)),
        corrections(tables),
        sequences(tables, true_labels),
        unlisted_beliefs(tables),
        roc(tables, true_labels),
        agreement(tables, ORACLE if true_labels else ""),
        calibration(tables),
    ]


def about_intervals(people: int) -> list[Part]:
    if people < 2:
        return [Flagged("Intervals come from resampling participants, and need at least two.")]
    parts: list[Part] = [
        f"Brackets, whiskers and bands are 95% percentile intervals from {RESAMPLES} resamples of "
        "the participants, unless a caption says otherwise."
    ]
    if people < FEW:
        parts.append(Flagged(f"With only {people} participants, these intervals are too narrow."))
    return parts


def errors(tables: Tables) -> list[Part]:
    table = tables["conditions"]
    rows = [
        [
            *(row[name] for name in ("condition", "participants", "actions", "errors")),
            *(with_interval(row, name, ".1f") for name in ("errors_per_100", "hints_per_100")),
            with_interval(row, "reward", ".1f"),
            _gain(row),
        ]
        for row in records(table)
    ]
    header = ["Condition", "People", "Actions", "Errors", "Errors per 100", "Hints per 100"]
    return [
        "An error is a press that lowers the return that can still be reached, unless it was right "
        "on what she could know. Net reward is the "
        "closed-loop reward of a run, less the cost of the hints shown. The gain compares each "
        "person with herself without hints; n says on how many it rests, if not on all.",
        Table("Totals by condition.", [*header, "Net reward per run", "Gain"], rows),
        Plot("conditions", figures.conditions(table), "Errors, hints and reward by condition."),
        *_causes(table),
        *_offers(table),
        *_sentences(tables),
    ]


def _sentences(tables: Tables) -> list[Part]:
    begun = _counted(tables, "sentences")
    rows = [
        [condition, len(whole), int(whole.sum()), int((~whole).sum())]
        for condition, whole in begun["whole"].groupby(begun["condition"], sort=False)
    ]
    caption = (
        "What the voice said. A sentence that was cut off and had no card is not among the hints, "
        "but the net reward bears its cost."
    )
    header = ["Condition", "Sentences", "Said to the end", "Cut off"]
    return [Table(caption, header, rows)] if rows else []


def _gain(row: Any) -> str:
    gain, paired = with_interval(row, "gain", "+.1f"), row["gain_participants"]
    return f"{gain}, n = {paired:.0f}" if paired < row["participants"] else gain


def _causes(table: pd.DataFrame) -> list[Part]:
    if not (table["guesses"].any() or table["checks"].any()):
        return []
    slips = table["errors"] - table["belief_errors"] - table["guesses"]
    columns = ("belief_errors", "guesses", "slips", "checks")
    return [
        Table(
            "Believing wrongly and not knowing. A guess is an error that she made while she knew "
            "that she did not know. A check, by which she went to find out, is no error.",
            ["Condition", "Errors from false beliefs", "Guesses", "Slips", "Checks"],
            [
                [row["condition"], *(rounded(row[name], ".0f") for name in columns)]
                for row in records(table.assign(slips=slips))
            ],
        )
    ]


def _offers(table: pd.DataFrame) -> list[Part]:
    if not table["offers"].any():
        return []
    columns = ("condition", "runs", "offers", "offers_accepted", "offers_declined")
    return [
        Table(
            "Offers of help. They and the help that follows are not among the hints above, but "
            "their cost is in the net reward.",
            ["Condition", "Runs", "Offers", "Accepted", "Declined"],
            [[row[name] for name in columns] for row in records(table)],
        )
    ]


def sequences(tables: Tables, true_labels: bool) -> Section:
    title, lengths, errors = "Error sequences", tables["sequence_lengths"], _errors(tables)
    if why := _without_causes(tables):
        return Section(title, [why])
    if lengths.empty:
        return Section(title, ["There was no error."])
    every = tables["error_sequences"]
    every = every[every["run"].isin(errors["run"])]
    origin = _true_origin(errors) if true_labels else _inferred_origin(tables)
    order, causes = list(tables["conditions"]["condition"]), every["cause"].value_counts()
    counts = pd.crosstab(every["cause"], every["condition"]).reindex(columns=order, fill_value=0)
    means = [with_interval(row, "sequence_length") for row in records(tables["conditions"])]
    rows = [[cause, *counts.loc[cause]] for cause in causes.index[:MOST_CAUSES]]
    return Section(
        title,
        [
            f"A sequence is one slip or guess, or the errors that share one false belief. {origin}",
            Plot("sequence_lengths", figures.sequence_lengths(lengths, order), "Their lengths."),
            Table(
                "Sequences by their commonest causes.",
                ["Cause", *order],
                [*rows, ["All", *counts.sum()], ["Mean length", *means]],
            ),
        ],
    )


def _errors(tables: Tables) -> pd.DataFrame:
    """The rows of the errors in the runs that count."""
    actions = _counted(tables, "actions")
    return actions[actions["error"].astype(bool)]


def _counted(tables: Tables, name: str) -> pd.DataFrame:
    return tables[name][tables[name]["run"].isin(tables["runs"].query("counted")["run"])]


def _without_causes(tables: Tables) -> str:
    """Why the results that rest on causes are left out, if they are."""
    causes = _errors(tables)["cause"]
    if not (unknown := (causes == UNKNOWN_CAUSE).sum()):
        return ""
    return (
        f"Left out, since the cause of {unknown} of the {len(causes)} errors is not known. "
        "Hindsight cannot follow a POMDP or the button task. You can name the causes "
        "yourself, in labels.csv."
    )


def _other_filters(tables: Tables) -> str:
    return ", ".join(sorted(set(tables["runs"].query("counted")["filter"]) - {BANK}))


def _inferred_origin(tables: Tables) -> str:
    if set(_errors(tables)["inferred_cause"]) == {UNKNOWN_CAUSE}:
        return "The researcher named every cause."
    origin = "Hindsight infers each cause from what she did before and after."
    if others := _other_filters(tables):
        origin += f" It runs the bank, since the runs' own filter ({others}) cannot look back."
    return origin


def _true_origin(errors: pd.DataFrame) -> str:
    origin = "Labels are the simulated person's true causes."
    guessed = errors[errors["inferred_cause"] != ""]
    hits = guessed.assign(right=guessed["inferred_cause"] == guessed["cause"], all=1)
    for row in records(ratios(hits, ["all"], {"share": ("right", "all")})):
        origin += (
            f" Hindsight, which labels recordings with the bank, was tried on {len(hits)} of the "
            f"{len(errors)} errors: those under {' and '.join(hits['condition'].unique())}. It "
            f"names {hits['right'].sum()} of these {len(hits)} rightly, which is "
            f"{with_interval(row, 'share', '.0%')}."
        )
    return origin


def roc(tables: Tables, true_labels: bool) -> Section:
    title, table = "Errors prevented against needless messages (ROC)", tables["roc"]
    if table.empty and (why := _without_causes(tables)):
        return Section(title, [why])
    if table.empty or not table["errors"].any() or not table["optimal"].any():
        return Section(
            title, ["This needs runs without hints, with both errors and optimal actions."]
        )
    by_setting = {(r["policy"], r["setting"], r["counting"]): r for r in records(table)}
    rows = [
        [
            policy,
            f"{called} = {setting:g}",
            *(
                with_interval(by_setting[policy, setting, counting], name, ".1%")
                for counting in (STRICT, LENIENT)
                for name in ("tpr", "fpr")
            ),
        ]
        for policy, (called, marked) in figures.CURVES.items()
        for setting in marked
    ]
    header = ["Policy", "Setting", "TPR, strict", "FPR, strict", "TPR, lenient", "FPR, lenient"]
    total = records(table)[0]
    parts: list[Part] = [
        f"Each policy decides again on the runs without hints: {total['errors']} errors and "
        f"{total['optimal']} optimal actions. A message that comes during a sequence, or up to "
        f"{LEAD} presses ahead, is credited with all of its later errors, which is an upper bound. "
        "The strict count asks that it names the cause, and the lenient count does not. The "
        "deviation policy is credited with the next k errors in both. A message or dictated step "
        "that prevents nothing is needless.",
        Plot(
            "roc",
            figures.roc(table),
            "The published ranges. The FPR axis is linear up to 1 and logarithmic above; "
            "large marks with whiskers are the settings of the table.",
        ),
        Table("Some of the settings; roc.csv has all.", header, rows, words=2),
    ]
    if not true_labels:
        same = (
            "Automatic labels come from the model that tomcom and threshold use, and favour them."
        )
        parts.append(Flagged(f"{same} Check them in labels.csv before you publish these curves."))
    return Section(title, parts)


def agreement(tables: Tables, stand_in: str = "") -> Section:
    title, table = "Agreement with the wizard", tables["agreement"]
    if table.empty or not table["wizard_messages"].any():
        return Section(title, ["No wizard sent a hint in these runs."])
    usual = records(table[table["window"] == USUAL_WINDOW])
    rows = [
        [row["match"], *(with_interval(row, name, ".0%") for name in ("agreement", "chance_level"))]
        for row in usual
    ]
    return Section(
        title,
        [
            f"Here {stand_in} stands in for a wizard. "
            * bool(stand_in)
            + f"The wizard's hints: {usual[0]['wizard_messages']}. Those of the planner, which "
            f"decided silently beside the wizard: {usual[0]['planner_messages']}. The chance "
            "level is the agreement if the wizard had spoken at random turns.",
            Table(
                f"The wizard's hints with one of the planner's within {USUAL_WINDOW} presses.",
                ["The planner gave", "Agreement", "Chance level"],
                rows,
            ),
            Plot("agreement", figures.agreement(table), "The same for other windows."),
        ],
    )


def calibration(tables: Tables) -> Section:
    title, table = "Calibration of the inferred beliefs", tables["calibration"]
    if table.empty:
        return Section(title, ["There is no press to compare with."])
    against = _references(tables)
    beliefs = table[table["reference"] == TRUE_BELIEF]
    if len(beliefs) and not beliefs["predicted"].any():
        table = table.drop(beliefs.index)
        against = (
            "The filter gave no false belief any chance, so its beliefs have no calibration to "
            f"show. It missed all {beliefs['observed'] @ beliefs['count']:.0f} that she held as "
            "she pressed. What follows is measured against her next press."
        )
    rows = []
    for reference, bins in table.groupby("reference", sort=False):
        count = bins["count"].sum()
        gap = (bins["predicted"] - bins["observed"]).abs() @ bins["count"] / count
        means = (bins[name] @ bins["count"] / count for name in ("predicted", "observed"))
        numbers = (*means, gap, bins["squared_error"].sum() / count)
        rows.append([reference, count, *(rounded(each, ".3f") for each in numbers)])
    header = ["Against", "Predictions", "Mean predicted", "Mean observed", "Calibration error"]
    return Section(
        title,
        [
            f"{against} Chances are taken before each press, for the aspects that matter then. "
            "tomcom's filter gives them, also for a run that had a lab's own inference node.",
            Plot(
                "calibration",
                figures.calibration(table),
                "Ten bins of the predicted chance. A larger dot holds more predictions.",
            ),
            Table(
                "Calibration error is the mean distance from the diagonal.",
                [*header, "Brier score"],
                rows,
            ),
        ],
    )


def _references(tables: Tables) -> str:
    """What the chances are measured against."""
    references = set(tables["calibration"]["reference"])
    unseen = (
        "Nobody knows her true belief, so the inferred one is measured against her next press, "
        "which it has not seen"
    )
    if HINDSIGHT in references:
        return (
            f"{unseen}, and against {HINDSIGHT}. That is the same model after seeing what she did "
            "later: it shows whether the model agrees with itself, not that it is right."
        )
    if TRUE_BELIEF in references:
        return (
            "A simulated person's true belief is known, and the inferred one is measured "
            "against it."
        )
    why = "it cannot follow a POMDP or the button task, or no belief mattered"
    if others := _other_filters(tables):
        why = f"it is the bank's, and no measure of another filter ({others})"
    return f"{unseen}. Hindsight is left out: {why}."
