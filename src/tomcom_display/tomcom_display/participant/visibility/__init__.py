"""What of a task may reach the participant's page. Each family's screen has a visibility."""

from tomcom_display.participant.visibility.cards import Visibility
from tomcom_display.participant.visibility.grid import GridVisibility
from tomcom_display.participant.visibility.kitchen import KitchenVisibility
from tomcom_display.participant.visibility.sequence import SequenceVisibility
from tomcom_tasks.families.buttons.task import SequenceTask
from tomcom_tasks.model.task import Task


def visibility_of(task: Task, *, play: bool) -> Visibility:
    if isinstance(task, SequenceTask):
        return SequenceVisibility(task, play=play)
    if "doors_seen_from" in task.view:
        return GridVisibility(task)
    return KitchenVisibility(task) if "dishes" in task.view else Visibility(task)
