"""The fewest actions that finish one or two orders, from every state of the kitchen.

A table is small because many states are worth the same. Every item that cannot become a needed
one is just junk. A stack is just its correct beginning and the number of items on top of that.
"""

from collections.abc import Collection, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.families.kitchen.menu import EMPTY, FORMS, SLOTS, Menu
from tomcom_tasks.model.arrays import Ints, compiled

Stack = tuple[str, ...]
Counts = NDArray[np.uint8]
JUNK = 1  # the class of useless items; class 0 is the empty place
UNSOLVED = 200


class Table:
    """The layout of one table: [human hand, robot hand, pot, board, stack]."""

    def __init__(self, menu: Menu, orders: Sequence[Stack]) -> None:
        self._menu = menu
        self.orders = orders
        useful = {earlier for stack in orders for item in stack for earlier in _history(item)}
        # For each kind of place, the class of each thing worth holding there.
        self.hand, self.pot, self.board = (
            {EMPTY: 0} | {item: 2 + i for i, item in enumerate(filter(useful.__contains__, items))}
            for items in (menu.items(*FORMS), menu.items("cooked"), menu.items("cut"))
        )
        self.beginnings = sorted({stack[:n] for stack in orders for n in range(len(stack) + 1)})
        self.stacks = {
            key: i
            for i, key in enumerate(
                (beginning, junk)
                for beginning in self.beginnings
                for junk in range(self.most_junk(beginning) + 1)
            )
        }
        places = (self.hand, self.hand, self.pot, self.board)
        self.shape = (*(len(classes) + 1 for classes in places), len(self.stacks))

    @staticmethod
    def most_junk(beginning: Stack) -> int:
        # With nothing to save, one action clears any amount.
        return len(SLOTS) - len(beginning) if beginning else 1

    def solve(self, rest: Sequence[tuple["Table", Counts] | None]) -> Counts:
        """`rest[i]` is the solved table for what remains after order i, if anything does."""
        counts = np.full(self.shape, UNSOLVED, np.uint8)
        for stack, remaining in zip(self.orders, rest, strict=True):
            afterwards = self._translate(*remaining) if remaining else 0
            counts[..., self.stacks[stack, 0]] = 2 + afterwards  # assemble and serve
        ids = np.arange(counts[..., 0].size).reshape(self.shape[:4])
        trashing = [
            (i, self.stacks[after])
            for (beginning, junk), i in self.stacks.items()
            for after in ((beginning, junk - 1) if junk else (beginning[:-1], 0), ((), 0))
        ]
        _relax(
            counts.reshape(ids.size, -1),
            self._moves(ids),
            self._placements(ids),
            np.array(trashing, np.int64),
        )
        return counts

    def _translate(self, other: "Table", counts: Counts) -> Counts:
        """Another table's counts with an empty stack, in this table's classes."""
        hand, pot, board = (
            [0, JUNK, *(theirs.get(item, JUNK) for item in list(mine)[1:])]
            for mine, theirs in zip(
                (self.hand, self.pot, self.board), (other.hand, other.pot, other.board), strict=True
            )
        )
        return counts[..., other.stacks[(), 0]][np.ix_(hand, hand, pot, board)]

    def _moves(self, ids: Ints) -> Ints:
        """[move, (before, after)] for all that leaves the stack alone and can be optimal."""
        pairs = []
        stations = ((self.pot, "cooked", 2), (self.board, "cut", 3))
        for who, mine in (("human", ids), ("robot", ids.swapaxes(0, 1))):
            pairs += [(mine[held], mine[0]) for held in range(1, len(mine))]
            for name, ingredient in self._menu.ingredients.items():
                if name in self.hand and ingredient.storage in (who, "both"):
                    pairs.append((mine[0], mine[self.hand[name]]))
            for classes, _, axis in stations:
                view = np.moveaxis(mine, axis, 1)  # [hand, station, ...]
                pairs.append((view[0, JUNK], view[JUNK, 0]))
                for item, there in list(classes.items())[1:]:
                    pairs.append((view[0, there], view[self.hand[item], 0]))
                    if item in self._menu.ingredients:
                        pairs.append((view[self.hand[item], 0], view[0, there]))
        for name in self._menu.ingredients:
            for classes, form, axis in stations:
                if f"{form} {name}" in classes:
                    view = np.moveaxis(ids, axis, 0)
                    pairs.append((view[classes[name]], view[classes[f"{form} {name}"]]))
            if f"shaped {name}" in self.hand:
                pairs.append((ids[self.hand[f"cooked {name}"]], ids[self.hand[f"shaped {name}"]]))
        return np.concatenate([np.stack([a.ravel(), b.ravel()], axis=1) for a, b in pairs])

    def _placements(self, ids: Ints) -> Ints:
        """[move, (before, after, stack before, stack after)] for laying down the right item."""
        rows = []
        for mine in (ids, ids.swapaxes(0, 1)):
            for grown in reversed(self.beginnings[1:]):
                places = mine[self.hand[grown[-1]]].ravel(), mine[0].ravel()
                stacks = self.stacks[grown[:-1], 0], self.stacks[grown, 0]
                rows.append(np.stack(np.broadcast_arrays(*places, *stacks), axis=1))
        return np.concatenate(rows)


def pair_sizes(singles: Sequence[Table]) -> Ints:
    """[i, j]: the entries of the table for the orders of both, whose classes are their union."""

    def united(classes: Sequence[Collection[Hashable]]) -> Ints:
        everything = set().union(*classes)
        has = np.array([[each in own for each in everything] for own in classes], np.float64)
        return np.asarray(has.sum(axis=1)[:, None] + (1 - has) @ has.T, np.int64)

    hand, pot, board, stacks = (
        united(classes)
        for classes in zip(*((t.hand, t.pot, t.board, t.stacks) for t in singles), strict=True)
    )
    return (hand + 1) ** 2 * (pot + 1) * (board + 1) * stacks


def _history(item: str) -> list[str]:
    """An item and all that it was before."""
    form, _, name = item.partition(" ")
    if form not in FORMS:
        return [item]
    return [item, name, f"cooked {name}"] if form == "shaped" else [item, name]


@compiled
def _relax(counts: Counts, moves: Ints, placements: Ints, trashing: Ints) -> None:
    """Lower counts[places, stack] until no action leads to a count more than one below."""
    changed = True
    while changed:
        earlier = counts.copy()
        for m in range(len(moves)):
            before, after = counts[moves[m, 0]], counts[moves[m, 1]]
            for stack in range(len(before)):
                before[stack] = min(before[stack], np.uint8(after[stack] + 1))
        for m in range(len(placements)):
            row, later = placements[m, 0], placements[m, 1]
            stack, grown = placements[m, 2], placements[m, 3]
            counts[row, stack] = min(counts[row, stack], counts[later, grown] + 1)
        for row in range(len(counts)):
            for m in range(len(trashing)):
                stack, cleared = trashing[m, 0], trashing[m, 1]
                counts[row, stack] = min(counts[row, stack], counts[row, cleared] + 1)
        changed = bool((counts != earlier).any())
