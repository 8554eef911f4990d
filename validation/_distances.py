"""Shortest paths on a graph whose edges all take one step."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

Node = TypeVar("Node")


def distances(start: Node, neighbours: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    """The steps to each node that can be reached, by breadth-first search."""
    found, queue = {start: 0}, deque([start])
    while queue:
        here = queue.popleft()
        for other in neighbours(here):
            if other not in found:
                found[other] = found[here] + 1
                queue.append(other)
    return found
