"""What the world is: task files, rules, solvers, the robot's optimal moves and the task node."""

from tomcom_tasks.loading import load_task, parse_task
from tomcom_tasks.solver import solve
from tomcom_tasks.task import Task
from tomcom_tasks.world import World

__all__ = ["Task", "World", "load_task", "parse_task", "solve"]
