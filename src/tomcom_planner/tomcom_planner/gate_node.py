"""The gate node, the only publisher of `hints`."""

from dataclasses import replace
from pathlib import Path

from tomcom_planner.gate.gate import Gate
from tomcom_planner.gate.hints import possible_hints, price
from tomcom_ros.core import topics
from tomcom_ros.core.changes import change_journal
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import EVERYTHING, OFFER, Hint, TaskState
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks import parse_task

LONGEST_SECONDS = 600


class GateNode(RunNode):
    def __init__(self, folder: Path | None = None) -> None:
        super().__init__("gate", folder)
        self._task = task = parse_task(self.run.task)
        self._possible = possible_hints(task)
        self._gate = Gate(task, self.settings)
        self._step, self._state = 0, task.start
        self._changes, self._present = change_journal(self.folder), self.settings
        self._price(EVERYTHING)  # loads the compiled code now, and not at the first hint
        self._shown = Journal(self.folder, topics.HINTS_SHOWN)
        for hint in self._shown.read_new():
            self._gate.passed(hint, hint.stamp)
        self._send = self.sender(topics.HINTS)
        self._send_dropped = self.sender(topics.HINTS_DROPPED)
        self.listen(topics.ANSWERS, lambda _: self._gate.offer_ended())
        self.listen(topics.STATE, self._on_state)
        self.listen(topics.HINT_REQUESTS, self._on_request)
        self.listen(topics.HINTS_SHOWN, self._shown.append)
        self.listen(topics.HINTS_DROPPED, self._gate.withdraw)

    def _on_state(self, state: TaskState) -> None:
        self._step, self._state = state.step, self._task.encode(state.values)

    def _price(self, name: str) -> float:
        changes = {change.key: change.value for change in self._changes.read_new()}
        self._present = self._present.changed(changes)
        return price(self._task, name, self._state, self._present)

    def _on_request(self, hint: Hint) -> None:
        now = self.now()
        if self.paused:
            refusal = "The run is paused."
        elif (hint.name, hint.action) not in self._possible:
            refusal = "The task has no such hint."
        elif hint.name == OFFER and not self.settings.offers:
            refusal = "The parameter offers is off."
        elif not 0 < hint.seconds <= LONGEST_SECONDS:
            refusal = f"Its seconds must be above 0 and at most {LONGEST_SECONDS}."
        else:
            refusal = self._gate.submit(hint, self._step, now)
        if refusal:
            self._send_dropped(replace(hint, stamp=now, reason=refusal))
        else:
            self._send(replace(hint, stamp=now, cost=self._price(hint.name)))


def main() -> None:
    run_alone(GateNode)


if __name__ == "__main__":
    main()
