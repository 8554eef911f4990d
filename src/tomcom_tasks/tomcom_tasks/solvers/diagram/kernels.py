"""The compiled loops of edge-valued decision diagrams.

Each works through a list of nodes and makes new arrays, so there is no recursion and no garbage.
A loop that makes nodes has `room` for so many edges, and gives a count of -1 if it needs more.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.model.arrays import Floats, Ints, States, compiled

Indices = NDArray[np.int32]

MIX = 0x2545F4914F6CDD1D  # an odd multiplier that spreads keys over a hash table
# An edge of a finished diagram, with the aspect and the first edge of the node that it leads to.
EDGE = np.dtype([("weight", np.float64), ("first", np.int32), ("aspect", np.int32)])


class Graph(NamedTuple):
    """Node 0 is the terminal, below the last level. Another node has an edge for each value.

    A state's value is the sum of the weights on its path. An edge of weight -inf ends the path.
    """

    level: NDArray[np.int16]  # [node]
    first: Indices  # [node]: its first edge
    child: Indices  # [edge]
    weight: Floats  # [edge]


class Pairs(NamedTuple):
    """The pairs of nodes that one state can reach in two graphs. Pair 1 holds the roots."""

    level: NDArray[np.int16]
    first: Indices
    child: Indices  # [edge]: a pair, which is 0 if either path ends
    left: Indices  # [edge]: the edge of the first graph, or minus the node that skips the level
    right: Indices


@compiled
def _slot(key: int, mask: int) -> int:
    return ((key * MIX) >> 32) & mask


@compiled
def _bucket(weight: float) -> int:
    """The same or the next number for weights that differ only by rounding errors."""
    return int(np.float64(32.0 + abs(weight)).view(np.int64)) >> 6


@compiled
def _follow(graph: Graph, edge: int) -> tuple[int, float]:
    if edge <= 0:
        return -edge, 0.0
    return int(graph.child[edge]), graph.weight[edge]


@compiled
def pair_up(
    f: Graph, g: Graph, starts: Ints, becomes: Indices, table: Indices, out: Pairs
) -> tuple[int, int]:
    """Fills `out`, and counts its pairs and edges. For the value v, f follows `becomes[start + v]`.

    `starts` has the start of each level, and `table` is an empty hash table.
    """
    mask, room = len(table) - 1, len(out.child)
    keys = np.empty(len(out.level), np.int64)
    keys[1] = (len(f.level) - 1) << 32 | (len(g.level) - 1)
    out.level[0], out.first[0] = len(starts) - 1, 0
    pair, pairs, edges = 1, 2, 1
    while pair < pairs:
        a, b = keys[pair] >> 32, keys[pair] & 0xFFFFFFFF
        level = min(f.level[a], g.level[b])
        start, size = starts[level], starts[level + 1] - starts[level]
        if edges + size > room or pairs + size > len(keys):
            return -1, room
        out.level[pair], out.first[pair] = level, edges
        for value in range(size):
            left = f.first[a] + becomes[start + value] if f.level[a] == level else -a
            right = g.first[b] + value if g.level[b] == level else -b
            (c, u), (d, w) = _follow(f, left), _follow(g, right)
            key, child = c << 32 | d, 0
            if key and u + w > -np.inf:
                slot = _slot(key + (key >> 29), mask)
                while table[slot] and keys[table[slot]] != key:
                    slot = (slot + 1) & mask
                if not table[slot]:
                    table[slot], keys[pairs] = pairs, key
                    pairs += 1
                child = table[slot]
            out.child[edges], out.left[edges], out.right[edges] = child, left, right
            edges += 1
        pair += 1
    return pairs, edges


@compiled
def weigh(f: Graph, g: Graph, pairs: Pairs, share: float) -> Floats:
    """[edge of the pairs]: its weight in `share` * f + g."""
    weight = np.zeros(len(pairs.child))
    for edge in range(1, len(weight)):
        u, w = _follow(f, pairs.left[edge])[1], _follow(g, pairs.right[edge])[1]
        weight[edge] = share * u + w if u > -np.inf else u
    return weight


@compiled
def bound(f: Graph, g: Graph, pairs: Pairs, starts: Ints, upwards: Ints) -> tuple[Floats, Floats]:
    """[pair]: the least and the most by which g exceeds f below it."""
    least, most = np.zeros(len(upwards)), np.zeros(len(upwards))
    for pair in upwards[1:]:
        level, low, high = pairs.level[pair], np.inf, -np.inf
        for edge in range(pairs.first[pair], pairs.first[pair] + starts[level + 1] - starts[level]):
            u, w = _follow(f, pairs.left[edge])[1], _follow(g, pairs.right[edge])[1]
            if u > -np.inf or w > -np.inf:
                low = min(low, w - u + least[pairs.child[edge]])
                high = max(high, w - u + most[pairs.child[edge]])
        least[pair], most[pair] = low, high
    return least, most


@compiled
def choose(
    f: Graph,
    g: Graph,
    pairs: Pairs,
    starts: Ints,
    bounds: tuple[Floats, Floats],
    lead: float,
    margin: float,
    table: Indices,
    out: Graph,
) -> tuple[int, int]:
    """max(f, g + `lead`), where g must win by `margin`. Counts the nodes and edges of `out`.

    `out` begins with a copy of f and one of g, and the root comes next. A new node stands for a
    pair and g's lead on the way to it, and is only made if neither graph wins everywhere below.
    """
    least, most = bounds
    mask, old = len(table) - 1, len(f.level) + len(g.level)
    pair_of, lead_of = np.empty(len(out.level), np.int32), np.empty(len(out.level))
    pair_of[old], lead_of[old] = 1, lead
    node, nodes, edges = old, old + 1, len(f.child) + len(g.child)
    while node < nodes:
        level, first = pairs.level[pair_of[node]], pairs.first[pair_of[node]]
        size = starts[level + 1] - starts[level]
        if edges + size > len(out.child) or nodes + size > len(out.level):
            return -1, edges
        out.level[node], out.first[node] = level, edges
        for edge in range(first, first + size):
            (child, weight), (d, w) = _follow(f, pairs.left[edge]), _follow(g, pairs.right[edge])
            pair, ahead = pairs.child[edge], lead_of[node] + w - weight
            if w == -np.inf or ahead + most[pair] <= margin:
                pass
            elif ahead + least[pair] >= -margin:
                child, weight = d + len(f.level) * (d > 0), lead_of[node] + w
            else:
                slot = _slot(_bucket(ahead) * 31 + pair * MIX, mask)
                while table[slot] and (
                    pair_of[table[slot]] != pair
                    or _bucket(lead_of[table[slot]]) != _bucket(ahead)
                    or (lead_of[table[slot]] < 0) != (ahead < 0)
                ):
                    slot = (slot + 1) & mask
                if not table[slot]:
                    table[slot], pair_of[nodes], lead_of[nodes] = nodes, pair, ahead
                    nodes += 1
                child = table[slot]
            out.child[edges], out.weight[edges] = child, weight
            edges += 1
        node += 1
    return nodes, edges


@compiled
def _snap(weight: float, seen: Floats) -> float:
    """A weight seen before that differs only by rounding, or this one. `seen` is a hash table."""
    own, mask, free = _bucket(weight), len(seen) - 1, -1
    if own <= _bucket(0.0) + 1:
        return 0.0
    for bucket in (own, own - 1, own + 1):
        slot = _slot(bucket, mask)
        while seen[slot]:
            if _bucket(seen[slot]) == bucket:
                return float(seen[slot])
            slot = (slot + 1) & mask
        free = slot if bucket == own else free
    seen[free] = weight
    return weight


@compiled
def reduce(
    graph: Graph, root: int, starts: Ints, upwards: Ints, table: Indices, seen: Floats, out: Graph
) -> tuple[int, int, float, float]:
    """Fills `out` with the smallest graph in which each node's largest weight is 0.

    Gives its counts of nodes and edges, the function's maximum, and its finite minimum less that.
    """
    needed = np.zeros(len(upwards), np.bool_)
    needed[root] = True
    for i in range(len(upwards) - 1, 0, -1):
        node = upwards[i]
        if needed[node]:
            first, level = graph.first[node], graph.level[node]
            for edge in range(first, first + starts[level + 1] - starts[level]):
                needed[graph.child[edge]] |= graph.weight[edge] > -np.inf
    renamed = np.zeros(len(upwards), np.int32)
    highest, lowest = np.zeros(len(upwards)), np.zeros(len(upwards))  # by old and by new node
    out.level[0], out.first[0], out.child[0], out.weight[0] = len(starts) - 1, 0, 0, 0.0
    mask, nodes, edges = len(table) - 1, 1, 1
    for node in upwards[1:]:
        if not needed[node]:
            continue
        first, level, top = graph.first[node], graph.level[node], -np.inf
        size = starts[level + 1] - starts[level]
        for v in range(size):
            out.weight[edges + v] = graph.weight[first + v] + highest[graph.child[first + v]]
            top = max(top, out.weight[edges + v])
        highest[node] = top
        if top == -np.inf:
            continue
        key, low, matters = int(level), 0.0, False
        for v in range(size):
            child, weight = 0, out.weight[edges + v] - top
            if weight > -np.inf:
                child = renamed[graph.child[first + v]]
                weight = _snap(weight, seen) if weight else 0.0
                low = min(low, weight + lowest[child])
            out.child[edges + v], out.weight[edges + v] = child, weight
            matters |= weight != 0 or child != out.child[edges]
            key = (key ^ key >> 29) * MIX + child + _bucket(weight) * 1021
        if not matters:
            renamed[node] = out.child[edges]
            continue
        slot = _slot(key ^ key >> 29, mask)
        while table[slot]:
            other, same = out.first[table[slot]], out.level[table[slot]] == level
            for v in range(size if same else 0):
                same &= out.child[other + v] == out.child[edges + v]
                same &= out.weight[other + v] == out.weight[edges + v]
            if same:
                break
            slot = (slot + 1) & mask
        if not table[slot]:
            table[slot], out.level[nodes], out.first[nodes] = nodes, level, edges
            lowest[nodes] = low
            nodes, edges = nodes + 1, edges + size
        renamed[node] = table[slot]
    return nodes, edges, highest[root], lowest[renamed[root]]


@compiled
def look_up(edges: NDArray[Any], root: int, floor: float, states: States) -> Floats:
    """[state]: the sum along its path from the `EDGE` number `root`, and at least `floor`."""
    values = np.empty(len(states))
    for k in range(len(states)):
        edge = edges[root]
        total = edge.weight
        while edge.aspect >= 0:
            edge = edges[np.uint64(edge.first + states[k, np.uint64(edge.aspect)])]
            total += edge.weight
        values[k] = max(total, floor)
    return values
