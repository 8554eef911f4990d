"""One participant's folder: what she agreed to, how far she is, her trials and her answers."""

import time
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tomcom_ros import topics
from tomcom_ros.journal import Journal
from tomcom_ros.parameters import Parameters
from tomcom_ros.records import HUMAN
from tomcom_study.protocol.form import PRACTICE, Answer
from tomcom_study.protocol.stages import Stage, asked, stages_of
from tomcom_study.protocol.study import Study
from tomcom_study.store.clock import FINISHED, TrialClock
from tomcom_study.store.entries import Consented, Event, Settings, journal

PASSED, MISSED = "criterion met", "criterion missed"


@dataclass(frozen=True)
class Trial:
    stage: Stage  # with its id, condition, period and number
    path: Path  # a rosbag2
    hints: str  # none, wizard, or the policy that spoke
    status: str  # finished, time up, skipped or unfinished

    @property
    def practice(self) -> bool:
        return self.stage.condition == PRACTICE

    @cached_property
    def clock(self) -> TrialClock:
        return TrialClock(self.path)


@dataclass(frozen=True)
class Response:
    stage: Stage  # with the questionnaire's name, and the condition and period before it
    item: str
    value: float | str
    stamp: int


class Session:
    """Where she stands follows from her journal alone, so a restart needs nothing else."""

    def __init__(self, path: Path, consent: Consented, settings: Settings, study: Study) -> None:
        self.path, self.consent, self.study = path, consent, study
        self.pseudonym = path.name
        self.order = settings.orders[consent.slot - 1]
        self._seed = settings.seed
        self._stages = stages_of(study.form, self.order)
        self._journal = journal(path, Event)
        self.events = self._journal.read_new()

    def add(self, event: Event) -> None:
        self._journal.append(event, durable=True)
        self.events.append(event)

    @property
    def closed(self) -> dict[str, Event]:
        """The stages that are behind her."""
        return {each.stage: each for each in self.events if each.kind in ("done", "skipped")}

    @property
    def stages(self) -> list[Stage]:
        """Without the practice that she turned out not to need."""
        closed, practice = self.closed, self.study.form.practice
        enough = [
            stage.number
            for stage in self._stages
            if practice and stage.condition == PRACTICE and (event := closed.get(stage.id))
            if event.kind == "skipped"
            or (event.text == PASSED and stage.number >= practice.at_least)
        ]
        last = min(enough, default=len(self._stages))
        return [each for each in self._stages if each.condition != PRACTICE or each.number <= last]

    @property
    def stage(self) -> Stage | None:
        """The present one, or None once the session is over."""
        if self._of_kind("ended"):
            return None
        closed = self.closed
        return next((stage for stage in self.stages if stage.id not in closed), None)

    @property
    def status(self) -> str:
        if self._of_kind("ended"):
            return "ended early"
        return "in progress" if self.stage else "complete"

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
        """Of the eye tracker. It has a value if she passed."""
        return next(reversed(self._of_kind("calibration")), None)

    @property
    def gaze_width(self) -> Answer:
        """From the last check that she passed."""
        return next((e.value for e in reversed(self._of_kind("calibration")) if e.value), None)

    def _of_kind(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def trial_path(self, stage: Stage) -> Path:
        return self.path / stage.id

    def parameters(self, stage: Stage) -> Parameters:
        """A trial's, with a seed of its own and the gaze width of her last calibration.

        What the study file sets for these two stands.
        """
        key = [self._seed, int(self.pseudonym[1:]), zlib.crc32(stage.id.encode())]
        own: dict[str, object] = {"seed": int(np.random.SeedSequence(key).generate_state(1)[0])}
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
        trials, closed = [], self.closed
        for stage in self._stages:
            path = self.trial_path(stage)
            if stage.kind == "trial" and (clock := TrialClock(path)).stretches(1):
                status = clock.ending or ("skipped" if stage.id in closed else "unfinished")
                trials.append(
                    Trial(stage, path, self.study.condition(stage.condition).hints, status)
                )
        return trials

    def given(self, stage: Stage) -> dict[str, Answer]:
        """Her latest answer to each item of a questionnaire."""
        return {item: event.value for item, event in self._latest(stage).items()}

    def _latest(self, stage: Stage) -> dict[str, Event]:
        return {e.item: e for e in self.events if e.kind == "answer" and e.stage == stage.id}

    @property
    def answers(self) -> list[Response]:
        """Without those that she changed, took back, or made moot by a later no."""
        responses = []
        for stage in self._stages:
            latest = self._latest(stage)
            for item in asked(stage.items, self.given(stage)):
                if (event := latest.get(item.id)) and event.value is not None:
                    responses.append(Response(stage, item.id, event.value, event.stamp))
        return responses
