"""What a participant has been taught of her plants, and whether she has been debriefed."""

from tomcom_study.session.protocol.form import PRACTICE
from tomcom_study.session.protocol.plants import Plant, as_values, blanks, debriefing, filled
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.session import Session

DEBRIEFING = "debriefing"  # in place of a stage in her journal


def text_for_her(session: Session, stage: Stage) -> str:
    """A page's text with its rules as she is taught them. The console keeps the blanks."""
    if not session.study.form.plants or stage.items:
        return stage.page.text
    task = session.study.task_of(stage.condition if stage.scored else "")
    return filled(stage.page.text, task, as_values(session.planted(stage)))


def _teachers(session: Session, plant: Plant) -> list[tuple[Stage, str]]:
    """The stages that teach it, each with its way."""
    stages = [each for each in session.stages if plant.stage in ("", each.id) and not each.items]
    pages = [(s, "instructions") for s in stages if plant.aspect in blanks(s.page.text)]
    return pages + [(each, PRACTICE) for each in stages if each.condition == PRACTICE]


def taught_through(session: Session, plant: Plant) -> list[str]:
    """The ways in which she has surely met it. There are none if all of them were skipped."""
    closed = session.closed

    def met(stage: Stage) -> bool:
        return stage.id in closed and closed[stage.id].kind == "done"

    return list(dict.fromkeys(way for stage, way in _teachers(session, plant) if met(stage)))


def debriefing_of(session: Session) -> str:
    """With each plant that may have been on her screen, however briefly."""
    form, end, now = session.study.form, session.end, session.stage
    reached = {*session.closed, end.stage if end else now.id if now else ""}
    plants = [p for p in session.plants if any(s.id in reached for s, _ in _teachers(session, p))]
    if not plants:
        return form.farewell.debriefing
    return debriefing(form, session.study.task_of(""), plants)


def owes_debriefing(session: Session) -> bool:
    """Whether her session is over, and nobody has confirmed that she was debriefed."""
    owed = session.study.form.farewell.debriefing and DEBRIEFING not in session.closed
    return bool(owed) and session.stage is None
