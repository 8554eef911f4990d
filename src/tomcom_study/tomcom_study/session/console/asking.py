"""The console's part in a probe: her questions, one to a page, and her answers."""

from dataclasses import dataclass
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Probe
from tomcom_study.session.protocol.items import Answer
from tomcom_study.session.protocol.plants import aspect_numbers, spelt
from tomcom_study.session.protocol.probes import DONT_KNOW, options
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.probing import (
    BELIEF,
    SURE,
    Question,
    open_probe,
    probe_id,
    questions,
)
from tomcom_study.session.store.session import Session
from tomcom_tasks.screen.wording import fill


@dataclass(frozen=True)
class Asking:
    """The probe in which a trial stands. Her page gets labels and places, and no value's name."""

    session: Session
    stage: Stage
    probe: Probe  # its latest record

    @property
    def id(self) -> str:
        return probe_id(self.stage.id, self.probe.number)

    @property
    def questions(self) -> list[Question]:
        """None until the arm rests and the belief is fixed."""
        return questions(self.stage.id, [self.probe], self.session.events)

    @property
    def question(self) -> Question | None:
        """The one on her screen."""
        return next((each for each in self.questions if not each.closed), None)

    @property
    def over(self) -> bool:
        """Whether it is answered or skipped, so that the trial may go on."""
        return self.id in self.session.closed or bool(self.questions and not self.question)

    def key(self, question: Question) -> str:
        """Of her page, so that a late click cannot answer the next question."""
        return f"{self.session.pseudonym}/{question.id}"

    def progress(self, *, motion: bool) -> str:
        """For the console, which never hears her answers."""
        if question := self.question:
            return f"She is at question {question.index + 1} of {len(self.probe.aspects)}."
        return "Waiting for the arm to rest." if motion else "Her questions are coming."

    def title(self, question: Question) -> str:
        words = self.session.study.form.words
        return f"{words.question} {question.index + 1} {words.of} {len(self.probe.aspects)}"

    def items(self, question: Question) -> list[dict[str, object]]:
        form, task = self.session.study.form, self.session.task(self.stage)
        assert form.probes is not None
        name, values = question.aspect, self._options(question)
        plain = fill(form.words.believe, {"aspect": task.aspects[aspect_numbers(task)[name]].label})
        labels = [*(spelt(task, name, value) for value in values[:-1]), form.words.unknown]
        picked = None if question.answer is None else values.index(question.answer) + 1
        items = [(BELIEF, form.probes.about[name] or plain, "choice", labels, picked)]
        if question.answer != DONT_KNOW:
            sure = None if question.sure is None else int(question.sure)
            items.append((SURE, form.words.sure, "likert", form.probes.sureness, sure))
        # She would take the tick of a saved answer to mean that it is right.
        return [
            {"id": item, "text": text, "scale": scale, "optional": False, "value": value}
            | {"choices": list(enumerate(labels, 1)), "tick": False}
            for item, text, scale, labels, value in items
        ]

    def stored(self, question: Question, item: str, picked: Answer) -> Answer:
        """What her journal keeps for the place that she picked."""
        probes = self.session.study.form.probes
        assert probes is not None
        steps = [float(step) for step in range(1, len(probes.sureness) + 1)]
        choices: dict[str, list[Answer]] = {BELIEF: [*self._options(question)], SURE: [*steps]}
        for place, answer in enumerate(choices.get(item, ()), 1):
            if picked == place:
                return answer
        raise InputError("That is no answer to this question.")

    def _options(self, question: Question) -> list[str]:
        seed = self.session.seed_for(self.id)
        return options(self.session.task(self.stage), question.aspect, seed)


class ProbeReader:
    """Follows the journal of the present trial, so that her questions outlive the rig."""

    def __init__(self) -> None:
        self._journal: Journal[Probe] | None = None
        self._trial: Path | None = None
        self._records: list[Probe] = []

    def read(self, session: Session | None) -> Asking | None:
        if not (session and session.study.form.probes and (stage := session.stage)):
            return None
        if self._journal is None or self._trial != session.trial_path(stage):
            self._trial, self._records = session.trial_path(stage), []
            self._journal = Journal(self._trial, topics.PROBES)
        self._records += self._journal.read_new()
        return Asking(session, stage, probe) if (probe := open_probe(self._records)) else None


def is_answered(question: Question) -> bool:
    return question.answer == DONT_KNOW or None not in (question.answer, question.sure)
