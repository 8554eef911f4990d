"""A walk as evidence, and the chances that were given to each of its moves."""

from collections.abc import Iterable
from math import log

from mazes.data import MOVES, Trial
from tomcom_inference import Situation, evidence_of
from tomcom_ros import Evidence, Press
from tomcom_tasks import Task


def walk_evidence(task: Task, trial: Trial) -> list[Evidence]:
    """The start, and one for each move. She saw no hint, so none counts as shown."""
    presses = (Press(actor="human", action=move) for move in trial.moves)
    return evidence_of(task, task.parameters, presses)


def next_move(situation: Situation) -> list[float]:
    """On the goal she may also use the exit; the question is where she goes if she moves."""
    chances = situation.prediction[[situation.task.action_number("human", move) for move in MOVES]]
    return [float(each) for each in chances / chances.sum()]


def nats(trial: Trial, predictions: Iterable[list[float]]) -> float:
    pairs = zip(predictions, trial.moves, strict=True)
    return -sum(log(chances[list(MOVES).index(move)]) for chances, move in pairs)
