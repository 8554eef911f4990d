"""Solve the largest task and compile the kernels once, before parallel tests would each do so."""

from tomcom_planner.chain import warm_up_assistant
from tomcom_tasks import load_task

if __name__ == "__main__":
    # Between them they search to both depths, and use a procedure's own values.
    for name in ("sushi", "grid_world", "gearbox"):
        task = load_task(name)
        warm_up_assistant(task, task.parameters)
