"""The tables and the report's section on offers of help."""

from collections.abc import Mapping

import pandas as pd

from tomcom_ros.core.records import ACCEPTED, DECLINED, IGNORED, OVERTAKEN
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
from tomcom_study.analysis.study_results.methods.reading import DueState, Methods, Offer

PER_TRIAL = {
    "offers": Measure("offers per trial", "offers", ".1f"),
    "unwanted_offers": Measure("unwanted offers per trial", "unwanted", ".1f"),
    "help_accepted": Measure("accepted offers per trial", "accepted", ".1f"),
}
PER_OFFER = {
    "acceptance": Measure("share of offers accepted", "accepted"),
    "seconds_to_answer": Measure("seconds to answer an offer", "answer_seconds", ".1f"),
}
MEASURES = PER_TRIAL | PER_OFFER
ANSWERS = [ACCEPTED, DECLINED, IGNORED, OVERTAKEN]
ABOUT = (
    "After Görür and colleagues (2017), whose robot offers only help that is needed and "
    "wanted. An offer is unwanted if she declined it or let it lapse. It is overtaken if she "
    "got on by herself, or the trial paused or ended. Trials without offers switched on have no "
    "value here."
)
SIMULATED = "Simulated people answer by a fixed rule. These figures only try out the study."


def tables(study: Collected, trials: Mapping[str, Methods]) -> Tables:
    rows = ((run, *row) for run, each in trials.items() for row in each.offers or ())
    offers = placed(study, rows, list(Offer._fields))
    due = ((run, *row) for run, each in trials.items() for row in each.states or ())
    states = placed(study, due, list(DueState._fields))
    answer = offers["answer"]
    each = offers.assign(offers=1, accepted=answer == ACCEPTED, unwanted=answer.isin(ANSWERS[1:3]))
    offering = pd.Index(
        [run for run, read in trials.items() if read.offers is not None], name="run"
    )
    counts = each.groupby("run")[["offers", "accepted", "unwanted"]].sum()
    counts = counts.reindex(offering, fill_value=0).reset_index()
    measures = pd.concat([pooled(study, counts, PER_TRIAL), pooled(study, each, PER_OFFER)])
    return {"offers": offers, "action_states": states, "measures": measures}


def section(study: Collected) -> Section:
    offers = study.tables["offers"]
    parts: list[Part] = [ABOUT, *[Flagged(SIMULATED)] * study.folder.simulated]
    parts += measure_parts(study, MEASURES)
    counted = compared(study, offers[offers["counted"]])
    rows = [
        [cell, state, *(int((own["answer"] == kind).sum()) for kind in ANSWERS)]
        for (cell, state), own in counted.groupby(["cell", "state"], observed=True)
    ]
    if rows:
        caption = "Her answers, by the state of her step that tomcom estimated when it offered."
        header = ["Condition", "Estimated state", *(each.capitalize() for each in ANSWERS)]
        parts.append(Table(caption, header, rows, words=2))
    return Section("Offers of help", parts)
