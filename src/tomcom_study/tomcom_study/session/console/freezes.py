"""The rig's part in a trial's probes: when to freeze, and when she may be asked."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import dist
from pathlib import Path

from tomcom_inference import Situation
from tomcom_inference.evidence.speech import Talking
from tomcom_inference.human.hint_reading import reading_time
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import PROBE_END, PROBE_START, Hint, Probe, RobotStatus
from tomcom_study.session.protocol.probes import Cue, PlannedProbe, asked
from tomcom_study.session.store.probing import open_probe

# For this long the arm must stand still. It also lets a press that was under way arrive.
SETTLE = NANOSECONDS // 2
STILL_METRES = 0.001


class ArmRest:
    """An arm whose reach is cancelled first backs off, and one that is silent may be moving."""

    def __init__(self) -> None:
        self._still: deque[RobotStatus] = deque()  # the first and the latest at the same place

    def add(self, status: RobotStatus) -> None:
        still = self._still
        moved = still and not dist(still[0].position, status.position) < STILL_METRES
        if status.phase or moved or (still and status.stamp < still[-1].stamp):
            still.clear()
        if not status.phase:
            if len(still) == 2:
                still.pop()
            still.append(status)

    def forget(self) -> None:
        self._still.clear()

    @property
    def rests(self) -> bool:
        return bool(self._still) and self._still[-1].stamp - self._still[0].stamp >= SETTLE


class Freezes:
    """Its journal alone says where a probe stands, so a new one goes on after a crash.

    `situation` gives the inference's latest. `arm` is None where no arm moves.
    """

    def __init__(
        self,
        folder: Path,
        planned: Sequence[PlannedProbe],
        situation: Callable[[], Situation | None],
        arm: ArmRest | None,
    ) -> None:
        self._journal = Journal(folder, topics.PROBES)
        self._records = self._journal.read_new()
        begun = sum(each.phase == PROBE_START for each in self._records)
        self._cues = deque((n, Cue(each)) for n, each in enumerate(planned, 1) if n > begun)
        self._situation, self.arm = situation, arm
        self._read_at = 0.0  # on the trial's clock
        self.talking = Talking()  # of a sentence cut off, she would know more than the filter

    @property
    def open(self) -> Probe | None:
        return open_probe(self._records)

    def shown(self, hint: Hint, seconds: float) -> None:
        """The filter takes her to have read a hint, so no probe may cut one short."""
        self._read_at = max(self._read_at, seconds + reading_time(hint.text, hint.seconds))

    def start(self, now: int, seconds: float, presses: int) -> Probe | None:
        """Ask while the trial runs. It must freeze if this gives a record."""
        if not (self._cues and self._cues[0][1].due(seconds, presses)) or seconds < self._read_at:
            return None
        if self.talking.at(now):
            return None
        number, cue = self._cues[0]
        start = Probe(stamp=now, number=number, phase=PROBE_START, aspects=cue.probe.aspects)
        self._write(start)
        self._cues.popleft()
        if self.arm:
            self.arm.forget()
        return start

    def ask(self, now: int) -> Probe | None:
        """Fix the belief, once the arm rests and the filter knows all that she saw."""
        probe, situation = self.open, self._situation()
        if probe is None or probe.phase != PROBE_START or abs(now - probe.stamp) < SETTLE:
            return None
        if situation is None or situation.evidence.stamp < probe.stamp:
            return None
        if self.arm and not self.arm.rests:
            return None
        return self._write(asked(probe, situation, now))

    def end(self, now: int) -> Probe | None:
        return self.open and self._write(replace(self.open, stamp=now, phase=PROBE_END))

    def _write(self, probe: Probe) -> Probe:
        self._journal.append(probe, durable=True)
        self._records.append(probe)
        return probe
