"""What the two pages may ask for. Each function returns once what it did is on the disk."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import WIZARD
from tomcom_study.session.console.asking import is_answered
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.wire import Command
from tomcom_study.session.protocol.items import LONGEST_TEXT, Answer
from tomcom_study.session.protocol.stages import Stage, asked
from tomcom_study.session.scenes.projector import screening_of
from tomcom_study.session.store.exclusion import rule
from tomcom_study.session.store.session import Session
from tomcom_study.session.store.teaching import DEBRIEFING, owes_debriefing

NOT_NOW = "That is not possible now."


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)

    do: str
    key: str
    text: Annotated[str, Field(max_length=LONGEST_TEXT)] = ""
    item: str = ""  # a question, a trial or a note
    value: Answer = None
    video: bool = False
    proposal: str = ""  # the arm's move, as the operator was shown it

    @property
    def pseudonym(self) -> str:
        return self.key.partition("/")[0]


Act = Callable[[Conductor, Request], None]


def _at(conductor: Conductor, *kinds: str) -> tuple[Session, Stage]:
    session, stage = conductor.session, conductor.stage
    if session is None or stage is None or (kinds and stage.kind not in kinds):
        raise InputError(NOT_NOW)
    return session, stage


def _invite(conductor: Conductor, _: Request) -> None:
    if conductor.stage or conductor.invitation:
        raise InputError(NOT_NOW)
    conductor.invite()


def _consent(conductor: Conductor, request: Request) -> None:
    if not conductor.invitation:
        raise InputError(NOT_NOW)
    conductor.admit(video=request.video, on_paper=request.do == "paper")


def _decline(conductor: Conductor, _: Request) -> None:
    if conductor.invitation:
        conductor.invitation, conductor.declined = "", True


def _uninvite(conductor: Conductor, _: Request) -> None:
    conductor.invitation = ""


def _answer(conductor: Conductor, request: Request) -> None:
    session, stage = _at(conductor, "questionnaire")
    items = {item.id: item for item in asked(stage.items, session.given(stage))}
    value = None if isinstance(request.value, str) and not request.value.strip() else request.value
    if request.item not in items or not items[request.item].accepts(value):
        raise InputError("That is no answer to this question.")
    if session.given(stage).get(request.item) != value:
        conductor.record("answer", item=request.item, value=value)


def _next(conductor: Conductor, _: Request) -> None:
    session, stage = _at(conductor, "page", "questionnaire")
    given = session.given(stage)
    if any(given.get(item.id) is None for item in asked(stage.items, given) if not item.optional):
        raise InputError("Some questions are still open.")
    conductor.record("done")


def _her_answer(conductor: Conductor, request: Request) -> None:
    if not ((asking := conductor.asking) and (question := asking.question)):
        _answer(conductor, request)
    elif request.key != asking.key(question):
        raise InputError(NOT_NOW)
    else:
        value = asking.stored(question, request.item, request.value)
        conductor.record_apart(question.id, "answer", item=request.item, value=value)


def _her_next(conductor: Conductor, request: Request) -> None:
    if conductor.session and owes_debriefing(conductor.session):
        conductor.record_apart(DEBRIEFING, "done")
    elif not ((asking := conductor.asking) and (question := asking.question)):
        _next(conductor, request)
    elif request.key != asking.key(question) or not is_answered(question):
        raise InputError("Some questions are still open.")
    else:
        conductor.record_apart(question.id, "done")


def _skip_probe(conductor: Conductor, request: Request) -> None:
    if not (asking := conductor.asking) or asking.over or request.item != asking.id:
        raise InputError(NOT_NOW)
    conductor.record_apart(asking.id, "skipped", text=request.text)


def _debriefed(conductor: Conductor, request: Request) -> None:
    if not (conductor.session and owes_debriefing(conductor.session)):
        raise InputError(NOT_NOW)
    conductor.record_apart(DEBRIEFING, "skipped", text=request.text)


def _scene(conductor: Conductor, request: Request) -> None:
    _at(conductor, "trial")
    if not (screening := screening_of(conductor.rig)):
        raise InputError(NOT_NOW)
    screening.hear(request.item, request.text, request.value)


def _calibrate(conductor: Conductor, _: Request) -> None:
    _at(conductor)
    if not conductor.setup.tracker or conductor.running:
        raise InputError(NOT_NOW)
    conductor.calibrate()


def _accept(conductor: Conductor, _: Request) -> None:
    session, _stage = _at(conductor, "calibration")
    if conductor.calibration or not (session.last_check and session.last_check.value):
        raise InputError("The check has not been passed. Repeat it, or skip it.")
    conductor.record("done")


def _go(conductor: Conductor, _: Request) -> None:
    _at(conductor, "trial")
    conductor.go()


def _hint(conductor: Conductor, request: Request) -> None:
    session, stage = _at(conductor, "trial")
    if session.study.condition(stage.condition).hints != WIZARD or not conductor.running:
        raise InputError("The wizard speaks only while a wizard's trial runs.")
    conductor.rig.send(Command(kind="hint", stage=stage.id, text=request.text))


def _confirm(conductor: Conductor, request: Request) -> None:
    if (asking := conductor.asking) and not asking.over:
        raise InputError("The arm must rest during a probe. Confirm it once she has answered.")
    if not (conductor.setup.motion and conductor.rig.status.problems):
        raise InputError("The arm's node is not running, so nothing was confirmed.")
    if not request.proposal or request.proposal != conductor.rig.status.arm_proposal:
        raise InputError("The arm's move has changed, so nothing was confirmed. Look at it again.")
    conductor.rig.send(Command(kind="confirm", text=request.proposal))


def _skip(conductor: Conductor, request: Request) -> None:
    """Skip the stage that the experimenter was asked about, even if its time has run out since."""
    present = request.key == conductor.key
    stage = _at(conductor)[1] if present else conductor.just_over
    assert stage is not None
    conductor.skip(stage, request.text)


def _end(conductor: Conductor, request: Request) -> None:
    _at(conductor)
    conductor.end(request.text)


def _rule(conductor: Conductor, request: Request) -> None:
    rule(
        conductor.person(request.pseudonym),
        request.item,
        counts=request.do == "include",
        reason=request.text,
    )


def _note(conductor: Conductor, request: Request) -> None:
    session = conductor.person(request.pseudonym)
    if request.text.strip():
        conductor.note(session, request.text, request.item)


PARTICIPANT: dict[str, Act] = {
    "consent": _consent,
    "decline": _decline,
    "answer": _her_answer,
    "scene": _scene,
    "next": _her_next,
}
OPERATOR: dict[str, Act] = {
    "invite": _invite,
    "paper": _consent,
    "decline": _uninvite,
    "next": _next,
    "calibrate": _calibrate,
    "cancel": lambda conductor, _: conductor.stop_calibration(),
    "accept": _accept,
    "go": _go,
    "pause": lambda conductor, _: conductor.pause(),
    "hint": _hint,
    "confirm": _confirm,
    "restart": lambda conductor, _: conductor.restart(),
    "skip": _skip,
    "skip_probe": _skip_probe,
    "debriefed": _debriefed,
    "end": _end,
    "exclude": _rule,
    "include": _rule,
    "note": _note,
}


def _in_time(conductor: Conductor, request: Request) -> bool:
    """Whether a request still applies. Pauses, notes and rulings apply at any stage."""
    if request.key == conductor.key or request.do in ("pause", "note", "exclude", "include"):
        return True
    asking = conductor.asking
    if asking and (question := asking.question) and request.key == asking.key(question):
        return request.do in ("answer", "next")
    if conductor.session is None or request.pseudonym != conductor.session.pseudonym:
        return False
    last = conductor.just_over if request.do == "skip" else None
    return request.do == "end" or bool(last and request.key == f"{request.pseudonym}/{last.id}")


def perform(conductor: Conductor, acts: dict[str, Act], request: Request) -> None:
    """Raises `InputError` for a refusal, and `OSError` if the disk does not take it."""
    if request.do not in acts:
        raise InputError("This page cannot do that.")
    if not _in_time(conductor, request):
        raise InputError("The session has moved on, so nothing was done.")
    try:
        acts[request.do](conductor, request)
    except OSError as error:
        conductor.write_error = error.strerror or str(error)
        raise
    conductor.tick()
