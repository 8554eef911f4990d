"""The order in which a diagram tests the aspects, from the rules and not from the file.

A diagram stays small if whatever decides whether a step's cost counts comes before that step. These
may be earlier steps, whose mistakes undo it; or later ones, for which alone it is needed. Among the
orders that run one of these ways, a beam search keeps few steps half-decided at any level.
A rule follows its first reader.
"""

from collections.abc import Iterator, Sequence
from math import prod

from tomcom_tasks.solvers.diagram.moves import Move, Tests

BEAM_WORK = 100_000  # the beam's width times the square of the number of aspects
GOAL_STATES = 16  # the most combinations of the goal's aspects, for them to come first


def order_aspects(
    moves: Sequence[Move], sizes: Sequence[int], start: Sequence[int], backwards: bool
) -> list[int]:
    reads = dependencies(moves)
    rank = _ranks(moves, reads, sizes, start)
    # Sets of aspects are the bits of a number.
    earlier, later = dict.fromkeys(reads, 0), [0] * len(sizes)
    for j, read in reads.items():
        for k in read - {j}:
            if k in reads:
                first, second = sorted((j, k), key=rank.__getitem__, reverse=backwards)
                earlier[second] |= 1 << first
                later[first] |= 1 << second
            else:
                later[k] |= 1 << j
    changing = sorted(reads, key=rank.__getitem__)
    rules = {j: sorted(reads[j] - reads.keys()) for j in changing}
    opens = {j: _union([later[j], *(later[k] for k in rules[j])]) for j in changing}
    width = max(1, BEAM_WORK // max(1, len(changing)) ** 2)
    # From the placed aspects to their cost, their order, and all that depend on them.
    beam: dict[int, tuple[int, tuple[int, ...], int]] = {0: (0, (), 0)}
    for _ in changing:
        grown: dict[int, tuple[int, int, int, int]] = {}
        for placed, (cost, _, opened) in beam.items():
            for j in changing:
                if not (placed >> j & 1 or earlier[j] & ~placed):
                    now, touched = placed | 1 << j, opened | opens[j]
                    total = cost + 2 ** (touched & ~now).bit_count()
                    if now not in grown or total < grown[now][0]:
                        grown[now] = total, placed, j, touched
        best = sorted(grown.items(), key=lambda item: item[1][0])[:width]
        beam = {now: (cost, (*beam[old][1], j), touched) for now, (cost, old, j, touched) in best}
    ((_, order, _),) = beam.values()
    return list(dict.fromkeys([*(k for j in order for k in (j, *rules[j])), *range(len(sizes))]))


def goal_first(order: list[int], goals: Sequence[Tests], sizes: Sequence[int]) -> list[int]:
    """Whether the task is over decides whether any cost counts."""
    tested = {aspect for tests in goals for aspect in tests}
    few = prod(sizes[aspect] for aspect in tested) <= GOAL_STATES
    return sorted(order, key=lambda aspect: not (few and aspect in tested))


def dependencies(moves: Sequence[Move]) -> dict[int, set[int]]:
    """From each aspect that changes to those that its moves test or change."""
    reads: dict[int, set[int]] = {}
    for move in moves:
        for aspect in (writes := move.writes):
            reads.setdefault(aspect, set()).update(move.tests, writes)
    return reads


def _union(sets: Sequence[int]) -> int:
    union = 0
    for each in sets:
        union |= each
    return union


def _ranks(
    moves: Sequence[Move], reads: dict[int, set[int]], sizes: Sequence[int], start: Sequence[int]
) -> dict[int, tuple[int, int, int, int]]:
    """Causes before effects; in a circle, what can change sooner, and then what more depend on."""
    causes = {j: _union([1 << k for k in read if k in reads]) for j, read in reads.items()}
    for k in causes:
        for j in causes:
            if causes[j] >> k & 1:
                causes[j] |= causes[k]
    turn = dict(_first_changes(moves, reads, sizes, start))
    readers = dict.fromkeys(reads, 0)
    for read in reads.values():
        for k in read & readers.keys():
            readers[k] += 1
    return {j: (causes[j].bit_count(), turn.get(j, len(moves)), -readers[j], j) for j in reads}


def _first_changes(
    moves: Sequence[Move], reads: dict[int, set[int]], sizes: Sequence[int], start: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Each aspect with the turn of its first change, if no value were ever lost."""
    held = [{value} if j in reads else set(range(sizes[j])) for j, value in enumerate(start)]
    waiting, turn = list(moves), 0
    while waiting:
        ready = [all(held[j] & allowed for j, allowed in m.tests.items()) for m in waiting]
        if not any(ready):
            return
        for move in (m for m, is_ready in zip(waiting, ready, strict=True) if is_ready):
            for aspect, new in (change for _, changes in move.outcomes for change in changes):
                first = len(held[aspect]) == 1
                held[aspect].update([new] if isinstance(new, int) else new)
                if first and len(held[aspect]) > 1:
                    yield aspect, turn
        waiting = [m for m, is_ready in zip(waiting, ready, strict=True) if not is_ready]
        turn += 1
