"""What each page is told. The participant's never hears of conditions, nor of the console."""

from urllib.parse import urlsplit

from tomcom_ros.core.records import WIZARD
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.wire import SUSPENDED
from tomcom_study.session.protocol.form import Page
from tomcom_study.session.protocol.items import LONGEST_TEXT, Item
from tomcom_study.session.protocol.stages import Stage, asked
from tomcom_study.session.protocol.wizard import hotkeys
from tomcom_study.session.scenes.projector import screening_of
from tomcom_study.session.store.clock import ARM_STOP, DISK_FULL, FINISHED, PROBE
from tomcom_study.session.store.ledger import ENDED, EXCLUDED
from tomcom_study.session.store.session import Session
from tomcom_study.session.store.teaching import debriefing_of, owes_debriefing, text_for_her

View = dict[str, object]

LOW_BYTES = 1_000_000_000


def screen_view(conductor: Conductor) -> View:
    session, stage, status = conductor.session, conductor.stage, conductor.rig.status
    form = (session.study if session else conductor.study).form

    def view(show: str, page: Page, **more: object) -> View:
        about = {"key": conductor.key, "words": form.words.model_dump(), "language": form.spoken}
        return {**about, "show": show, "title": page.title, "text": page.text, **more}

    if conductor.invitation:
        return view("consent", form.consent, video=form.consent.video)
    if session is None:
        return view("wait", Page(title=form.words.welcome))
    if owes_debriefing(session):  # and no longer, or the next participant might read it
        text = f"{form.farewell.text}\n\n{debriefing_of(session)}".strip()
        return view("debriefing", form.farewell, text=text)
    if stage is None:
        return view("farewell", form.farewell)
    if conductor.calibration:
        return view("targets", stage.page, frame=urlsplit(conductor.calibration.url).port)
    own = Page(title=stage.page.title, text=text_for_her(session, stage))
    if stage.kind == "trial":
        live, asking = conductor.trial_open, conductor.asking
        # The port only tells one frame from the next. The rest of the address is secret.
        frame = live and urlsplit(status.url).port
        if asking and (question := asking.question):
            page, items = Page(title=asking.title(question)), asking.items(question)
            return view("page", page, key=asking.key(question), items=items, frame=frame)
        if conductor.thaws and (asking or (live and status.reason == PROBE)):
            return view("frozen", Page(title=form.words.frozen), frame=frame)
        begun = (live and status.started) or conductor.rig.died or asking
        page = Page(title=form.words.paused) if begun else own
        visible = live and not asking and (status.running or status.reason == FINISHED)
        show = "trial" if visible else "rest" if conductor.resting else "wait"
        if screening := live and status.running and screening_of(conductor.rig):
            return view(show, page, scenes=screening.view())
        return view(show, page, frame=frame)
    if stage.kind == "calibration":
        return view("wait", stage.page)
    given = session.given(stage)
    items = [_item(item) | {"value": given.get(item.id)} for item in asked(stage.items, given)]
    return view("page", own, items=items)


def _item(item: Item) -> View:
    choices = [*(item.choices.items() or ((label, label) for label in item.labels))]
    about = item.model_dump(exclude={"labels", "only_if"})
    return {**about, "choices": choices, "longest": LONGEST_TEXT}


def console_view(conductor: Conductor, screen_url: str) -> View:
    session, slots = conductor.session, conductor.free_slots
    listed = [] if conductor.stage else conductor.roster  # the page shows it between sessions
    return {
        "key": conductor.key,
        "study": conductor.study.form.name,
        "planned": len(conductor.slots),
        "plan": conductor.plan,
        "roster": [[s.pseudonym, str(s.assignment), s.status] for s in conductor.roster],
        "played": [each.pseudonym for each in conductor.roster if each.played],
        "trials": {
            each.pseudonym: [row for row in _stages(each) if row["scored"]] for each in listed
        },
        "upcoming": [conductor.upcoming, str(conductor.slots[slots[0] - 1])] if slots else None,
        "declined": conductor.declined,
        "inviting": bool(conductor.invitation),
        "asks_video": bool(conductor.study.form.consent.video),
        "setup": conductor.setup.model_dump(mode="json") | {"played": conductor.setup.played},
        "arm": {
            "ready": conductor.rig.status.arm_ready,
            "proposal": conductor.rig.status.arm_proposal,
            "answer": conductor.rig.status.arm_answer,
        },
        "screen_url": screen_url,
        "health": _health(conductor),
        "alarms": _alarms(conductor),
        "session": session and _session(conductor, session),
    }


