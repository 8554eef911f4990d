"""A grid as a task. Its rules say everything but how it is drawn."""

from tomcom_tasks.model.task import Task


class GridTask(Task):
    screen = "grid"

    def sketch(self) -> str:
        return "\n".join(self.view["rows"])
