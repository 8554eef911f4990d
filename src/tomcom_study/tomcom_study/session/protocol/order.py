"""Seeded, blocked assignment to groups and to counterbalanced orders of conditions."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from tomcom_ros.core.seeds import Stream, generator

Order = tuple[str, ...]
T = TypeVar("T")


class Assignment(NamedTuple):
    group: str  # "" in a study without groups
    order: Order

    def __str__(self) -> str:
        order = ", then ".join(self.order)
        if not self.group:
            return order
        return f"group {self.group}" + f" ({order})" * (len(self.order) > 1)


def williams(conditions: Sequence[str]) -> list[Order]:
    """Each condition is as often in each period, and follows each other one as often."""
    n = len(conditions)
    first = [(i + 1) // 2 if i % 2 else -(i // 2) for i in range(n)]
    rows = [tuple(conditions[(c + shift) % n] for c in first) for shift in range(n)]
    return list(dict.fromkeys(rows + [row[::-1] for row in rows] * (n % 2)))


def _blocks(choices: Sequence[T], seed: int, number: int) -> Iterator[T]:
    random = generator(seed, Stream.EPISODES, number)
    while True:
        yield from (choices[i] for i in random.permutation(len(choices)))


def assign(
    groups: Sequence[str], conditions: Sequence[str], count: int, seed: int
) -> list[Assignment]:
    """Groups are dealt in shuffled whole blocks, and so are the orders within each group.

    Wherever the study stops, no group is two people ahead of another, nor an order in its group.
    """
    names, rows = list(groups) or [""], williams(conditions)
    orders = {name: _blocks(rows, seed, number) for number, name in enumerate(names)}
    dealt = islice(_blocks(names, seed, len(names)), count)
    return [Assignment(name, next(orders[name])) for name in dealt]


def describe(groups: Sequence[str], conditions: Sequence[str]) -> str:
    """The design, in sentences."""
    between = f"is in one of {len(groups)} groups ({', '.join(groups)})"
    within = f"meets {len(conditions)} conditions ({', '.join(conditions)})"
    within += f" in one of {len(williams(conditions))} orders"
    return {
        (False, False): "Everybody meets the same condition.",
        (False, True): f"Within-subjects design: each person {within}.",
        (True, False): f"Between-subjects design: each person {between}.",
        (True, True): f"Mixed design: each person {between}, and {within}.",
    }[bool(groups), len(conditions) > 1]


def block_size(groups: Sequence[str], conditions: Sequence[str]) -> int:
    """The fewest people with whom each group has each order."""
    return max(1, len(groups)) * len(williams(conditions))


def imbalance(groups: Sequence[str], conditions: Sequence[str], count: int) -> str:
    """A warning, or "" if this many people balance the groups and orders."""
    block, orders = block_size(groups, conditions), len(williams(conditions))
    if not count % block:
        return ""
    fewer = count - count % block
    cure = f"{fewer} or {fewer + block}" if fewer else block
    sizes = {"groups": len(groups), "orders": orders}
    what = " and ".join(f"{size} {name}" for name, size in sizes.items() if size > 1)
    return f"The {what} are not balanced with {count} taking part. Plan for {cure}."
