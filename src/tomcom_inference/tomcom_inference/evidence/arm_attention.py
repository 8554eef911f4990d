"""What she has seen of the arm's present reach."""

from bisect import bisect
from collections import deque

from tomcom_inference.evidence.gaze_timeline import Span
from tomcom_inference.legibility.reaching import PathObserver
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import ReachPlan, RobotStatus, ScreenGaze, Step

STALE_ARM = NANOSECONDS // 2
REACHING = ("approach", "press")
MOST_STATUSES = 2000  # that wait for their gaze


class ArmWatch:
    """Pairs her gaze with what the arm did at the same stamp."""

    def __init__(self) -> None:
        self._goal = ("", 0)  # the button of the latest reach
        # Each status's stamp, and whether watching then counts as time of attention.
        self._statuses: deque[tuple[int, bool]] = deque(maxlen=MOST_STATUSES)
        self._seconds = 0.0
        self._observer: PathObserver | None = None

    def add_status(self, status: RobotStatus) -> None:
        reaching = status.phase in REACHING  # its way back tells her nothing
        if reaching and self._goal != (status.board, status.button):
            # What she saw of a reach that was given up tells her nothing of this one.
            self._goal = (status.board, status.button)
            self._forget()
        by_path = self._observer is not None and self._observer.covers(status)
        self._statuses.append((status.stamp, reaching and not by_path))
        if self._observer:
            self._observer.add_arm(status)

    def add_plan(self, plan: ReachPlan) -> None:
        """With several goals, the approach counts by what its path reveals, not by its time."""
        self._observer = PathObserver(plan) if len(plan.goals) > 1 else None

    def add_gaze(self, gaze: ScreenGaze) -> None:
        if self._observer:
            self._observer.add_gaze(gaze)

    def add_spans(self, spans: list[Span]) -> None:
        """Count the time for which she looked at the board for which the arm reached."""
        watching = [span for span in spans if span.gaze.board and span.gaze.board == self._goal[0]]
        statuses = sorted(self._statuses) if watching else []
        for start, end, _ in watching:
            if before := bisect(statuses, (end, True)):
                stamp, counts = statuses[before - 1]
                if counts and end - stamp <= STALE_ARM:
                    self._seconds += (end - start) / NANOSECONDS

    def revealed(self, step: Step) -> float:
        """The chance that the arm's path had shown her this step of the robot's."""
        observer, self._observer = self._observer, None
        return observer.revealed() if observer and step.action == observer.plan.action else 0.0

    def take(self) -> float:
        """The seconds for which she watched the reach that has just ended in a step."""
        seconds = self._seconds
        self._forget()
        return seconds

    def _forget(self) -> None:
        self._seconds = 0.0
        self._statuses.clear()
