"""Her screen during a past run: what the display sent to her page, and when."""

from collections.abc import Iterator
from math import inf

from tomcom_display.participant.feed import ParticipantFeed
from tomcom_display.participant.hints import Posted, staying
from tomcom_display.server.feed import Feed
from tomcom_planner.gate.cards import MOST_CARDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    ACCEPTED,
    HUMAN,
    NEXT_ACTION,
    ROBOT,
    VOICE,
    WORLD,
    Evidence,
    Hint,
    Step,
    TaskState,
)
from tomcom_tasks import Task
from tomcom_tasks.screen.buttons import lights

TICK_SECONDS = 0.05


class HerScreen:
    """Times are the run's seconds. `how` is as for `stage`."""

    def __init__(self, task: Task, feed: Feed, parameters: Parameters, **how: bool) -> None:
        self._task = task
        how["control"] = parameters.hint_control
        self._her = ParticipantFeed(task, parameters, feed, mirror=None, **how)
        self._up: list[Posted] = []
        self._time = 0.0

    def wait_until(self, seconds: float) -> Iterator[float]:
        """Advance to `seconds`, and yield each time on the way at which the screen may change."""
        while self._time < seconds:
            timed = self._her.timed or len(self._up) > MOST_CARDS
            tick = self._time + TICK_SECONDS if timed else inf
            now = min(seconds, tick, *(hint.until for hint in self._up))
            self._her.wait(now - self._time)
            self._time = now
            self._keep([hint for hint in self._up if hint.until > now])
            yield now

    def step(self, step: Step) -> None:
        self._her.step(step)
        if step.actor != ROBOT:
            self._keep([hint for hint in self._up if hint.name != NEXT_ACTION])

    def evidence(self, evidence: Evidence, state: TaskState) -> None:
        task = self._task
        if evidence.actor not in ("", WORLD) or evidence.answer:
            self._her.share(helping=evidence.answer == ACCEPTED and not evidence.actor)
        for key, _, value in (change.partition("=") for change in evidence.changes):
            if key == "hint_cost":
                self._her.hint_cost(float(value))
        self._her.state(state)
        offered = task.offered(task.encode(state.values)[None])[0] & (not state.done)
        lit = [a for a in task.actions_of(HUMAN) if offered[a] and a != task.wait]
        self._her.share(lights=lights(task, lit))

    def hint(self, hint: Hint, answered: float = inf) -> None:
        """Show a hint. An offer disappears at the time at which it is `answered`."""
        until = min(self._time + hint.seconds, max(self._time, answered))
        if hint.channel != VOICE:
            self._keep([*self._up, Posted.of(hint, until, shown=True)])
        self._her.log(hint)
        if hint.name == NEXT_ACTION:
            self._her.share(helping=False)

    def _keep(self, hints: list[Posted]) -> None:
        hints = staying(hints, self._time)
        if hints != self._up:
            self._up = hints
            self._her.hints(hints)
