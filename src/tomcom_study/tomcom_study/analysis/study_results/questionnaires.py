"""The report's section on questionnaires."""

from collections import defaultdict
from collections.abc import Iterator
from math import isnan
from typing import Any

import pandas as pd

from tomcom_study.analysis.evaluation.intervals import ratios
from tomcom_study.analysis.rendering.numbers import MISSING, p_value, records, with_interval
from tomcom_study.analysis.rendering.page import Part, Plot, Section, Table
from tomcom_study.analysis.study_results import figures
from tomcom_study.analysis.study_results.anova import EFFECTS
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.statistics import correlations
from tomcom_study.session.protocol.form import Item, Questionnaire


def questionnaire_section(study: Collected) -> Section:
    answers = study.tables["answers"]
    if answers.empty:
        return Section("Questionnaires", ["There are no answers that count."])
    parts: list[Part] = [
        "Likert steps are centred on 0, yes is 1 and no is 0, and a visual analogue scale runs "
        "from 0 to 100. Cells hold the mean, its interval and the number of people. The p values "
        "come from the same mixed ANOVA, uncorrected."
    ]
    if study.folder.simulated:
        parts.append("Simulated answers only try out the forms and this report.")
    for number, questionnaire in enumerate(_ever_asked(study), start=1):
        parts += _questionnaire(study, questionnaire, number)
    if len(scores := study.tables["scores"]):
        formulas = {
            name: ", ".join(f"{weight:+g} {item}" for item, weight in weights.items())
            for name, weights in study.form.scores.items()
        }
        parts.append(_means(study, "Scores.", scores, "score", formulas))
    parts += _correlations(study)
    if len(texts := answers[answers["text"] != ""]):
        rows = texts[["participant", "condition", "item", "text"]].to_numpy().tolist()
        parts.append(Table("Free text.", ["Participant", "Condition", "Item", "Answer"], rows, 4))
    return Section("Questionnaires", parts)


def _ever_asked(study: Collected) -> Iterator[Questionnaire]:
    """Each item in its latest wording, also one that an amendment has removed."""
    seen: set[str] = set()
    for form in [study.form, *(each.study.form for each in reversed(study.folder.sessions))]:
        for each in form.questionnaires.values():
            if items := [item for item in each.items if item.id not in seen]:
                seen.update(item.id for item in items)
                yield each.model_copy(update={"items": items})


def _questionnaire(study: Collected, form: Questionnaire, number: int) -> Iterator[Part]:
    answers = study.tables["answers"]
    given = answers[answers["item"].isin([i.id for i in form.items]) & answers["value"].notna()]
    if given.empty:
        return
    caption = f"{form.title}{'.' * form.title[-1].isalnum()} {form.source}".strip()
    by_scale: dict[tuple[str, ...], list[Item]] = defaultdict(list)
    for item in form.items:
        if item.scale == "likert" and item.id in set(given["item"]):
            by_scale[tuple(item.choices.values())].append(item)
    for i, items in enumerate(by_scale.values(), start=1):
        name = f"questionnaire_{number}" + f"_{i}" * (i > 1)
        yield Plot(name, figures.likert(items, given, study.conditions), caption)
    yield _means(study, caption, given, "item", {item.id: _wording(item) for item in form.items})


def _wording(item: Item) -> str:
    """The item's text, with the number that each of its own labels is coded as."""
    if item.scale == "likert" or not item.labels:
        return item.text
    return f"{item.text} ({', '.join(f'{label} = {n:g}' for n, label in item.choices.items())})"


def _mean(row: Any, largest: float) -> str:
    """Small scales get two decimals, since one would round a share of 4% to 0."""
    mean = with_interval(row, "mean", ".2f" if largest < 10 else ".1f")
    return f"{mean}, n = {row['participants']}"


def _means(
    study: Collected, caption: str, values: pd.DataFrame, key: str, about: dict[str, str]
) -> Table:
    groups = [name for name in ["", *study.conditions] if name in set(values["condition"])]
    largest = values["value"].abs().groupby(values[key]).max()
    means = {
        (row[key], row["condition"]): _mean(row, largest[row[key]])
        for row in records(
            ratios(values.assign(one=1), [key, "condition"], {"mean": ("value", "one")})
        )
    }
    p = {(r["outcome"], r["effect"]): p_value(r["p"]) for r in records(study.tables["effects"])}
    effects = EFFECTS if len(groups) > 1 else ()
    rows = [
        [
            f"{name}: {text}",
            *(means.get((name, group), MISSING) for group in groups),
            *(p.get((f"{key} {name}", effect), MISSING) for effect in effects),
        ]
        for name, text in about.items()
        if name in set(values[key])
    ]
    header = [key.capitalize(), *(name or "Mean" for name in groups), *(f"p {e}" for e in effects)]
    return Table(caption, header, rows)


def _correlations(study: Collected) -> Iterator[Part]:
    results = correlations(study.form, study.tables["answers"])
    for number, (pair, result) in enumerate(results.items(), start=1):
        what, people = f"Correlation of {pair[0]} with {pair[1]}", len(result.points)
        if isnan(result.r):
            yield f"{what}: this needs three people whose answers vary (n = {people})."
        else:
            numbers = f"r = {with_interval(vars(result), 'r')}, p {p_value(result.p)}, n = {people}"
            yield Plot(
                f"correlation_{number}",
                figures.correlation(result, pair),
                f"{what}: {numbers.replace('p 0', 'p = 0').replace('p 1', 'p = 1')} (Pearson, "
                "interval by Fisher's z). A dot's area is its number of people.",
            )
