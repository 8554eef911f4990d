"""The recipes and recordings of CaptainCook4D."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from outside import CURE, read_json, read_json_lines
from pydantic import TypeAdapter

from tomcom_ros import InputError

ENDS = ("START", "END")
Edges = set[tuple[int, int]]


@dataclass(frozen=True)
class Recipe:
    steps: dict[int, str]
    edges: list[tuple[int, int]]

    @cached_property
    def nodes(self) -> list[int]:
        return [node for node, text in self.steps.items() if text not in ENDS]

    @cached_property
    def order(self) -> Edges:
        return closure(self.edges)

    def edges_among(self, nodes: Iterable[int]) -> Edges:
        kept = set(nodes)
        return reduction({pair for pair in self.order if kept.issuperset(pair)})


@dataclass(frozen=True)
class Step:
    nodes: list[int]  # several if the recipe has its text several times
    start_s: float | None  # None if it was skipped
    errors: list[tuple[str, str]]

    @property
    def out_of_order(self) -> bool:
        return any(kind == "Order Error" for kind, _ in self.errors)


@dataclass(frozen=True)
class Recording:
    recording: str
    participant: int
    recipe: str
    error_run: bool
    steps: list[Step]

    def done(self, rank: Callable[[int], int] = lambda _: 0) -> list[tuple[int, Step]]:
        """Each step's node: the first that is not yet done, as listed or by rank, else the last."""
        done: list[tuple[int, Step]] = []
        for step in self.steps:
            if step.nodes and step.start_s is not None:
                nodes, taken = sorted(step.nodes, key=rank), dict(done)
                done.append((next((n for n in nodes if n not in taken), nodes[-1]), step))
        return done


def read_data(folder: Path) -> tuple[dict[str, Recipe], list[Recording]]:
    recipes = read_json(TypeAdapter(dict[str, Recipe]), folder / "recipes.json")
    for name, recipe in recipes.items():
        try:
            TopologicalSorter(_parents(recipe.edges)).prepare()
        except CycleError:
            raise InputError(f"{folder}: the edges of {name} form a circle. {CURE}") from None
    recordings = []
    for place, each in read_json_lines(TypeAdapter(Recording), folder / "recordings.jsonl"):
        known = recipes[each.recipe].nodes if each.recipe in recipes else []
        if not each.done() or any(n not in known for step in each.steps for n in step.nodes):
            raise InputError(f"{place}: its steps are not those of a recipe. {CURE}")
        recordings.append(each)
    if not recordings:
        raise InputError(f"{folder}: there is no recording. {CURE}")
    return recipes, recordings


def _parents(edges: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    parents: dict[int, set[int]] = {}
    for earlier, later in edges:
        parents.setdefault(later, set()).add(earlier)
    return parents


def closure(edges: Iterable[tuple[int, int]]) -> Edges:
    """Without a step's pair with itself, to which a vote's circles would lead."""
    pairs = set(edges)
    for middle in {node for pair in pairs for node in pair}:
        earlier, later = [a for a, b in pairs if b == middle], [b for a, b in pairs if a == middle]
        pairs |= {(a, b) for a in earlier for b in later if a != b}
    return pairs


def reduction(edges: Iterable[tuple[int, int]]) -> Edges:
    pairs = closure(edges)
    parents = _parents(pairs)
    return {(a, b) for a, b in pairs if not any((a, middle) in pairs for middle in parents[b])}
