"""What of a task may reach the participant's page. Each family's screen has a curtain."""

from tomcom_display.participant.views.cards import Curtain
from tomcom_display.participant.views.grid import GridCurtain
from tomcom_display.participant.views.kitchen import KitchenCurtain
from tomcom_display.participant.views.sequence import SequenceCurtain
from tomcom_tasks.families.buttons.task import SequenceTask
from tomcom_tasks.model.task import Task


def curtain_of(task: Task, *, play: bool) -> Curtain:
    if isinstance(task, SequenceTask):
        return SequenceCurtain(task, play=play)
    if "doors_seen_from" in task.view:
        return GridCurtain(task)
    return KitchenCurtain(task) if "dishes" in task.view else Curtain(task)
