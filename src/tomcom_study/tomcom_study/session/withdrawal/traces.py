"""Finding all that a study's folder holds of one person. Nothing is changed here."""

import filecmp
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_study.analysis.evaluation.corrections import KEPT
from tomcom_study.analysis.evaluation.label_file import holds_labels
from tomcom_study.analysis.study_results.files import POOLED, TIMELINE
from tomcom_study.recording.bag_reader import is_recording
from tomcom_study.session.store.entries import Consented, Event, Ruling, Settings, journal
from tomcom_study.session.store.folder import StudyFolder, is_study
from tomcom_study.session.withdrawal import derived, foreign
from tomcom_study.session.withdrawal.identity import Identity, entries_of, owners, pseudonyms_in

OWN_FOLDERS = ("journal", "video", "cut-off")  # of a session or a run
TYPED = ("text", "value", "reason")  # the fields of a journal that hold what somebody wrote


class Traces:
    """What a withdrawal removes: all that is surely hers, and results that can be made anew."""

    def __init__(self, study: StudyFolder, pseudonym: str) -> None:
        self.removed: set[Path] = set()
        self.trimmed: dict[Path, str] = {}  # tables, with their text once her rows are out
        self.left: set[Path] = set()  # may hold something of hers, and only a person can tell
        self.unread: set[Path] = set()  # made since her consent, in a form that cannot be searched
        self.folders: list[Path] = []  # that are hers as a whole
        self._study, self._history = study, study.history
        self._session = study.session_path(pseudonym)
        self._her = Identity(self._session)
        self._others: list[Path] = []
        self._search(study.path)
        for root in (*self.folders, *(study.path / name for name in POOLED)):
            self._take_all(root)
        self._take_copies()
        for file in self._others:
            if file not in self.removed and file not in self.trimmed:
                self._inspect(file)

    def _search(self, folder: Path) -> None:
        her, entries = self._her, sorted(folder.iterdir())
        is_run = Journal(folder, topics.RUN).path.is_file()
        is_session = journal(folder, Consented).path.is_file()
        if is_run and her.has_run(folder):
            her.learn_key(folder)
            self.folders.append(folder)
            return
        if is_session or is_study(folder):
            self._read_remarks(folder)
        if not is_run:
            self._take_bags(folder, entries)
        for path in entries:
            if owners(path.name) == {her.pseudonym} and not path.is_dir():
                self.removed.add(path)
            elif path.is_file() and not path.is_symlink():
                self._classify(path, in_trial=is_run)
            elif path.is_dir():
                own = (is_run or is_session) and path.name in OWN_FOLDERS
                if not (own or (is_study(folder) and path.name == "journal")):
                    self._enter(path)

    def _read_remarks(self, folder: Path) -> None:
        """Another person's note or answer, or the reason for a decision, may tell of her."""
        for kind in (Event, Ruling, Settings):
            file = journal(folder, kind)
            typed = (vars(each).get(name) for each in entries_of(file) for name in TYPED)
            if any(isinstance(text, str) and self._her.is_named_in(text) for text in typed):
                self.left.add(file.path)

    def _enter(self, folder: Path) -> None:
        hers = {self._her.pseudonym}
        named = owners(folder.name) == hers and all(
            owners(f.name) <= hers for f in folder.rglob("*")
        )
        if named or folder == self._session or self._her.has_session(folder):
            self.folders.append(folder)
        elif folder.name == ".git":
            self.left.add(folder)
        elif not (
            folder.is_symlink() or (folder / "pyvenv.cfg").exists() or self._is_other_study(folder)
        ):
            self._search(folder)

    def _is_other_study(self, folder: Path) -> bool:
        """Whether it is another study, whose pseudonyms are other people, and no copy of ours."""
        try:
            return is_study(folder) and StudyFolder(folder).history[0] != self._history[0]
        except InputError:
            return True

    def _take_bags(self, folder: Path, entries: list[Path]) -> None:
        bags = {
            each: self._her.has_bag(each)
            for each in entries
            if each.is_file() and is_recording(each)
        }
        only_hers = True in bags.values() and False not in bags.values()
        for bag, hers in bags.items():
            if hers or only_hers:
                self._her.learn_key(bag)
                self.removed |= {each for each in entries if each.name in _with_logs(bag)}
            elif hers is None:
                self.left.add(bag)
        if only_hers:
            self.removed |= {each for each in entries if each.name == "metadata.yaml"}

    def _classify(self, file: Path, *, in_trial: bool) -> None:
        if is_recording(file):
            return
        if derived.is_timeline(file):
            in_place = in_trial and file.name == TIMELINE
            if not in_place or self._her.is_named_in(derived.title(file)):
                self.removed.add(file)
        elif derived.is_model(file) or derived.may_be_model(file):
            if not (self._predates_her(file) or self._in_plan(file, first_only=True)):
                certain = derived.is_model(file) and not self._in_plan(file)
                (self.removed if certain else self.left).add(file)
        elif parts := derived.pooled_results(file):
            self.removed.update(parts)
        else:
            self._others.append(file)

    def _predates_her(self, file: Path) -> bool:
        """A rehearsal's stamps run ahead of the time at which its files are written."""
        consent, first = self._her.consent, self._history[0]
        since = consent.stamp if consent and not first.simulated else first.stamp
        return file.stat().st_mtime * NANOSECONDS < since

    def _in_plan(self, file: Path, *, first_only: bool = False) -> bool:
        text = file.read_text("utf-8", "replace").strip()
        plans = self._history[:1] if first_only else self._history
        values = (
            v for p in plans for each in p.parameters.values() for v in json.loads(each).values()
        )
        return any(isinstance(value, str) and value.strip() == text for value in values)

    def _take_all(self, root: Path) -> None:
        """Remove every file below `root`, but keep the rows of labels that are about others."""
        her, is_session = self._her, journal(root, Consented).path.exists()
        for file in _files(root):
            is_labels = file.suffix == ".csv" and not file.is_symlink() and holds_labels(file)
            rest = foreign.without_rows(file, her.has_row) if is_labels else None
            her_own = is_session and file.parent == root  # in which a loose remark is about her
            if rest and rest.rows and (pseudonyms_in(rest.text) - {her.pseudonym} or not her_own):
                self.trimmed[file] = rest.text
                if her.is_named_in(rest.text):
                    self.left.add(file)
            else:
                self.removed.add(file)

    def _take_copies(self) -> None:
        """Remove copies of her journals, videos and results, but not of a form in her folder."""
        sessions, by_size = set(self.folders), defaultdict(list)
        for file in self.removed:
            if file.is_file() and file.parent not in sessions and not owners(file.name):
                by_size[file.stat().st_size].append(file)
        for file in self._others:
            if file.parent == self._study.session_path(file.parent.parent.name) / KEPT:
                continue  # another person's own, of which an evaluation may keep the like
            alike = by_size[size] if (size := file.stat().st_size) else []
            if any(filecmp.cmp(file, each, shallow=False) for each in alike):
                self.removed.add(file)

    def _inspect(self, file: Path) -> None:
        her, name = self._her, str(file.relative_to(self._study.path))
        named = her.is_named_in(name)
        if any(map(her.is_named_in, foreign.texts(file))):
            suffixes = {each.lower() for each in file.suffixes}
            is_table = suffixes & {".csv", ".tsv"} or holds_labels(file)
            rest = foreign.without_rows(file, her.has_row) if is_table else None
            if rest and rest.removed:
                self.trimmed[file] = rest.text
            named = named or not rest or her.is_named_in(rest.text)
        if named:
            self.left.add(file)
        elif foreign.is_opaque(file) and not (owners(name) or self._predates_her(file)):
            self.unread.add(file)


def _with_logs(bag: Path) -> set[str]:
    return {bag.name + end for end in ("", "-wal", "-shm", "-journal")}


def _files(root: Path) -> Iterator[Path]:
    """Every file and link below `root`. Links are not followed."""
    if root.is_symlink() or root.is_file():
        yield root
    elif root.is_dir():
        for each in root.iterdir():
            yield from _files(each)
