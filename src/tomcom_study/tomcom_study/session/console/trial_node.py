"""The node that keeps a trial's clock, pauses and freezes it, and speaks for the wizard."""

import time
from dataclasses import replace
from pathlib import Path

from tomcom_planner.gate.hints import hint_text
from tomcom_ros.core import topics
from tomcom_ros.core.records import (
    HUMAN,
    VOICE,
    WIZARD,
    Attempt,
    Hint,
    Pause,
    Speech,
    Step,
    TaskState,
)
from tomcom_ros.node.run import RunNode
from tomcom_study.session.console.freezes import Freezes
from tomcom_study.session.console.wire import SUSPENDED, Fate, SentHint, Status
from tomcom_study.session.protocol.wizard import wizard_hint
from tomcom_study.session.store.clock import FINISHED, PROBE, TIME_UP, TrialClock
from tomcom_tasks import parse_task

TICK_SECONDS = 0.05
STALL_SECONDS = 5.0  # without a tick, which means that this process was suspended
LOGGED_HINTS = 6
EARLY = "The policy chose it before the start."


def _uptime() -> float:
    """Unlike the monotonic clock, this one goes on while the computer sleeps."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


class TrialNode(RunNode):
    def __init__(self, folder: Path, seconds: float, freezes: Freezes | None = None) -> None:
        super().__init__("trial", folder)
        self.clock = TrialClock(folder)
        self._seconds = seconds
        self._task = parse_task(self.run.task)
        self._state: TaskState | None = None
        self._texts: dict[str, str] = {}
        self._sent: dict[str, SentHint] = {}
        self._early: Hint | None = None
        self._awake = _uptime(), self.now()
        self._send_pause = self.sender(topics.PAUSE)
        self._send_hint = self.sender(topics.HINT_REQUESTS)
        self._send_pause(self.clock.marks[-1])
        self.listen(topics.STATE, self._on_state)
        self.listen(topics.HINTS_SHOWN, self._on_shown)
        self.listen(topics.HINTS_DROPPED, self._on_dropped)
        self.listen(topics.SPEECH, self._on_speech)
        self._freezes, self._presses = freezes, 0
        self._step = self._attempted = 0  # the latest, and the latest that waited for its outcome
        if freezes:
            self._send_probe = self.sender(topics.PROBES)
            self.follow(topics.STEPS, lambda step: step.step, 1, self._count)
            self.follow_attempts(self._on_attempt)
            if freezes.arm:
                self.listen(topics.ROBOT_STATUS, freezes.arm.add)
        self.create_timer(TICK_SECONDS, self._tick)

    def go(self, probe: int = 0) -> None:
        """`probe` is the number of the one that the console knows to be over, or else 0."""
        frozen = self._freezes and self._freezes.open
        if self.clock.running or self.clock.ending or probe != (frozen.number if frozen else 0):
            return
        self._awake = _uptime(), (now := self.now())
        if self._freezes and (end := self._freezes.end(now)):
            self._send_probe(end)
        self.clock.mark(mark := Pause(stamp=now, paused=False))
        self._send_pause(mark)

    def pause(self, reason: str) -> None:
        """The robot stops also if the disk does not take the mark."""
        self._notice_stall()
        ends = reason in (FINISHED, TIME_UP) and not self.clock.ending
        if self.clock.running or ends:
            self._stop(self.now(), reason)

    def _stop(self, stamp: int, reason: str) -> None:
        self._send_pause(mark := Pause(stamp=stamp, paused=True, reason=reason))
        self.clock.mark(mark)

    def _notice_stall(self) -> None:
        """She could not act while this process stood still, so the pause begins where it did."""
        (uptime, stamp), self._awake = self._awake, (_uptime(), self.now())
        if self.clock.running and self._awake[0] - uptime > STALL_SECONDS:
            self._stop(max(stamp, self.clock.marks[-1].stamp), SUSPENDED)

    def hint(self, name: str) -> None:
        if self._state is not None and name in self._texts:
            truth, step = self._task.encode(self._state.values), self._state.step
            hint = wizard_hint(self._task, self.settings, name, truth, step, self.now())
            self._sent[hint.id] = SentHint(name=name)
            self._send_hint(hint)

    def describe(self, status: Status) -> None:
        clock = self.clock
        status.started = any(not mark.paused for mark in clock.marks)
        status.running, status.reason = clock.running, clock.marks[-1].reason
        status.seconds = int(clock.seconds(self.now()))
        status.texts, status.sent = self._texts, list(self._sent.values())[-LOGGED_HINTS:]

    def _log(self, hint: Hint, fate: Fate, why: str) -> None:
        if hint.id in self._sent:
            self._sent[hint.id] = SentHint(name=hint.name, fate=fate, why=why)

    def _on_shown(self, hint: Hint) -> None:
        self._log(hint, "said" if hint.channel == VOICE else "shown", "")
        if self._freezes:
            self._freezes.shown(hint, self.clock.seconds(self.now()))

    def _on_speech(self, speech: Speech) -> None:
        sent = self._sent.get(speech.id)
        if sent and sent.fate == "waiting" and speech.channel == VOICE and speech.length:
            sent.fate = "speaking"
        if self._freezes:
            self._freezes.talking.hear(speech)

    def _on_dropped(self, hint: Hint) -> None:
        self._log(hint, "dropped", hint.reason)
        # The policy answers the start while the trial still waits, and should not lose that turn.
        if len(self.clock.marks) == 1 and hint.source != WIZARD:
            self._early = hint

    def _on_state(self, state: TaskState) -> None:
        task, self._state = self._task, state
        truth = task.encode(state.values)
        self._texts = {hint.name: hint_text(task, hint.name, "", truth) for hint in task.hints}
        if state.done:
            self.pause(FINISHED)

    def _tick(self) -> None:
        self._notice_stall()
        clock, now = self.clock, self.now()
        if clock.running:
            clock.bridge(now)
            clock.beat(now)
            if self._early and clock.seconds(now) >= TICK_SECONDS:
                self._send_hint(replace(self._early, stamp=now, reason=EARLY))
                self._early = None
        if clock.seconds(now) >= self._seconds:
            self.pause(TIME_UP)
        if self._freezes and not clock.ending:
            self._probe(self._freezes, now)

    def _count(self, step: Step) -> None:
        self._step, self._presses = step.step, self._presses + (step.actor == HUMAN)

    def _on_attempt(self, attempt: Attempt) -> None:
        self._attempted = attempt.step

    def _probe(self, freezes: Freezes, now: int) -> None:
        if not self.clock.running:
            probe = freezes.ask(now)
        elif self._attempted > self._step:  # its outcome would change the truth under her answer
            return
        elif probe := freezes.start(now, self.clock.seconds(now), self._presses):
            self._stop(now, PROBE)
        if probe:
            self._send_probe(probe)
