"""A POMDP file as a task: the person sees the observations, and a hint tells her the state."""

import re
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cached_property

import numpy as np

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN
from tomcom_ros.core.seeds import Stream, generator
from tomcom_ros.files.document import MistakeError, validate
from tomcom_tasks.format.compiler import compile_task
from tomcom_tasks.format.form import TASK_FORMAT, Data, TaskForm
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.parts import WAIT
from tomcom_tasks.model.task import Outcomes, Report, Task, Values
from tomcom_tasks.pomdp.backups import Backups
from tomcom_tasks.pomdp.knowledge import BayesianKnowledge
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.pomdp.reader import parse_pomdp
from tomcom_tasks.pomdp.solver import action_vectors, draw, solve_pomdp

STATE, OBSERVATION, TURN = range(3)
TURNS, MAX_TURNS = 100, 1000
ROUNDS = 10  # of solving, for the values by which she chooses
DIGITS = 6  # of the bounds that `optimum` reports
# The format has no number of turns, so a comment sets it. Other programs still read the file.
_TURNS = re.compile(r"^[^\S\n]*#\s*tomcom turns:(.*)$", re.MULTILINE)


@dataclass(frozen=True, eq=False, repr=False)
class PomdpTask(Task):
    """Values are discounted as in the file, and do not foresee the last turn."""

    filter_set = person_model = "pomdp"

    pomdp: Pomdp
    informed: Floats  # [state, action]: the values for someone who sees the state

    @cached_property
    def plans(self) -> Floats:
        """[state, action, plan]: an action's value is that of its best plan under her belief."""
        start = self.pomdp.start
        # After a hint she may be sure of any state.
        starts = np.vstack([np.tile(start, (len(start), 1)), np.eye(len(start))])
        return action_vectors(self.pomdp, starts, ROUNDS)

    @cached_property
    def _likeliest(self) -> Ints:
        return np.asarray(self.pomdp.transitions.argmax(axis=2))

    def observation(self, state: States) -> int:
        """The number of what she observed last; -1 before her first action."""
        return int(state[OBSERVATION]) - 1

    def begin(self, seed: int) -> States:
        state = self.start.copy()
        state[STATE] = draw(self.pomdp.start, generator(seed, Stream.OUTCOMES))
        return state

    def play(
        self, state: States, action: int, seed: int, step: int, seconds: float
    ) -> tuple[States, float]:
        pomdp, random = self.pomdp, generator(seed, Stream.OUTCOMES, step + 1)
        after = draw(pomdp.transitions[action, state[STATE]], random)
        seen = draw(pomdp.observations[action, after], random)
        reward = float(pomdp.rewards[action, state[STATE]])
        over = pomdp.totals and pomdp.totals.ends[after]
        turn = len(self.aspects[TURN].values) - 1 if over else state[TURN] + 1
        return np.array([after, seen + 1, turn], np.int16), reward

    def transitions(self, states: States, eventful: Bools) -> None:
        """The rules only count the turns, so a search over them would prove nothing."""

    def steps(self, states: States, actions: Ints) -> tuple[States, Floats, Bools]:
        """The likeliest outcomes."""
        after, _, offered = super().steps(states, actions)
        after[..., STATE] = reached = self._likeliest[actions[:, None], states[:, STATE]]
        after[..., OBSERVATION] = 1 + self.pomdp.observations[actions[:, None], reached].argmax(-1)
        return after, self.pomdp.rewards[actions[:, None], states[:, STATE]], offered

    def outcomes(self, states: States, action: int) -> Outcomes:
        """Each next state with each observation that it can give."""
        pomdp, ticked = self.pomdp, self.step(states, action)[0]
        moves = pomdp.transitions[action, states[:, STATE]]
        rows, reached = np.nonzero(moves)
        ways, seen = np.nonzero(pomdp.observations[action, reached])
        rows, reached = rows[ways], reached[ways]
        after = ticked[rows]
        after[:, STATE], after[:, OBSERVATION] = reached, seen + 1
        if pomdp.totals:
            after[pomdp.totals.ends[reached], TURN] = len(self.aspects[TURN].values) - 1
        chances = moves[rows, reached] * pomdp.observations[action, reached, seen]
        return Outcomes(rows, chances, after, pomdp.rewards[action, states[rows, STATE]])

    def q_values(self, states: States, actor: str = HUMAN) -> Floats:
        q = self.informed[states[:, STATE]] * ~self.done(states)[:, None]
        return np.asarray(q[:, self.actions_of(actor)])

    def own_knowledge(self, start: States) -> BayesianKnowledge:
        return BayesianKnowledge(self, start, self.pomdp.start)

    def plan_values(self) -> Values:
        plans = self.plans
        return lambda states: plans[states[:, STATE]] * ~self.done(states)[:, None, None]

    def locate(self, mistake: MistakeError, source: str) -> str:
        return f"{source}: {mistake}"

    def optimum(self, start: States, seconds: float, source: str) -> Report:
        pomdp = self.pomdp
        solution = solve_pomdp(pomdp, rounds=None, seconds=seconds)
        # Rounded outwards, so that both stay bounds.
        value = float(Context(DIGITS, ROUND_FLOOR).create_decimal(solution.value))
        upper = float(Context(DIGITS, ROUND_CEILING).create_decimal(solution.upper))
        action = pomdp.action_names[solution.action(pomdp.start)]
        ending = "It has stopped rising." if solution.converged else "More --seconds may raise it."
        return Report(
            f"The best plan found begins with '{action}' and earns {value:g} from the start "
            f"belief. {ending} No plan earns more than {upper:g}. Costs count as negative rewards.",
            {
                "value": value,
                "upper": upper,
                "action": action,
                "converged": solution.converged,
                "rounds": solution.rounds,
                "vectors": len(solution.vectors),
            },
        )

    def reads_and_writes(self, action: int) -> tuple[set[int], set[int]]:
        return {STATE}, {STATE, OBSERVATION, TURN}


