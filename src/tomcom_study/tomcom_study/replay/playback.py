"""Deciding again on a recording that arrives as messages: looped, rewound or begun too late."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tomcom_inference.belief.warm_up import starting
from tomcom_planner import Assistant
from tomcom_planner.assistant import ORACLE, POLICIES, warm_up_assistant
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Awareness, Belief, Decision, Evidence, Run
from tomcom_ros.plugins.registry import find_plugin
from tomcom_study.recording.reader import check_format, recorded_parameters
from tomcom_study.replay.source import choice, without_changes
from tomcom_tasks import World, parse_task

CURE = "Play the bag from its start, with --delay 3 so that this node has time to connect."


@dataclass(frozen=True)
class Outcome:
    evidence: Evidence
    belief: Belief
    awareness: Awareness
    decision: Decision


class Playback:
    """Takes a bag's messages in any order between topics. `problem` says why nothing comes out.

    Each evidence is decided once. When it comes again, its outcome is given again.
    """

    def __init__(self, changes: Mapping[str, str]) -> None:
        policies = {name: make for name, make in POLICIES.items() if name != ORACLE}
        find_plugin("policy", Parameters().changed(changes).policy, policies)
        if "gaze_width" in changes:
            raise InputError(
                "Another gaze_width needs the raw gaze pooled again. "
                "Use `tomcom replay BAG --set gaze_width=...`."
            )
        self.problem = ""
        self._changes = changes
        self._run: Run | None = None
        self._assistant: Assistant | None = None
        self._start: Evidence | None = None
        self._outcomes: list[Outcome] = []
        self._recorded: dict[int, str] = {}
        self._early: list[Evidence] = []  # it has overtaken its run

    def counts(self) -> dict[str, int]:
        same = [
            choice(each.decision) == self._recorded[number]
            for number, each in enumerate(self._outcomes)
            if number in self._recorded
        ]
        return {
            "decisions": len(self._outcomes),
            "compared": len(same),
            "differences": same.count(False),
        }

    def add_run(self, run: Run) -> list[Outcome]:
        if run == self._run:
            return []
        if self._run is not None:
            self._recorded = {}
        early, self._early = self._early, []
        self._run, self._assistant, self._outcomes, self.problem = run, None, [], ""
        try:
            check_format(run, "The bag")
            task = parse_task(run.task, "The bag's task")
            recorded = recorded_parameters(run, "The bag")
            parameters = recorded.changed(self._changes)
            self._start = starting(World(task, recorded.seed), run.stamp)
            warm_up_assistant(task, parameters)
            self._assistant = Assistant(task, parameters)
        except InputError as error:
            self.problem = str(error)
        return [outcome for evidence in early for outcome in self.add_evidence(evidence)]

    def add_decision(self, recorded: Decision) -> None:
        self._recorded[recorded.number] = choice(recorded)

    def _same(self, known: Evidence, new: Evidence) -> bool:
        return known == (replace(new, stamp=known.stamp) if known is self._start else new)

    def add_evidence(self, evidence: Evidence) -> list[Outcome]:
        number, outcomes = evidence.number, self._outcomes
        if number == 0:
            self._early = []
        elif number == 1 and not outcomes and self._assistant and self._start:
            # `ros2 bag record` connects too late for evidence 0, which follows from the run.
            return self.add_evidence(self._start) + self.add_evidence(evidence)
        foreign = number < len(outcomes) and not self._same(outcomes[number].evidence, evidence)
        if self._run is None or self._early or foreign:
            self._early.append(evidence)
            # At the start, either topic may be the first to arrive.
            if number > 0:
                self.problem = f"Evidence is playing, but its topic 'run' has not come. {CURE}"
            return []
        if self._assistant is None:
            return []
        if number > len(outcomes):
            self.problem = (
                f"Evidence {len(outcomes)} was skipped, and all later beliefs rest on it. {CURE}"
                if outcomes
                else f"Playback began in the middle, or its beginning was missed. {CURE}"
            )
            return []
        if number == len(outcomes):
            try:
                situation, decision = self._assistant.update(
                    without_changes(evidence, self._changes)
                )
            except InputError as error:
                self._assistant, self.problem = None, f"Evidence {number}: {error}"
                return []
            outcomes.append(Outcome(evidence, situation.belief(), situation.awareness(), decision))
        self.problem = ""
        return [outcomes[number]]
