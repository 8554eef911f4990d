"""The table and the report's section on the arm's reaches."""

from collections.abc import Mapping
from math import nan

from tomcom_planner.motion.reach import NOT_LEGIBLE
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.rendering.page import Flagged, Part, Section, Table
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.methods.measures import (
    Measure,
    compared,
    measure_parts,
    placed,
    pooled,
)
from tomcom_study.analysis.study_results.methods.reading import Methods, Reach

MEASURES = {
    "reaches_watched": Measure("share of reaches that she watched", "watched"),
    "reaches_bent": Measure("share of reaches that bent", "bent"),
    "clarity": Measure("clarity of the watched reaches", "watched_clarity"),
    "revealed": Measure("chance that the path revealed the move", "revealed"),
    "seconds_per_reach": Measure("seconds per reach", "duration"),
}
TITLE = "Legible reaches"
ABOUT = (
    "After Fukuchi and colleagues (2022). Clarity is the chance that she names the goal halfway "
    "through the planned path. What a reach revealed follows from the measured path and gaze. Both "
    "are the opinion of the model that bends the reaches, and so no evidence that she understood "
    "them: for that, see her ratings, or run the study fetch_fruit."
)
NO_ARM = (
    "This rehearsal has no arm. Its reaches are planned on the stand-in's bench, and count as "
    "watched if her last look was at the buttons. They change nothing that a simulated person does."
)
UNBENT = "Although 'legible' was on, no reach bent in these trials. The last table says why"
NONE = (
    "No reach of the arm is recorded in these trials, so 'legible' had no effect in them. "
    "The arm moves only with --motion"
)


def tables(study: Collected, trials: Mapping[str, Methods]) -> Tables:
    rows = ((run, *row) for run, each in trials.items() for row in each.reaches or ())
    reaches = placed(study, rows, list(Reach._fields))
    # A reach that took no time was only planned, in a rehearsal.
    reaches.loc[reaches["duration"] == 0, ["duration", "revealed"]] = nan
    seen = reaches.assign(watched_clarity=reaches["clarity"].where(reaches["watched"].astype(bool)))
    return {"reaches": reaches, "measures": pooled(study, seen, MEASURES)}


def section(study: Collected) -> Section:
    reaches, runs = study.tables["reaches"], study.tables["runs"]
    counted = compared(study, reaches[reaches["counted"]])
    parts: list[Part] = [ABOUT]
    if without := ", ".join(runs[runs["counted"] & ~runs["run"].isin(counted["run"])]["run"]):
        parts.append(Flagged(f"{NONE}: {without}."))
    if counted.empty:
        return Section(TITLE, parts)
    if counted["duration"].isna().all():
        parts.append(Flagged(NO_ARM))
    allowed = counted[counted["reason"] != NOT_LEGIBLE].groupby("run")["bent"].any()
    if unbent := ", ".join(allowed.index[~allowed.astype(bool)]):
        parts.append(Flagged(f"{UNBENT}: {unbent}."))
    why = counted["reason"].str.replace(r"(?s)^(Bent).*|\..*", r"\1", regex=True)
    counts = counted.groupby(["cell", why], observed=True).size()
    rows = counts.reset_index().to_numpy().tolist()
    table = Table("Why each reach bent or not.", ["Condition", "Plan", "Reaches"], rows, words=2)
    return Section(TITLE, [*parts, *measure_parts(study, MEASURES), table])
