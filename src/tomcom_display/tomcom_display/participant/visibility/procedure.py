"""A procedure: she sees how far each step is, and what visibly goes wrong or holds the robot up."""

from tomcom_display.participant.visibility.cards import Visibility
from tomcom_ros.core.records import HUMAN, Step
from tomcom_tasks.families.procedure.task import ProcedureTask


class ProcedureVisibility(Visibility):
    def __init__(self, task: ProcedureTask, *, play: bool) -> None:
        super().__init__(task, play=play)
        self.view, self._wording = task.view, task.wording
        self._before, self._remark = task.by_name(task.decode(task.start)), ""
        self._request_in = task.request
        self._request = task.request(task.start)

    def step(self, step: Step, *, past: bool) -> None:
        if step.actor == HUMAN:
            self._remark = self._wording.remark(self._before, step.action)
        self._before = self.task.by_name(step.state)
        self._request = self._request_in(self.task.encode(step.state))

    def subjects(self) -> dict[str, object]:
        return {"remark": " · ".join(filter(None, (self._remark, self._request)))}
