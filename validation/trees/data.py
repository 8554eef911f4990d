"""Read and check the data set. Times are milliseconds since the start of a trial."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from outside import CURE, read_json_lines
from pydantic import BaseModel, Field, TypeAdapter

from tomcom_ros import InputError

MOST_NODES = 15
Time = Annotated[float, Field(ge=-1e6, le=1e6)]


class Trial(BaseModel):
    participant: str = Field("", coerce_numbers_to_str=True)
    start: int
    children: list[list[int]] = Field(max_length=MOST_NODES)
    rewards: list[int]
    time_limit_s: float = Field(15, gt=0, le=1000)
    timeout: bool = False
    looks: list[tuple[int, Time, Time]]  # node, from, to
    moves: list[tuple[Any, Time | None]] | None = None  # only scoring reads the nodes

    @property
    def moved_at(self) -> float:
        """The time of her first move, or without one the time limit."""
        at = self.moves[0][1] if self.moves else None
        return 1000 * self.time_limit_s if at is None else at

    @cached_property
    def gap(self) -> int:
        """How much more the second branch is truly worth than the first."""
        first, second = map(self._worth, self.children[self.start])
        return second - first

    def _worth(self, node: int) -> int:
        return self.rewards[node] + max(map(self._worth, self.children[node]), default=0)

    @property
    def second(self) -> bool:
        """Whether her first move went to the second child."""
        return bool(self.moves and self.moves[0][0] == self.children[self.start][1])


def read_trials(folder: Path, scored: bool) -> list[Trial]:
    """All in order; or if they are to be `scored`, those without a timeout."""
    trials = []
    for place, trial in read_json_lines(TypeAdapter(Trial), folder / "trials.jsonl"):
        if not (scored and trial.timeout):
            if fault := _fault(trial, scored):
                raise InputError(f"{place}: {fault}. {CURE}")
            trials.append(trial)
    if not trials:
        raise InputError(f"{folder / 'trials.jsonl'} has no trial to predict. {CURE}")
    return trials


def _fault(trial: Trial, scored: bool) -> str:
    nodes = range(len(trial.children))
    placed = [trial.start, *(child for children in trial.children for child in children)]
    if sorted(placed) != list(nodes):
        return "'children' is no tree that grows from 'start'"
    reached = [trial.start]
    for node in reached:
        reached += trial.children[node]
    if len(reached) < len(nodes) or len(trial.children[trial.start]) != 2:
        return "'start' must have two children, and lead to every node"
    if len(trial.rewards) != len(nodes):
        return "'rewards' must have one number for each node"
    if any(node not in nodes for node, _, _ in trial.looks):
        return "a look is at a node that the tree lacks"
    if scored and not (trial.moves and trial.moves[0][0] in trial.children[trial.start]):
        return "there is no first move to a child of 'start' that could be scored"
    return ""
