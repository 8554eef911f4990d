"""Functions of a task's state as edge-valued decision diagrams, and arithmetic on them.

Weights lie on the edges, so a sum of costs, one for each step, takes one node a step however the
costs differ. A set of states is a function that is 0 inside it and -inf outside.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.model.arrays import Ints, States
from tomcom_tasks.model.rules import starts
from tomcom_tasks.solvers.diagram import kernels
from tomcom_tasks.solvers.diagram.kernels import EDGE, Graph, Indices, Pairs
from tomcom_tasks.solvers.diagram.moves import Changes, Tests, TooLargeError

CALL = 2000  # edges that take as long as calling a kernel does
MARGIN = 2.0**-43  # the least gain that is no rounding error, as a share of the values' size


class Diagram(NamedTuple):
    graph: Graph  # reduced, with the root last
    highest: float  # of its values, which is added to the weights
    lowest: float  # of its finite values


class Algebra:
    """Diagrams that test the aspects in `order`.

    Raises `TooLargeError` after visiting `work` edges, or if a graph needs over `room` of them.
    """

    def __init__(self, sizes: Sequence[int], order: Sequence[int], work: float, room: int) -> None:
        self.order, self.work, self._room = list(order), work, room
        self.level = {aspect: level for level, aspect in enumerate(order)}
        self._sizes = [sizes[aspect] for aspect in order]
        self._starts = starts(self._sizes)
        self._same = np.concatenate([np.arange(size, dtype=np.int32) for size in self._sizes])
        none = np.zeros(1, np.int32)
        self._terminal = Graph(np.array([len(order)], np.int16), none, none, np.zeros(1))

    def constant(self, value: float) -> Diagram:
        return Diagram(self._terminal, value, value)

    def where(self, tests: Tests) -> Diagram:
        """The set of states that pass all tests."""
        levels = sorted((self.level[aspect] for aspect in tests), reverse=True)
        first = starts([1, *(self._sizes[level] for level in levels)])
        graph = _graph(len(levels) + 1, first[-1])
        graph.level[:], graph.first[:] = [len(self.order), *levels], first[:-1]
        graph.child[:], graph.weight[:] = 0, -np.inf
        for below, level in enumerate(levels):
            passed = first[below + 1] + np.array(list(tests[self.order[level]]), np.int64)
            graph.child[passed], graph.weight[passed] = below, 0.0
        return self._reduced(graph, len(levels), 0.0)

    def add(self, f: Diagram, g: Diagram, changes: Changes = (), share: float = 1.0) -> Diagram:
        """`share` times f after the changes, plus g. It is -inf where either is."""
        offset = share * f.highest + g.highest if f.highest > -np.inf else -np.inf
        if offset == -np.inf or len(f.graph.level) == len(g.graph.level) == 1:
            return self.constant(offset)
        pairs = self._pairs(f, g, changes)
        weight = kernels.weigh(f.graph, g.graph, pairs, share)
        return self._reduced(Graph(pairs.level, pairs.first, pairs.child, weight), 1, offset)

    def maximum(self, f: Diagram, g: Diagram) -> Diagram:
        """It is f itself if g is nowhere larger."""
        if g.highest == -np.inf or f.highest == -np.inf:
            return f if g.highest == -np.inf else g
        margin = MARGIN * max(32, abs(f.highest), abs(f.lowest), abs(g.highest), abs(g.lowest))
        lead = g.highest - f.highest
        if len(f.graph.level) == len(g.graph.level) == 1:
            return g if lead > margin else f
        pairs = self._pairs(f, g, ())
        bounds = kernels.bound(f.graph, g.graph, pairs, self._starts, _upwards(pairs.level))
        if lead + bounds[1][1] <= margin:
            return f
        (nodes, edges), root = _counts(f.graph), len(f.graph.level) + len(g.graph.level)
        moved = g.graph._replace(
            first=g.graph.first + edges, child=g.graph.child + nodes * (g.graph.child > 0)
        )
        room = edges + len(moved.child) + len(pairs.child)
        while True:
            room = self._more(room)
            out, table = _graph(room // 2, room), _table(room)
            for field in Graph._fields:
                own, other = getattr(f.graph, field), getattr(moved, field)
                np.concatenate([own, other], out=getattr(out, field)[: len(own) + len(other)])
            counts = kernels.choose(
                f.graph, g.graph, pairs, self._starts, bounds, lead, margin, table, out
            )
            if counts[0] >= 0:
                return self._reduced(_cut(out, *counts), root, f.highest)

    def support(self, f: Diagram) -> Diagram:
        """The set of states where f is finite."""
        return self.add(f, self.constant(0.0), share=0.0)

    def complement(self, f: Diagram) -> Diagram:
        """The set of states where f is -inf."""
        if len(f.graph.level) == 1:
            return self.constant(0.0 if f.highest == -np.inf else -np.inf)
        graph = f.graph
        weight = np.where((graph.child == 0) & (graph.weight > -np.inf), -np.inf, 0.0)
        return self._reduced(graph._replace(weight=weight), len(graph.level) - 1, 0.0)

    def best_state(self, f: Diagram, others: States) -> States:
        """A state where f is highest. Aspects that make no difference are as in `others`."""
        graph, state = f.graph, others.copy()
        node = len(graph.level) - 1
        while node:
            level, first = graph.level[node], graph.first[node]
            value = int(graph.weight[first : first + self._sizes[level]].argmax())
            state[self.order[level]], node = value, graph.child[first + value]
        return state

    def edges(self, f: Diagram, start: int = 0) -> NDArray[Any]:
        """For `kernels.look_up`, at the place `start` of an array. The first leads to the root."""
        graph = f.graph
        edges, child = np.empty(len(graph.child), EDGE), graph.child.copy()
        edges["weight"] = graph.weight
        edges["weight"][0], child[0] = f.highest, len(graph.level) - 1
        edges["first"] = graph.first[child] + start
        edges["aspect"] = np.array([*self.order, -1])[graph.level[child]]
        return edges

    def _pairs(self, f: Diagram, g: Diagram, changes: Changes) -> Pairs:
        becomes = self._becomes(dict(changes))
        room = len(f.graph.child) + len(g.graph.child)
        while True:
            room = self._more(room)
            level, first, child, _ = _graph(room // 2, room)
            out = Pairs(level, first, child, np.empty_like(child), np.empty_like(child))
            pairs, edges = kernels.pair_up(
                f.graph, g.graph, self._starts, becomes, _table(room), out
            )
            self._spend(edges)
            if pairs >= 0:
                return Pairs(level[:pairs], first[:pairs], *(each[:edges] for each in out[2:]))

    def _becomes(self, changes: Mapping[int, int | tuple[int, ...]]) -> Indices:
        becomes = self._same.copy() if changes else self._same
        for aspect, new in changes.items():
            level = self.level[aspect]
            becomes[self._starts[level] : self._starts[level + 1]] = new
        return becomes

    def _reduced(self, graph: Graph, root: int, offset: float) -> Diagram:
        nodes, edges = _counts(graph)
        self._spend(edges)
        out, seen = _graph(nodes, edges), _table(2 * edges, np.float64)
        nodes, edges, highest, span = kernels.reduce(
            graph, root, self._starts, _upwards(graph.level), _table(2 * nodes), seen, out
        )
        if offset + highest == -np.inf:
            return self.constant(-np.inf)
        return Diagram(_cut(out, nodes, edges), offset + highest, offset + highest + span)

    def _more(self, room: int) -> int:
        if room >= self._room:
            raise TooLargeError
        return min(2 * room + 2 * max(self._sizes) + 64, self._room + 64)

    def _spend(self, edges: int) -> None:
        self.work -= edges + CALL
        if self.work < 0:
            raise TooLargeError


def _graph(nodes: int, edges: int) -> Graph:
    return Graph(
        np.empty(nodes, np.int16),
        np.empty(nodes, np.int32),
        np.empty(edges, np.int32),
        np.empty(edges),
    )


def _counts(graph: Graph) -> tuple[int, int]:
    return len(graph.level), len(graph.child)


def _cut(graph: Graph, nodes: int, edges: int) -> Graph:
    return Graph(
        graph.level[:nodes], graph.first[:nodes], graph.child[:edges], graph.weight[:edges]
    )


def _table(slots: int, kind: type[Any] = np.int32) -> NDArray[Any]:
    """An empty hash table."""
    return np.zeros(1 << (slots - 1).bit_length(), kind)


def _upwards(level: NDArray[np.int16]) -> Ints:
    """The nodes from the terminal up, so that children come before their parents."""
    return (-level).argsort(kind="stable")
