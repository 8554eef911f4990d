"""Pooling gaze by its stamps into the looks of each evidence."""

from collections.abc import Callable
from dataclasses import replace
from math import inf, isfinite
from operator import itemgetter

import numpy as np

from tomcom_inference.evidence.arm_attention import ArmWatch
from tomcom_inference.evidence.attention import FAR, PooledGaze
from tomcom_inference.evidence.facing import Facing
from tomcom_inference.evidence.gaze_timeline import (
    LONGEST_SAMPLE,
    PATIENCE,
    GazeTimeline,
    Span,
    Stretch,
)
from tomcom_inference.evidence.occasion import Occasion
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Attempt, Evidence, Pause, ScreenGaze, Step
from tomcom_tasks.model.task import Task

MARGIN = 0.1  # of the screen, beyond which a look is at something else
IN_VIEW = 2 * NANOSECONDS  # for which a report that her page is in view holds

Intervals = list[tuple[float, float]]  # from and until when her screen showed nothing
OnLook = Callable[[float, float, float], None]  # is told x, y and seconds, as known gaze comes


class GazePool:
    """Weighted by time and not by count, so that the tracker's rate does not matter.

    No evidence waits for gaze. Samples that come too late for theirs count in the next one, but
    only for the regions that still show what she saw then.
    """

    def __init__(self, task: Task, latest: Evidence, on_look: OnLook | None = None) -> None:
        self.arm = ArmWatch()
        self._facing: Facing | None = None
        self._faced = 0.0  # seconds of whole fixations that it was given since the last evidence
        self._on_look, self._sampled_at = on_look, latest.stamp
        self._timeline = GazeTimeline(latest.stamp)
        self._task, self._state = task, latest.state
        self._visible = task.visible(task.encode(latest.state))
        self._pressed_at: dict[int, int] = {}  # by each step that waited for its outcome
        # [region]: reads the values whose change makes an earlier look at it out of date.
        self._shows = [_reader(aspects) for aspects in task.to_be_seen]
        self._changed_at = [-inf] * len(task.regions)
        self._pauses: Intervals = []
        self._blanks: Intervals = []  # the last has no end
        self._looks: list[float] = []  # the rows of `PooledGaze.looks`, end to end
        self._tracked = self._away = 0.0  # seconds
        self._hand_out(0.0).attention(task.regions, 1.0)  # so that no press waits for the compiler

    def follow_facing(self, share: float = 0.0) -> None:
        """From now on, also work out how much she faces her screen."""
        self._facing = Facing(share)

    def pause(self, pause: Pause) -> None:
        """During a pause, neither her gaze nor its absence counts."""
        if not pause.paused:
            self._pauses = _cut_at(self._pauses, pause.stamp)
        elif not _is_open(self._pauses):
            self._pauses.append((pause.stamp, inf))

    def blank(self, blank: Pause) -> None:
        """Nor do they while her page is not in view, but her gaze at the arm still does."""
        since = blank.stamp + (0 if blank.paused else IN_VIEW)
        self._blanks = [*_cut_at(self._blanks, blank.stamp), (since, inf)]

    def attempt(self, attempt: Attempt) -> None:
        """Gaze while a press waits did not shape that press, and a card lies over her screen."""
        self._pressed_at[attempt.step] = attempt.stamp

    def chosen_at(self, step: Step | Evidence | Occasion) -> int:
        """The stamp of its press, which is earlier than its own if it waited for its outcome."""
        return self._pressed_at.get(step.step, step.stamp) if step.actor else step.stamp

    def add(self, gaze: ScreenGaze) -> None:
        # No evidence takes the samples of a pause, and they would pile up.
        pauses = self._pauses
        if _is_open(pauses) and not -PATIENCE < gaze.stamp - pauses[-1][0] <= LONGEST_SAMPLE:
            return
        if not (isfinite(gaze.x) and isfinite(gaze.y)):
            gaze = replace(gaze, known=False)
        self._timeline.add(gaze)
        self.arm.add_gaze(gaze)
        if self._on_look and gaze.known:
            since = max(self._sampled_at, gaze.stamp - LONGEST_SAMPLE)
            if not 0 < since - gaze.stamp <= PATIENCE:  # it is not the other eye's, and late
                self._sampled_at = gaze.stamp
                x = FAR if gaze.board else gaze.x
                self._on_look(x, gaze.y, self.visible_seconds(since, gaze.stamp))

    def add_look(self, x: float, y: float, seconds: float, board: str = "") -> None:
        """A whole fixation since the last evidence, from a simulation that has no tracker."""
        if self._facing:
            self._facing.look(ScreenGaze(x=x, y=y, board=board), seconds)
            self._faced += seconds
        if isfinite(x) and isfinite(y):
            self._store(x, y, board, seconds, [seconds] * len(self._shows))
            if self._on_look:
                self._on_look(FAR if board else x, y, seconds)

    def take(self, evidence: Evidence | Occasion) -> PooledGaze:
        """The gaze before this evidence that no earlier one has taken."""
        elapsed, until = 0.0, self.chosen_at(evidence)
        if self._timeline.is_set_back(until):
            elapsed += self._count(self._timeline.restart(until))
            self._changed_at = [-inf] * len(self._shows)
            self._pauses = [(until, inf)] if _is_open(self._pauses) else []
            self._blanks = [(-inf, inf)] if _is_open(self._blanks) else []
        elapsed += self._count(self._timeline.take(until))
        if until < evidence.stamp:
            self._pauses.insert(0, (until, evidence.stamp))
        pooled, before, after = self._hand_out(elapsed), self._state, evidence.state
        changed = after != before
        for r, visible in enumerate(self._visible.tolist()):
            if not visible or (changed and self._shows[r](after) != self._shows[r](before)):
                self._changed_at[r] = evidence.stamp
        if changed:
            self._state, self._visible = after, self._task.visible(self._task.encode(after))
        return pooled

    def _store(
        self, x: float, y: float, board: str, seconds: float, by_region: list[float]
    ) -> None:
        self._tracked += seconds
        if not board:
            self._looks += x, y, *by_region
            if abs(x - 0.5) > 0.5 + MARGIN or abs(y - 0.5) > 0.5 + MARGIN:
                self._away += seconds

    def _hand_out(self, elapsed: float) -> PooledGaze:
        """The stored looks, of so many seconds for which her screen was visible."""
        looks = np.array(self._looks, np.float64).reshape(-1, 2 + len(self._shows))
        blind, facing = (
            max(0.0, elapsed - self._tracked),
            self._facing.share if self._facing else 0.0,
        )
        pooled = PooledGaze(looks, blind, self._away, self._visible, facing)
        self._looks, self._tracked, self._away = [], 0.0, 0.0
        return pooled

    def _count(self, stretch: Stretch) -> float:
        """Store the stretch's looks, and return the seconds for which her screen was visible."""
        for span in stretch.spans:
            self._count_span(span)
        if stretch.spans:
            self.arm.add_spans(stretch.spans)
        if self._facing:
            self._count_facing(self._facing, stretch)
        visible = self.visible_seconds(stretch.start, stretch.end)
        for intervals in (self._pauses, self._blanks):
            if intervals:
                intervals[:] = [interval for interval in intervals if interval[1] > stretch.end]
        return visible

    def _count_facing(self, facing: Facing, stretch: Stretch) -> None:
        reached, self._faced = stretch.start + round(self._faced * NANOSECONDS), 0.0
        for start, end, gaze in stretch.spans:
            facing.look(None, max(0, start - reached) / NANOSECONDS)
            facing.look(
                gaze if self.visible_seconds(start, end) else None, (end - start) / NANOSECONDS
            )
            reached = end
        facing.look(None, max(0, stretch.end - reached) / NANOSECONDS)

    def _count_span(self, span: Span) -> None:
        start, end, gaze = span
        if seconds := self.visible_seconds(start, end):
            by_region = [
                seconds if at <= start else self.visible_seconds(at, end) for at in self._changed_at
            ]
            self._store(gaze.x, gaze.y, gaze.board, seconds, by_region)

    def visible_seconds(self, start: float, end: float) -> float:
        visible = 0.0
        for since, until in sorted(self._pauses + self._blanks):  # which may overlap
            if since < until:
                visible += max(0, min(end, since) - start)
                start = max(start, until)
        return (visible + max(0, end - start)) / NANOSECONDS


def _is_open(intervals: Intervals) -> bool:
    return bool(intervals) and intervals[-1][1] == inf


def _cut_at(intervals: Intervals, stamp: int) -> Intervals:
    """Ended at the stamp. Anything later dates from before the clock was set back."""
    return [(since, min(until, stamp)) for since, until in intervals if since < stamp]


def _reader(aspects: list[int]) -> Callable[[tuple[str, ...]], object]:
    return itemgetter(*aspects) if aspects else lambda _: None
