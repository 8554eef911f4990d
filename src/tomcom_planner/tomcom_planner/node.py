"""The planner node: one decision for each evidence, from the belief that was inferred from it."""

from dataclasses import replace
from pathlib import Path
from time import perf_counter

from tomcom_inference import Situation
from tomcom_planner.belief_node import BeliefListener
from tomcom_planner.chain import uses_plugin, warm_up_assistant
from tomcom_planner.planner import Planner
from tomcom_planner.policies.interface import silence
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.node.links import SITUATIONS, Links
from tomcom_ros.node.parameters import ParameterNode
from tomcom_ros.node.process import run_alone
from tomcom_ros.plugins.registry import cause_of
from tomcom_tasks import parse_task


class PlannerNode(ParameterNode):
    def __init__(self, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__("planner", folder, links)
        self._task = task = parse_task(self.run.task)
        self._warm: set[str] = set()
        self.prepare(self.settings)
        self.prepare(self.wanted)
        self._planner = Planner(task, self.settings)
        self._journal = Journal(self.folder, topics.DECISIONS)
        self._decided = len(self._journal.read_new())
        self._publish = self.publisher(topics.DECISIONS, topics.HINT_REQUESTS, topics.ACTION_STATES)
        if "inference" in self.links.nodes:
            self.receive_directly(SITUATIONS, self._on_situation)
        else:
            BeliefListener(self, task, self._decide)

    def prepare(self, wanted: Parameters) -> None:
        """A rehearsal refuses an unknown policy, and compiles a known one before a press does."""
        if wanted.policy not in self._warm:
            warm_up_assistant(self._task, wanted)
            self._warm.add(wanted.policy)
        self.links.call_first = not uses_plugin(wanted)

    def _on_situation(self, situation: Situation) -> None:
        self._decide(situation)
        self.raise_alarm(situation.failure)

    def _decide(self, situation: Situation) -> None:
        """After a restart, earlier situations only bring the policy up to date."""
        began, planner, evidence = perf_counter(), self._planner, situation.evidence
        try:
            decision = planner.decide(situation)
            request = planner.request(situation, decision) if decision.hint else None
        except Exception as error:  # whatever it is, the trial is worth more than a hint
            failure, policy = f"The planner failed. {cause_of(error)}", planner.parameters.policy
            self.raise_alarm(failure)
            number, step, request = evidence.number, evidence.step, None
            decision = replace(silence(failure), number=number, step=step, policy=policy)
        if evidence.number >= self._decided:
            decision = replace(decision, stamp=self.now())
            self._journal.append(decision, then=lambda it: planner.report(it, self._publish))
            if request:
                self._publish(topics.HINT_REQUESTS, replace(request, stamp=decision.stamp))
            self.details["evidence"] = evidence.number
            self.details["planning time (ms)"] = round(1000 * (perf_counter() - began), 1)
        self.raise_alarm(planner.failure)


def main() -> None:
    run_alone(PlannerNode)


if __name__ == "__main__":
    main()
