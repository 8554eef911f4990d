"""The evidence node: it numbers each step, idle tick and glance, with what she saw before it."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from time import monotonic, monotonic_ns

from tomcom_inference.evidence.gaze_timeline import CLOCK_STEP, PATIENCE
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import (
    CARD,
    OVERTAKEN,
    PROBE_START,
    SPEECH_START,
    Answer,
    Attempt,
    Evidence,
    Hint,
    Pause,
    Probe,
    ScreenGaze,
    Speech,
    Step,
)
from tomcom_ros.node.links import Links
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks import World, parse_task

GLANCE_SHARE = 0.2  # of the time, which glances may take where a filter or policy is slow
MISTIMED_SECONDS = 5  # for which all gaze must be badly stamped to raise an alarm
MISTIMED = (
    "Gaze counts as unknown, since its stamps are over a second from this computer's time. "
    "Stamp each sample, and check that the computers' clocks agree."
)


class EvidenceNode(RunNode):
    def __init__(self, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__("evidence", folder, links)
        self._task = task = parse_task(self.run.task)
        self._journal = Journal(self.folder, topics.EVIDENCE)
        self._send = self.sender(topics.EVIDENCE)
        self._clocks = self.now(), monotonic_ns()
        self._mistimed_since: float | None = None
        earlier = self._journal.read_new()
        first = World(task, self.settings.seed).first_evidence(self.now())
        self._maker = EvidenceMaker.of_run(task, self.settings, earlier[-1] if earlier else first)
        latest = self._maker.latest
        if not earlier:
            self._publish(latest)
        self._quiet_since = self.now()
        self._next_glance = 0.0  # on the monotonic clock
        for pause in Journal(self.folder, topics.PAUSE).read_new():
            past = pause.stamp <= self.now() + CLOCK_STEP  # or the clock was set back since
            self._maker.pause(pause if past else replace(pause, stamp=latest.stamp))
        self.follow_unnumbered(topics.BLANK, self._maker.gaze.blank)
        changes = Journal(self.folder, topics.CHANGES).read_new()
        counted = changes[: sum(len(each.changes) for each in earlier)]
        self.follow_unnumbered(
            topics.CHANGES, lambda c: self._maker.change(c.key, c.value), counted
        )
        # The gate's journal also has what was shown while this node was down.
        shown = Journal(self.folder, topics.HINTS_SHOWN).read_new()
        recent = (hint for hint in shown if hint.step >= latest.step)  # stamps may have gone back
        self._shown = {hint.id: hint for hint in recent if hint.stamp > latest.stamp}
        self._speech: deque[Speech] = deque()
        if self.settings.hint_channel != CARD:
            self._follow_speech(latest)
        self._answers: deque[Answer] = deque()  # each waits for the steps that came before it
        answers = Journal(self.folder, topics.ANSWERS).read_new()
        answered = answers[: sum(bool(each.answer) for each in earlier)]
        self.follow_unnumbered(topics.ANSWERS, self._on_answer, answered)
        self.listen(topics.REACTIONS, self._maker.reacted)
        self.listen(topics.GAZE, self._on_gaze)
        self.listen(topics.ROBOT_STATUS, self._maker.gaze.arm.add_status)
        self.listen(topics.REACH_PLANS, self._maker.gaze.arm.add_plan)
        self.listen(topics.HINTS_SHOWN, self._on_shown)
        self._attempt: Attempt | None = None  # the latest
        self.follow_attempts(self._on_attempt)
        self.follow(topics.STEPS, lambda step: step.step, latest.step + 1, self._on_step)
        probes = Journal(self.folder, topics.PROBES).read_new()
        self.follow_unnumbered(topics.PROBES, self._on_probe, probes[:-1])
        self.create_timer(min(0.1, self.settings.idle_seconds / 2), self._tick)
        if self._maker.glance_period:
            self.create_timer(self._maker.glance_period / NANOSECONDS, self._glance)

    def _follow_speech(self, latest: Evidence) -> None:
        spoken = Journal(self.folder, topics.SPEECH).read_new()
        # The last report before the latest evidence may have come too late for it.
        counted = [each for each in spoken if each.stamp <= latest.stamp]
        if counted and counted[-1].phase != SPEECH_START and counted[-1].name == latest.talking:
            counted.pop()
        for each in counted:
            self._maker.talking.hear(each)
        self.follow_unnumbered(topics.SPEECH, self._speech.append, counted)

    def on_pause(self, pause: Pause) -> None:
        self._maker.pause(pause)
        if not pause.paused:
            self._quiet_since = self.now()

    def _on_probe(self, probe: Probe) -> None:
        """The belief at a probe must know of all that came before the freeze."""
        if probe.phase == PROBE_START:
            self.catch_up(topics.STEPS)
            if self._maker.latest.stamp < probe.stamp:
                self._count_hints_until(probe.stamp)
                self._publish(self._maker.freeze(probe.stamp))

    def _on_gaze(self, gaze: ScreenGaze) -> None:
        age = self.now() - gaze.stamp
        if age > -PATIENCE:  # one from the future would wait until its time came
            self._maker.gaze.add(gaze)
        if abs(age) < PATIENCE:
            self._mistimed_since = None
            if self.problem == MISTIMED:
                self.complain("")
        elif self._mistimed_since is None:
            self._mistimed_since = monotonic()
        elif monotonic() - self._mistimed_since > MISTIMED_SECONDS:
            self.complain(MISTIMED)

    def _skip_clock_step(self) -> None:
        """The time by which the clock is set forward is none in which she could look."""
        (then, steady_then), self._clocks = self._clocks, (self.now(), monotonic_ns())
        now, steady = self._clocks
        step = now - then - (steady - steady_then)
        if step > CLOCK_STEP and not (self.paused or self.simulated_time):
            self._maker.gaze.pause(Pause(stamp=then, paused=True))
            self._maker.gaze.pause(Pause(stamp=then + step, paused=False))

    def _on_shown(self, hint: Hint) -> None:
        self._shown[hint.id] = hint

    def _count_hints_until(self, stamp: int) -> None:
        """A hint that appeared after a press did not shape it, whichever message came first."""
        ahead = self.now() + NANOSECONDS  # a hint beyond this came before the clock was set back
        for hint in [hint for hint in self._shown.values() if not stamp < hint.stamp <= ahead]:
            self._maker.shown(self._shown.pop(hint.id))
        while self._speech and not stamp < self._speech[0].stamp <= ahead:
            self._maker.spoke(self._speech.popleft())

    def _on_answer(self, answer: Answer) -> None:
        self._answers.append(answer)
        self._count_answers()

    def _count_answers(self) -> None:
        """The end of an offer has an evidence of its own, unless a step or a pause ended it."""
        while self._answers and self._answers[0].step <= self._maker.latest.step:
            answer = self._answers.popleft()
            self._maker.answered(answer)
            if answer.kind != OVERTAKEN:
                self._count_hints_until(answer.stamp)
                self._publish(self._maker.idle(max(answer.stamp, self._maker.latest.stamp)))

    def _on_attempt(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._maker.gaze.attempt(attempt)

    def _on_step(self, step: Step) -> None:
        self._skip_clock_step()
        if self.settings.offers:  # on another topic, the step may have overtaken an earlier answer
            self.catch_up(topics.ANSWERS)
        if self.awaits_outcomes:
            self.catch_up(topics.ATTEMPTS)
        self._count_hints_until(self._maker.gaze.chosen_at(step))
        self._publish(self._maker.step(step))
        self._count_answers()

    def _tick(self) -> None:
        self._skip_clock_step()
        if self._is_done():
            self._maker.gaze.pause(Pause(stamp=self._maker.latest.stamp, paused=True))
            return
        if self.paused:
            return
        if abs(self.now() - self._quiet_since) < self.settings.idle_seconds * NANOSECONDS:
            return
        if self._is_between_steps():
            now = self.now()
            self._count_hints_until(now)
            self._publish(self._maker.idle(now))

    def _glance(self) -> None:
        self._skip_clock_step()
        if self.paused or (began := monotonic()) < self._next_glance:
            return
        if self._speech and self._is_between_steps():  # the end of a sentence is worth a glance
            self._count_hints_until(self.now())
        if self._maker.glance_is_due(self.now()) and self._is_between_steps():
            now = self.now()
            self._count_hints_until(now)
            if not self._is_done() and (evidence := self._maker.glance(now)):
                self._publish(evidence)
                self._next_glance = began + (monotonic() - began) / GLANCE_SHARE

    def _is_done(self) -> bool:
        return bool(self._task.done(self._task.encode(self._maker.latest.state)[None])[0])

    def _is_between_steps(self) -> bool:
        """No step is on its way, and no press waits for its outcome."""
        number = self._maker.latest.number
        self.catch_up()
        waiting = self._attempt is not None and self._attempt.step > self._maker.latest.step
        return number == self._maker.latest.number and not waiting

    def _publish(self, evidence: Evidence) -> None:
        self._journal.append(evidence, then=self._send)
        if not evidence.glance:
            self._quiet_since = self.now()
        self.details["evidence"] = evidence.number


def main() -> None:
    run_alone(EvidenceNode)


if __name__ == "__main__":
    main()
