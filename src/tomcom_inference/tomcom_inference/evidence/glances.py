"""When her gaze is worth an evidence of its own, and which regions she may be about to look at."""

from collections import deque
from math import inf, log
from statistics import median

import numpy as np

from tomcom_inference.evidence.occasion import Occasion
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, Evidence
from tomcom_tasks.model.arrays import Bools, States
from tomcom_tasks.model.gambles import happened
from tomcom_tasks.model.task import Task

LEAST_NEWS = 0.1  # seconds of looking that are worth a glance
FIXATION = 0.2  # seconds on a region; in less, her gaze has only passed through
LEAST_UNSEEN = 1e-3  # the chance of not having seen a region, below which looking on adds nothing
LOST = 0.5  # seconds without gaze, after which no look is awaited
# The seconds for which a look at a change is awaited: one who has not looked by then is not
# about to. Between these, the wait ends halfway to her next press, in time to read a card.
SHORTEST_WAIT, LONGEST_WAIT = 0.5, 2.0
FIRST_PACE = 2.0  # seconds between her presses, until she has made two
RECENT_PRESSES = 9


class Glances:
    """It reads no belief, so the evidence is the same under any filter and policy.

    Its time runs only while her screen is in view. A look here is only a trigger: the evidence
    weighs it exactly.
    """

    def __init__(self, task: Task, parameters: Parameters, latest: Evidence) -> None:
        self._task, self._state = task, task.encode(latest.state)
        self._shows = [set(aspects) for aspects in task.to_be_seen]
        beside = parameters.gaze_width / 2
        above = beside * 16 / 9
        self._boxes = [
            (r, left - beside, top - above, left + width + beside, top + height + above)
            for r, (left, top, width, height) in enumerate(each.box for each in task.regions)
            if self._shows[r]
        ]
        rate = parameters.gaze_rate
        self._enough = -log(LEAST_UNSEEN) / rate if rate else 0.0
        self._visible: list[bool] = task.visible(self._state).tolist()
        self._now, self._pressed_at = 0.0, -inf
        self._paces: deque[float] = deque(maxlen=RECENT_PRESSES)
        self._tracked_at, self._has_gaze = -inf, False
        self._looked = [0.0] * len(task.regions)  # seconds, since the last step
        self._news = 0.0  # of those seconds, since the last evidence
        self._looking: list[int] = []  # the regions under her gaze
        self._until: dict[int, float] = {}  # by awaited region
        self._met: dict[int, float] = {}  # by awaited region: the seconds that she has looked

    def begin(self) -> None:
        """At the start she has seen nothing yet, and her first gaze may still be on its way."""
        task = self._task
        doubted = [a.prior[task.start[j]] < 1 or bool(a.unsure) for j, a in enumerate(task.aspects)]
        self._await(self._showing(np.array(doubted)))
        if self._until:
            self._tracked_at = self._now

    def look(self, x: float, y: float, seconds: float) -> None:
        """Known gaze, which may be beside the screen."""
        self._tracked_at, self._has_gaze = self._now + seconds, True
        self._looking, news = [], False
        for r, left, top, right, bottom in self._boxes:
            if top <= y <= bottom and left <= x <= right and self._visible[r]:
                self._looking.append(r)
                news = news or self._looked[r] < self._enough
                self._looked[r] += seconds
                if r in self._met:
                    self._met[r] += seconds
        if news:
            self._news += seconds

    def advance(self, seconds: float) -> None:
        """Time passes. A look is awaited until it is over, or until it should have begun."""
        self._now += seconds
        if not self._until:
            return
        lost = self._now - self._tracked_at > LOST
        for r, until in list(self._until.items()):
            if r in self._looking:
                over = self._met[r] >= self._enough
            else:
                over = self._met[r] >= FIXATION or self._now >= until - 1 / NANOSECONDS
            if over or lost:
                del self._until[r], self._met[r]

    @property
    def awaited(self) -> tuple[int, ...]:
        return tuple(sorted(self._until)) if self._until else ()

    def is_due(self, latest: Evidence) -> bool:
        return self._news >= LEAST_NEWS or self.awaited != latest.awaited

    def close(self, evidence: Occasion) -> None:
        """An evidence takes the looks so far. Its step may call for new ones."""
        self._news = 0.0
        if not evidence.actor:
            if not evidence.glance:  # in a long pause, what she saw earlier may have faded
                self._looked = [s * (r in self._looking) for r, s in enumerate(self._looked)]
            return
        task, before, was_visible = self._task, self._state, self._visible
        self._state = task.encode(evidence.state)
        self._visible, self._looked = task.visible(self._state).tolist(), [0.0] * len(self._looked)
        if evidence.actor == HUMAN:
            if self._pressed_at > -inf:
                self._paces.append(self._now - self._pressed_at)
            self._pressed_at = self._now
        untracked = evidence.actor == HUMAN and not self._has_gaze  # so the start's wait is over
        for r in [r for r in self._until if untracked or not self._visible[r]]:
            del self._until[r], self._met[r]
        if self._has_gaze and self._now - self._tracked_at <= LOST:
            hidden = [r for r, shows in enumerate(self._shows) if shows and not was_visible[r]]
            self._await(self._showing(self._unforeseen(evidence, before)) + hidden)

    def _showing(self, aspects: Bools) -> list[int]:
        """The regions that show any of these."""
        some = aspects.nonzero()[0].tolist()
        return (
            [r for r, shows in enumerate(self._shows) if not shows.isdisjoint(some)] if some else []
        )

    def _unforeseen(self, step: Occasion, before: States) -> Bools:
        """[aspect]: whether she must look to know how the step has left it."""
        if step.actor != HUMAN:
            return np.asarray(self._state != before)
        press = self._task.action_number(HUMAN, step.action)
        outcome, in_doubt = happened(self._task, before, press, self._state)
        return np.asarray((self._state != outcome) | in_doubt)

    def _await(self, regions: list[int]) -> None:
        if not (regions := [r for r in regions if self._visible[r]]):
            return
        halfway = median(self._paces or [FIRST_PACE]) / 2
        left = halfway - (self._now - self._pressed_at if self._pressed_at > -inf else 0.0)
        wait = min(max(left, min(SHORTEST_WAIT, halfway)), LONGEST_WAIT)
        for r in regions:
            # A region that keeps changing must not hold a hint back for ever.
            self._until.setdefault(r, self._now + wait)
            self._met[r] = 0.0
