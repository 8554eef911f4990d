"""A compiled task: what the world is, what can be done in it, and what that is worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_ros.core.seeds import Stream, generator
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.memo import memoised
from tomcom_tasks.model.rules import Rules, match_all, outcomes, returns, starts, successors
from tomcom_tasks.screen.appearance import Pictures
from tomcom_tasks.screen.wording import fill

WAIT = "wait"

# The optimal return from each of a batch of states, for partners who both see everything.
Values = Callable[[States], Floats]


@dataclass(frozen=True, eq=False)
class Aspect:
    name: str
    label: str
    values: tuple[str, ...]
    known: bool  # the person always knows it
    fixed: bool  # nothing changes it: it is one of the task's rules, such as a recipe
    prior: Floats  # her expected belief at the start
    concentration: float  # of a Dirichlet around the prior
    drift: float  # chance per action that she thinks again
    value_labels: tuple[str, ...]  # what she reads for each value


@dataclass(frozen=True)
class Action:
    name: str
    actor: str
    label: str
    key: str


@dataclass(frozen=True, eq=False)
class Sense:
    name: str
    readings: int  # how many there are; reading 0 is the one where no case fits
    reliability: float
    aspects: Ints  # those on which it depends
    shown: tuple[int, ...] = ()  # the aspects that the screen uncovers at any reading but 0
    texts: tuple[str, ...] = ()  # or else its label, and what she reads for reading 1, 2, ...


@dataclass(frozen=True, eq=False)
class Region:
    name: str
    label: str
    box: tuple[float, float, float, float]  # left, top, width, height, as shares of the screen
    aspects: Ints


@dataclass(frozen=True, eq=False)
class HintDefinition:
    """A hint that the task allows. It tells the truth about its aspects."""

    name: str
    text: str
    reliability: float  # chance that she takes it in
    aspects: Ints
    seconds: float | None = None  # on the screen; without it, the parameter hint_seconds
    style: str = "explanation"  # or "flash", which shows its aspects in place and has no card


@dataclass(frozen=True, eq=False)
class Habit:
    weight: float
    favours: Floats  # [her previous action, her next]: how often the weight is added


@dataclass
class SolverHealth:
    """What has become of the solver of a user's family."""

    failure: str = ""
    values_lost: bool = False  # all are 0 since, so no action is known to be right or wrong


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """Methods that take `states` work on a batch with one state in each row.

    The person's actions come first in `actions`, with `wait` as her last if the task has one.
    """

    name: str
    description: str
    text: str  # of the task file, with its pictures
    parameters: Parameters  # the defaults with the file's own on top
    aspects: tuple[Aspect, ...]
    actions: tuple[Action, ...]
    senses: tuple[Sense, ...]
    regions: tuple[Region, ...]
    hints: tuple[HintDefinition, ...]
    habits: dict[str, Habit]
    view: dict[str, Any]  # what the screen needs to draw the task
    language: str
    words: dict[str, str]  # the screen's fixed words, in that language
    pictures: Pictures
    start: States  # before any event
    turn_cost: float
    event_limit: int
    action_rules: Rules
    sense_rules: Rules
    event_rules: Rules
    goal_rule: Rules
    relevance_rules: Rules
    cost_rules: Rules
    solve: Callable[["Task"], Values]

    @cached_property
    def value(self) -> Values:
        """Exact optimal values. The first use solves the task or opens its cached tables."""
        return self.solve(self)

    @cached_property
    def health(self) -> SolverHealth:
        return SolverHealth()

    @cached_property
    def memo(self) -> dict[object, object]:
        """Of the methods that are `memoised`."""
        return {}

    @cached_property
    def offsets(self) -> Ints:
        """Where each aspect starts in a belief vector, and the vector's length."""
        return starts([len(aspect.values) for aspect in self.aspects])

    @cached_property
    def known(self) -> Bools:
        return np.array([aspect.known for aspect in self.aspects])

    @cached_property
    def fixed(self) -> Bools:
        return np.array([aspect.fixed for aspect in self.aspects])

    @cached_property
    def wait(self) -> int | None:
        """The number of her action `wait`, if the task has one."""
        return self._action_numbers.get((HUMAN, WAIT))

    @cached_property
    def _action_numbers(self) -> dict[tuple[str, str], int]:
        return {(action.actor, action.name): i for i, action in enumerate(self.actions)}

    @cached_property
    def _human_count(self) -> int:
        return sum(action.actor == HUMAN for action in self.actions)

    def actions_of(self, actor: str) -> range:
        count = self._human_count
        return range(count) if actor == HUMAN else range(count, len(self.actions))

    def action_number(self, actor: str, name: str) -> int:
        """Its place in `actions`. An unknown name raises `InputError`."""
        if (actor, name) not in self._action_numbers:
            cure = suggest(name, (a.name for a in self.actions if a.actor == actor))
            raise InputError(f"The {actor} has no action '{name}' in {self.name}. {cure}")
        return self._action_numbers[actor, name]

    def habit_logits(self, weights: Mapping[str, float]) -> Floats:
        """[her previous action, her next], with these weights in place of the file's."""
        for name in weights.keys() - self.habits.keys():
            cure = suggest(name, self.habits)
            raise InputError(f"Parameter 'habits': {self.name} has no habit '{name}'. {cure}")
        logits = np.zeros((self._human_count, self._human_count))
        for name, habit in self.habits.items():
            logits += weights.get(name, habit.weight) * habit.favours
        return logits

    def encode(self, values: Sequence[str]) -> States:
        """The state with these value names, one for each aspect."""
        return np.array([a.index(v) for a, v in zip(self._names, values, strict=True)], np.int16)

    def decode(self, state: States) -> tuple[str, ...]:
        """The name of each aspect's value."""
        return tuple([names[i] for names, i in zip(self._names, state.tolist(), strict=True)])

    @cached_property
    def _names(self) -> list[tuple[str, ...]]:
        return [aspect.values for aspect in self.aspects]

    @memoised
    def offered(self, states: States) -> Bools:
        """[state, action]: whether the action can be taken."""
        return match_all(self.action_rules, states) >= 0

    @memoised
    def step(self, states: States, action: int) -> tuple[States, Floats, Bools]:
        """Next states, rewards, and where the action is offered; elsewhere it wastes a turn."""
        after, rewards, offered = self.steps(states, np.array([action]))
        return after[0], rewards[0], offered[0]

    def steps(self, states: States, actions: Ints) -> tuple[States, Floats, Bools]:
        """`step` for several actions at once, along a new first axis."""
        return outcomes(self.action_rules, states, actions, self.turn_cost)

    @memoised
    def done(self, states: States) -> Bools:
        """[state]: whether the goal is reached."""
        return match_all(self.goal_rule, states)[:, 0] >= 0

    @memoised
    def matters(self, state: States) -> Bools:
        """[aspect]: whether it bears on what to do in this state."""
        return np.asarray(match_all(self.relevance_rules, state[None])[0] >= 0)

    @memoised
    def hint_costs(self, states: States) -> Floats:
        """[state, hint]: what the hint costs there, as a multiple of the parameter hint_cost."""
        return np.asarray(self.cost_rules.result[match_all(self.cost_rules, states)])

    def describe(self, aspects: Iterable[int], state: States) -> str:
        """Some aspects' values in this state, as she would read them."""
        pairs = ((self.aspects[j], state[j]) for j in aspects)
        return ", ".join(f"{aspect.label}: {aspect.value_labels[i]}" for aspect, i in pairs)

    def hint_text(self, hint: HintDefinition, state: States) -> str:
        """What she reads when the hint is given in this state."""
        values = {
            self.aspects[j].name: self.aspects[j].value_labels[state[j]] for j in hint.aspects
        }
        return fill(hint.text, values) or self.describe(hint.aspects, state)

    def say(self, word: str, **blanks: str) -> str:
        """One of the screen's fixed words, with its blanks filled."""
        return fill(self.words[word], blanks)

    @memoised
    def readings(self, states: States) -> Ints:
        """[state, sense]: what the sense reads when it makes no mistake."""
        return self._reading_of_case[match_all(self.sense_rules, states)]

    @cached_property
    def _reading_of_case(self) -> Ints:
        # The case -1 finds the 0 at the end.
        return np.append(self.sense_rules.result, 0).astype(np.int64)

    @memoised
    def q_values(self, states: States, actor: str = HUMAN) -> Floats:
        """[state, i]: the optimal return after the i-th of `actions_of(actor)`.

        An action that is not offered wastes a turn. So does waiting while the person has an
        optimal press; were it free, an unsure person would never act.
        """
        rules, actions = self.action_rules, self.actions_of(actor)
        waits = actor == HUMAN and self.wait is not None
        cases, reached = successors(rules, states, actions.start, actions.stop - waits)
        values, done = self.value(reached), self.done(states)
        return returns(rules.result, cases, values, done, self.turn_cost, waits)

    @memoised
    def losses(self, state: States, actor: str) -> Floats:
        """[i]: the return that the i-th of `actions_of(actor)` gives up; above 0 is an error."""
        losses = self.value(state[None])[0] - self.q_values(state[None], actor)[0]
        return np.where(losses > (np.inf if self.health.values_lost else TIE), losses, 0.0)

    @memoised
    def best_actions(self, state: States, actor: str) -> Ints:
        """The actor's optimal actions, `wait` included; the robot may have none."""
        actions = np.array(self.actions_of(actor), np.int64)
        best = (self.losses(state, actor) == 0) & self.offered(state[None])[0, actions]
        return np.asarray(actions[best])

    def robot_move(self, state: States, seed: int, step: int) -> str | None:
        """A uniform pick among the robot's optimal moves, or None while it is the person's turn.

        The robot plans for a partner who knows everything, and does not coordinate with her.
        """
        if self.done(state[None])[0] or not len(best := self.best_actions(state, ROBOT)):
            return None
        if self.health.values_lost:  # any move would be a guess
            return None
        return self.actions[int(generator(seed, Stream.ROBOT, step).choice(best))].name

    def robot_seconds(self, move: str, seed: int, step: int, usual: float) -> float:
        """The duration of the move that the robot begins after `step`; by default, `usual`."""
        return usual
