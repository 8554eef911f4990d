"""The keys of a study file that plant false beliefs in her, and that ask what she believes."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tomcom_ros.files.document import Section

SURENESS = ["Just guessing", "Unsure", "Fairly sure", "Certain"]


def _as_mapping(given: object) -> object:
    """Names alone stand for names with an empty text."""
    names = [given] if isinstance(given, str) else given
    plain = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return dict.fromkeys(names, "") if plain and isinstance(names, list) else given


Aspects = Annotated[dict[str, str], BeforeValidator(_as_mapping), Field(min_length=1)]
Moment = Annotated[float, Field(ge=0, le=86_400)]
Presses = Annotated[int, Field(ge=1, le=100_000)]


class Limited(Section):
    groups: list[str] = []  # only in these
    conditions: list[str] = []  # only in the trials of these

    def holds_in(self, group: str, condition: str = "") -> bool:
        """Without a condition: whether it holds in any."""
        in_group = not self.groups or group in self.groups
        return in_group and (not (self.conditions and condition) or condition in self.conditions)


class Plants(Limited):
    rules: Aspects  # those that may be planted, each with its false value, or "" for any
    count: Annotated[int, Field(ge=1)] = 1  # planted at a time
    each: Literal["participant", "trial"] = "participant"
    tell_filter: bool = False


class Probes(Limited):
    about: Aspects  # each with its question, or "" for a plain one
    count: Annotated[int, Field(ge=1, le=100)] = 1  # in each trial
    questions: Annotated[int, Field(ge=1)] | None = None  # in each probe; by default, all
    # The window in which they fall: on the trial's clock, or in presses of hers.
    seconds: tuple[Moment, Moment] | None = None
    presses: tuple[Presses, Presses] | None = None
    sureness: Annotated[list[str], Field(min_length=2, max_length=11)] = SURENESS
