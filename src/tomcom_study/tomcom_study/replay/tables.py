"""What was inferred after each evidence of a run, as tidy tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tomcom_inference import Situation
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import HUMAN, SOMETHING_ELSE
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import Floats

ASPECT_COLUMNS = ("truth", "matters", "right", "wrong", "unsure")


class InferenceTables:
    """Give it every situation of a run, in order."""

    def __init__(self, task: Task, start_time: float = 0.0) -> None:
        """`start_time` is the time of the first evidence, in seconds."""
        self._task, self._start_time = task, start_time
        self._start: int | None = None
        self._evidence: list[tuple[int, float, int, str, str]] = []
        self._moments: list[tuple[int, float]] = []  # those at which the filter answered
        self._beliefs: list[Floats] = []
        self._predictions: list[Floats] = []
        self._aspects: dict[str, list[Any]] = {name: [] for name in ASPECT_COLUMNS}

    def add(self, situation: Situation, stamp: int) -> None:
        """`stamp` is the evidence's, on a clock that was never set."""
        evidence = situation.evidence
        self._start = stamp if self._start is None else self._start
        moment = evidence.number, round(self._start_time + (stamp - self._start) / NANOSECONDS, 6)
        self._evidence.append((*moment, evidence.step, evidence.actor, evidence.action))
        if situation.failure:
            return
        self._moments.append(moment)
        unlisted = np.where(situation.unlisted > 0, situation.unlisted, np.nan)
        self._beliefs.append(np.insert(situation.posterior.mean, self._task.offsets[1:], unlisted))
        self._predictions.append(situation.prediction)
        task, truth, unsure = self._task, situation.truth, situation.unsure
        right = np.array([situation.holds(j)[value] for j, value in enumerate(truth.tolist())])
        row = (
            task.decode(truth),
            situation.matters,
            right,
            np.maximum(1 - right - unsure, 0),
            unsure,
        )
        for column, cells in zip(self._aspects.values(), row, strict=True):
            column.append(cells)

    def tables(self) -> dict[str, pd.DataFrame]:
        task = self._task
        values = [(a, value) for a in task.aspects for value in (*a.values, SOMETHING_ELSE)]
        beliefs = self._long(
            pd.DataFrame([(a.name, value) for a, value in values], columns=["aspect", "value"]),
            probability=self._beliefs,
        )
        hidden = [aspect.name for aspect in task.aspects if not aspect.known]
        names = pd.DataFrame({"aspect": [aspect.name for aspect in task.aspects]})
        aspects = self._long(names, **self._aspects)
        actions = pd.DataFrame({"action": [task.actions[a].name for a in task.actions_of(HUMAN)]})
        return {
            # With a column `actor`, it would be taken for an action log.
            "evidence": pd.DataFrame(
                self._evidence, columns=["number", "time", "step", "who", "action"]
            ),
            "beliefs": beliefs[beliefs["aspect"].isin(hidden)].dropna().reset_index(drop=True),
            "aspects": aspects[aspects["aspect"].isin(hidden)].reset_index(drop=True),
            "predictions": self._long(actions, probability=self._predictions),
        }

    def _long(self, keys: pd.DataFrame, **columns: Sequence[Any]) -> pd.DataFrame:
        """A row for each moment and each row of `keys`. Each column is given as [moment, key]."""
        moments = pd.DataFrame(self._moments, columns=["number", "time"])
        flat = {name: np.ravel(rows) for name, rows in columns.items()}
        return moments.merge(keys, how="cross").assign(**flat)
