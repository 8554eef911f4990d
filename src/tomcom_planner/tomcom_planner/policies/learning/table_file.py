"""A table as a YAML file, and as rules."""

from typing import Annotated

import yaml
from pydantic import Field

from tomcom_planner.policies.learning.learner import Row, State, Table
from tomcom_ros.files.document import Document, MistakeError, Section, check_format, validate

FORMAT = 1
_MARK = "# When to speak, as learnt by tomcom."
_LEGEND = """\
# silent, speak: the return that is expected, without the cost of the message.
# times: how often it stayed silent, and how often it spoke.
"""

_Value = Annotated[float, Field(ge=-1e12, le=1e12)]
_Count = Annotated[int, Field(ge=0, le=10**15)]


class _Row(Section):
    when: list[str]
    silent: _Value
    speak: _Value
    times: tuple[_Count, _Count] = (0, 0)


class _File(Section):
    format: int
    task: str
    hints: list[str] = []
    cost: Annotated[float, Field(ge=0)]
    features: list[str]
    rows: list[_Row]


def table_text(table: Table) -> str:
    """Numbers keep all their digits, so that learning goes on from exactly where it was."""
    head = {"format": FORMAT, "task": table.task, "hints": list(table.hints), "cost": table.cost}
    rows = [
        {"when": list(state), "silent": row.silent, "speak": row.speak, "times": times}
        for state, row in sorted(table.rows.items())
        if any(times := [row.times_silent, row.times_spoken]) or row.silent or row.speak
    ]
    lines = "".join(f"- {_dump(row, inline=True)}" for row in rows)
    top = _dump(head | {"features": list(table.features)}, inline=None)
    return f"{_MARK}\n{top}{_LEGEND}rows:{'' if rows else ' []'}\n{lines}"


def _dump(data: object, inline: bool | None) -> str:
    width = 1000 if inline else 100
    return yaml.safe_dump(
        data, default_flow_style=inline, sort_keys=False, allow_unicode=True, width=width
    )


def parse_table(text: str, source: str, known: dict[str, tuple[str, ...]] | None = None) -> Table:
    """`known` has the features that the caller can use, each with its values."""
    document = Document(text, source)
    with document.locating():
        data = document.data
        ours = isinstance(data, dict) and {"rows", "features"} & data.keys()
        if not ours and _MARK not in text:
            raise MistakeError((), "This is no learned table. `tomcom train` writes one.")
        check_format(data, "learned table", FORMAT)
        file = validate(_File, data)
        if known is not None and file.features != list(known):
            raise MistakeError(
                ("features",), f"Hints are chosen by {', '.join(known)}. Use `tomcom train`."
            )
        table = Table(file.task, tuple(file.features), file.cost, tuple(file.hints))
        for i, row in enumerate(file.rows):
            if why := _fault(tuple(row.when), table, known or {}):
                raise MistakeError(("rows", i, "when"), why)
            table.rows[tuple(row.when)] = Row(row.silent, row.speak, *row.times)
    return table


def _fault(state: State, table: Table, known: dict[str, tuple[str, ...]]) -> str:
    if len(state) != len(table.features):
        return f"Give one value for each of: {', '.join(table.features)}."
    for feature, value in zip(table.features, state, strict=True):
        if value not in known.get(feature, (value,)):
            return f"'{feature}' cannot be '{value}'. Use one of: {', '.join(known[feature])}."
    return "An earlier row has the same values. Remove one." if state in table.rows else ""


def describe(features: tuple[str, ...], state: State) -> str:
    return ", ".join(f"{name}: {value}" for name, value in zip(features, state, strict=True))


def rules(table: Table) -> list[str]:
    """The states in which a message of the usual cost pays, the most frequent first."""
    paying = [(state, row) for state, row in table.rows.items() if row.gain > table.cost]
    paying.sort(key=lambda each: -each[1].times_silent - each[1].times_spoken)
    lines = [
        f"Speak if {describe(table.features, state)} (saves {row.gain:.1f}; "
        f"spoken {row.times_spoken}, silent {row.times_silent})"
        for state, row in paying
    ]
    return [*lines, "Otherwise stay silent." if lines else "Always stay silent."]
