"""Seeded, counterbalanced orders of conditions."""

from collections.abc import Sequence

from tomcom_ros.core.seeds import Stream, generator

Order = tuple[str, ...]


def williams(conditions: Sequence[str]) -> list[Order]:
    """Each condition is as often in each period, and follows each other one as often."""
    n = len(conditions)
    first = [(i + 1) // 2 if i % 2 else -(i // 2) for i in range(n)]
    rows = [tuple(conditions[(c + shift) % n] for c in first) for shift in range(n)]
    return list(dict.fromkeys(rows + [row[::-1] for row in rows] * (n % 2)))


def draw_orders(conditions: Sequence[str], count: int, seed: int) -> tuple[Order, ...]:
    """In shuffled whole blocks, so that a study cut short or extended stays near balance."""
    rows, random = williams(conditions), generator(seed, Stream.EPISODES)
    orders: list[Order] = []
    while len(orders) < count:
        orders += [rows[i] for i in random.permutation(len(rows))]
    return tuple(orders[:count])


def imbalance(conditions: Sequence[str], count: int) -> str:
    """A warning, or "" if this many people balance the orders."""
    block = len(williams(conditions))
    if not count % block:
        return ""
    fewer = count - count % block
    cure = f"{fewer} or {fewer + block}" if fewer else block
    return f"The {block} orders are not balanced with {count} taking part. Plan for {cure}."
