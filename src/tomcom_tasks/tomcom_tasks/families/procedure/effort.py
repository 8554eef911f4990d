"""Refusing, as it loads, a procedure whose search for handovers would keep a press waiting."""

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.families.procedure.handovers import fewest_handovers, new_search
from tomcom_tasks.families.procedure.structure import Procedure
from tomcom_tasks.families.procedure.tables import tool_use_of
from tomcom_tasks.model.arrays import Ints

TRIALS = 256
MOST_NODES = 50_000  # in all trials together; about a tenth of a second
MOST_DONE, MOST_FALSE = 0.5, 0.2  # shares of the steps, and of the beliefs


def check_effort(procedure: Procedure) -> None:
    """Try seeded states in which any steps are done, any beliefs false, and the tools anywhere.

    The start alone would not do: an early step or a false belief opens more steps at once.
    """
    if not procedure.tools:
        return
    search, random = new_search(tool_use_of(procedure), MOST_NODES), np.random.default_rng(0)
    count, tools = len(procedure.steps), np.arange(len(procedure.tools))

    def some(share: float, sets: int) -> Ints:
        return (random.random((sets, count)) < share) @ (1 << np.arange(count))

    for disorder in np.linspace(0, 1, TRIALS):
        (done,) = some(MOST_DONE * disorder, 1)
        needless, *search.excused[:] = some(MOST_FALSE * disorder * random.random(), 1 + count)
        search.excused[:] |= needless
        hers, robots = (random.integers(3, size=len(tools)) == [[1], [2]]) @ (1 << tools)
        fewest_handovers(search, done, ~needless, hers, robots)
    if not search.nodes[0]:
        raise MistakeError(
            ("tools",),
            "The task is too large to solve: there are too many orders in which these tools "
            "could change hands. Share fewer tools, or order the steps that need them.",
        )
