"""When a call of `robot/confirm` counts: the first describes the move, and the second confirms."""

from math import inf

READING_SECONDS = 1.0
VALID_SECONDS = 60.0
# Ends the answer that describes the move.
CALL_AGAIN = f"To let it, call robot/confirm again in {READING_SECONDS:g} to {VALID_SECONDS:g} s."


class Confirmation:
    def __init__(self) -> None:
        self._described: object = None
        self._described_at = -inf

    def given(self, proposal: object, now: float) -> bool:
        """True if this very proposal was the previous call's answer, with time to read it.

        So neither a doubled call nor one that repeats faster than anybody reads confirms.
        """
        age = now - self._described_at
        agreed = proposal is self._described and READING_SECONDS <= age <= VALID_SECONDS
        self._described, self._described_at = None if agreed else proposal, now
        return agreed

    def withdraw(self) -> None:
        """The next call only describes the move."""
        self._described = None
