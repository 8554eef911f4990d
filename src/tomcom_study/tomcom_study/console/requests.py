"""What the two pages may ask for. Each function returns once what it did is on the disk."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tomcom_ros.errors import InputError
from tomcom_ros.records import WIZARD
from tomcom_study.console.conductor import Conductor
from tomcom_study.console.wire import Order
from tomcom_study.protocol.form import LONGEST_TEXT, Answer
from tomcom_study.protocol.stages import Stage, asked
from tomcom_study.store.session import Session

NOT_NOW = "That is not possible now."


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)

    do: str
    key: str
    text: Annotated[str, Field(max_length=LONGEST_TEXT)] = ""
    item: str = ""
    value: Answer = None
    video: bool = False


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
    conductor.rig.send(Order(kind="hint", stage=stage.id, text=request.text))


def _confirm(conductor: Conductor, _: Request) -> None:
    if not (conductor.setup.motion and conductor.rig.status.problems):
        raise InputError("The arm's node is not running, so nothing was confirmed.")
    conductor.rig.send(Order(kind="confirm"))


def _leave(conductor: Conductor, request: Request) -> None:
    """Skip the stage, or end the whole session."""
    _at(conductor)
    conductor.pause()
    conductor.stop_calibration()
    conductor.record("skipped" if request.do == "skip" else "ended", text=request.text)
    conductor.rig.died = False


def _note(conductor: Conductor, request: Request) -> None:
    if request.text.strip():
        conductor.record("note", text=request.text)


PARTICIPANT: dict[str, Act] = {
    "consent": _consent,
    "decline": _decline,
    "answer": _answer,
    "next": _next,
}
OPERATOR: dict[str, Act] = {
    "invite": _invite,
    "paper": _consent,
    "decline": _decline,
    "next": _next,
    "calibrate": _calibrate,
    "cancel": lambda conductor, _: conductor.stop_calibration(),
    "accept": _accept,
    "go": _go,
    "pause": lambda conductor, _: conductor.pause(),
    "hint": _hint,
    "confirm": _confirm,
    "restart": lambda conductor, _: conductor.restart(),
    "skip": _leave,
    "end": _leave,
    "note": _note,
}


def perform(conductor: Conductor, acts: dict[str, Act], request: Request) -> None:
    """Raises `InputError` for a refusal, and `OSError` if the disk does not take it."""
    if request.do not in acts:
        raise InputError("This page cannot do that.")
    # A pause is never wrong, and a note needs only to be about the same person.
    same_person = request.key.partition("/")[0] == conductor.key.partition("/")[0]
    timeless = request.do == "pause" or (request.do == "note" and same_person)
    if request.key != conductor.key and not timeless:
        raise InputError("The session has moved on, so nothing was done.")
    try:
        acts[request.do](conductor, request)
    except OSError as error:
        conductor.unwritten = error.strerror or str(error)
        raise
    conductor.tick()
