"""Tabular Q-learning over two actions: to speak, or to stay silent."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

State = tuple[str, ...]  # a value for each feature

# Without a fixed rate, the n-th update of a value has the rate n to this power.
RATE_EXPONENT = -0.7


@dataclass(slots=True)
class Row:
    """Q(s, silent) is `silent`, and Q(s, speak) is `speak` less the cost of the message.

    With the cost kept apart, one table serves messages of any price.
    """

    silent: float = 0.0
    speak: float = 0.0
    times_silent: int = 0
    times_spoken: int = 0

    @property
    def gain(self) -> float:
        return self.speak - self.silent

    def value(self, cost: float) -> float:
        net = self.speak - cost
        return net if net > self.silent else self.silent

    def speaks(self, cost: float, exploration: float, draw: float) -> bool:
        """Epsilon-greedy, for a uniform `draw`. Ties go to silence."""
        if draw < exploration:
            return draw < exploration / 2
        return self.speak - cost > self.silent


@dataclass
class Table:
    """What was learnt. Looking up a new state in `rows` adds it."""

    task: str
    features: tuple[str, ...]
    cost: float  # of a usual message while it learnt
    hints: tuple[str, ...] = ()  # of the task
    rows: defaultdict[State, Row] = field(default_factory=lambda: defaultdict(Row))

    def copy(self) -> "Table":
        rows = {state: replace(row) for state, row in self.rows.items()}
        return replace(self, rows=defaultdict(Row, rows))


@dataclass(frozen=True)
class Learner:
    rate: float | None = 0.1  # None starts at 1 and falls, so that the values converge
    discount: float = 0.95

    def learn(self, row: Row, spoke: bool, reward: float, next_value: float = 0.0) -> None:
        """`reward` leaves out the cost of speaking. `next_value` is 0 at the end."""
        target = reward + self.discount * next_value
        if spoke:
            row.times_spoken += 1
            row.speak += (self.rate or row.times_spoken**RATE_EXPONENT) * (target - row.speak)
        else:
            row.times_silent += 1
            row.silent += (self.rate or row.times_silent**RATE_EXPONENT) * (target - row.silent)


@dataclass(frozen=True)
class Schedule:
    """The chance of a random choice, which loses the share `decay` after each game."""

    start: float
    decay: float = 0.0

    def exploration(self, game: int) -> float:
        return self.start * (1 - self.decay) ** game
