"""The report's first section: whose data can be trusted."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import Any

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_study.analysis.rendering.numbers import MISSING, records, rounded
from tomcom_study.analysis.rendering.page import Flagged, Link, Part, Section, Table
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.files import TIMELINE
from tomcom_study.session.memory.parameters import had_learnt_priors
from tomcom_study.session.memory.person import previous_trials
from tomcom_study.session.store.ledger import ENDED, EXCLUDED, SKIPPED

MUCH_GAZE_LOSS = 0.2
SLOW_SECONDS = 0.25


def quality_section(study: Collected) -> Section:
    tables, folder = study.tables, study.folder
    runs, people = tables["runs"], tables["participants"]
    marks = f"gaze loss above {MUCH_GAZE_LOSS:.0%}, latency above {1000 * SLOW_SECONDS:g} ms"
    marks = "crashes" if study.form.watching else f"{marks}, crashes, lost hints"
    parts: list[Part] = [
        f"Marked are {marks} and missing trials. A mark excludes nobody. Practice, played "
        "sessions, and trials that were skipped, ended early, excluded or are unfinished, are in "
        "the export but in no result.",
        *_left_out(study),
        *_dependence(study),
    ]
    parts += [Flagged(f"{run} is left out: {why}") for run, why in study.problems.items()]
    parts += [Flagged(f"{run}: {what}") for run, what in study.lacks.items()]
    if whom := ", ".join(people[people["mouse"] & people["counted"]]["participant"]):
        parts.append(Flagged(f"No eye was tracked, and the mouse pointer counts as gaze: {whom}."))
    if gone := len(folder.withdrawals):
        parts.append(Flagged(f"People who withdrew, and whose data is deleted: {gone}."))
    for number, amendment in enumerate(folder.amendments, start=1):
        day = datetime.fromtimestamp(amendment.stamp / NANOSECONDS, timezone.utc).date()
        whom = ", ".join(people[people["amendment"] >= number]["participant"]) or "nobody yet"
        parts.append(Flagged(f"Amendment {number} of {day} holds for {whom}: {amendment.reason}"))
    if whom := ", ".join(each.pseudonym for each in folder.sessions if each.unpractised):
        parts.append(Flagged(f"Went on without having met the practice's criterion: {whom}."))
    whole = people[people["trials"] == people["planned_trials"]]
    sizes = Counter(zip(whole["group"], whole["order"], strict=True))
    kinds = ["group"] * bool(study.groups) + ["order"] * (len(study.conditions) > 1) or ["order"]
    if len({sizes[group, " > ".join(order)] for group, order in folder.settings.slots}) > 1:
        what = " and ".join(f"{kind}s" for kind in kinds)
        parts.append(Flagged(f"The {what} have unequal numbers of people with all their trials."))
    header = [
        "Participant",
        " and ".join(kinds).capitalize(),
        "Session",
        "Trials",
        "Gaze loss",
        "Latency (ms)",
    ]
    parts.append(
        Table(
            "Each participant. Gaze loss is the share of the running time without a usable gaze "
            "point, and latency the 95th percentile from a step to the decision, both in her worst "
            "trial that counts. Lost hints passed the gate and never appeared.",
            [*header, "Pauses", "Paused (s)", "Crashes", "Lost hints"],
            [
                _person(row, kinds, runs[runs["participant"] == row["participant"]])
                for row in records(people)
            ],
            words=3,
        )
    )
    if study.form.watching:
        parts[-1] = _only(parts[-1], "Each participant.")
    if len(notes := tables["notes"]):
        rows = notes.drop(columns="group").to_numpy().tolist()
        parts.append(
            Table("Notes, skips and exclusions.", ["Participant", "Kind", "Stage", "Text"], rows, 4)
        )
    return Section("Data quality", parts)


def _only(table: Any, caption: str) -> Table:
    """Without the columns that are empty, as those of gaze and hints are in FetchFruit."""
    kept = [i for i, _ in enumerate(table.header) if any(row[i] != MISSING for row in table.rows)]
    header, *rows = ([row[i] for i in kept] for row in (table.header, *table.rows))
    return Table(caption, header, rows, table.words)


def _left_out(study: Collected) -> Iterator[Part]:
    tables = study.tables
    runs, people = study.labelled(tables["runs"]), tables["participants"]
    if whom := ", ".join(people[people["played"]]["participant"]):
        yield Flagged(
            f"Played with --play, and in no result: {whom}. If one was a real participant, "
            "say so with 'tomcom study include'."
        )
    if study.mouse:
        yield Flagged(
            "Recorded with --play by a tomcom that did not mark try-outs, and counted: "
            f"{', '.join(study.mouse)}. To drop a try-out, use 'tomcom study exclude'."
        )
    for session in study.folder.sessions:
        if exclusion := session.exclusion():
            yield Flagged(f"All of {session.pseudonym} is excluded: {exclusion.reason}")
    if answers := len(tables["answers_left_out"]):
        yield Flagged(f"Answers about rounds or sessions that do not count, left out: {answers}.")
    if len(lost := runs[(runs["period"] > 0) & runs["status"].isin([SKIPPED, ENDED, EXCLUDED])]):
        rows = lost[["run", "condition", "status", "reason"]].to_numpy().tolist()
        header = ["Trial", "Condition", "End", "Reason"]
        yield Table("Trials that the experimenter took out.", header, rows, words=4)


def _dependence(study: Collected) -> Iterator[Part]:
    """What makes one trial depend on another."""
    sessions = [each for each in study.folder.sessions if not each.left_out]
    carried = {s.carry for s in sessions if s.trials and previous_trials(s, s.trials[-1].stage)}
    if "condition" in carried:
        yield "What tomcom learnt of a person carried into her next trial of the same condition."
    if "all" in carried:
        yield Flagged(
            "What tomcom learnt of a person carried into all her later trials, so her hints in one "
            "condition depend on the conditions that came before it."
        )
    if whom := ", ".join(each.pseudonym for each in sessions if had_learnt_priors(each)):
        yield Flagged(
            f"The priors were learnt from earlier participants for {whom}. So the participants "
            "are not independent, and later ones met a better informed assistant. The intervals "
            "and tests below take them to be independent, and may be too sure."
        )


def _marked(text: object, bad: bool) -> object:
    return Flagged(str(text)) if bad else text


def _status(row: Any) -> str:
    return f"{row['status']}{', played' if row['played'] else ''}"


def _person(person: Any, kinds: list[str], runs: Any) -> list[object]:
    scored = runs[runs["period"] > 0]
    counted = runs[runs["counted"]]
    loss, latency = (counted[name].astype(float).max() for name in ("gaze_loss", "latency_p95"))
    done, planned = person["trials"], person["planned_trials"]
    crashes = int(scored["crashes"].sum())
    lost = scored["hints_lost"].astype(float).sum(min_count=1)
    return [
        person["participant"],
        ": ".join(person[kind] for kind in kinds),
        _marked(_status(person), person["status"] != "complete" or person["played"]),
        _marked(f"{done} of {planned}", done < planned),
        _marked(rounded(loss, ".0%"), loss > MUCH_GAZE_LOSS),
        _marked(rounded(1000 * latency, ".0f"), latency > SLOW_SECONDS),
        int(scored["pauses"].sum()),
        rounded(scored["pause_seconds"].sum(), ".0f"),
        _marked(crashes, crashes > 0),
        _marked(rounded(lost, ".0f"), lost > 0),
    ]


def trials_section(study: Collected) -> Section:
    def name(run: str) -> object:
        page = f"participants/{run}/{TIMELINE}"
        return Link(run, page) if (study.folder.path / page).exists() else run

    runs = study.labelled(study.tables["runs"])
    rows = [
        [
            *(name(row["run"]), row["condition"], _marked(_status(row), not row["counted"])),
            *(rounded(row[each], ".0f") for each in ("seconds", "actions", "errors", "hints")),
            *(rounded(row["reward"], ".1f"), rounded(row["gaze_loss"], ".0%")),
        ]
        for row in records(runs[runs["period"] > 0])
    ]
    header = ["Trial", "Condition", "End", "Seconds", "Actions", "Errors", "Hints", "Net reward"]
    how = "After 'tomcom study timeline DIR', the next report links a page for each trial."
    table = Table("Without practice.", [*header, "Gaze loss"], rows, 3)
    parts: list[Part] = [_only(table, table.caption)] if study.form.watching else [how, table]
    return Section("Each trial", parts)
