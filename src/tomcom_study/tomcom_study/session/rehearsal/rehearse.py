"""Simulated people go through the same stages, and leave the same files, as real ones."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError, os_errors
from tomcom_sim.people.person import Person
from tomcom_sim.people.registry import check_participant, make_participant
from tomcom_study.session.memory.parameters import trial_parameters
from tomcom_study.session.protocol.items import ANALOGUE_TOP, Answer, Item
from tomcom_study.session.protocol.stages import asked
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.rehearsal.freezing import with_probes
from tomcom_study.session.rehearsal.people import USUAL, person_for
from tomcom_study.session.rehearsal.scenes import rehearse_scenes
from tomcom_study.session.rehearsal.trial import rehearse_trial
from tomcom_study.session.rehearsal.visitor import Visitor
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.planning import create, draft
from tomcom_study.session.store.session import Session
from tomcom_study.session.store.teaching import DEBRIEFING, owes_debriefing

READING = 5 * NANOSECONDS  # for a page or an item


def prepare(
    name_or_path: str | Path, out: Path, participants: int | None, seed: int | None, person: str
) -> StudyFolder:
    """`out` becomes a study folder that is marked as simulated."""
    study = load_study(name_or_path)
    if not study.form.watching:
        check_participant(person or USUAL, study.task, 0)
    elif person:
        raise InputError("FetchFruit has only one kind of simulated observer. Leave out --person.")
    if study.form.plants:
        task = study.task_of("")
        if not isinstance(make_participant(person or USUAL, task, task.start, 0), Person):
            raise InputError(f"The simulated person '{person or USUAL}' cannot hold a plant.")
    study.warm_up()
    return create(out, replace(draft(name_or_path, participants, seed), simulated=True))


def rehearse(
    name_or_path: str | Path,
    out: Path,
    participants: int | None = None,
    seed: int | None = None,
    person: str = "",
) -> StudyFolder:
    """Without a `person`, the study decides who is simulated."""
    folder = prepare(name_or_path, out, participants, seed, person)
    settings, arm = folder.settings, any(folder.study.settings_of("legible"))
    now, random = settings.stamp, np.random.default_rng(settings.seed)
    with os_errors(out, "Rehearse again in a new folder."):
        for _ in tqdm(settings.orders, desc="Rehearsing", unit="person", disable=None):
            session = folder.admit(now, video=False)
            now = _attend(session, person or person_for(folder, session), now, random, arm)
    return folder


def _attend(session: Session, person: str, now: int, random: np.random.Generator, arm: bool) -> int:
    visitor = Visitor(session)
    while stage := session.stage:
        now += READING
        if stage.kind == "trial" and session.study.form.watching:
            now = rehearse_scenes(session, stage, now)
            session.finish_trial(stage, now)
            continue
        if stage.kind == "trial":
            folder, parameters = session.trial_path(stage), trial_parameters(session, stage)
            task, enter = session.task(stage), partial(visitor.enter, stage)
            freeze = partial(with_probes, session, stage, parameters)
            now = rehearse_trial(
                folder, task, parameters, person, stage.seconds, now, enter, arm=arm, freeze=freeze
            )
            session.finish_trial(stage, now)
            continue
        for item in stage.items:
            if item in asked(stage.items, session.given(stage)):
                now, value = now + READING, _any_answer(item, random)
                session.add(
                    Event(stamp=now, kind="answer", stage=stage.id, item=item.id, value=value)
                )
        session.add(Event(stamp=now, kind="done", stage=stage.id))
    if owes_debriefing(session):
        session.add(Event(stamp=(now := now + READING), kind="done", stage=DEBRIEFING))
    return now


def _any_answer(item: Item, random: np.random.Generator) -> Answer:
    """Simulated people have no opinions. Chance fills the tables, and shows no effect."""
    if item.scale == "text":
        return "A simulated answer."
    if item.scale == "analogue":
        return float(item.step * random.integers(ANALOGUE_TOP // item.step + 1))
    if item.scale == "number":
        return round(random.uniform(*item.ends), item.decimals)
    if item.scale == "choice":
        return item.labels[random.integers(len(item.labels))]
    if item.scale == "multiple":
        return [label for label in item.labels if random.random() < 0.5] or item.labels[:1]
    if item.scale == "yes_no":
        return float(random.random() < 0.9)  # mostly yes, so that dependent items are filled
    return float(random.choice(list(item.choices)))
