"""Moves that stand for a whole loop: try, undo a failure, and try again.

Value iteration only approaches such a loop's value, with large diagrams on the way. As one move it
has a closed form. Each is a plan that can be followed, so adding it changes no optimal value.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from tomcom_tasks.solvers.diagram.moves import Changes, Move, Tests, merged

MOST_PATHS = 100  # that are followed from one outcome
MOST_CHOICES = 8  # of ways back, for one move


class _Path(NamedTuple):
    """Sure moves after an outcome."""

    tests: Tests  # of the state before the outcome
    changed: dict[int, int]  # from that state
    reward: float
    passes: tuple[Changes, ...]


def retries(moves: Sequence[Move], sizes: Sequence[int]) -> list[Move]:
    """The moves of early steps should come first, since a way back may retry an earlier step."""
    sure: dict[int, list[Move]] = defaultdict(list)  # by the aspects that they change
    found: list[Move] = []

    def offer(candidates: Sequence[Move]) -> None:
        for move in candidates:
            if len(move.outcomes) == 1 and _constants(move.outcomes[0][1]).keys() == move.writes:
                for aspect in move.writes:
                    sure[aspect].append(move)

    offer(moves)
    for move in moves:
        pinned = all(len(move.tests.get(aspect, ())) == 1 for aspect in move.writes)
        if len(move.outcomes) > 1 and pinned:
            ways = [_ways_back(move, changes, sure) for _, changes in move.outcomes]
            offer(loops := merged(_loops(move, ways), sizes))
            found += loops
    return merged(found, sizes)


def _constants(changes: Changes) -> dict[int, int]:
    return {aspect: new for aspect, new in changes if isinstance(new, int)}


def _ways_back(move: Move, outcome: Changes, sure: dict[int, list[Move]]) -> list[_Path]:
    """The shortest paths that undo the outcome, by moves that change what the move tests."""
    for aspect, _ in outcome:
        if not any((aspect, min(move.tests[aspect])) in m.outcomes[0][1] for m in sure[aspect]):
            return []
    near = list({id(m): m for aspect in sorted(move.tests) for m in sure[aspect]}.values())
    paths = [_Path(move.tests, _constants(outcome), 0.0, (outcome,))]
    seen = {outcome}
    while paths and len(seen) < MOST_PATHS:
        longer = (after for path in paths for step in near for after in _extended(path, step))
        paths = [path for path in longer if path.passes[-1] not in seen][:MOST_PATHS]
        if back := [path for path in paths if not path.changed]:
            return sorted(back, key=lambda path: -path.reward)
        seen.update(path.passes[-1] for path in paths)
    return []


def _extended(path: _Path, step: Move) -> Iterator[_Path]:
    """The path with one more step, unless that cannot be taken or loses track of an old value."""
    if any(value not in step.tests.get(j, (value,)) for j, value in path.changed.items()):
        return
    tests = _both(path.tests, {j: t for j, t in step.tests.items() if j not in path.changed})
    if tests is None or any(len(tests.get(aspect, ())) != 1 for aspect in step.writes):
        return

    def changed(changes: Changes) -> dict[int, int]:
        now = sorted((path.changed | _constants(changes)).items())
        return {j: new for j, new in now if new not in tests[j]}

    after = [changed(changes) for changes in (*step.passes, step.outcomes[0][1])]
    passes = (*path.passes, *(tuple(each.items()) for each in after))
    yield _Path(tests, after[-1], path.reward + step.reward, passes)


def _both(tests: Tests, others: Tests) -> Tests | None:
    both = tests | {j: allowed & tests.get(j, allowed) for j, allowed in others.items()}
    return both if all(both.values()) else None


def _loops(move: Move, ways: list[list[_Path]]) -> Iterator[Move]:
    """For each outcome that she may aim at, she undoes all others that can be undone."""
    undoable = [i for i, paths in enumerate(ways) if paths]
    for undone in dict.fromkeys(tuple(i for i in undoable if i != k) for k in range(len(ways))):
        kept = [outcome for i, outcome in enumerate(move.outcomes) if i not in undone]
        total = sum(chance for chance, _ in kept)
        outcomes = tuple((chance / total, changes) for chance, changes in kept)
        for paths in islice(product(*(ways[i] for i in undone)), MOST_CHOICES * bool(undone)):
            tests: Tests | None = move.tests
            reward = move.reward
            for i, path in zip(undone, paths, strict=True):
                tests = tests and _both(tests, path.tests)
                reward += move.outcomes[i][0] * path.reward
            if tests:
                passes = {each for path in paths for each in path.passes if each}
                yield Move(tests, outcomes, reward / total, tuple(sorted(passes)))
