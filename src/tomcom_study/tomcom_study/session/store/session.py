"""One participant's folder: what she agreed to, how far she is, her trials and her answers."""

import time
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN
from tomcom_study.session.protocol.form import PRACTICE, Answer
from tomcom_study.session.protocol.plants import Plant, as_values, planted_task
from tomcom_study.session.protocol.probes import PlannedProbe, plan_probes
from tomcom_study.session.protocol.stages import Stage, asked, stages_of
from tomcom_study.session.protocol.study import Study, cell_name
from tomcom_study.session.store.clock import FINISHED, TrialClock
from tomcom_study.session.store.entries import Consented, Event, Settings, journal
from tomcom_study.session.store.ledger import ENDED, EXCLUDED, SKIPPED, Ledger, Standing
from tomcom_tasks import Task

PASSED, MISSED = "criterion met", "criterion missed"


@dataclass(frozen=True)
class Trial:
    stage: Stage  # with its id, condition, period and number
    path: Path  # a rosbag2
    hints: str  # none, wizard, or the policy that spoke
    clock: TrialClock
    standing: Standing
    cell: str  # its condition, after her group if she has one

    @property
    def status(self) -> str:
        return self.standing.status

    @property
    def started(self) -> bool:
        return bool(self.clock.stretches(1))

    @property
    def practice(self) -> bool:
        return self.stage.condition == PRACTICE


@dataclass(frozen=True)
class Response:
    stage: Stage  # with the questionnaire's name, and the condition and period before it
    item: str
    value: float | str | list[str]
    stamp: int
    left_out: str  # why it is in no result: played, skipped or excluded; "" if it counts


