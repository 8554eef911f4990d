"""A maze as a task file of the grid family, and a walk as a CSV of presses."""

from mazes.data import MOVES, Cell, Maze, Sight, Trial, neighbours
from mazes.walkers import Walker

OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
KEYS = "UDLR"  # as logged, in the order of `MOVES`
PAUSE_MS = 200  # between moves for which the log has no time


def all_known(maze: Maze) -> Maze:
    """The same maze with beliefs switched off: she knows its walls and her exit."""
    exits = [each for each in maze.exits if each.cell == maze.goal]
    changes = {"condition": "no_uncertainty", "exits": exits, "sight": Sight()}
    return maze.model_copy(update=changes)


def task_text(name: str, maze: Maze, walker: Walker) -> str:
    """It depends on the maze and on what was shown of it, never on a walk."""
    hidden = _hidden_walls(maze)
    rows = [
        "".join("." if (r, c) in hidden else mark for c, mark in enumerate(row))
        for r, row in enumerate(maze.grid)
    ]
    goal = next(each.colour for each in maze.exits if each.cell == maze.goal)
    colours = maze.sight.colour_visible_from
    lines = [
        "# A maze from the study by Pöppel and Kopp (AAMAS 2018).",
        "format: 1",
        f"name: {name}",
        "family: grid",
        "description: Walk to the exit.",
        "map: |",
        *(f"  {row}" for row in rows),
        "moves: compass",
        "start: {} {}".format(*_xy(maze, maze.start)),
        "goals:",
        *(
            f"  {e.colour}: {{{_spot(maze, e.cell, colours.get(e.colour, []))}}}"
            for e in maze.exits
        ),
        f"goal: {goal}",
        f"goal_drift: {walker.goal_drift}",
        "must_exit: true",
        f"sight: {walker.sight}",
        "doors:" if hidden else "doors: {}",
        *(
            "  wall_{}_{}: {{believed_open: 1, {}}}".format(
                *_xy(maze, cell), _spot(maze, cell, seen_from)
            )
            for cell, seen_from in hidden.items()
        ),
        "habits:",
        _habit("turn_back", walker.turn_back, OPPOSITE),
        _habit("straight_on", walker.straight_on, {move: move for move in MOVES}),
        "parameters:",
        f"  rationality: {walker.rationality}",
        f"  lapse: {walker.lapse}",
        "  rationality_spread: 1",
        "  unlisted: 0",
    ]
    return "\n".join(lines) + "\n"


def _hidden_walls(maze: Maze) -> dict[Cell, list[Cell]]:
    """The inner walls that she has yet to find, each with the cells from which it shows."""
    if maze.condition != "path_uncertainty":
        return {}
    rows, columns = range(1, len(maze.grid) - 1), range(1, len(maze.grid[0]) - 1)
    inner = [(row, column) for row in rows for column in columns]
    walls: dict[Cell, list[Cell]] = {cell: [] for cell in inner if not maze.is_floor(cell)}
    for here in inner:
        for cell in maze.sight.cells_visible_from.get("{},{}".format(*here), []):
            if cell in walls:
                walls[cell].append(here)
    return walls


def _xy(maze: Maze, cell: Cell) -> list[int]:
    return [cell[1], len(maze.grid) - 1 - cell[0]]


def _spot(maze: Maze, cell: Cell, seen_from: list[Cell]) -> str:
    return f"cell: {_xy(maze, cell)}, seen_from: {[_xy(maze, each) for each in seen_from]}"


def _habit(name: str, weight: float, after: dict[str, str]) -> str:
    pairs = ", ".join(f"{previous}: {following}" for previous, following in after.items())
    return f"  {name}: {{weight: {weight}, after: {{{pairs}}}}}"


def walk_csv(maze: Maze, trial: Trial) -> str:
    """One row for each move, in seconds since the first."""
    times = _move_times(maze, trial)
    while len(times) < len(trial.moves):
        times.append(times[-1] + PAUSE_MS if times else 0)
    rows = (
        f"{(time - times[0]) / 1000:.3f},human,{move}\n"
        for time, move in zip(times, trial.moves, strict=False)
    )
    return "time,actor,action\n" + "".join(rows)


def _move_times(maze: Maze, trial: Trial) -> list[float]:
    """The log also holds presses that did not move her."""
    here = maze.start
    times: list[float] = []
    for key, time in zip(trial.inputs, trial.times_ms, strict=False):
        if key in KEYS and maze.is_floor(there := neighbours(here)[KEYS.index(key)]):
            here = there
            times.append(max([time, *times[-1:]]))
    return times