def _session(conductor: Conductor, session: Session) -> View:
    stage, check, last = session.stage, session.last_check, conductor.just_over
    return {
        "pseudonym": session.pseudonym,
        "group": session.group,
        "status": session.status,
        "video": session.consent.video,
        "debriefing": owes_debriefing(session),
        "stages": _stages(session),
        "just_over": last and f"{session.pseudonym}/{last.id}",
        "notes": [[note.stamp // 1_000_000, note.text, note.item] for note in session.notes],
        "calibrating": conductor.calibration is not None,
        "check": {"passed": bool(check.value), "text": check.text} if check else {},
        "stage": stage and _stage(conductor, session, stage),
    }


def _stages(session: Session) -> list[View]:
    now, closed, end = session.stage, session.closed, session.end
    rows: list[View] = []
    for stage in session.stages:
        state, remark = "now" * (stage == now), ""
        if event := closed.get(stage.id):
            state, remark = event.kind, event.text
        elif end and end.stage == stage.id:
            state, remark = ENDED, end.text
        if stage.scored and state == "done" and (exclusion := session.exclusion(stage.id)):
            state, remark = EXCLUDED, exclusion.reason
        about = {"id": stage.id, "title": _title(session, stage), "scored": stage.scored}
        rows.append({**about, "state": state, "remark": remark})
    return rows


def _title(session: Session, stage: Stage) -> str:
    label = session.group if session.group and len(session.order) == 1 else stage.condition
    return f"{stage.page.title}: {label}" if stage.scored else stage.page.title


def _stage(conductor: Conductor, session: Session, stage: Stage) -> View:
    given = session.given(stage)
    items = asked(stage.items, given)
    view: View = {
        "kind": stage.kind,
        "title": _title(session, stage),
        "text": stage.page.text,
        "practice": bool(stage.number and not stage.period),
        "answered": [sum(given.get(item.id) is not None for item in items), len(items)],
    }
    if stage.kind != "trial":
        return view
    status, hints = conductor.rig.status, session.study.condition(stage.condition).hints
    keys = hotkeys(session.study.task_of(stage.condition)) if hints == WIZARD else {}
    live = status.model_dump(include={"started", "running", "reason", "seconds", "sent"})
    return view | {
        "hints": hints,
        "method": _method(conductor, session, stage),
        "watching": session.study.form.watching,
        "limit": stage.seconds,
        "obstacle": conductor.obstacle,
        "resting": conductor.resting,
        "probe": (asking := conductor.asking) and not asking.over and asking.id,
        "hotkeys": [[name, key, status.texts.get(name, "")] for name, key in keys.items()],
        "live": conductor.trial_open and live,
    }


def _method(conductor: Conductor, session: Session, stage: Stage) -> str:
    """What the robot does in this trial, apart from hints."""
    if not session.study.form.watching:
        parameters = session.study.parameters(stage.condition)
        bends = parameters.legible and conductor.setup.motion
        return "Help is offered. " * parameters.offers + "Reaches may bend. " * bends
    if not (screening := conductor.trial_open and screening_of(conductor.rig)):
        return ""
    log = screening.log
    return f"She has watched {len(log.watched)} of {len(log.order)} scenes with {log.motion}."


def _health(conductor: Conductor) -> list[tuple[str, str]]:
    """Each part with its problem, or with "" if it is well."""
    free, rig = conductor.free_bytes, conductor.rig
    parts = [
        ("screen", "" if conductor.screens else "The participant's screen is not open."),
        ("disk", f"Only {free // 10**6} MB are free." if free < LOW_BYTES else ""),
    ]
    if conductor.stream:
        parts.append(("lsl", conductor.stream.problem))
    if rig.alive and not rig.status.problems:
        parts.append(("nodes", "Starting…"))
    return parts + sorted(rig.status.problems.items())


def _alarms(conductor: Conductor) -> list[str]:
    """Between trials a device may well see nothing, so its problems are alarms only in one."""
    rig, alarms = conductor.rig, []
    stopped = rig.status.reason if conductor.trial_open else ""
    if conductor.disk_full:
        alarms.append("The disk is full, so no trial can run. Make room on it.")
    elif stopped == DISK_FULL:
        alarms.append("The disk was full, and the trial is paused. There is room again.")
    if conductor.write_error:
        alarms.append(f"The study's folder cannot be written: {conductor.write_error}.")
    if rig.died and conductor.trial_open:
        alarms.append("A process crashed. The trial is restored and paused; continue when ready.")
    elif rig.died and not rig.status.problems:
        alarms.append("A process crashed, and is being restarted. The terminal may say why.")
    if rig.silent:
        alarms.append("The nodes do not answer. Restart them.")
    if stopped == SUSPENDED:
        alarms.append("tomcom was suspended or stood still, and the trial is paused.")
    if stopped == ARM_STOP and not rig.status.arm_ready:
        alarms.append("The arm has stopped, and the trial is paused. Look at it, then confirm it.")
    if conductor.running:
        alarms += [f"{name}: {problem}" for name, problem in rig.status.problems.items() if problem]
        if conductor.stream and conductor.stream.problem:
            alarms.append(conductor.stream.problem)
        if not conductor.relays:
            alarms.append("The participant's screen is not showing the trial.")
    return alarms
