"""A simulated person for the button task. She shares no code with the human model.

Unlike the model she forgets single nodes, mixes colours up, and sometimes guesses.
"""

import numpy as np

from tomcom_ros.core.records import HUMAN, NEXT_ACTION, OFFER, ROBOT, WARNING, Hint, Step
from tomcom_sim.people.person import Simulated, Traits
from tomcom_tasks.families.buttons.family import COLOURS
from tomcom_tasks.families.buttons.task import SequenceTask
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.parts import UNKNOWN

# The chances that she
FORGET = 0.05  # forgets a node, at each press
MIX_UP = 0.02  # misreads a node's colours, for each of her false beliefs
GUESS = 0.1  # guesses which way the robot went at a fork
WATCH = 0.7  # views the robot's move at a fork
READ_AHEAD = 0.5  # views the graph while the robot moves, if she does not recall the next layer
CHECK = 0.05  # views the graph although she knows her press
PATIENCE = 4  # turns without a sound, after which she doubts that it is the robot's turn


class SequencePerson(Simulated):
    def __init__(
        self, traits: Traits, task: SequenceTask, start: States, random: np.random.Generator
    ) -> None:
        self._traits, self._task, self._random = traits, task, random
        self._exits = task.settings.exits
        self._memory = max(1, task.settings.memory + int(random.integers(-1, 2)))
        self._truth = task.by_name(task.decode(start))
        self._preview()

    @property
    def belief(self) -> States:
        own = {f"exit {node}": self._graph.get(node, UNKNOWN) for node in self._task.settings.nodes}
        own |= {"node": self._node, "move": self._move}
        return self._task.encode(list((self._truth | own).values()))

    def _preview(self) -> None:
        self._node, self._move, self._presses, self._waits = "start", UNKNOWN, 0, 0
        self._view("graph")
        self._see_all()

    def _see_all(self) -> None:
        if self._traits.sees_all:
            self._view("node")
            self._view("robot")

    def _view(self, view: str) -> None:
        truth = self._truth
        if view == "robot":
            self._move = truth["move"]
        elif view == "node":
            self._node = node = truth["node"]
            self._graph[node], self._presses = truth[f"exit {node}"], _layer(node)
        else:
            nodes = self._task.settings.nodes
            ahead = [node for node in nodes if 0 <= _layer(node) - self._presses < self._memory]
            self._graph: dict[str, str] = {n: self._recalled(truth[f"exit {n}"]) for n in ahead}

    def _recalled(self, exit_: str) -> str:
        if not self._happens(MIX_UP * self._traits.false_beliefs):
            return exit_
        owner, edges = self._exits[exit_]
        alike = [
            name
            for name, (whose, others) in self._exits.items()
            if whose == owner and list(others.values()) == list(edges.values())
        ]
        return alike[self._random.integers(len(alike))]

    def watch(self, step: Step) -> None:
        before, self._truth = self._truth, self._task.by_name(step.state)
        self._waits = 0
        if before["episode"] != self._truth["episode"]:
            self._preview()
        elif step.action.startswith("view_"):
            self._view(step.action.removeprefix("view_"))
        elif step.action != "go":
            self._advance(step)
        self._see_all()

    def _advance(self, step: Step) -> None:
        """She knows her own press. Of the robot's she hears only that it happened."""
        owner, edges = self._exits.get(self._graph.get(self._node, ""), ("", {}))
        if step.actor == HUMAN and owner and (owner == ROBOT or step.action not in edges):
            return  # a slip, and she knows it
        colour = step.action if step.actor == HUMAN else self._move
        if step.actor == ROBOT and edges and (len(edges) == 1 or self._happens(GUESS)):
            colour = colour if colour in edges else list(edges)[self._random.integers(len(edges))]
        self._presses += 1
        followed = owner == step.actor and colour in edges
        node = f"{self._presses}{edges[colour]}" if followed else UNKNOWN
        # Past the last layer with no new graph in sight, she must have gone wrong.
        self._node = node if node in self._task.settings.nodes else UNKNOWN
        self._move, chance = UNKNOWN, FORGET + self._traits.forget
        self._graph = {n: exit_ for n, exit_ in self._graph.items() if not self._happens(chance)}

    def read(self, hint: Hint) -> None:
        if hint.name == OFFER or not self._happens(self._traits.heed):
            return
        if hint.name == NEXT_ACTION:
            self._dictated = hint.action
        elif hint.name == WARNING:
            self._node = UNKNOWN
        else:
            for view in ("node", "graph", "robot"):
                self._view(view)

    def act(self) -> str | None:
        dictated, self._dictated = self._dictated, ""
        if self._truth["phase"] != "run":
            return "view_graph" if self._truth["phase"] == "ready" else None
        action = dictated or self._choose()
        colours = COLOURS[: self._task.settings.colours]
        if action in colours and self._happens(self._traits.slip):
            return colours[self._random.integers(len(colours))]
        return action

    def _choose(self) -> str | None:
        if self._node == UNKNOWN or (self._waits >= PATIENCE and not self._traits.sees_all):
            return "view_node"
        if self._node not in self._graph:
            return "view_graph"
        owner, edges = self._exits[self._graph[self._node]]
        if owner == HUMAN:
            checks = not self._traits.sees_all and self._happens(CHECK)
            return "view_graph" if checks else list(edges)[self._random.integers(len(edges))]
        if len(edges) > 1 and self._move == UNKNOWN and self._happens(WATCH):
            return "view_robot"
        following = {f"{self._presses + 1}{lane}" for lane in edges.values()}
        blank = following.intersection(self._task.settings.nodes) - self._graph.keys()
        if blank and not self._traits.sees_all and self._happens(READ_AHEAD):
            return "view_graph"
        self._waits += 1
        return None


def _layer(node: str) -> int:
    return 0 if node == "start" else int(node[:-1])
