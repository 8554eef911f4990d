"""What a simulated episode leaves behind."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, field

from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Decision, Evidence, Hint, Speech, Step


@dataclass
class Outcome:
    """The counts of an episode, or of several."""

    actions: int = 0  # her presses
    errors: int = 0  # presses that lowered the attainable return, and were no checks
    belief_errors: int = 0  # errors that were right by a false belief
    error_sequences: int = 0  # false beliefs that caused those
    hints: int = 0  # without offers, and without the help that she accepted
    hint_costs: float = 0.0  # with those
    reward: float = 0.0  # net of hint costs and of turns in which both were idle
    unfinished: int = 0  # episodes that were cut off
    offers: int = 0  # of help
    accepted: int = 0
    declined: int = 0
    dropped: int = 0  # hints and offers that were decided, and that the gate refused
    failed: int = 0  # episodes in which a plug-in failed
    guesses: int = 0  # errors that she made while she knew that she did not know
    checks: int = 0  # presses with a cost that were right on what she could know
    sentences: int = 0  # that the voice began
    cut_off: int = 0  # of those


def total(outcomes: Iterable[Outcome]) -> Outcome:
    """Each count, summed."""
    return Outcome(*map(sum, zip(*map(astuple, outcomes), strict=True)))


@dataclass
class Trace:
    """All that happened in an episode, and what only a simulation knows."""

    parameters: Parameters  # with the episode's own seed
    outcome: Outcome = field(default_factory=Outcome)
    steps: list[Step] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    beliefs: list[tuple[str, ...]] = field(default_factory=list)  # hers, after each evidence
    decisions: list[Decision] = field(default_factory=list)  # none under the policy `none`
    hints: list[Hint] = field(default_factory=list)  # those that were shown
    # By the step of each of her errors: the aspect that she had wrong or guessed, or "" for a slip,
    causes: dict[int, str] = field(default_factory=dict)
    # and the step at which its sequence began.
    sequences: dict[int, int] = field(default_factory=dict)
    drawn: dict[int, str] = field(default_factory=dict)  # by step: the name of its outcome
    guesses: set[int] = field(default_factory=set)  # the steps of the errors that were guesses
    speech: list[Speech] = field(default_factory=list)  # each sentence's start and end
