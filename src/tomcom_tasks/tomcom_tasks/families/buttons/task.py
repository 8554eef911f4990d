"""The button task at run time: its random graphs, its clock, and what an action seems worth."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_ros.core.seeds import Stream, generator
from tomcom_tasks.families.buttons.family import COLOURS, LANES, VIEWS, Settings
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.parts import Aspect
from tomcom_tasks.model.task import Report, Task

NODE, MOVE, EPISODE, PHASE, VIEW, LAST, EXITS = range(7)
UNKNOWN, START = 0, 1  # value numbers: "?" of node, move and the exits, and "start" of node
READY, PREVIEW, RUN = range(3)
# Seconds that she expects to spend on a view after its delay, and to lose by a wrong press.
VIEW_SECONDS, LOST_SECONDS = 0.5, 2.0
DRAWS_PER_EPISODE = 100


@dataclass(frozen=True, eq=False, repr=False)
class SequenceTask(Task):
    """Her actions are the colours, the three views and `wait`; the robot's the colours and `go`."""

    filter_set = person_model = screen = "sequence"
    takes_priors = False

    settings: Settings

    @cached_property
    def lanes(self) -> Ints:
        """[exit, colour]: the lane to which it leads, or -1."""
        colours = COLOURS[: self.settings.colours]
        edges = [{}, *(edges for _, edges in self.settings.exits.values())]
        return np.array([[LANES.find(each.get(c, "-")) for c in colours] for each in edges])

    @cached_property
    def owners(self) -> dict[str, Bools]:
        """For each actor, [exit]: whether it is theirs."""
        names = np.array(["", *(owner for owner, _ in self.settings.exits.values())])
        return {actor: names == actor for actor in (HUMAN, ROBOT)}

    @cached_property
    def forks(self) -> Bools:
        return np.asarray((self.lanes >= 0).sum(axis=1) > 1)

    @cached_property
    def layers(self) -> Ints:
        """[node - START]: the presses that lead there from the start."""
        return (np.arange(len(self.settings.nodes)) + 1) // 2

    def exit(self, states: States) -> Ints:
        """[state]: the exit of the present node, or `UNKNOWN` if the node is unknown."""
        nodes = states[:, NODE]
        exits = states[np.arange(len(states)), EXITS + nodes - START]
        return np.where(nodes == UNKNOWN, UNKNOWN, exits).astype(np.int64)

    def turn_of(self, actor: str, states: States) -> Bools:
        return np.asarray(self.owners[actor][self.exit(states)] & (states[:, PHASE] == RUN))

    def begin(self, seed: int) -> States:
        return self._with_move(self._with_graph(self.start.copy(), seed), seed)

    def play(
        self, state: States, action: int, seed: int, step: int, seconds: float
    ) -> tuple[States, float]:
        after, reward = super().play(state, action, seed, step, seconds)
        if after[EPISODE] != state[EPISODE] and not self.done(after[None])[0]:
            after = self._with_graph(after, seed)
        clock = self.settings.second_cost * seconds * self.turn_of(HUMAN, state[None])[0]
        return self._with_move(after, seed), float(reward - clock)

    def transitions(self, states: States, eventful: Bools) -> None:
        """Each episode draws a new graph, and there are too many to list."""

    def _with_graph(self, state: States, seed: int) -> States:
        """It depends on seed and episode alone, so people with one seed meet the same graphs."""
        random = generator(seed, Stream.OUTCOMES, DRAWS_PER_EPISODE * int(state[EPISODE]))
        for i, layer in enumerate(self.layers):
            fork = layer < self.settings.length - 1 and random.random() < self.settings.forks
            state[EXITS + i] = 1 + random.choice(np.flatnonzero(self.forks[1:] == fork))
        return state

    def _with_move(self, state: States, seed: int) -> States:
        """The robot settles on its move as it comes to a node, so that she can view it."""
        state[MOVE], here = 1 + self.settings.colours, self.exit(state[None])[0]
        if self.owners[ROBOT][here]:
            number = DRAWS_PER_EPISODE * int(state[EPISODE]) + int(state[NODE])
            random = generator(seed, Stream.OUTCOMES, number)
            state[MOVE] = 1 + random.choice(np.flatnonzero(self.lanes[here] >= 0))
        return state

    def robot_seconds(self, move: str, seed: int, step: int, usual: float) -> float:
        if move == "go":
            return self.settings.preview
        return float(generator(seed, Stream.ROBOT_TIME, step).uniform(*self.settings.robot_seconds))

    def q_values(self, states: States, actor: str = HUMAN) -> Floats:
        """Heuristic, as in the study: 0 for a right action, else minus the score that it wastes.

        In a state with an `UNKNOWN` value, the right action is the view that shows it.
        """
        count, cost = self.settings.colours, self.settings.second_cost
        previewing, here = states[:, PHASE] == PREVIEW, self.exit(states)
        hers, robots = self.turn_of(HUMAN, states), self.turn_of(ROBOT, states)
        if actor == ROBOT:
            moves = robots[:, None] & (states[:, MOVE, None] == 1 + np.arange(count))
            return np.where(np.column_stack([moves, previewing]), 0.0, -1.0)
        q = np.empty((len(states), count + len(VIEWS) + 1))
        q[:, :count] = np.where(
            hers[:, None] & (self.lanes[here] >= 0), 0, -1 - cost * LOST_SECONDS
        )
        lost = states[:, NODE] == UNKNOWN
        # While the robot moves, her clock stands still and she can look ahead.
        next_layer = self.layers == 1 + self.layers[states[:, NODE, None] - START]
        blank_ahead = (next_layer & (states[:, EXITS:] == UNKNOWN)).any(axis=1)
        open_fork = robots & self.forks[here] & (states[:, MOVE] == UNKNOWN)
        blank = ~lost & (here == UNKNOWN) | (states[:, PHASE] == READY)
        needs = {
            "robot": open_fork,
            "graph": blank | robots & blank_ahead & ~open_fork,
            "node": lost,
        }
        for i, view in enumerate(VIEWS):
            seconds = getattr(self.settings.delays, view) + VIEW_SECONDS
            q[:, count + i] = np.where(needs[view], 0, -cost * seconds)
        q[:, -1] = np.where(previewing | robots & ~open_fork, 0, -cost)
        q[self.done(states)] = 0.0
        return q

    def losses(self, state: States, actor: str) -> Floats:
        """Only a press without an edge is an error. The clock charges for views and waits."""
        losses = np.where(self.q_values(state[None], actor)[0] < 0, 1.0, 0.0)
        if actor == HUMAN:
            losses[self.settings.colours :] = 0.0
        return losses

    def best_actions(self, state: States, actor: str) -> Ints:
        actions = np.array(self.actions_of(actor), np.int64)
        best = (self.q_values(state[None], actor)[0] == 0) & self.offered(state[None])[0, actions]
        return np.compress(best, actions)

    def optimum(self, start: States, seconds: float, source: str) -> Report:
        raise InputError(
            f"{source}: its score depends on chance and the clock, so there is no value to "
            "solve for. Estimate it with `tomcom simulate --participant informed`."
        )

    def describe_prior(self, aspect: Aspect) -> list[str]:
        return ["what she has seen and still remembers"]


def sequence_task(task: Task) -> SequenceTask:
    """No aspect is fixed, since `play` changes those that no rule does."""
    aspects = tuple(replace(aspect, fixed=False) for aspect in task.aspects)
    return SequenceTask.of(task, aspects=aspects, settings=Settings(**task.view["settings"]))