def pomdp_task(text: str, source: str) -> PomdpTask:
    pomdp = parse_pomdp(text, source)
    informed = Backups(pomdp).informed()
    form = validate(TaskForm, _form(pomdp, informed, _turns(text, source)))
    task = compile_task(form, text, _values, {})
    # The compiler takes an aspect as fixed if no rule changes it, but `play` changes these.
    fixed = bool((pomdp.transitions.diagonal(axis1=1, axis2=2) == 1).all())
    aspects = tuple(replace(a, fixed=fixed and j == STATE) for j, a in enumerate(task.aspects))
    return PomdpTask.of(task, aspects=aspects, pomdp=pomdp, informed=informed)


def _values(task: Task) -> Values:
    return lambda states: np.asarray(task.q_values(states).max(axis=1))


def _turns(text: str, source: str) -> int:
    if not (found := _TURNS.search(text)):
        return TURNS
    if not re.fullmatch(r"[0-9]{1,9}", found[1].strip()) or not 1 <= int(found[1]) <= MAX_TURNS:
        line = 1 + text.count("\n", 0, found.start())
        raise InputError(f"{source}, line {line}: write a number of turns from 1 to {MAX_TURNS}.")
    return int(found[1])


def _form(pomdp: Pomdp, informed: Floats, turns: int) -> Data:
    counts = [str(turn) for turn in range(turns + 1)]
    tick = {"turn": {"map": dict(zip(counts, [*counts[1:], counts[-1]], strict=True))}}
    # A task reserves `wait` for not pressing, so the file's action of that name is renamed.
    waiting = WAIT.capitalize()
    while waiting in pomdp.action_names:
        waiting += "_"
    # Files differ a thousandfold in their rewards, so the defaults scale with the action values.
    scale = float((informed.max(axis=1) - informed.mean(axis=1)).mean())
    if scale <= TIE * abs(informed).max():  # no choice matters, but for rounding errors
        scale = 1.0
    return {
        "format": TASK_FORMAT,
        "name": "POMDP",
        "description": f"You have {turns} turns, and see only what you observe.",
        "aspects": {
            "state": {
                "values": pomdp.state_names,
                "start": pomdp.state_names[pomdp.start.argmax()],
                "prior": dict(zip(pomdp.state_names, pomdp.start.tolist(), strict=True)),
            },
            "observation": {"values": ["nothing yet", *pomdp.observation_names], "known": True},
            "turn": {"values": counts, "known": True},
        },
        "actions": {
            waiting if name == WAIT else name: {"set": tick} for name in pomdp.action_names
        },
        "goal": {"turn": counts[-1]},
        "regions": {"observed": {"shows": ["observation", "turn"]}},
        "hints": {"state": {"about": "state"}},
        "view": {"hide_score": True},  # rewards would give the state away
        "parameters": {
            "rationality": f"{min(30 / scale, 1000):.2g}",
            "hint_cost": f"{min(scale / 4, 1e6):.2g}",
            "person_values": "solver",
            "notice": "0.95",
            "planner_depth": "1",
            "leaf": "published",
        },
    }
