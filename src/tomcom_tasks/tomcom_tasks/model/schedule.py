"""When the events of a task's clock are due. Times are nanoseconds on the run's clock."""

from collections.abc import Iterator, Mapping

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import WORLD, Press, Step
from tomcom_tasks.model.world import World


class Schedule:
    """Call `update` after each step of the world. One that is not `running` has nothing due."""

    def __init__(
        self, world: World, *, running: bool = True, since: Mapping[int, int] | None = None
    ) -> None:
        """`since` is that of an earlier schedule, which this one goes on from."""
        self._world, self._running = world, running
        self._fired = world.fired
        self.since = dict(since or {})  # by each possible event: from when it has been possible
        if since is None:
            self.update(0)

    def update(self, now: int) -> None:
        world, before = self._world, self._fired
        if not world.task.clock:
            return
        possible = world.possible_events() if self._running else ()
        kept = {i: since for i, since in self.since.items() if world.fired[i] == before[i]}
        self.since, self._fired = {i: kept.get(i, now) for i in possible}, world.fired

    def due(self, until: int) -> Press | None:
        """The first event by this time, stamped with its own. In a tie, the file's order holds."""
        times = []
        for i, since in self.since.items():
            event = self._world.task.clock[i]
            at, after = (round(seconds * NANOSECONDS) for seconds in (event.at, event.after))
            times.append((max(at, since + after), i, event.name))
        if not times or (first := min(times))[0] > until:
            return None
        return Press(stamp=first[0], actor=WORLD, action=first[2])

    def fire_until(self, until: int) -> Iterator[Step]:
        """Take the step of each event by this time, for a run whose stamps are its clock."""
        while event := self.due(until):
            step = self._world.press(event)
            self.update(step.stamp)
            yield step
