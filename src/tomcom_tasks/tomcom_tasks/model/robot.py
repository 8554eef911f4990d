"""The robot's own task moves."""

from tomcom_ros.core.records import ROBOT
from tomcom_ros.core.seeds import Stream, generator
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.chance import ChanceTask
from tomcom_tasks.model.task import Task


def robot_move(task: Task, state: States, seed: int, step: int) -> str | None:
    """A uniform pick among its optimal moves, or None while it is the person's turn.

    The robot plans for a partner who knows everything, and does not coordinate with her.
    """
    if task.done(state[None])[0] or not len(best := task.best_actions(state, ROBOT)):
        return None
    if task.health.values_lost:  # any move would be a guess
        return None
    return task.actions[int(generator(seed, Stream.ROBOT, step).choice(best))].name


def robot_seconds(task: Task, move: str, seed: int, step: int, usual: float) -> float:
    """The time that the robot takes for the move that it began after this step."""
    if not isinstance(task, ChanceTask):
        return usual
    random = generator(seed, Stream.ROBOT_TIME, step)
    seconds = task.robot_seconds(task.action_number(ROBOT, move), random)
    return usual if seconds is None else seconds
