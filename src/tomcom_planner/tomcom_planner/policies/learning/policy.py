"""The `learned` hint policy."""

from dataclasses import dataclass

from tomcom_inference import Situation
from tomcom_inference.belief.whole_turns import WholeTurns
from tomcom_planner.policies.interface import SILENT_OPTION, silence
from tomcom_planner.policies.learning.features import History
from tomcom_planner.policies.learning.learner import Learner, State, Table
from tomcom_planner.policies.learning.table_file import describe
from tomcom_planner.policies.learning.task_table import table_for
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Decision, Option
from tomcom_ros.core.seeds import Stream, generator


@dataclass
class _Choice:
    """To give one hint or not. It stays open until the hint is shown or its state changes."""

    state: State
    draw: float  # uniform; drawn once, since a draw at each evidence would soon give every hint
    reward: float = 0.0
    spoke: bool = False
    closed: bool = False  # its reward is complete, and it waits for the next state


class TablePolicy:
    """Chooses hints by a table through one run, and with a `learner` changes that table.

    It learns from the hints that were shown, whoever chose them.
    """

    def __init__(self, table: Table, learner: Learner | None, exploration: float = 0.0) -> None:
        self.table = table
        self._learner = learner
        self._exploration = exploration
        self._history: History | None = None
        self._turns = WholeTurns()
        self._choices: dict[int, _Choice] = {}  # by the hint's number

    def observe(self, situation: Situation) -> None:
        """A table counts steps and idle ticks, so it means the same with gaze and without."""
        if whole := self._turns.update(situation):
            self._observe(whole)

    def _observe(self, situation: Situation) -> None:
        task, seen, rows = situation.task, situation.seen, self.table.rows
        history = self._history = self._history or History(task)
        history.update(situation)
        self._credit(situation, history)
        if situation.done:
            for choice in self._choices.values():
                self._learn(choice, 0.0)
            self._choices.clear()
            return
        states, draws = history.states(), None
        for i in history.matters.nonzero()[0].tolist():
            if last := self._choices.get(i):
                if not last.closed and last.state == states[i]:
                    continue
                cost = self.table.cost * task.hint_costs(seen.after[None]).item(0, i)
                self._learn(last, rows[states[i]].value(cost))
            if draws is None and self._exploration:
                draws = generator(seen.seed, Stream.EXPLORATION, seen.number).random(len(states))
            self._choices[i] = _Choice(states[i], 1.0 if draws is None else draws.item(i))

    def _credit(self, situation: Situation, history: History) -> None:
        for i, choice in list(self._choices.items()):
            if history.just_told[i] and not choice.closed:
                choice.spoke = situation.task.hints[i].name in situation.evidence.hints
                if not choice.spoke:  # another hint did its work, so silence earns no credit
                    del self._choices[i]
            loss = history.losses.item(i)
            choice.reward -= loss
            choice.closed |= bool(choice.spoke or loss or not history.matters[i])

    def _learn(self, choice: _Choice, next_value: float) -> None:
        if self._learner:
            row = self.table.rows[choice.state]
            untried = not (row.times_spoken or row.gain or choice.spoke)
            self._learner.learn(row, choice.spoke, choice.reward, next_value)
            if untried:  # returns are below 0, so a value left at 0 would promise a gain
                row.speak = row.silent

    def choose(self, situation: Situation, hint_cost: float) -> Decision:
        """Of the hints that it wants to give, the one that gains most."""
        if situation.evidence.glance:
            return silence("The table decides at steps and idle ticks.")
        task = situation.task
        costs = (hint_cost * task.hint_costs(situation.truth[None])[0]).tolist()
        choices = {i: each for i, each in sorted(self._choices.items()) if not each.closed}
        if not choices:
            return silence("No hint applies here.")
        rows = {i: self.table.rows[each.state] for i, each in choices.items()}
        values = {i: row.gain - costs[i] for i, row in rows.items()}
        wanted = [i for i in rows if rows[i].speaks(costs[i], self._exploration, choices[i].draw)]
        best = max(wanted or values, key=values.__getitem__)
        reason = (
            f"By the table, '{task.hints[best].name}' saves {rows[best].gain:.1f} and costs "
            f"{costs[best]:g} ({describe(self.table.features, choices[best].state)})."
        )
        if bool(wanted) != (values[best] > 0):
            reason = f"Exploring. {reason}"
        options = (Option(name=task.hints[i].name, value=value) for i, value in values.items())
        hint = task.hints[best].name if wanted else ""
        return Decision(hint=hint, options=(SILENT_OPTION, *options), reason=reason)


def live_policy(table: Table, parameters: Parameters) -> TablePolicy:
    if not parameters.learning_rate:
        return TablePolicy(table, None)
    return TablePolicy(table, Learner(parameters.learning_rate), parameters.exploration)


class Learned:
    """Each run starts from the parameter learned_table, so a replay learns the same again."""

    def __init__(self) -> None:
        self._policy: TablePolicy | None = None

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        if self._policy is None:
            self._policy = live_policy(table_for(situation.task, parameters), parameters)
        self._policy.observe(situation)
        return self._policy.choose(situation, parameters.hint_cost)
