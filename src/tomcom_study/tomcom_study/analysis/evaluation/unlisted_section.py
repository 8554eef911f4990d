"""A report's section on the false beliefs that the task file does not list."""

from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.rendering.numbers import records
from tomcom_study.analysis.rendering.page import Code, Part, Section, Table

TITLE = "Beliefs that the task file does not list"
MOST_LISTED, MOST_ADDITIONS = 12, 5


def unlisted_beliefs(tables: Tables) -> Section:
    found, counted = tables["unlisted_beliefs"], tables["runs"].query("counted")["run"]
    found = found[found["run"].isin(counted)]
    if found.empty:
        return Section(TITLE, ["No near variant of the task's rules was found behind an error."])
    each = found.groupby(["words", "addition"], as_index=False, sort=False).agg(
        people=("participant", "nunique"),
        errors=("expected_errors", "sum"),
        chance=("chance", "max"),
    )
    each = each.sort_values("errors", ascending=False, kind="stable").head(MOST_LISTED)
    beliefs = list(records(each))
    rows = [[b["words"], b["people"], f"{b['errors']:.1f}", f"{b['chance']:.0%}"] for b in beliefs]
    parts: list[Part] = [
        "Where the listed beliefs explained an error badly, tomcom tried near variants of the "
        "task's rules. A slip can look like one, and several may fit the same errors. So trust "
        "those that explain many errors, or that several people share.",
        Table(
            "The variants that explain the most errors. unlisted_beliefs.csv has them all.",
            ["Belief", "People", "Errors explained", "Highest chance"],
            rows,
        ),
        "Once the task file lists a belief, tomcom recognises it sooner. Here is what to write.",
    ]
    for belief in beliefs[:MOST_ADDITIONS]:
        parts += [belief["words"], Code(belief["addition"])]
    return Section(TITLE, parts)
