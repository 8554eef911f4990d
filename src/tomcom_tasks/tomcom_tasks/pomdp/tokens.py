"""The tokenizer of POMDP files. Each token keeps its line, for error messages."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, repeat
from math import isfinite

from tomcom_ros.core.errors import InputError

HEADER = ("discount", "values", "states", "actions", "observations")
KEYWORDS = (*HEADER, "start", "start include", "start exclude", "T", "O", "R")
_SPELLINGS = {keyword.lower(): keyword for keyword in KEYWORDS}
NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_WORD = re.compile(r"\n|#.*|[:*]|[^\s:*#]+")
# The first POMDP entry or task key decides, since a POMDP's states may be named like task keys.
_FIRST_KEY = re.compile(
    r"""#.*|(?<!\S)(?P<entry>discount|observations|(?-i:T))\s*:"""
    r"""|(?<![^\s{,])["']?(?P<key>format|aspects|family)["']?\s*:""",
    re.IGNORECASE,
)
_SNIFFED = 5_000_000  # characters


def is_pomdp(text: str) -> bool:
    """Whether a text is a POMDP file and no task file. A recording has no file name to go by."""
    kinds = (key.lastgroup for key in _FIRST_KEY.finditer(text, 0, _SNIFFED))
    return next(filter(None, kinds), None) == "entry"


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for found in _WORD.finditer(text):
        if (word := found[0]) == "\n":
            line += 1
        elif word[0] != "#":
            yield word, line


class Tokens:
    """Line breaks mean nothing in this format, so it is read word by word.

    The format's own words are known in any letter case.
    """

    def __init__(self, text: str, source: str) -> None:
        self._source = source
        self._unread = chain(_tokens(text), repeat(("", 0)))
        self._ahead = deque(islice(self._unread, 2))
        self.line = self._ahead[0][1] or 1  # that of the word taken last

    def error(self, message: str, line: int = 0) -> InputError:
        return InputError(f"{self._source}, line {line or self.line}: {message}")

    def peek(self, ahead: int = 0) -> str:
        """The next word, or with `ahead=1` the one after it; "" at the end."""
        return self._ahead[ahead][0]

    def take(self, wanted: str) -> str:
        if not self.peek():
            raise self.error(f"the file ends too early. Add {wanted}.")
        self._ahead.append(next(self._unread))
        word, self.line = self._ahead.popleft()
        return word

    def skip(self, word: str) -> bool:
        """Take the next word if it is this one."""
        return self.peek().lower() == word and bool(self.take(word))

    def _at_start_list(self) -> bool:
        return self.peek().lower() == "start" and self.peek(1).lower() in ("include", "exclude")

    def keyword(self) -> str:
        """Take the words that begin an entry, with their colon."""
        word = " ".join([self.take("an entry") for _ in range(1 + self._at_start_list())])
        word = _SPELLINGS.get(word.lower(), word)
        if word not in KEYWORDS:
            if NUMBER.fullmatch(word):
                raise self.error(
                    f"the number {word[:40]} is one too many for its entry. Remove it."
                )
            starts = ", ".join(f"'{each}:'" for each in (*HEADER, "start", "T", "O", "R"))
            raise self.error(f"'{word[:40]}' begins no entry. Write one of {starts}.")
        if not self.skip(":"):
            raise self.error(f"a colon is missing. Write '{word}:'.")
        return word

    def rest(self, most: int) -> list[str]:
        """Take the words before the next entry."""
        words: list[str] = []
        while self.peek() and self.peek(1) != ":" and not self._at_start_list():
            if len(words) == most:
                raise self.error(f"this lists over {most:,} words. List fewer.")
            words.append(self.take(""))
        return words

    def number(self, word: str, line: int = 0) -> float:
        if not NUMBER.fullmatch(word) or not isfinite(float(word)):
            raise self.error(f"'{word[:40]}' is no number. Write one such as 0.25.", line)
        return float(word)

    def numbers(self, count: int) -> tuple[list[float], list[int]]:
        """Take this many numbers, with the line of each."""
        values, lines = [], []
        for found in range(count):
            if not self.peek() or self.peek().lower() in _SPELLINGS:
                raise self.error(
                    f"this entry needs {count} number{'s' * (count > 1)} and has {found}. "
                    "Add what is missing."
                )
            sign = self.take("") if self.peek() in ("+", "-") else ""
            values.append(self.number(sign + self.take("a number")))
            lines.append(self.line)
        return values, lines
