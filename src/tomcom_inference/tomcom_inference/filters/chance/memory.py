"""The bank for the button task. Each hypothesis says which parts of the truth she knows.

It also says how many presses she retains from the graph, so her own memory is learnt.
"""

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Observation, Posterior
from tomcom_inference.filters.weights import condition_on, point_masses, prune
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.families.buttons.family import VIEWS
from tomcom_tasks.families.buttons.task import (
    EPISODE,
    EXITS,
    MOVE,
    NODE,
    PHASE,
    RUN,
    START,
    UNKNOWN,
    VIEW,
    SequenceTask,
)
from tomcom_tasks.model.arrays import Floats, States

OTHER_MEMORY = 0.5  # each press more or less than the task's `memory` is this much less likely
TAKES_IN = 0.95  # chance that she holds a view long enough
LOSES_TRACK = 0.03  # chance at each step that she no longer knows the node
FORGETS = 0.03  # and the same for the graph


class MemoryBank:
    """A row of `_rows` is a state with `UNKNOWN` in places, followed by her memory."""

    def __init__(self, model: HumanModel, task: SequenceTask, start: States) -> None:
        self._model, self._task = model, task
        memories = np.arange(1, task.settings.length + 1)
        self._rows = np.column_stack([np.tile(start, (len(memories), 1)), memories])
        self._weights: Floats = np.asarray(OTHER_MEMORY ** abs(memories - task.settings.memory))
        self._begin_episode(start)

    def update(self, seen: Observation) -> Posterior:
        task, model = self._task, self._model
        for hint in seen.hints:
            rows = self._rows
            for view in VIEWS:
                rows = self._after_view(rows, view, seen.before)
            self._predict(rows, hint.chance)
        surprise = 0.0
        if seen.choice != NOTHING:
            likelihood = model.likelihood(model.terms(self._states()), seen)
            self._weights, surprise = condition_on(self._weights, likelihood)
        moved = seen.press != NOTHING or seen.after[NODE] != seen.before[NODE]
        if seen.after[EPISODE] != seen.before[EPISODE]:
            self._begin_episode(seen.after)
        elif seen.press != NOTHING and seen.after[VIEW]:
            view = list(VIEWS)[seen.after[VIEW] - 1]
            self._predict(self._after_view(self._rows, view, seen.after), TAKES_IN)
        elif seen.before[PHASE] == RUN and moved:
            self._predict_move(seen)
        self._rows[:, np.flatnonzero(task.known)] = seen.after[task.known]
        return self._posterior(surprise)

    def _states(self) -> States:
        return self._rows[:, :-1].astype(np.int16)

    def _predict(self, rows: States, chance: float) -> None:
        """With this chance each hypothesis becomes its row of `rows`. Equal ones merge."""
        rows, targets = np.unique(np.vstack([rows, self._rows]), axis=0, return_inverse=True)
        weights = np.bincount(targets.ravel(), np.kron([chance, 1 - chance], self._weights))
        kept, self._weights = prune(weights, self._model.parameters.hypotheses)
        self._rows = rows[kept]

    def _begin_episode(self, truth: States) -> None:
        rows = self._rows.copy()
        rows[:, :-1], rows[:, MOVE] = truth, UNKNOWN
        self._predict(self._after_view(rows, "graph", truth), 1.0)

    def _after_view(self, rows: States, view: str, truth: States) -> States:
        rows, here = rows.copy(), truth[NODE] - START
        if view == "robot":
            rows[:, MOVE] = truth[MOVE]
        elif view == "node":
            rows[:, NODE], rows[:, EXITS + here] = truth[NODE], truth[EXITS + here]
        else:
            # She can count the presses, so she knows the layer even if not the node.
            ahead = self._task.layers - self._task.layers[here]
            retained = (ahead >= 0) & (ahead < rows[:, -1:])
            rows[:, EXITS:-1] = np.where(retained, truth[EXITS:], UNKNOWN)
        return rows

    def _predict_move(self, seen: Observation) -> None:
        """A colour was pressed. She keeps track if she knew where it would lead."""
        task, rows = self._task, self._rows.copy()
        exits = task.exit(self._states())
        guessed = task.forks[exits] & (rows[:, MOVE] == UNKNOWN) & (seen.press == NOTHING)
        rows[:, NODE] = np.where((exits == UNKNOWN) | guessed, UNKNOWN, seen.after[NODE])
        if seen.after[NODE] != seen.before[NODE]:
            rows[:, MOVE] = UNKNOWN
        rows[:, EXITS:-1][:, task.layers < task.layers[seen.after[NODE] - START]] = UNKNOWN
        self._predict(rows, 1.0)
        for columns, chance in ((slice(NODE, NODE + 1), LOSES_TRACK), (slice(EXITS, -1), FORGETS)):
            rows = self._rows.copy()
            rows[:, columns] = UNKNOWN
            self._predict(rows, chance)

    def _posterior(self, surprise: float) -> Posterior:
        offsets, states = self._task.offsets, self._states()
        weights = np.repeat(self._weights, states.shape[1])
        mean = np.bincount((offsets[:-1] + states).ravel(), weights, offsets[-1])
        heaviest, kept = prune(self._weights, self._model.parameters.samples)
        shares = point_masses(len(kept))
        return Posterior(kept, shares, states[heaviest], mean.astype(float), surprise)
