"""Cassandra's POMDP file format."""

import numpy as np

from tomcom_ros.core.errors import suggest
from tomcom_tasks.format.form import MAX_PARTS, MAX_VALUES
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.pomdp.model import MAX_ENTRIES, Pomdp
from tomcom_tasks.pomdp.rewards import Entry, Index, expected_rewards
from tomcom_tasks.pomdp.words import HEADER, NUMBER, Words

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
    return _Reader(Words(text, source)).read()


class _Reader:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._given: dict[str, int] = {}  # the line of each entry that may stand once
        self._names: dict[str, dict[str, int]] = {}
        self._discount, self._sign = 0.0, 1.0
        self._start: tuple[str, list[str], int] = ("start", ["uniform"], 1)
        self._belief = np.empty(0)
        self._tables: dict[str, Floats] = {}
        self._row_lines: dict[str, Floats] = {}  # [action, state]: where the row was last set
        self._rewards: list[Entry] = []

    def read(self) -> Pomdp:
        words = self._words
        while words.peek():
            keyword = words.keyword()
            if keyword in AXES:
                self._end_header()
                self._entry(keyword)
            else:
                self._declare(keyword)
        self._end_header()
        transitions, observations = self._checked("T"), self._checked("O")
        if np.count_nonzero(transitions) * observations.shape[-1] > MAX_OUTCOMES:
            problem = f"possible transitions times observations are over {MAX_OUTCOMES:,}."
            raise words.error(f"{problem} Use fewer of either.", self._given["observations"])
        rewards = self._sign * expected_rewards(self._rewards, transitions, observations)
        start = self._start_belief()
        names = (tuple(self._names[kind]) for kind in ("states", "actions", "observations"))
        try:
            return Pomdp(transitions, observations, rewards, self._discount, start, *names)
        except ValueError as error:  # all else has been checked
            cure = "Write a discount such as 0.99."
            raise words.error(f"{error} {cure}", self._given["discount"]) from None

    def _declare(self, keyword: str) -> None:
        words, line, kind = self._words, self._words.line, keyword.split()[0]
        if kind in self._given:
            raise words.error(f"'{kind}' also stands in line {self._given[kind]}. Remove one.")
        self._given[kind] = line
        rest = words.rest(MAX_NAMES)
        if kind == "start":
            if "reset" in self._given:
                raise words.error("a 'reset' further up needs this. Move it before all T.", line)
            self._start = (keyword, rest, line)
        elif kind == "discount":
            self._discount = words.number(" ".join(rest), line)
            if not 0 <= self._discount <= 1:
                raise words.error("a discount is from 0 to 1. Write one such as 0.95.", line)
        elif kind == "values":
            meaning = " ".join(rest).lower().removesuffix("s")
            if meaning not in ("reward", "cost"):
                raise words.error("write 'values: reward' or 'values: cost'.", line)
            self._sign = -1.0 if meaning == "cost" else 1.0
        else:
            self._names[kind] = self._numbered(kind, rest, line)

    def _numbered(self, kind: str, names: list[str], line: int) -> dict[str, int]:
        counted = len(names) == 1 and NUMBER.fullmatch(names[0])
        count = float(names[0]) if counted else len(names)
        most = MAX_PARTS if kind == "actions" else MAX_NAMES
        if not 1 <= count <= most or count % 1 or "*" in names:
            cure = f"give '{kind}' a whole number from 1 to {most:,}, or that many names."
            raise self._words.error(cure, line)
        numbers: dict[str, int] = {}
        for i, name in enumerate(map(str, range(int(count))) if counted else names):
            if numbers.setdefault(name, i) != i:
                raise self._words.error(f"'{name[:40]}' stands twice. Rename one.", line)
        return numbers

    def _end_header(self) -> None:
        if self._tables:
            return
        for kind in HEADER:
            if kind not in self._given and kind != "values":
                raise self._words.error(f"'{kind}:' is missing. Add it before any T, O or R.")
        for table in "TO":
            shape = [len(self._names[kind]) for kind in AXES[table]]
            if np.prod(shape) > MAX_ENTRIES:
                raise self._words.error(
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
        raise self._words.error(f"'{word[:40]}' is none of the {kind}. {cure}", line)

    def _start_belief(self) -> Floats:
        words, (keyword, rest, line) = self._words, self._start
        belief = np.zeros(len(self._names["states"]))
        numbers = all(NUMBER.fullmatch(word) for word in rest)
        if keyword == "start" and " ".join(rest).lower() == "uniform":
            belief[:] = 1
        elif keyword == "start" and numbers and len(rest) == len(belief) and rest != ["0"]:
            belief[:] = [words.number(word, line) for word in rest]
            if belief.min() < 0 or abs(belief.sum() - 1) > ROUNDING:
                cure = "Give chances from 0 to 1 that sum to 1."
                raise words.error(f"the start belief sums to {belief.sum():g}. {cure}", line)
        elif keyword == "start" and numbers and len(rest) != 1:
            cure = f"Give one for each of the {len(belief)} states, or write 'start include:'."
            raise words.error(f"the start belief has {len(rest)} chances. {cure}", line)
        else:
            for word in rest:
                belief[self._index("states", word, line)] = 1
            belief = 1 - belief if keyword == "start exclude" else belief
            if not belief.any():
                raise words.error("this leaves no state to start in. Allow one.", line)
        return np.asarray(belief / belief.sum())

    def _entry(self, table: str) -> None:
        words, axes = self._words, AXES[table]
        place = [self._index(axes[0], words.take("an action"))]
        while len(place) < len(axes) and words.skip(":"):
            place.append(self._index(axes[len(place)], words.take("a name or a number")))
        if words.peek() == ":" and (NUMBER.fullmatch(words.peek(1)) or words.peek(1) in ("+", "-")):
            words.skip(":")  # POMDPFiles.jl writes one before a value too
        if words.peek() == ":":
            raise words.error(f"{table} takes at most {len(axes)} names. Remove a colon.")
        shape = tuple(len(self._names[kind]) for kind in axes[len(place) :])
        if table != "R":
            chances, lines = self._chances(table, shape)
            self._tables[table][tuple(place)] = chances
            self._row_lines[table][tuple(place[:2])] = lines
            return
        if len(shape) > 2:
            raise words.error("R needs an action and a state. Write 'R: a : s : * : * reward'.")
        values, _ = words.numbers(int(np.prod(shape)))
        if max(map(abs, values)) > MAX_REWARD:
            raise words.error(f"a reward is beyond {MAX_REWARD:g}. Scale all rewards down.")
        self._rewards.append(Entry(tuple(place), np.reshape(values, shape)))

    def _chances(
        self, table: str, shape: tuple[int, ...]
    ) -> tuple[Floats | float, list[int] | int]:
        """One chance, a row or a matrix, and the line of each row."""
        words = self._words
        if shape and words.skip("uniform"):
            return 1 / shape[-1], words.line
        if len(shape) == 2 and shape[0] == shape[1] and words.skip("identity"):
            return np.eye(shape[0]), words.line
        if shape and table == "T" and words.skip("reset"):
            self._given["reset"] = words.line
            return self._belief, words.line
        values, lines = words.numbers(int(np.prod(shape)) if shape else 1)
        for value, line in zip(values, lines, strict=True):
            if not 0 <= value <= 1 + ROUNDING:
                raise words.error(f"{value:g} is no chance. Write one from 0 to 1.", line)
        if not shape:
            return values[0], lines[0]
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
            raise self._words.error(f"{problem} {cure}", line)
        chances /= sums[..., None]
        return chances
