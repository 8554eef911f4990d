"""Finding a recorded message by the number of its evidence."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from tomcom_ros.core.records import Belief, Decision

N = TypeVar("N", Belief, Decision)


class ByNumber(Generic[N]):
    """Ask for rising numbers. It reads the records, which are in order, only as far as it must."""

    def __init__(self, records: Iterable[N]) -> None:
        self._records: Iterator[N] = (each for each in records)
        self._next: N | None = None

    def get(self, number: int) -> N | None:
        if self._next is None or self._next.number < number:
            self._next = next((each for each in self._records if each.number >= number), None)
        return self._next if self._next and self._next.number == number else None
