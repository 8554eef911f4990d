"""A study's folder. Reading it needs no ROS."""

import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.journal import sync_folder
from tomcom_study.session.protocol.plants import Plant, draw_plants
from tomcom_study.session.protocol.stages import stages_of
from tomcom_study.session.protocol.study import Study, frozen_form
from tomcom_study.session.store.entries import (
    FOLDER_FORMAT,
    Consented,
    Settings,
    Withdrawal,
    journal,
    record,
)
from tomcom_study.session.store.session import Session, Trial


class _Made(BaseModel):
    format: int
    version: str


class StudyFolder:
    """Each property reads the disk anew."""

    def __init__(self, path: Path) -> None:
        self.path = path
        _check_format(path)
        if not self.history:
            raise InputError(f"{path}: there is no study here. Make one with `tomcom study plan`.")

    @property
    def history(self) -> list[Settings]:
        return journal(self.path, Settings).read_new()

    @property
    def settings(self) -> Settings:
        return self.history[-1]

    @property
    def amendments(self) -> list[Settings]:
        return self.history[1:]

    @property
    def simulated(self) -> bool:
        return self.settings.simulated

    @property
    def study(self) -> Study:
        """As last amended. Each session has the one that held for it."""
        return self._study(self.settings)

    def _study(self, settings: Settings) -> Study:
        form = frozen_form(settings.study, f"{self.path} (its study file)")
        return Study(form, settings.study, settings.task, settings.parameters)

    @property
    def withdrawals(self) -> list[Withdrawal]:
        return journal(self.path, Withdrawal).read_new()

    def session_path(self, pseudonym: str) -> Path:
        return self.path / "participants" / pseudonym

    @property
    def pseudonyms(self) -> list[str]:
        names = (each.name for each in self.path.glob("participants/P*") if each.is_dir())
        return sorted((n for n in names if n[1:].isdecimal()), key=lambda name: int(name[1:]))

    @property
    def sessions(self) -> list[Session]:
        history, gone = self.history, {each.participant for each in self.withdrawals}
        return [self._session(name, history) for name in self.pseudonyms if name not in gone]

    def _session(self, pseudonym: str, history: list[Settings]) -> Session:
        path = self.session_path(pseudonym)
        if not (consents := journal(path, Consented).read_new()):
            raise InputError(f"{path}: its consent is missing. Restore the folder.")
        settings = history[consents[0].amendment]
        return Session(path, consents[0], settings, self._study(settings))

    def session_at(self, path: Path) -> Session | None:
        """None for any folder but a participant's own."""
        if path.name not in self.pseudonyms or path != self.session_path(path.name):
            return None
        return self._session(path.name, self.history)

    def trial_at(self, path: Path) -> Trial | None:
        """None for any folder but a trial's own."""
        session = self.session_at(path.parent)
        return next((t for t in session.trials if t.path == path), None) if session else None

    @property
    def ever_admitted(self) -> list[str]:
        return [*self.pseudonyms, *(each.participant for each in self.withdrawals)]

    @property
    def frozen(self) -> bool:
        return bool(self.ever_admitted)

    def session(self, pseudonym: str) -> Session:
        sessions = {each.pseudonym: each for each in self.sessions}
        if pseudonym not in sessions:
            raise self.no_such(pseudonym)
        return sessions[pseudonym]

    def no_such(self, pseudonym: str) -> InputError:
        """It suggests nobody: a pseudonym that looks alike is another person's."""
        if pseudonym in (each.participant for each in self.withdrawals):
            return InputError(f"{self.path}: {pseudonym} has withdrawn.")
        return InputError(
            f"{self.path}: there is no participant '{pseudonym}'. "
            "`tomcom study status` lists who has taken part."
        )

    def free_slots(self, *, played: bool = False) -> list[int]:
        """One who withdrew or no longer holds her slot leaves her group and order to the next.

        One who is included again after she was replaced stands in for the next who would get the
        same. Played sessions go through the plan by themselves, and take nobody's slot.
        """
        held = [s for s in self.sessions if s.belongs_to(played=played) and s.holds_slot]
        taken = {each.consent.slot: each.assignment for each in held}
        spare = Counter(each.assignment for each in held) - Counter(taken.values())
        free = []
        for slot, assignment in enumerate(self.settings.slots, 1):
            if slot not in taken:
                spare[assignment] -= 1
                free += [slot] * (spare[assignment] < 0)
        return free

    def next_pseudonym(self) -> str:
        """Never one that was used before."""
        return f"P{max((int(name[1:]) for name in self.ever_admitted), default=0) + 1:02}"

    def admit(
        self, stamp: int, *, video: bool, on_paper: bool = False, played: bool = False
    ) -> Session:
        """Her folder appears whole, with her consent in it, or not at all."""
        if not (slots := self.free_slots(played=played)):
            raise InputError(f"{self.path}: every slot is taken. Amend the plan to add people.")
        history, path = self.history, self.session_path(self.next_pseudonym())
        consent = Consented(
            stamp=stamp,
            slot=slots[0],
            amendment=len(history) - 1,
            video=video,
            on_paper=on_paper,
            played=played,
        )
        partial = path.with_name(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        (partial / "journal").mkdir(parents=True)
        for entry in (consent, *_plants(history[-1], self._study(history[-1]), slots[0])):
            record(partial, replace(entry, stamp=stamp))
        partial.rename(path)  # fails rather than replace a folder that holds anything
        sync_folder(path.parent)
        return Session(path, consent, history[-1], self._study(history[-1]))


def _plants(settings: Settings, study: Study, slot: int) -> list[Plant]:
    """They belong to the slot, so one who replaces another gets the same."""
    (group, order), plants = settings.slots[slot - 1], study.form.plants
    if not (plants and plants.holds_in(group)):
        return []
    trials = (each for each in stages_of(study.form, order) if each.scored)
    stages = [each.id for each in trials if plants.holds_in(group, each.condition)]
    place = sum(each.group == group for each in settings.slots[: slot - 1])
    stages = stages if plants.each == "trial" else [""]
    return draw_plants(plants, study.task_of(""), settings.seed, place, stages)


def real_study(path: Path) -> StudyFolder:
    folder = StudyFolder(path)
    if folder.simulated:
        raise InputError(f"{path}: this is a rehearsal. Plan the study in a new folder.")
    return folder


def is_study(path: Path) -> bool:
    return journal(path, Settings).path.is_file()


def _check_format(path: Path) -> None:
    """Before all else, since a newer format may have other fields and would seem damaged."""
    with suppress(OSError, ValidationError):
        for line in journal(path, Settings).path.read_bytes().splitlines():
            if (made := _Made.model_validate_json(line)).format > FOLDER_FORMAT:
                raise InputError(
                    f"{path}: tomcom {made.version} wrote this in folder format {made.format}, "
                    f"and this one reads up to {FOLDER_FORMAT}. Upgrade tomcom."
                )


@contextmanager
def console_lock(study: Path) -> Iterator[bool]:
    """Yields False if a console holds it. The lock ends with its process, however that ends."""
    with ExitStack() as stack:
        with os_errors(study, "Make the folder writable."):
            try:
                held = stack.enter_context(FileLock(study / "console.lock", timeout=0)).is_locked
            except Timeout:
                held = False
        yield held
