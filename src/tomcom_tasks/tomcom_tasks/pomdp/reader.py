"""Cassandra's POMDP file format."""

from math import prod

import numpy as np

from tomcom_ros.core.errors import suggest
from tomcom_tasks.format.form import MAX_PARTS, MAX_VALUES
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.pomdp.model import MAX_ENTRIES, Pomdp
from tomcom_tasks.pomdp.rewards import Entry, Index, expected_rewards
from tomcom_tasks.pomdp.tokens import HEADER, NUMBER, Tokens

MAX_NAMES = MAX_VALUES - 1  # as a task, its observations gain one value
MAX_REWARD = 1e12
MAX_OUTCOMES = 1_000_000_000  # possible transitions times observations, each with its reward
ROUNDING = 0.0101  # as in 0.33 0.33 0.33
AXES = {
    "T": ("actions", "states", "states"),
    "O": ("actions", "states", "observations"),
    "R": ("actions", "states", "states", "observations"),
}


def parse_pomdp(text: str, source: str = "POMDP") -> Pomdp:
    """Raises `InputError`, with `source` and the line. Costs become negative rewards."""
    return _Reader(Tokens(text, source)).read()


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._given: dict[str, int] = {}  # the line of each entry that may stand once
        self._names: dict[str, dict[str, int]] = {}
        self._discount, self._sign = 0.0, 1.0
        self._start: tuple[str, list[str], int] = ("start", ["uniform"], 1)
        self._belief = np.empty(0)
        self._tables: dict[str, Floats] = {}
        self._row_lines: dict[str, Floats] = {}  # [action, state]: where the row was last set
        self._rewards: list[Entry] = []

    def read(self) -> Pomdp:
        tokens = self._tokens
        while tokens.peek():
            keyword = tokens.keyword()
            if keyword in AXES:
                self._end_header()
                self._entry(keyword)
            else:
                self._declare(keyword)
        self._end_header()
        transitions, observations = self._checked("T"), self._checked("O")
        if np.count_nonzero(transitions) * observations.shape[-1] > MAX_OUTCOMES:
            problem = f"possible transitions times observations are over {MAX_OUTCOMES:,}."
            raise tokens.error(f"{problem} Use fewer of either.", self._given["observations"])
        rewards = self._sign * expected_rewards(self._rewards, transitions, observations)
        start = self._start_belief()
        names = (tuple(self._names[kind]) for kind in ("states", "actions", "observations"))
        try:
            return Pomdp(transitions, observations, rewards, self._discount, start, *names)
        except ValueError as error:  # all else has been checked
            cure = "Write a discount such as 0.99."
            raise tokens.error(f"{error} {cure}", self._given["discount"]) from None

    def _declare(self, keyword: str) -> None:
        tokens, line, kind = self._tokens, self._tokens.line, keyword.split()[0]
        if kind in self._given:
            raise tokens.error(f"'{kind}' also stands in line {self._given[kind]}. Remove one.")
        self._given[kind] = line
        rest = tokens.rest(MAX_NAMES)
        if kind == "start":
            if "reset" in self._given:
                raise tokens.error("a 'reset' further up needs this. Move it before all T.", line)
            self._start = (keyword, rest, line)
        elif kind == "discount":
            self._discount = tokens.number(" ".join(rest), line)
            if not 0 <= self._discount <= 1:
                raise tokens.error("a discount is from 0 to 1. Write one such as 0.95.", line)
        elif kind == "values":
            meaning = " ".join(rest).lower().removesuffix("s")
            if meaning not in ("reward", "cost"):
                raise tokens.error("write 'values: reward' or 'values: cost'.", line)
            self._sign = -1.0 if meaning == "cost" else 1.0
        else:
            self._names[kind] = self._numbered(kind, rest, line)

    def _numbered(self, kind: str, names: list[str], line: int) -> dict[str, int]:
        counted = len(names) == 1 and NUMBER.fullmatch(names[0])
        count = float(names[0]) if counted else len(names)
        most = MAX_PARTS if kind == "actions" else MAX_NAMES
        if not 1 <= count <= most or count % 1 or "*" in names:
            cure = f"give '{kind}' a whole number from 1 to {most:,}, or that many names."
            raise self._tokens.error(cure, line)
        numbers: dict[str, int] = {}
        for i, name in enumerate(map(str, range(int(count))) if counted else names):
            if numbers.setdefault(name, i) != i:
                raise self._tokens.error(f"'{name[:40]}' stands twice. Rename one.", line)
        return numbers

    def _end_header(self) -> None:
        if self._tables:
            return
        for kind in HEADER:
            if kind not in self._given and kind != "values":
                raise self._tokens.error(f"'{kind}:' is missing. Add it before any T, O or R.")
        for table in "TO":
            shape = [len(self._names[kind]) for kind in AXES[table]]
            if prod(shape) > MAX_ENTRIES:
                raise self._tokens.error(
                    f"{table} would have {' x '.join(map(str, shape))} entries, and "
                    f"{MAX_ENTRIES:,} is the most. Use fewer states or actions.",
                    self._given["states"],
                )
            self._tables[table], self._row_lines[table] = np.zeros(shape), np.zeros(shape[:2])
        self._belief = self._start_belief()

    def _index(self, kind: str, word: str, line: int = 0) -> Index:
        names = self._names[kind]
        if word == "*":
            return slice(None)
        if word in names:
            return names[word]
        if word.isascii() and word.isdigit() and len(word) < 10 and int(word) < len(names):
            return int(word)
        cure = f"Count from 0 to {len(names) - 1}." if word.isdigit() else suggest(word[:40], names)
        raise self._tokens.error(f"'{word[:40]}' is none of the {kind}. {cure}", line)

    def _start_belief(self) -> Floats:
        tokens, (keyword, rest, line) = self._tokens, self._start
        belief = np.zeros(len(self._names["states"]))
        numbers = all(NUMBER.fullmatch(word) for word in rest)
        if keyword == "start" and " ".join(rest).lower() == "uniform":
            belief[:] = 1
        elif keyword == "start" and numbers and len(rest) == len(belief) and rest != ["0"]:
            belief[:] = [tokens.number(word, line) for word in rest]
            if belief.min() < 0 or abs(belief.sum() - 1) > ROUNDING:
                cure = "Give chances from 0 to 1 that sum to 1."
                raise tokens.error(f"the start belief sums to {belief.sum():g}. {cure}", line)
        elif keyword == "start" and numbers and len(rest) != 1:
            cure = f"Give one for each of the {len(belief)} states, or write 'start include:'."
            raise tokens.error(f"the start belief has {len(rest)} chances. {cure}", line)
        else:
            for word in rest:
                belief[self._index("states", word, line)] = 1
            belief = 1 - belief if keyword == "start exclude" else belief
            if not belief.any():
                raise tokens.error("this leaves no state to start in. Allow one.", line)
        return np.asarray(belief / belief.sum())

    def _entry(self, table: str) -> None:
        tokens, axes = self._tokens, AXES[table]
        place = [self._index(axes[0], tokens.take("an action"))]
        while len(place) < len(axes) and tokens.skip(":"):
            place.append(self._index(axes[len(place)], tokens.take("a name or a number")))
        if tokens.peek() == ":" and (
            NUMBER.fullmatch(tokens.peek(1)) or tokens.peek(1) in ("+", "-")
        ):
            tokens.skip(":")  # POMDPFiles.jl writes one before a value too
        if tokens.peek() == ":":
            raise tokens.error(f"{table} takes at most {len(axes)} names. Remove a colon.")
        shape = tuple(len(self._names[kind]) for kind in axes[len(place) :])
        if table != "R":
            chances, lines = self._chances(table, shape)
            self._tables[table][tuple(place)] = chances
            self._row_lines[table][tuple(place[:2])] = lines
            return
        if len(shape) > 2:
            raise tokens.error("R needs an action and a state. Write 'R: a : s : * : * reward'.")
        values, _ = tokens.numbers(prod(shape))
        if max(map(abs, values)) > MAX_REWARD:
            raise tokens.error(f"a reward is beyond {MAX_REWARD:g}. Scale all rewards down.")
        self._rewards.append(Entry(tuple(place), np.reshape(values, shape)))

    def _chances(
        self, table: str, shape: tuple[int, ...]
    ) -> tuple[Floats | float, list[int] | int]:
        """One chance, a row or a matrix, and the line of each row."""
        tokens = self._tokens
        if shape and tokens.skip("uniform"):
            return 1 / shape[-1], tokens.line
        if len(shape) == 2 and shape[0] == shape[1] and tokens.skip("identity"):
            return np.eye(shape[0]), tokens.line
        if shape and table == "T" and tokens.skip("reset"):
            self._given["reset"] = tokens.line
            return self._belief, tokens.line
        values, lines = tokens.numbers(prod(shape))
        for value, line in zip(values, lines, strict=True):
            if not 0 <= value <= 1 + ROUNDING:
                raise tokens.error(f"{value:g} is no chance. Write one from 0 to 1.", line)
        return np.reshape(values, shape), lines[:: shape[1]] if len(shape) == 2 else lines[0]

    def _checked(self, table: str) -> Floats:
        """Rows sum to 1 only as far as they were printed, so they are scaled."""
        chances = self._tables[table]
        sums = chances.sum(axis=-1)
        for action, state in np.argwhere(abs(sums - 1) > ROUNDING)[:1]:
            row = f"{list(self._names['actions'])[action]} : {list(self._names['states'])[state]}"
            line = int(self._row_lines[table][action, state])
            problem = f"the chances of '{table}: {row}' sum to {sums[action, state]:g}."
            cure = "Make them sum to 1." if line else "Add that row."
            raise self._tokens.error(f"{problem} {cure}", line)
        chances /= sums[..., None]
        return chances