class Session(Ledger):
    """Where she stands follows from her journal alone, so a restart needs nothing else."""

    def __init__(self, path: Path, consent: Consented, settings: Settings, study: Study) -> None:
        super().__init__(path, consent)
        self.group, self.order = self.assignment = settings.slots[consent.slot - 1]
        self.study, self.pseudonym = study.in_group(self.group), path.name
        self._seed = settings.seed
        self.plants = journal(path, Plant).read_new()
        self._stages = stages_of(self.study.form, self.order)
        chosen = settings.carries or "carry" in study.form.model_fields_set
        self.carry = study.form.carry if chosen else "none"

    @property
    def stages(self) -> list[Stage]:
        """Without practice that she did not need, and questions about rounds that she missed."""
        closed, practice = self.closed, self.study.form.practice
        enough = [
            stage.number
            for stage in self._stages
            if practice and stage.condition == PRACTICE and (event := closed.get(stage.id))
            if event.kind == "skipped"
            or (event.text == PASSED and stage.number >= practice.at_least)
        ]
        last = min(enough, default=len(self._stages))
        missed = {period for period, why in self._lost_periods().items() if why == SKIPPED}
        return [
            each
            for each in self._stages
            if each.condition != PRACTICE or each.number <= last
            if not (each.items and each.period in missed and each.id not in closed)
        ]

    def _lost_trials(self) -> dict[str, str]:
        """Each trial outside practice that was skipped or excluded, with which of the two."""
        lost = {r.stage: EXCLUDED for r in self.rulings if r.stage and self.exclusion(r.stage)}
        lost |= {stage: SKIPPED for stage, event in self.closed.items() if event.kind == "skipped"}
        return {each.id: lost[each.id] for each in self._stages if each.scored and each.id in lost}

    def _lost_periods(self) -> dict[int, str]:
        """The periods in which no trial counts: SKIPPED if all were skipped, or else EXCLUDED."""
        lost, fates = self._lost_trials(), defaultdict[int, set[str]](set)
        for stage in self._stages if lost else []:
            if stage.kind == "trial":
                fates[stage.period].add(lost.get(stage.id, ""))
        return {
            period: EXCLUDED if EXCLUDED in each else SKIPPED
            for period, each in fates.items()
            if "" not in each
        }

    @property
    def stage(self) -> Stage | None:
        """The present one, or None once the session is over."""
        if self.end:
            return None
        closed = self.closed
        return next((stage for stage in self.stages if stage.id not in closed), None)

    @property
    def status(self) -> str:
        if self.stage:
            return "in progress"
        if self.exclusion():
            return EXCLUDED
        if self.end:
            return ENDED
        return "incomplete" if self._lost_trials() else "complete"

    @property
    def holds_slot(self) -> bool:
        """Not if she ended early or is excluded, or is through without a trial that counts."""
        if self.end or self.exclusion():
            return False
        return bool(self.stage) or len(self._lost_trials()) < sum(s.scored for s in self._stages)

    @property
    def unpractised(self) -> bool:
        """Whether she went on from a practice in which no trial met its criterion."""
        closed = self.closed
        tries = [closed.get(each.id) for each in self.stages if each.condition == PRACTICE]
        return bool(tries) and all(each and each.text != PASSED for each in tries)

    @property
    def notes(self) -> list[Event]:
        return self._of_kind("note")

    @property
    def last_check(self) -> Event | None:
        """The latest check of the eye tracker. It has a value if she passed."""
        return next(reversed(self._of_kind("calibration")), None)

    @property
    def gaze_width(self) -> Answer:
        """From the last check that she passed."""
        return next((e.value for e in reversed(self._of_kind("calibration")) if e.value), None)

    def _of_kind(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def trials_before(self, stage: Stage) -> list[Trial]:
        """Those that were started, practice included."""
        before = [each.id for each in self._stages[: self._stages.index(stage)]]
        return [each for each in self.trials if each.stage.id in before]

    def trial_path(self, stage: Stage) -> Path:
        return self.path / stage.id

    def planted(self, stage: Stage) -> list[Plant]:
        """Her plants that hold in this stage."""
        return [each for each in self.plants if each.stage in ("", stage.id)]

    def task(self, stage: Stage) -> Task:
        """A trial's. In practice her plants are true, so that it teaches them."""
        task = self.study.task_of(stage.condition)
        return task if stage.scored else planted_task(task, as_values(self.planted(stage)))

    def probes(self, stage: Stage) -> list[PlannedProbe]:
        probes = self.study.form.probes
        if not (probes and stage.scored and probes.holds_in(self.group, stage.condition)):
            return []
        return plan_probes(probes, self.seed_for(stage.id))

    def seed_for(self, use: str) -> int:
        """Her own, for a stage's id or for another use."""
        key = [self._seed, int(self.pseudonym[1:]), zlib.crc32(use.encode())]
        return int(np.random.SeedSequence(key).generate_state(1)[0])

    def parameters(self, stage: Stage) -> Parameters:
        """A trial's, with a seed of its own and the gaze width of her last calibration.

        What the study file sets for these two stands.
        """
        own: dict[str, object] = {"seed": self.seed_for(stage.id)}
        if self.gaze_width:
            own["gaze_width"] = self.gaze_width
        given = self.study.form.parameters | self.study.condition(stage.condition).parameters
        own = {key: value for key, value in own.items() if key not in given}
        return self.study.parameters(stage.condition).changed(own)

    def finish_trial(self, stage: Stage, stamp: int | None = None) -> None:
        """Close a trial whose clock has ended, and judge it if it was practice."""
        path, practice, text = self.trial_path(stage), self.study.form.practice, ""
        if practice and stage.condition == PRACTICE:
            steps, until = Journal(path, topics.STEPS).read_new(), practice.until
            hers = [step for step in steps if step.actor == HUMAN]
            passed = (
                (not until.finished or TrialClock(path).ending == FINISHED)
                and (until.reward is None or sum(step.reward for step in steps) >= until.reward)
                and (until.errors is None or sum(step.loss > 0 for step in hers) <= until.errors)
            )
            text = PASSED if passed else MISSED
        self.add(Event(stamp=stamp or time.time_ns(), kind="done", stage=stage.id, text=text))

    @property
    def trials(self) -> list[Trial]:
        """Those that were started, practice included."""
        trials = (self.trial(each) for each in self._stages if each.kind == "trial")
        return [each for each in trials if each.started]

    @property
    def scored_trials(self) -> list[Trial]:
        """Those outside practice that were started, or passed over at the console."""
        passed = {each.stage for each in self.events if each.kind in ("skipped", "ended")}
        trials = (self.trial(each) for each in self._stages if each.scored)
        return [each for each in trials if each.stage.id in passed or each.started]

    def trial(self, stage: Stage) -> Trial:
        clock = TrialClock(path := self.trial_path(stage))
        hints = self.study.condition(stage.condition).hints
        cell = cell_name(self.group, stage.condition)
        return Trial(stage, path, hints, clock, self.standing(stage.id, clock), cell)

    def given(self, stage: Stage) -> dict[str, Answer]:
        """Her latest answer to each item of a questionnaire."""
        return {item: event.value for item, event in self._latest(stage).items()}

    def _latest(self, stage: Stage) -> dict[str, Event]:
        return {e.item: e for e in self.events if e.kind == "answer" and e.stage == stage.id}

    @property
    def answers(self) -> list[Response]:
        """Without those that she changed, took back, or made moot by a later no."""
        responses, lost = [], self._lost_periods()
        for stage in self._stages:
            latest, left_out = self._latest(stage), self.left_out or lost.get(stage.period, "")
            for item in asked(stage.items, self.given(stage)):
                if (event := latest.get(item.id)) and event.value is not None:
                    responses.append(Response(stage, item.id, event.value, event.stamp, left_out))
        return responses
