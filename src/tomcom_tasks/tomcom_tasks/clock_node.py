"""The task node's part in the clock: it keeps the run's time, and knows which event is due."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import HUMAN, WORLD, Press, Stamped, Step
from tomcom_ros.core.topics import BLANK, Topic
from tomcom_ros.node.run import RunNode
from tomcom_tasks.model.arrays import TIE
from tomcom_tasks.model.schedule import Schedule
from tomcom_tasks.model.world import World

NOTE_EVERY = NANOSECONDS // 4  # a restart sets the clock back by at most this
# A longer gap between ticks means that the process stood still, or the computer's clock was set.
LONGEST_TICK = NANOSECONDS
RACING_EVENTS = 16  # the latest ones, which a press may yet turn out to have preceded


@dataclass(frozen=True, kw_only=True)
class Reading(Stamped):
    time: int = 0  # nanoseconds on the run's clock
    since: tuple[tuple[int, int], ...] = ()  # of the `Schedule`


READINGS = Topic("task/clock", Reading)  # only a journal


class RunClock:
    """It adds up the time between its ticks, and goes on from its journal after a restart."""

    def __init__(self, node: RunNode, world: World) -> None:
        self._node, self._world = node, world
        self.running = bool(world.task.clock) and node.settings.clock
        self._journal = Journal(node.folder, READINGS)
        *_, last = Reading(), *self._journal.read_new()
        self._time = self._noted = last.time
        self._schedule = Schedule(world, running=self.running, since=dict(last.since))
        self._schedule.update(self._time)
        self._ticked: int | None = None
        self._blanks = Journal(node.folder, BLANK)
        self._has_page, self._begun = False, self._time > 0

    def tick(self) -> Press | None:
        """The event that is due, stamped with the present."""
        node, now = self._node, self._node.now()
        passed, self._ticked = now - (self._ticked or now), now
        if node.paused or self._world.done or not self.running or self._awaits_her():
            return None
        self._time += max(0, passed if node.simulated_time else min(passed, LONGEST_TICK))
        if self._time - self._noted >= NOTE_EVERY:
            with suppress(OSError):  # the next step reports a full disk
                self._note()
        event = self._schedule.due(self._time)
        return event and replace(event, stamp=now)

    def _awaits_her(self) -> bool:
        """If she has a page, the clock waits until that is first in view, or until she presses."""
        for mark in () if self._begun else self._blanks.read_new():
            self._has_page = True
            self._begun |= not mark.paused
        return self._has_page and not self._begun

    def stepped(self, step: Step) -> None:
        """Call it before the step is journalled, so that a crash cannot make an event repeat."""
        if self.running:
            self._begun |= step.actor == HUMAN
            self._schedule.update(self._time)
            self._note()

    def _note(self) -> None:
        self._noted, since = self._time, tuple(self._schedule.since.items())
        self._journal.append(Reading(stamp=self._node.now(), time=self._time, since=since))


class Races:
    """A press may arrive after an event that happened later. It was chosen without that event."""

    def __init__(self) -> None:
        self._before: deque[tuple[int, str, World]] = deque(maxlen=RACING_EVENTS)

    def note(self, stamp: int, event: str, before: World) -> None:
        """`before` is a copy of the world as it was until the event."""
        self._before.append((stamp, event, before))

    def check(self, press: Press, world: World, now: int) -> None:
        """Raises `InputError` unless the press is as good a choice as when it was made."""
        later = (each for each in self._before if press.stamp < each[0] <= now)
        if press.actor == WORLD or not (race := next(later, None)):
            return
        _, event, before = race
        with suppress(InputError):
            if abs(before.loss(press) - world.loss(press)) <= TIE:
                return
        raise InputError(f"It was made before the event '{event}', which has changed its meaning.")
