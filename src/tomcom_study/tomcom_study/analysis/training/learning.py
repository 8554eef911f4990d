"""Learning a table from simulated people, or from past runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tomcom_inference import Observation, Posterior, Tracker
from tomcom_inference.human.model import HumanModel
from tomcom_planner.gate.hints import make_hint
from tomcom_planner.policies.learning.learner import Learner, Schedule, Table
from tomcom_planner.policies.learning.policy import TablePolicy, live_policy
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.seeds import Stream, generator
from tomcom_sim import Outcome
from tomcom_sim.episode.loop import Episode
from tomcom_study.replay.source import Source
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import States

FIRST_EXPLORATION, LAST_EXPLORATION = 0.3, 0.02


class NoFilter:
    """The learned policy reads no belief, so inferring one would only take time."""

    def __init__(self, model: HumanModel, start: States) -> None:
        mean = np.zeros(model.task.offsets[-1])
        self._posterior = Posterior(np.ones(1), np.ones((1, 1)), start[None], mean, 0.0)

    def update(self, seen: Observation) -> Posterior:
        return self._posterior


@dataclass(frozen=True)
class Progress:
    """One episode of training."""

    participant: str
    exploration: float
    outcome: Outcome
    unassisted: Outcome | None  # of the same episode


def train(
    table: Table,
    task: Task,
    parameters: Parameters,
    participants: Sequence[str],
    episodes: int,
    *,
    compare: bool = True,
) -> Iterator[Progress]:
    """Changes `table` episode by episode, while the participants take turns.

    Its seeds differ from all that `simulate` uses. `compare` also plays each without hints.
    """
    decay = 1 - (LAST_EXPLORATION / FIRST_EXPLORATION) ** (1 / max(episodes - 1, 1))
    schedule, learner = Schedule(FIRST_EXPLORATION, decay), Learner(rate=None)
    silent = parameters.changed({"policy": "none", "speaker": "policy", "offers": False})
    for i in range(episodes):
        seed = int(generator(parameters.seed, Stream.TRAINING, i).integers(2**63 - 1))
        own, who = silent.changed({"seed": seed}), participants[i % len(participants)]
        exploration = schedule.exploration(i)
        outcome = _play(TablePolicy(table, learner, exploration), task, own, who)
        unassisted = Episode(task, own, who).run() if compare else None
        yield Progress(who, exploration, outcome, unassisted)


def _play(policy: TablePolicy, task: Task, parameters: Parameters, participant: str) -> Outcome:
    episode = Episode(task, parameters, participant)
    tracker = Tracker(task, parameters, make_filter=NoFilter)
    for evidence in episode.evidence():
        situation = tracker.update(evidence)
        policy.observe(situation)
        if name := policy.choose(situation, parameters.hint_cost).hint:
            hint = make_hint(task, name, "", situation.truth, parameters)
            episode.submit(replace(hint, id=f"table-{evidence.number}", step=evidence.step))
    return episode.outcome


def train_on_run(table: Table, source: Source) -> None:
    """Changes `table` as the run would have, at its learning_rate."""
    policy = live_policy(table, source.parameters)
    tracker = Tracker(source.task, source.parameters, make_filter=NoFilter)
    for evidence in source.evidence:
        policy.observe(tracker.update(evidence))
