"""The report's section on questionnaires."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from math import isnan
from typing import Any

import pandas as pd

from tomcom_study.analysis.rendering.numbers import (
    MISSING,
    p_value,
    records,
    rounded,
    with_interval,
)
from tomcom_study.analysis.rendering.page import Part, Plot, Section, Table
from tomcom_study.analysis.study_results import figures
from tomcom_study.analysis.study_results.anova import ORDER, PERIOD
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.effects import means_of, tests_of
from tomcom_study.analysis.study_results.statistics import correlations
from tomcom_study.session.protocol.form import Questionnaire, StudyForm
from tomcom_study.session.protocol.items import Item


def questionnaire_section(study: Collected) -> Section:
    answers = study.labelled(study.tables["answers"])
    if answers.empty:
        return Section("Questionnaires", ["There are no answers that count."])
    parts: list[Part] = [
        "Unless an item says otherwise, Likert steps are centred on 0, yes is 1 and no is 0, and a "
        "visual analogue scale runs from 0 to 100. Only scales reverse items. Cells hold "
        "the mean, its interval and the number of people. The p values come from the design's "
        "ANOVA, and are not corrected for the number of items. Each item's effect sizes and "
        "contrasts are in the export."
    ]
    if study.folder.simulated:
        parts.append("Simulated answers only try out the forms and this report.")
    for number, questionnaire in enumerate(_ever_asked(study), start=1):
        parts += _questionnaire(study, questionnaire, number)
    if len(study.tables["scores"]):
        formulas = dict(_formulas(study.form))
        labels = {f"score {name}": f"{name}: {text}" for name, text in formulas.items()}
        parts.append(means_of(study, "Scores and scales, with 95% intervals.", labels))
        parts += _reliability(study)
        parts += tests_of(study, {f"score {name}": name for name in formulas})
    parts += _correlations(study)
    if len(texts := answers[answers["text"] != ""]):
        rows = texts[["participant", "condition", "item", "text"]].to_numpy().tolist()
        header = ["Participant", study.compares, "Item", "Answer"]
        parts.append(Table("Free text.", header, rows, 4))
    return Section("Questionnaires", parts)


def _formulas(form: StudyForm) -> Iterator[tuple[str, str]]:
    for name, weights in form.scores.items():
        yield name, ", ".join(f"{weight:+g} {item}" for item, weight in weights.items())
    for name, scale in form.scales.items():
        for part, ids in scale.parts(name):
            items = (each + " (reversed)" * (each in scale.reversed) for each in ids)
            yield part, f"mean of {', '.join(items)}"


def _reliability(study: Collected) -> Iterator[Table]:
    table = study.tables["reliability"]
    rows = [
        [r["score"], r["condition"], r["items"], r["participants"], with_interval(r, "alpha")]
        for r in records(table.assign(score=table["score"].mask(table["score"].duplicated(), "")))
    ]
    caption = (
        "Cronbach's alpha of each scale, with Feldt's 95% interval. If it is near or below 0, "
        "check which items are reversed."
    )
    if rows:
        yield Table(caption, ["Scale", "Condition", "Items", "People", "Alpha"], rows, words=2)


def _columns(study: Collected, values: pd.DataFrame) -> list[str]:
    """The labels that occur in `values`, in the report's order."""
    pairs = product(study.groups or [""], ["", *study.conditions])
    labels = dict.fromkeys(study.label(*pair) for pair in pairs)
    return [name for name in labels if name in set(values["condition"])]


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
    answers = study.labelled(answers[answers["item"].isin([item.id for item in form.items])])
    given, chosen = answers[answers["value"].notna()], answers[answers["choice"] != ""]
    caption = f"{form.title}{'.' * form.title[-1].isalnum()} {form.source}".strip()
    by_scale: dict[tuple[object, ...], list[Item]] = defaultdict(list)
    for item in form.items:
        if item.scale == "likert" and item.id in set(given["item"]):
            by_scale[tuple(item.choices.items())].append(item)
    for i, items in enumerate(by_scale.values(), start=1):
        name = f"questionnaire_{number}" + f"_{i}" * (i > 1)
        yield Plot(name, figures.likert(items, given, _columns(study, given)), caption)
    if len(given):
        about = {i.id: _wording(i, given[given["item"] == i.id]["value"]) for i in form.items}
        yield _means(study, caption, given, about)
    if len(chosen):
        yield _counts(study, caption, chosen, form.items)


def _counts(study: Collected, caption: str, chosen: pd.DataFrame, items: list[Item]) -> Table:
    columns, rows = _columns(study, chosen), []
    for item in items:
        if (own := chosen[chosen["item"] == item.id]).empty:
            continue
        people = own.groupby("condition")["participant"].nunique()
        counts = Counter(zip(own["choice"], own["condition"], strict=True))
        for i, label in enumerate(dict.fromkeys([*item.labels, *own["choice"]])):
            shares = (_share(counts[label, each], people.get(each, 0)) for each in columns)
            rows.append(["" if i else f"{item.id}: {item.text}", label, *shares])
    header = ["Item", "Answer", *(name or "People" for name in columns)]
    return Table(f"{caption} People, and their share of those who answered.", header, rows, words=2)


def _share(count: int, people: int) -> str:
    return f"{count} ({count / people:.0%})" if people else MISSING


def _wording(item: Item, values: "pd.Series[float]") -> str:
    """The item's text, with how its own labels are coded, or with how typed numbers are spread."""
    if item.scale == "number":
        mean, deviation = rounded(values.mean()), rounded(values.std())
        span = f"{values.min():.15g} to {values.max():.15g} {item.unit}".rstrip()
        return f"{item.text} (all answers: mean {mean}, SD {deviation}, {span})"
    if item.scale == "likert" and item.min is not None:
        return f"{item.text} (from {item.ends[0]:g} to {item.ends[1]:g})"
    if item.scale == "likert" or not item.labels:
        return item.text
    return f"{item.text} ({', '.join(f'{label} = {n:g}' for n, label in item.choices.items())})"


def _mean(row: Any, largest: float) -> str:
    """Small scales get two decimals, since one would round a share of 4% to 0."""
    if row is None:
        return MISSING
    mean = with_interval(row, "mean", ".2f" if largest < 10 else ".1f")
    return f"{mean}, n = {row['participants']}"


def _means(study: Collected, caption: str, values: pd.DataFrame, about: dict[str, str]) -> Table:
    groups = _columns(study, values)
    largest = values["value"].abs().groupby(values["item"]).max()
    means = {
        (r["outcome"], r["condition"]): r for r in records(study.labelled(study.tables["means"]))
    }
    p = {(r["outcome"], r["effect"]): p_value(r["p"]) for r in records(study.tables["effects"])}
    tested = [f"item {name}" for name in about]
    effects = list(dict.fromkeys(effect for outcome, effect in p if outcome in tested))
    if study.groups:  # beside the columns of a mixed design there is no room for more
        effects = [each for each in effects if each not in (PERIOD, ORDER)]
    rows = [
        [
            f"{name}: {text}",
            *(_mean(means.get((f"item {name}", group)), largest[name]) for group in groups),
            *(p.get((f"item {name}", effect), MISSING) for effect in effects),
        ]
        for name, text in about.items()
        if name in set(values["item"])
    ]
    header = ["Item", *(name or "Mean" for name in groups), *(f"p {e}" for e in effects)]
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
