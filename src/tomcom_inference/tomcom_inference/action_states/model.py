"""The file of the parameter offer_model. What it leaves out has the values below."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from tomcom_inference.action_states.hmm import FEATURES, STATES, Hmm
from tomcom_ros.core.errors import suggest
from tomcom_ros.files.document import Document, MistakeError, Place, Section, check_format, validate
from tomcom_tasks.model.arrays import Floats

FORMAT = 1
ROUNDING = 0.02  # by which a typed row may miss 1

# The paper gives no numbers. These follow its rules, and reproduce its trace.
START = [0.5, 0.47, 0.01, 0.0, 0.01, 0.01]
TABLES = {
    "transitions": [
        [0.79, 0.09, 0.09, 0.01, 0.01, 0.01],
        [0.04, 0.74, 0.12, 0.06, 0.01, 0.03],
        [0.01, 0.02, 0.42, 0.30, 0.03, 0.22],
        [0.005, 0.005, 0.02, 0.9, 0.03, 0.04],
        [0.02, 0.02, 0.115, 0.005, 0.82, 0.02],
        [0.06, 0.06, 0.02, 0.00, 0.00, 0.86],
    ],
    "preconditions": [
        [0.98, 0.02],
        [0.02, 0.98],
        [0.25, 0.75],
        [0.25, 0.75],
        [0.5, 0.5],
        [0.7, 0.3],
    ],
    "reaction": [
        [0.005, 0.99, 0.005],
        [0.005, 0.98, 0.015],
        [0.01, 0.9, 0.09],
        [0.001, 0.979, 0.02],
        [0.3, 0.695, 0.005],
        [0.005, 0.945, 0.05],
    ],
    "activity": [
        [0.78, 0.215, 0.005],
        [0.78, 0.2, 0.02],
        [0.03, 0.12, 0.85],
        [0.06, 0.42, 0.52],
        [0.78, 0.2, 0.02],
        [0.6, 0.3, 0.1],
    ],
    "effects": [*[[0.999, 0.001]] * 5, [0.002, 0.998]],
}
COLUMNS = {"transitions": STATES, **FEATURES}

Row = list[Annotated[float, Field(ge=0, le=1)]]


class Acceptance(Section):
    """The answers that she is taken to have given before the run: a Beta prior."""

    accepted: float = Field(default=1.5, gt=0, le=1e6)
    declined: float = Field(default=0.5, gt=0, le=1e6)


class Rewards(Section):
    approval: float = Field(default=5.0, ge=0, le=1e6)
    disapproval: float = Field(default=-10.0, ge=-1e6, lt=0)
    no_answer: float = Field(default=-3.0, ge=-1e6, le=0)
    goal: float = Field(default=10.0, gt=0, le=1e6)
    stuck: float = Field(default=-1.0, ge=-1e6, le=0)  # for each evidence in help_needed
    discount: float = Field(default=0.95, ge=0, le=0.999)


class _Form(Section):
    format: int
    start: Row = START
    transitions: dict[str, Row] = Field(default_factory=dict)
    preconditions: dict[str, Row] = Field(default_factory=dict)
    reaction: dict[str, Row] = Field(default_factory=dict)
    activity: dict[str, Row] = Field(default_factory=dict)
    effects: dict[str, Row] = Field(default_factory=dict)
    acceptance: Acceptance = Acceptance()
    rewards: Rewards = Rewards()


@dataclass(frozen=True, eq=False)
class OfferModel:
    hmm: Hmm
    acceptance: Acceptance
    rewards: Rewards

    def text(self) -> str:
        """A file that `parse_model` reads."""
        lines = [
            f"format: {FORMAT}",
            "",
            f"# {', '.join(STATES)}",
            f"start: {_list(self.hmm.start)}",
        ]
        tables = (self.hmm.transitions, *self.hmm.emissions)
        for (name, columns), table in zip(COLUMNS.items(), tables, strict=True):
            lines += ["", f"{name}:  # {', '.join(columns)}"]
            lines += [f"  {s + ':':13}{_list(row)}" for s, row in zip(STATES, table, strict=True)]
        for name, section in (("acceptance", self.acceptance), ("rewards", self.rewards)):
            lines += ["", f"{name}:", *(f"  {key}: {value:g}" for key, value in section)]
        return "\n".join(lines) + "\n"


def _list(row: Floats) -> str:
    return f"[{', '.join(f'{chance:.4g}' for chance in row)}]"


@lru_cache(maxsize=8)
def parse_model(text: str, source: str = "The file of offer_model") -> OfferModel:
    document = Document(text or f"format: {FORMAT}", source)
    with document.locating():
        check_format(document.data, "offer model", FORMAT)
        form = validate(_Form, document.data)
        transitions, *emissions = (_table(name, getattr(form, name)) for name in COLUMNS)
        hmm = Hmm(_chances(form.start, STATES, ("start",)), transitions, tuple(emissions))
    return OfferModel(hmm, form.acceptance, form.rewards)


def _table(name: str, rows: dict[str, Row]) -> Floats:
    for state in rows:
        if state not in STATES:
            raise MistakeError((name, state), f"This state is unknown. {suggest(state, STATES)}")
    rows = dict(zip(STATES, TABLES[name], strict=True)) | rows
    return np.array([_chances(rows[state], COLUMNS[name], (name, state)) for state in STATES])


def _chances(row: Row, columns: tuple[str, ...], place: Place) -> Floats:
    if len(row) != len(columns):
        raise MistakeError(place, f"Write {len(columns)} chances: of {', '.join(columns)}.")
    if abs(sum(row) - 1) > ROUNDING:
        raise MistakeError(place, f"These chances sum to {sum(row):g}. Make them sum to 1.")
    return np.asarray(np.array(row) / sum(row))
