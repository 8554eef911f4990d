"""Pairs of values that no run holds together, such as a lid that is on before its box is built.

This is reachability over pairs, known in planning as h^2. It may miss such a pair, but no move
leads from a state without one to a state with one.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from tomcom_tasks.solvers.diagram.moves import Changes, Move, Tests

MOST_VALUES = 1000  # of all aspects together


def implications(
    moves: Sequence[Move], sizes: Sequence[int], starts: Sequence[Iterable[int]]
) -> Iterator[tuple[int, int, Tests | None]]:
    """An aspect, a value, and what later aspects must then be; None if no run has that value.

    `starts` has the values that each aspect may have at the start.
    """
    if sum(sizes) > MOST_VALUES:
        return
    pairs = _Pairs(sizes, starts)
    while any([pairs.extend(move) for move in moves]):  # noqa: C419, for every move takes its turn
        pass
    ever = [pairs.values(k, pairs.reached) for k in range(len(sizes))]
    for j, size in enumerate(sizes):
        for value in range(size):
            partners = pairs.partners[pairs.first[j] + value]
            allowed = {k: pairs.values(k, partners) for k in range(j + 1, len(sizes))}
            tests = {k: values for k, values in allowed.items() if values != ever[k]}
            if tests or not partners:
                yield j, value, tests if partners else None


class _Pairs:
    """A fact is an aspect's value, and a set of facts is the bits of a number."""

    def __init__(self, sizes: Sequence[int], starts: Sequence[Iterable[int]]) -> None:
        self._sizes, self.first = sizes, [0, *accumulate(sizes)]
        self._all = [self._facts(j, range(size)) for j, size in enumerate(sizes)]
        self.reached = sum(self._facts(j, values) for j, values in enumerate(starts))
        self.partners = [0] * self.first[-1]  # [fact]: those that may hold with it
        for fact in _members(self.reached):
            self.partners[fact] = self.reached

    def values(self, aspect: int, facts: int) -> frozenset[int]:
        return frozenset(_members((facts & self._all[aspect]) >> self.first[aspect]))

    def extend(self, move: Move) -> bool:
        """Add the pairs that the move may bring about; True if any is new."""
        before = self.reached
        for aspect, allowed in move.tests.items():
            passing, partners = self._facts(aspect, allowed) & before, 0
            for fact in _members(passing):
                partners |= self.partners[fact]
            before &= partners & (passing | ~self._all[aspect])
        if not all(before & self._all[aspect] for aspect in move.tests):
            return False
        return sum(self._change(before, changes) for _, changes in move.outcomes) > 0

    def _change(self, before: int, changes: Changes) -> bool:
        made, grown = 0, False
        for aspect, new in changes:
            old = self.values(aspect, before)
            made |= self._facts(aspect, {new} if isinstance(new, int) else {new[v] for v in old})
            before &= ~self._all[aspect]
        self.reached |= made
        for fact in _members(made):
            for other in _members((before | made) & ~self.partners[fact]):
                self.partners[fact] |= 1 << other
                self.partners[other] |= 1 << fact
                grown = True
        return grown

    def _facts(self, aspect: int, values: Iterable[int]) -> int:
        return sum(1 << value for value in values) << self.first[aspect]


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
