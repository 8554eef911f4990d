"""Direct calls between the links of the chain that share a process."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection
from typing import Any

# The one call that has no topic of its name: what the inference publishes as `belief`, unconverted.
SITUATIONS = "situations"


class Links:
    """What these nodes send to each other arrives as a call, before it is published.

    Receivers are called in the order in which they joined. Only the spinning thread may call.
    """

    def __init__(self, nodes: Collection[str] = ()) -> None:
        self.nodes = nodes
        # Off while a plug-in runs. It may be slow, and her screen must get the step before it does.
        self.call_first = True
        self.pending: tuple[deque[Callable[[], object]], ...] = deque(), deque()  # see `afterwards`
        self._receivers: dict[str, list[Callable[[Any], object]]] = defaultdict(list)

    def receive(self, topic: str, callback: Callable[[Any], object]) -> None:
        self._receivers[topic].append(callback)

    def work_off(self) -> None:
        """Do all of the pending work that comes first, and one piece of that which comes last."""
        earlier, later = self.pending
        while earlier:
            earlier.popleft()()
        if later:
            later.popleft()()

    def call(self, topic: str, value: object) -> bool:
        """Gives whether anybody received it."""
        for callback in self._receivers.get(topic, ()):
            callback(value)
        return topic in self._receivers
