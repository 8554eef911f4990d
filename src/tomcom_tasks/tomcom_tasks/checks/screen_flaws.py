"""Flaws of a task that show only on her screen."""

from collections.abc import Iterator

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_ros.files.document import MistakeError
from tomcom_tasks.checks.reachability import StateGraph
from tomcom_tasks.model.task import Task

MOST_STATES, MOST_VALUES = 500, 10  # that are tried for each hidden rule


def covered_regions(task: Task) -> Iterator[MistakeError]:
    above, below = task.screen_margins
    for region in task.regions:
        _, top, _, height = region.box
        if top < above or top + height > 1.001 - below:
            yield MistakeError(
                ("regions", region.name, "box"),
                "The title, hints or buttons will cover part of this. "
                f"Keep it between {above} and {1 - below:g} from the top.",
            )


def revealing_buttons(graph: StateGraph) -> Iterator[MistakeError]:
    """She would learn a rule from a button's light, and the human model would not know."""
    task, hers = graph.task, len(graph.task.actions_of(HUMAN))
    states = graph.states[:: 1 + len(graph.states) // MOST_STATES]
    states = states[~task.done(states)]
    lit = task.offered(states)[:, :hers]
    seen = {j for region in task.regions for j in region.aspects.tolist()}
    seen |= {j for s in task.senses if not s.shown and s.name != "done" for j in s.aspects.tolist()}
    for j, aspect in enumerate(task.aspects):
        if not aspect.fixed or j in seen or aspect.prior[task.start[j]] == 1:
            continue
        believed = states.copy()
        for value in np.flatnonzero(aspect.prior)[:MOST_VALUES]:
            believed[:, j] = value
            if (differs := (task.offered(believed)[:, :hers] != lit).any(axis=0)).any():
                yield MistakeError(
                    ("actions", task.actions[differs.argmax()].name),
                    f"Whether this button is lit gives '{aspect.name}' away. Test that in 'cases' "
                    "and end them with one that always fits, or add a sense with 'offered'.",
                )
                break
