"""The `Task` interface: states, actions, outcomes and values.

The base class answers everything from the compiled rules. A family overrides what its rules cannot
express, so that no other code needs to know which family a task belongs to.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import starmap
from operator import getitem
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_ros.core.seeds import Stream, generator
from tomcom_ros.files.document import Document, MistakeError
from tomcom_tasks.format import pictures
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.knowledge import Knowledge
from tomcom_tasks.model.memo import memoised, memoised_by
from tomcom_tasks.model.new_work import planned_events
from tomcom_tasks.model.parts import (
    WAIT,
    Action,
    Aspect,
    ClockEvent,
    Habit,
    HintDefinition,
    OrderedStep,
    OutcomeName,
    Region,
    Sense,
)
from tomcom_tasks.model.planned import ValuesByEvents, settle
from tomcom_tasks.model.rules import (
    Rules,
    effects,
    expand,
    fitting,
    likeliest,
    match,
    match_all,
    returns,
    starts,
    successors,
    tested,
)
from tomcom_tasks.model.variants import NearVariants
from tomcom_tasks.screen import layout
from tomcom_tasks.screen.appearance import Pictures
from tomcom_tasks.screen.wording import fill

EVENT = -1  # in place of an action's number
DRAWS = 64  # of a run's first state, which show what the seed decides

# The optimal return from each of a batch of states, for partners who both see everything.
Values = Callable[[States], Floats]
Solver = Callable[["Task"], Values]

T = TypeVar("T", bound="Task")


@dataclass
class SolverHealth:
    """Whether the solver of a plug-in family has failed."""

    failure: str = ""
    values_lost: bool = False  # no solver is left: all values are 0, and no action is an error


class Outcomes(NamedTuple):
    """[outcome]: an action leads from the state in `rows` to `after`, with this chance."""

    rows: Ints
    chances: Floats
    after: States
    rewards: Floats


class Transitions(NamedTuple):
    """[transition]: from the state in `rows`, by the action or an `EVENT`, to the state `after`."""

    rows: Ints
    actions: Ints
    after: States


class Report(NamedTuple):
    """What a command prints, and the same as data for `--json`."""

    text: str
    figures: dict[str, Any]


def draw_outcome(chances: Floats, seed: int, step: int) -> int:
    """The place among `chances` of the outcome of the press after this step."""
    if len(chances) == 1:
        return 0
    return int(generator(seed, Stream.OUTCOMES, step + 1).choice(len(chances), p=chances))


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """Methods that take `states` work on a batch with one state in each row.

    The person's actions come first in `actions`, with `wait` as her last if the task has one.
    """

    # Imports run one way, so a task only names these, and each upper package has a table of them.
    filter_set: ClassVar[str] = "rules"  # the built-in filters that can follow it
    person_model: ClassVar[str] = "rules"  # how a simulated person's traits are played
    screen: ClassVar[str] = "cards"  # how the participant's page draws it
    # The shares of the screen, at its top and bottom, that the title, hints and buttons cover.
    screen_margins: ClassVar[tuple[float, float]] = (0.07, 0.32)
    # Whether a log may go on after the end, with presses that are errors and change nothing.
    takes_late_presses: ClassVar[bool] = False
    # Whether hints are planned as for many false beliefs, however few of them matter now.
    plans_rules_apart: ClassVar[bool] = False
    # Whether its rules hold the rewards. If not, only its own solver can give its values.
    priced_by_rules: ClassVar[bool] = True
    # Whether a press that serves to find something out can be a check, and so no error.
    allows_checks: ClassVar[bool] = True
    # Whether its filters start from the aspects' priors.
    takes_priors: ClassVar[bool] = True

    name: str
    description: str
    text: str  # of the task file, with its pictures
    parameters: Parameters  # the defaults with the file's own on top
    aspects: tuple[Aspect, ...]
    actions: tuple[Action, ...]
    outcome_names: dict[int, OutcomeName]  # by their numbers in `action_rules`
    clock: tuple[ClockEvent, ...]  # no plan foresees these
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
    clock_rules: Rules
    region_rules: Rules
    goal_rule: Rules
    relevance_rules: Rules
    cost_rules: Rules
    solve: Solver
    vary: Callable[["Task"], NearVariants] | None = field(default=None, kw_only=True)
    health: SolverHealth = field(init=False, default_factory=SolverHealth)
    memo: dict[object, object] = field(init=False, default_factory=dict)  # of `memoised` methods

    @classmethod
    def of(cls: type[T], task: "Task", **changes: Any) -> T:
        """A compiled task as an instance of this class; `changes` add or replace fields."""
        return cls(**{f.name: getattr(task, f.name) for f in fields(Task) if f.init} | changes)

    @cached_property
    def value(self) -> Values:
        """Exact optimal values of states before their `planned_events`, with none spent yet.

        The first use solves the task or opens its cached tables.
        """
        return self.solve(self)

    @cached_property
    def planned_events(self) -> Ints:
        """The numbers of the events that plans foresee."""
        planned = planned_events(self.event_rules, self.action_rules, self.goal_rule, self.start)
        return planned if self.event_limit else planned[:0]

    def after_events(self: T, count: int) -> T:
        """The task as plans see it once so many events have happened."""
        if not (count and len(self.planned_events) and isinstance(self.value, ValuesByEvents)):
            return self
        task, left = copy(self), max(0, self.event_limit - count)
        value = ValuesByEvents(self.value.layers[: left + 1])
        planned = self.planned_events[: None if left else 0]
        vars(task).update(event_limit=left, value=value, planned_events=planned, memo={})
        return task

    def settle(self, states: States, events: Ints | None = None) -> Outcomes:
        """All that these events, or the planned ones, may make of each state."""
        events = self.planned_events if events is None else events
        ways = settle(self.event_rules, events, states, self.event_limit)
        return Outcomes(*ways, np.zeros(len(ways[0])))

    @cached_property
    def offsets(self) -> Ints:
        """Where each aspect starts in a belief vector, and the vector's length."""
        return starts([len(aspect.values) for aspect in self.aspects])

    @cached_property
    def sizes(self) -> States:
        """[aspect]: how many values it has."""
        return np.diff(self.offsets).astype(np.int16)

    @cached_property
    def known(self) -> Bools:
        return np.array([aspect.known for aspect in self.aspects])

    @cached_property
    def fixed(self) -> Bools:
        return np.array([aspect.fixed for aspect in self.aspects])

    @cached_property
    def lasting(self) -> Bools:
        """[aspect]: whether it is a rule that she may have wrong, and the same in every run."""
        drawn = np.any([self.begin(seed) != self.start for seed in range(DRAWS)], axis=0)
        return np.asarray(self.fixed & ~self.known & ~drawn)

    @cached_property
    def hint_aspects(self) -> Bools:
        """[hint, aspect]: whether the hint tells of it."""
        about = np.zeros((len(self.hints), len(self.aspects)), np.bool_)
        for row, hint in zip(about, self.hints, strict=True):
            row[hint.aspects] = True
        return about

    @cached_property
    def to_be_seen(self) -> list[list[int]]:
        """[region]: the aspects on it that she does not always know."""
        return [region.aspects[~self.known[region.aspects]].tolist() for region in self.regions]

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
            if others := [a.actor for a in self.actions if a.name == name]:
                cure = f"Only the {others[0]} has. If both may do it, write 'who: both' there."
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
        try:
            return np.array([*starmap(getitem, zip(self._numbers, values, strict=True))], np.int16)
        except KeyError as name:
            raise ValueError(f"{name} is no value of its aspect in {self.name}.") from None

    def decode(self, state: States) -> tuple[str, ...]:
        """The name of each aspect's value."""
        return tuple([names[i] for names, i in zip(self._names, state.tolist(), strict=True)])

    def by_name(self, values: Sequence[str]) -> dict[str, str]:
        """From each aspect's name to its value's name, of which `values` has one for each."""
        return {aspect.name: value for aspect, value in zip(self.aspects, values, strict=True)}

    @cached_property
    def _names(self) -> list[tuple[str, ...]]:
        return [aspect.values for aspect in self.aspects]

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        return [{name: i for i, name in enumerate(names)} for names in self._names]

    @memoised
    def offered(self, states: States) -> Bools:
        """[state, action]: whether the action can be taken."""
        return fitting(self.action_rules, states)

    @memoised
    def step(self, states: States, action: int) -> tuple[States, Floats, Bools]:
        """The likeliest next states, the expected rewards, and where the action is offered.

        Elsewhere it wastes a turn.
        """
        after, rewards, offered = self.steps(states, np.array([action]))
        return after[0], rewards[0], offered[0]

    def steps(self, states: States, actions: Ints) -> tuple[States, Floats, Bools]:
        """`step` for several actions at once, along a new first axis."""
        return likeliest(self.action_rules, states, actions, self.turn_cost)

    def next_states(self, states: States, action: int) -> tuple[States, Bools]:
        """`step` without the rewards, for a family in which those take long."""
        after, _, offered = self.step(states, action)
        return after, offered

    def outcomes(self, states: States, action: int) -> Outcomes:
        """All that `step` may lead to, state after state and in the file's order."""
        rules, rows = self.action_rules, np.arange(len(states))
        cases = match(rules, states, action, action + 1).ravel()
        rows, outcomes, after = expand(rules, states, rows, cases)
        offered = outcomes >= 0
        chances = np.where(offered, rules.chance[outcomes], 1.0)
        rewards = np.where(offered, rules.reward[outcomes], -self.turn_cost)
        return Outcomes(rows, chances, after, rewards)

    def begin(self, seed: int) -> States:
        """The first state of the run with this seed, before any event."""
        return self.start

    def play(
        self, state: States, action: int, seed: int, step: int, seconds: float
    ) -> tuple[States, float]:
        """Draw the next state and the reward of a press, `seconds` after step number `step`.

        The same arguments must give the same result, or replay will not be exact.
        """
        _, chances, after, rewards = self.outcomes(state[None], action)
        drawn = draw_outcome(chances, seed, step)
        return after[drawn], float(rewards[drawn])

    def transitions(self, states: States, eventful: Bools) -> Transitions | None:
        """Every outcome of every possible press or event, or None if they cannot be listed.

        Events can happen where `eventful`. They come before any press, and even before the end.
        """
        events = np.where(eventful[:, None], match_all(self.event_rules, states), -1)
        presses = match_all(self.action_rules, states)
        presses[(events >= 0).any(axis=1) | self.done(states)] = -1
        if self.wait is not None:
            presses[:, self.wait] = -1
        (rows, actions), (others, kinds) = np.nonzero(presses >= 0), np.nonzero(events >= 0)
        press, _, pressed = expand(self.action_rules, states, rows.copy(), presses[rows, actions])
        event, _, happened = expand(self.event_rules, states, others.copy(), events[others, kinds])
        return Transitions(
            np.concatenate([rows[press], others[event]]),
            np.concatenate([actions[press], np.full(len(event), EVENT)]),
            np.concatenate([pressed, happened]),
        )

    @memoised_by("goal_rule")
    def done(self, states: States) -> Bools:
        """[state]: whether the goal is reached."""
        return fitting(self.goal_rule, states)[:, 0]

    @memoised_by("relevance_rules")
    def matters(self, state: States) -> Bools:
        """[aspect]: whether it bears on what to do in this state."""
        return np.asarray(fitting(self.relevance_rules, state[None])[0])

    @memoised_by("region_rules")
    def visible(self, state: States) -> Bools:
        """[region]: whether her screen shows it in this state."""
        return np.asarray(fitting(self.region_rules, state[None])[0])

    @memoised_by("region_rules")
    def covered(self, state: States) -> Bools:
        """[aspect]: whether it is in a region, but in none that is `visible`."""
        placed, shown = np.zeros((2, len(self.aspects)), np.bool_)
        if not len(self.region_rules.test_aspect):
            return np.asarray(placed)
        for region, visible in zip(self.regions, self.visible(state).tolist(), strict=True):
            placed[region.aspects] = True
            shown[region.aspects] |= visible
        return np.asarray(placed & ~shown)

    @cached_property
    def set_by_world(self) -> Ints:
        """The aspects that an event can change, by the clock or not."""
        return np.union1d(self.event_rules.effect_target, self.clock_rules.effect_target)

    def relevant_hints(self, state: States) -> list[HintDefinition]:
        """Those about an aspect that matters in this state."""
        return [hint for hint in self.hints if self.matters(state)[hint.aspects].any()]

    @memoised_by("cost_rules")
    def hint_costs(self, states: States) -> Floats:
        """[state, hint]: what the hint costs there, as a multiple of the parameter hint_cost."""
        return self.cost_rules.result.take(match_all(self.cost_rules, states))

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

        One only acts where a planned event fits if no event is left. So there the losses are those
        without events, while the best return is the state's value before them.
        """
        rules, actions = self.action_rules, self.actions_of(actor)
        waits = actor == HUMAN and self.wait is not None
        cases, reached = successors(rules, states, actions.start, actions.stop - waits)
        values, done = self.value(reached), self.done(states)
        q = returns(rules, cases, values, done, self.turn_cost, waits)
        if len(planned := self.planned_events):
            rows = np.flatnonzero(fitting(self.event_rules, states)[:, planned].any(axis=1))
            if len(rows) and (spent := self.after_events(self.event_limit)) is not self:
                gap = values[rows] - spent.value(states[rows])
                q[rows] = spent.q_values(states[rows], actor) + gap[:, None]
        return q

    @memoised
    def losses(self, state: States, actor: str) -> Floats:
        """[i]: the return that the i-th of `actions_of(actor)` gives up. See `Knowledge.losses`."""
        losses = self.value(state[None])[0] - self.q_values(state[None], actor)[0]
        return np.where(losses > (np.inf if self.health.values_lost else TIE), losses, 0.0)

    @memoised
    def best_actions(self, state: States, actor: str) -> Ints:
        """The actor's optimal actions, `wait` included; the robot may have none."""
        actions = np.array(self.actions_of(actor), np.int64)
        best = (self.losses(state, actor) == 0) & self.offered(state[None])[0, actions]
        return np.asarray(actions[best])

    def own_knowledge(self, start: States) -> Knowledge | None:
        """What she could know at the start, if that does not follow from the rules."""
        return None

    def plan_values(self) -> Values | None:
        """From states to [state, action, plan], if the task brings its own POMDP solution."""
        return None

    def robot_move(self, state: States, seed: int, step: int) -> str | None:
        """A uniform pick among the robot's optimal moves, or None while it is the person's turn.

        The robot plans for a partner who knows everything, and does not coordinate with her.
        """
        if self.done(state[None])[0] or not len(best := self.best_actions(state, ROBOT)):
            return None
        if self.health.values_lost:  # any move would be a guess
            return None
        return self.actions[int(generator(seed, Stream.ROBOT, step).choice(best))].name

    def robot_goes_on(self, state: States, action: int) -> bool:
        """Whether the arm should finish a move that it began before the state became this."""
        return bool(self.offered(state[None])[0, action] and not self.done(state[None])[0])

    def robot_seconds(self, move: str, seed: int, step: int, usual: float) -> float:
        """The duration of the move that the robot begins after `step`; by default, `usual`."""
        return usual

    def drawn_boxes(self, region: Region) -> Floats:
        """[aspect of the region, left / top / width / height], in shares of the screen."""
        return layout.drawn_boxes(region.box, len(region.aspects), layout.cards)

    def briefing(self) -> list[str]:
        """The lines that someone must read before playing, since the screen does not show them."""
        return []

    @cached_property
    def near_variants(self) -> NearVariants:
        """False beliefs that the file does not list, to be tried when those it lists fit badly."""
        return self.vary(self) if self.vary else NearVariants()

    def unlisted_variant(self) -> str | None:
        """The text of this task with other possible false beliefs, if it can invent some."""
        return None

    def spell(self, aspect: int, value: int) -> str:
        """A value for her instructions or a question, in words that do not tell if it is true."""
        return self.aspects[aspect].value_labels[value]

    def with_rule(self, name: str, value: str) -> str:
        """The text of this task with another true value of a rule. Raises `InputError`."""
        data = Document(self.text, self.name).data
        aspects = data.get("aspects", {}) if isinstance(data, dict) else {}
        if name not in aspects:
            raise InputError(
                f"A practice cannot follow '{value}'. Plant another rule, or do without practice."
            )
        own = {key.lower(): each for key, each in aspects[name].items()} | {"start": value}
        return self.rewritten(aspects=aspects | {name: own})

    def rewritten(self, **keys: object) -> str:
        """The text of this task with other values of these keys."""
        data = Document(self.text, self.name).data | keys
        return f"{json.dumps(data, ensure_ascii=False)}\n{pictures.copies_in(self.text)}"

    def locate(self, mistake: MistakeError, source: str) -> str:
        """The mistake's message with its place in the task's file, which `source` names."""
        return Document(pictures.split(self.text)[0], source).message(mistake)

    def optimum(self, start: States, seconds: float, source: str) -> Report:
        """For `tomcom task solve`. An approximate solver may take `seconds`."""
        value = float(self.value(start[None])[0])
        text = (
            f"The optimal return of {self.name} from its start, with everything known, "
            f"is {value:g}."
        )
        counts_events = len(self.planned_events) and isinstance(self.value, ValuesByEvents)
        if len(self.planned_events) and not counts_events:
            text += "\nIts solver leaves out the events that actions set off."
        if counts_events or (self.action_rules.chance < 1).any():
            text += "\nThat is an average over what actions may bring about by chance."
        if self.event_limit and len(self.planned_events) < len(self.event_rules.result):
            text += "\nIt leaves out later events that bring new work, such as further jobs."
        if self.clock:
            text += "\nIt leaves out the events by the clock."
        return Report(text, {"value": value})

    def sketch(self) -> str:
        """For `tomcom task show`: a drawing in text, if the task has one."""
        return ""

    def ordered_steps(self) -> list[OrderedStep]:
        """For `tomcom task show`: its steps, if it has any, each after those that it needs."""
        return []

    def describe_prior(self, aspect: Aspect) -> list[str]:
        """For `tomcom task show`: what she may believe about the aspect at the start."""
        chances = zip(aspect.values, aspect.prior, strict=True)
        return [f"{name} {chance:.0%}" for name, chance in chances if chance]

    def reads_and_writes(self, action: int) -> tuple[set[int], set[int]]:
        """The aspects that the action depends on, and those that it changes."""
        rules = self.action_rules
        targets, sources = effects(rules, action, action + 1)
        reads = {*tested(rules, action).tolist(), *sources[sources != targets].tolist()}
        return reads, set(targets.tolist())
