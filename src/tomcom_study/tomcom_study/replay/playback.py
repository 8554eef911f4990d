"""Deciding again on a recording that arrives as messages: looped, rewound or begun too late."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tomcom_planner.chain import Chain, warm_up_assistant
from tomcom_planner.planner import ORACLE, POLICIES
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Belief, Decision, Evidence, Run
from tomcom_ros.core.topics import Topic
from tomcom_ros.plugins.registry import find_plugin
from tomcom_study.recording.reader import check_format, recorded_parameters
from tomcom_study.replay.source import choice, replay_parameters, without_changes
from tomcom_tasks import World, parse_task

CURE = "Play the bag from its start, with --delay 3 so that this node has time to connect."


@dataclass(frozen=True)
class Outcome:
    evidence: Evidence
    decision: Decision
    published: dict[Topic[Any], Any]  # by the chain, in answer to the evidence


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
        self._chain: Chain | None = None
        self._published: dict[Topic[Any], Any] = {}
        # Of a run with the lab's own inference: its beliefs, and the evidence that waits for one.
        self._beliefs: dict[int, Belief] = {}
        self._waiting: deque[Evidence] = deque()
        self._infers = True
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
            self._recorded, self._beliefs = {}, {}
            self._waiting.clear()
        early, self._early = self._early, []
        self._run, self._chain, self._outcomes, self.problem = run, None, [], ""
        try:
            check_format(run, "The bag")
            task = parse_task(run.task, "The bag's task")
            recorded = recorded_parameters(run, "The bag")
            parameters = replay_parameters(recorded, self._changes)
            self._start = World(task, recorded.seed).first_evidence(run.stamp)
            warm_up_assistant(task, parameters)
            self._chain = Chain(task, parameters, self._published.__setitem__)
            self._infers = parameters.inference
        except InputError as error:
            self.problem = str(error)
        return [outcome for evidence in early for outcome in self.add_evidence(evidence)]

    def add_decision(self, recorded: Decision) -> None:
        self._recorded[recorded.number] = choice(recorded)

    def _same(self, known: Evidence, new: Evidence) -> bool:
        return known == (replace(new, stamp=known.stamp) if known is self._start else new)

    def add_belief(self, used: Belief) -> list[Outcome]:
        self._beliefs[used.number] = used
        return self._catch_up()

    def add_evidence(self, evidence: Evidence) -> list[Outcome]:
        self._waiting.append(evidence)
        return self._catch_up()

    def _catch_up(self) -> list[Outcome]:
        """A belief that the bag lacks is awaited only until a later one has come."""
        outcomes, latest = [], next(reversed(self._beliefs), -1)
        while self._waiting and (self._infers or self._waiting[0].number <= latest):
            outcomes += self._decide(self._waiting.popleft())
        return outcomes

    def _decide(self, evidence: Evidence) -> list[Outcome]:
        number, outcomes = evidence.number, self._outcomes
        if number == 0:
            self._early = []
        elif number == 1 and not outcomes and self._chain and self._start:
            # `ros2 bag record` connects too late for evidence 0, which follows from the run.
            return self._decide(self._start) + self._decide(evidence)
        foreign = number < len(outcomes) and not self._same(outcomes[number].evidence, evidence)
        if self._run is None or self._early or foreign:
            self._early.append(evidence)
            # At the start, either topic may be the first to arrive.
            if number > 0:
                self.problem = f"Evidence is playing, but its topic 'run' has not come. {CURE}"
            return []
        if self._chain is None:
            return []
        if number > len(outcomes):
            self.problem = (
                f"Evidence {len(outcomes)} was skipped, and all later beliefs rest on it. {CURE}"
                if outcomes
                else f"Playback began in the middle, or its beginning was missed. {CURE}"
            )
            return []
        if number == len(outcomes):
            self._published.clear()
            try:
                kept = without_changes(evidence, self._changes)
                decision = self._chain.update(kept, self._beliefs.get(number)).decision
            except InputError as error:
                self._chain, self.problem = None, f"Evidence {number}: {error}"
                return []
            outcomes.append(Outcome(evidence, decision, dict(self._published)))
        self.problem = ""
        return [outcomes[number]]
