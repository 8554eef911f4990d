"""What the world is: task files, rules, solvers, the robot's optimal moves and the task node."""

from tomcom_tasks.format.loading import load_task, parse_task
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.world import World
from tomcom_tasks.solvers.general import solve

__all__ = ["Task", "World", "load_task", "parse_task", "solve"]
