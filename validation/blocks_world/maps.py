"""Nine rooms on three corridors, a drop zone, and the blocks."""

from dataclasses import dataclass
from random import Random

from _distances import distances

COLOURS = ("red", "orange", "yellow", "green", "blue", "pink", "white")
WANTED = 6
BLOCKS = 15

# A place is a number, and a step to a neighbour takes one cycle. Corridor cells have a row and a
# column. The outer columns join the rows, and the doors are in the inner ones.
ROOMS = range(9)
DROP_ZONE = 9
_CELLS = {(row, column): 10 + 5 * row + column for row in range(4) for column in range(5)}
DOORS = (*(_CELLS[room // 3, 1 + room % 3] for room in ROOMS), _CELLS[3, 2])
STARTS = (_CELLS[3, 1], _CELLS[3, 3])
_PLACES = range(10 + len(_CELLS))


def _neighbours() -> list[list[int]]:
    links = [*enumerate(DOORS)]
    links += [(cell, _CELLS[r, c + 1]) for (r, c), cell in _CELLS.items() if c < 4]
    links += [(cell, _CELLS[r + 1, c]) for (r, c), cell in _CELLS.items() if r < 3 and c in (0, 4)]
    return [[a + b - place for a, b in links if place in (a, b)] for place in _PLACES]


NEIGHBOURS = _neighbours()
DISTANCE = [distances(goal, NEIGHBOURS.__getitem__) for goal in _PLACES]
# [goal][place]: the next place on a shortest path
TOWARDS = [[min(near, key=far.__getitem__) for near in NEIGHBOURS] for far in DISTANCE]


@dataclass(frozen=True)
class Map:
    sequence: tuple[str, ...]  # no colour comes twice
    colours: tuple[str, ...]  # of each block
    rooms: tuple[int, ...]  # of each block


def random_map(random: Random) -> Map:
    sequence = tuple(random.sample(COLOURS, WANTED))
    colours = (*sequence, *random.choices(COLOURS, k=BLOCKS - WANTED))
    return Map(sequence, colours, tuple(random.choices(ROOMS, k=BLOCKS)))


RAINBOW = Map(
    sequence=COLOURS[:WANTED],
    colours=(*COLOURS, *COLOURS, COLOURS[0]),
    rooms=(1, 8, 3, 0, 5, 7, 4, 6, 2, 8, 4, 0, 2, 6, 3),
)
