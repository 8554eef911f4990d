"""How often the planner, deciding silently, spoke when the wizard did."""

from collections.abc import Iterator
from typing import NamedTuple

from tomcom_ros.core.records import HELPER
from tomcom_study.analysis.evaluation.analysis import Analysis
from tomcom_study.analysis.evaluation.roc import in_turns

WINDOWS = range(6)
USUAL_WINDOW = 2
ANY = "any hint"
MATCHES = (ANY, "same hint")


class Agreement(NamedTuple):
    window: int
    match: str
    wizard_messages: int
    planner_messages: int
    matched: int
    by_chance: float  # the expected matches, had the wizard spoken at random turns


def agreements(run: Analysis) -> Iterator[Agreement]:
    presses = run.presses
    wizard = in_turns(presses, ((h.step, h.hint) for h in run.hints if h.source != HELPER))
    planner, turns = in_turns(presses, run.planned), range(len(presses) + 1)
    for match in MATCHES:
        for window in WINDOWS:
            matched, by_chance = 0, 0.0
            for turn, hint in wizard:
                spoke = [at for at, name in planner if match == ANY or name == hint]
                near = {at + by for at in spoke for by in range(-window, window + 1)}
                matched += turn in near
                by_chance += len(near.intersection(turns)) / len(turns)
            yield Agreement(window, match, len(wizard), len(planner), matched, by_chance)
