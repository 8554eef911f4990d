"""A fit as tidy tables and as a page."""

from dataclasses import asdict
from math import nan
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.fitting.corrected import about_corrections
from tomcom_study.analysis.fitting.estimates import UNIDENTIFIED, Estimate, Fit
from tomcom_study.analysis.fitting.scores import verdict
from tomcom_study.analysis.fitting.unknowns import HABIT
from tomcom_study.analysis.rendering.csv_files import write_tables
from tomcom_study.analysis.rendering.numbers import rounded
from tomcom_study.analysis.rendering.page import Flagged, Part, Plot, Section, Table, write_page
from tomcom_study.analysis.rendering.style import COLOURS, GREY, panels, styled
from tomcom_study.analysis.rendering.typesetting import height, wrapped

EVERYONE = ""  # in place of a participant
PANELS = 3  # in one figure


def kept_in(folder: Path) -> Path:
    """Where a fit keeps its passes. Raises `InputError` if the folder holds something else."""
    kept = folder / "passes"
    if folder.is_dir() and not kept.is_dir() and any(folder.glob("[!.]*")):
        raise InputError(f"{folder}: this holds files of no fit. Choose a new folder.")
    write_file(kept / "README", b"Kept passes of the filter. Deleting them only costs time.\n")
    return kept


def write_report(fit: Fit, folder: Path, about: str, simulated: bool) -> Path:
    write_tables(_tables(fit), folder / "tables", simulated)
    sections = [Section("Everyone", _pooled(fit))] if fit.pooled else []
    if fit.priors:
        sections.append(Section("False beliefs", _priors(fit)))
    sections.append(Section("Predicting someone new", _scores(fit)))
    if fit.people:
        sections.append(Section("Each participant", _people(fit)))
    if fit.corrections:
        header = ("Run", "Step", "Automatic", "Corrected to")
        rows = [(c.run, c.step, c.automatic, c.label) for c in fit.corrections]
        parts: list[Part] = [about_corrections(fit.corrections), Table("Each.", header, rows, 4)]
        sections.append(Section("Corrected labels", parts))
    return write_page(folder, "Fit", [about], sections, simulated)


def _tables(fit: Fit) -> dict[str, pd.DataFrame]:
    groups = {EVERYONE: fit.pooled, **fit.people}
    estimates = [{"participant": her, **asdict(e)} for her, own in groups.items() for e in own]
    scores = [{"participant": her, **asdict(score)} for her, score in fit.scores.items()]
    priors = [asdict(each) for each in fit.priors]
    rows = {"fit_estimates": estimates, "fit_scores": scores, "fit_priors": priors}
    return {name: pd.DataFrame(own) for name, own in rows.items() if own}


def _priors(fit: Fit) -> list[Part]:
    several = len({each.task for each in fit.priors}) > 1
    rows = [
        (
            f"{each.task}/" * several + each.aspect,
            each.false_value,
            Flagged(each.brief) if each.surprising else each.brief,
            f"{each.given:.3f}",
            each.people,
        )
        for each in fit.priors
    ]
    caption = (
        "The share of people who come with each false value, with 95% intervals. It is marked "
        "where the interval excludes the task file's prior. People are those who showed something "
        "about the rule when they first met it."
    )
    return [Table(caption, ("rule", "false value", "estimate", "task file", "people"), rows, 2)]


def _pooled(fit: Fit) -> list[Part]:
    rows = [(each.name, each.brief, f"{each.given:g}") for each in fit.pooled]
    table = Table("Estimates with 95% intervals.", ("parameter", "estimate", "given"), rows)
    return [table, *(Flagged(f"{each.name}: {each.note}") for each in fit.pooled if each.note)]


def _scores(fit: Fit) -> list[Part]:
    rows = [
        (her, s.choices, rounded(s.given, ".3f"), rounded(s.held_out, ".3f"))
        for her, s in fit.scores.items()
    ]
    caption = "Nats per choice; lower is better."
    header = ("participant", "choices", "given parameters", "fitted to the others")
    return [verdict(fit.scores.values()), Table(caption, header, rows)]


def _people(fit: Fit) -> list[Part]:
    names = [each.name for each in next(iter(fit.people.values()))]
    rows = [(her, *(each.brief for each in own)) for her, own in fit.people.items()]
    table = Table("Estimates with 95% intervals.", ("participant", *names), rows)
    plots: list[Part] = []
    found = {
        her: {e.name: e for e in own if e.value is not None} for her, own in fit.people.items()
    }
    drawn = [name for name in names if any(name in own for own in found.values())]
    for first in range(0, len(drawn), PANELS):
        some = drawn[first : first + PANELS]
        people = {her: own for her, own in found.items() if own.keys() & set(some)}
        caption = "Each participant's estimate and 95% interval. The line and band are everyone's."
        if others := ", ".join(her for her in found if her not in people):
            caption += f" Not drawn, as their own runs say too little: {others}."
        name = "people" + f"_{1 + first // PANELS}" * bool(first)
        plots.append(Plot(name, _forest(people, some, fit.pooled), caption))
    return [*(plots or ["Nobody's own runs say enough for an estimate."]), table]


@styled()
def _forest(
    people: dict[str, dict[str, Estimate]], names: list[str], everyone: list[Estimate]
) -> Figure:
    labels, titles = [wrapped(her, 1.9) for her in people], [wrapped(name, 1.5) for name in names]
    tall = 0.75 + height(titles) + (0.03 + height(labels)) * len(people)
    drawing, axes = panels(len(names), height=tall)
    pooled = {each.name: each for each in everyone}
    for plot, name, title in zip(axes, names, titles, strict=True):
        for i, own in enumerate(people.values()):
            if name in own:
                value, low, high = _numbers(own[name])
                plot.plot([low, high], [i, i], "-", [value], [i], "o", color=COLOURS[1])
            else:
                place = plot.get_yaxis_transform()
                plot.text(0.03, i, UNIDENTIFIED, transform=place, va="center", color=GREY, size=7)
        value, low, high = _numbers(pooled[name])
        plot.axvline(value, color=GREY, linewidth=0.8)
        if not name.startswith(HABIT):
            plot.set_xscale("log")
            plot.xaxis.set_major_locator(LogLocator(subs=(1, 3), numticks=6))
            plot.xaxis.set_major_formatter("{x:g}")
            plot.minorticks_off()
        limits = plot.get_xlim()  # an interval from few people may be far wider
        plot.axvspan(low, high, color=GREY, alpha=0.15, linewidth=0)
        plot.set_yticks(range(len(labels)), labels if plot is axes[0] else [""] * len(labels))
        plot.set(xlabel=title, xlim=limits, ylim=(len(labels) - 0.5, -0.5))
    return drawing


def _numbers(estimate: Estimate) -> list[float]:
    return [nan if each is None else each for each in (estimate.value, estimate.low, estimate.high)]
