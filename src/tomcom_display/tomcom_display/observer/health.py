"""The nodes' problems, for the observer. A node that has stopped reporting counts as one."""

import time
from collections.abc import Callable

SILENT_SECONDS = 5.0
SILENT = "It has stopped reporting. Check that it still runs."


class NodeProblems:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._reports: dict[str, tuple[float, str]] = {}

    def report(self, node: str, problem: str) -> None:
        self._reports[node] = self._clock(), problem

    def current(self) -> dict[str, str]:
        # Counted from the newest report, since a pause of this process silences them all.
        newest = max((at for at, _ in self._reports.values()), default=0.0)
        problems = {
            node: SILENT if newest - at > SILENT_SECONDS else problem
            for node, (at, problem) in sorted(self._reports.items())
        }
        return {node: problem for node, problem in problems.items() if problem}
