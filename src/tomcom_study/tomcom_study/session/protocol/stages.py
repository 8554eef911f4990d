"""The stages of one participant's session, in order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from tomcom_study.session.protocol.form import (
    PRACTICE,
    Answer,
    Item,
    Page,
    Practice,
    Questionnaire,
    StudyForm,
    Trials,
)
from tomcom_study.session.protocol.order import Order

CALIBRATION = "calibration"


@dataclass(frozen=True, kw_only=True)
class Stage:
    id: str  # a trial's names its folder, so it holds none of the user's text
    kind: Literal["page", "calibration", "trial", "questionnaire"]
    page: Page  # what the participant reads; it never tells the condition
    name: str = ""  # of a questionnaire
    condition: str = ""
    period: int = 0  # from 1; 0 outside the conditions
    number: int = 0  # of a trial in its block, from 1
    seconds: float = 0
    rest: float | None = None

    @property
    def scored(self) -> bool:
        """Whether it is a trial outside practice."""
        return self.kind == "trial" and self.period > 0

    @property
    def items(self) -> list[Item]:
        return self.page.items if isinstance(self.page, Questionnaire) else []


def stages_of(form: StudyForm, order: Order) -> list[Stage]:
    """All stages, with as many practice trials as may be needed."""
    stages, words = list(_questionnaires(form, "start")), form.words
    for number, page in enumerate(form.instructions, 1):
        stages.append(Stage(id=f"instructions-{number}", kind="page", page=page))
    glasses = Page(title=words.tracker, text=words.check)
    stages.append(Stage(id=CALIBRATION, kind="calibration", page=glasses))
    if practice := form.practice:
        for number in range(1, practice.at_most + 1):
            stages.append(_trial(practice, f"{words.practice} {number}", PRACTICE, 0, number))
    trials = form.trials
    for period, condition in enumerate(order, 1):
        for number in range(1, trials.repeat + 1):
            place = (period - 1) * trials.repeat + number
            title = f"{words.round} {place} {words.of} {len(order) * trials.repeat}"
            stages.append(_trial(trials, title, condition, period, number))
        stages += _questionnaires(form, "after_condition", condition, period)
    return stages + list(_questionnaires(form, "end"))


def _trial(block: Practice | Trials, title: str, condition: str, period: int, number: int) -> Stage:
    return Stage(
        id=f"trial-{period}-{number}" if period else f"practice-{number}",
        kind="trial",
        page=Page(title=title, text=block.text),
        condition=condition,
        period=period,
        number=number,
        seconds=block.seconds,
        rest=block.rest if number > 1 else None,
    )


def _questionnaires(
    form: StudyForm, when: str, condition: str = "", period: int = 0
) -> Iterator[Stage]:
    for number, (name, each) in enumerate(form.questionnaires.items(), 1):
        if each.when == when and (not each.conditions or condition in each.conditions):
            yield Stage(
                id=f"questions-{period}-{number}",
                kind="questionnaire",
                page=each,
                name=name,
                condition=condition,
                period=period,
            )


def asked(items: list[Item], answers: Mapping[str, Answer]) -> list[Item]:
    """The items to ask: those whose `only_if` is absent, or was answered with yes."""
    standing: dict[str, Item] = {}
    for item in items:
        if not item.only_if or (item.only_if in standing and answers.get(item.only_if) == 1):
            standing[item.id] = item
    return list(standing.values())
