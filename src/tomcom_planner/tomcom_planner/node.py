"""The planner node: one decision for each evidence.

It runs the filter itself instead of reading `belief`. Being seeded, both agree, and so the planner
neither waits for the inference node nor needs more than the evidence to catch up.
"""

from dataclasses import replace
from pathlib import Path
from time import perf_counter

from tomcom_planner.assistant import Assistant, warm_up_assistant
from tomcom_planner.policies.guarded import silence
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Decision, Evidence, Hint
from tomcom_ros.node.parameters import ParameterNode
from tomcom_ros.node.process import run_alone
from tomcom_ros.plugins.registry import cause_of
from tomcom_tasks import parse_task


class PlannerNode(ParameterNode):
    def __init__(self, folder: Path | None = None) -> None:
        super().__init__("planner", folder)
        self._task = task = parse_task(self.run.task)
        self._warm: set[str] = set()
        self.prepare(self.settings)
        self.prepare(self.wanted)
        self._assistant = Assistant(task, self.settings)
        self._journal = Journal(self.folder, topics.DECISIONS)
        self._decided = len(self._journal.read_new())
        self._send_decision = self.sender(topics.DECISIONS)
        self._send_request = self.sender(topics.HINT_REQUESTS)
        self.follow(topics.EVIDENCE, lambda evidence: evidence.number, 0, self._on_evidence)

    def prepare(self, wanted: Parameters) -> None:
        """A rehearsal refuses an unknown policy, and compiles a known one before a press does."""
        if wanted.policy not in self._warm:
            warm_up_assistant(self._task, wanted)
            self._warm.add(wanted.policy)

    def _on_evidence(self, evidence: Evidence) -> None:
        began = perf_counter()
        decision, request = self._decide(evidence)
        if evidence.number < self._decided:
            return
        decision = replace(decision, stamp=self.now())
        self._journal.append(decision)
        self._send_decision(decision)
        if request:
            self._send_request(replace(request, stamp=decision.stamp))
        self.details["evidence"] = evidence.number
        self.details["planning time (ms)"] = round(1000 * (perf_counter() - began), 1)

    def _decide(self, evidence: Evidence) -> tuple[Decision, Hint | None]:
        assistant = self._assistant
        try:
            situation, decision = assistant.update(evidence)
            self.raise_alarm(assistant.failure)
            return decision, assistant.request(situation, decision) if decision.hint else None
        except Exception as error:  # whatever it is, the trial is worth more than a hint
            failure, policy = f"The planner failed. {cause_of(error)}", assistant.parameters.policy
            self.complain(self.problem or failure)
            number, step = evidence.number, evidence.step
            return replace(silence(failure), number=number, step=step, policy=policy), None


def main() -> None:
    run_alone(PlannerNode)


if __name__ == "__main__":
    main()
