"""Past runs as plain data, and finding them in folders."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import CARD, HELPER, WIZARD, Evidence, Hint, Pause, Speech, Step
from tomcom_ros.files.table import read_table
from tomcom_study.analysis.evaluation.label_file import holds_labels
from tomcom_study.analysis.evaluation.recarrying import recarried
from tomcom_study.analysis.evaluation.trial_folder import left_out, study_trial, trial_folder
from tomcom_study.recording.action_log import COLUMNS
from tomcom_study.recording.bag_reader import is_bag_file, is_recording
from tomcom_study.recording.reader import Recording, recorded_parameters
from tomcom_study.replay.source import Source, from_action_log, from_recording
from tomcom_study.session.protocol.form import PRACTICE
from tomcom_study.session.store.folder import is_study
from tomcom_tasks import Task, load_task

if TYPE_CHECKING:
    import pandas as pd

UNASSISTED = "none"
CUT = " (cut off)"  # ends the condition of a run whose end was not recorded
# How the `source` of a press begins: a simulated person's, and one made on the page.
SIMULATED_SOURCE, PAGE_SOURCE = "participant-", "display-"


@dataclass(frozen=True)
class Truth:
    """What only a simulation knows."""

    causes: Mapping[int, str]  # for the step of each error: an aspect, or "" for a slip
    sequences: Mapping[int, int]
    beliefs: Sequence[Sequence[str]]  # her values after each evidence
    reward: float  # also net of turns in which both were idle
    guesses: Sequence[int] = ()  # the steps of the errors that were guesses


@dataclass(frozen=True, kw_only=True)
class PastRun:
    """What happened in one run. Data of your own needs the first four fields."""

    participant: str
    task: str  # the task file's text
    parameters: Parameters
    evidence: Sequence[Evidence]
    name: str = ""
    condition: str = UNASSISTED
    steps: Sequence[Step] = ()
    hints: Sequence[Hint] = ()  # those that she saw
    pauses: Sequence[tuple[int, int]] = ()
    stopped: int = 0  # the stamp at which its clock last started or stopped
    unassisted: bool = True
    wizard: bool = False  # its hints are compared with the planner's
    counted: bool = True  # if not, as with practice, it is only labelled and listed
    simulated: bool = False
    truth: Truth | None = None
    recording: str = ""  # its path, for the raw gaze
    lacks: Sequence[str] = ()  # a sentence on each thing that its recording lacks
    cut: bool = False  # it may have gone on beyond its recording
    stamped_steps: Sequence[Step] = ()  # if the clock stepped: with the stamps that were recorded
    outcomes: Mapping[int, str] = field(default_factory=dict)  # the name of each step's
    start_time: float = 0.0  # of the first evidence, in seconds on a log's own clock
    speech: Sequence[Speech] = ()  # each sentence's start and end

    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Frames by name, with the columns of the CSVs that tomcom writes. It runs the filter.

        `steps` has the presses of both partners and `events` those of the clock, as in actions.csv.
        `hints` and `sentences` are as in their CSVs, and the rest as in `replay --tables`.
        """
        from tomcom_study.analysis.evaluation.run_tables import run_tables  # which needs this class

        return run_tables(self)

    @property
    def by_mouse(self) -> bool:
        """Whether she pressed on her page, and not on the boards."""
        return any(step.source.startswith(PAGE_SOURCE) for step in self.steps)

    def paused_between(self, start: int, end: int) -> bool:
        return any(start < resumed and paused < end for paused, resumed in self.pauses)

    def seconds(self, stamp: int) -> float:
        """Since the start, on a clock that stands still in pauses."""
        start = self.evidence[0].stamp
        paused = sum(max(0, min(end, stamp) - max(begin, start)) for begin, end in self.pauses)
        return (stamp - start - paused) / NANOSECONDS

    @property
    def length(self) -> float:
        """In seconds. A trial's time can run out after its last evidence."""
        return self.seconds(max(self.evidence[-1].stamp, self.stopped))


def read_runs(
    paths: str | Path | Sequence[str | Path],
    *,
    changes: Mapping[str, object] | None = None,
    task: Task | None = None,
) -> list[PastRun]:
    """Read recordings, action logs, and folders of them, or raise `InputError`.

    Each run is a participant of its own, but for a person's trials in a study, the runs in one
    subfolder of a given folder, and those that lie directly in one of several given folders.
    A trial has its study's condition, and any other run that of its policy.
    A study's practice is not `counted`, unless it is given by its own path. Nor is a trial that its
    study leaves out, unless only such trials are given, each by its own path. Nor is a run that is
    `cut`, unless all are. What a recording lacks is logged as a warning.

    `changes` go on top of each run's parameters. `task` takes the place of a recording's own, and
    for a log of sushi.
    """
    given = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
    found = find_runs(given)
    why = {path: left_out(path) for path, _, _ in found}
    chosen = all(why.values()) and set(why) <= set(given)
    runs, log = [], logging.getLogger(__name__)
    for path, name, participant in found:
        counted = not why[path] or chosen or (why[path] == PRACTICE and path in given)
        try:
            run = read_run(Recording(path) if is_recording(path) else path, changes, task)
        except InputError as error:
            if counted or all(why.values()):
                raise
            log.warning("Left out (%s), and not readable: %s", why[path], error)
            continue
        runs.append(replace(run, name=name, participant=participant, counted=counted))
        if why[path] not in ("", PRACTICE):
            verdict = "counts only because it was named" if counted else "does not count"
            log.warning("%s %s: %s.", name, verdict, why[path])
        for sentence in run.lacks:
            log.warning("%s: %s", name, sentence)
    if any(run.counted and not run.cut for run in runs):
        runs = [replace(run, counted=False) if run.cut else run for run in runs]
    return _named_as_in_studies(recarried(runs, changes or {}) if changes or task else runs)


def _named_as_in_studies(runs: Sequence[PastRun]) -> list[PastRun]:
    """Give trials their study's condition, plus the policy if one name stands for several."""
    names = [
        trial.cell + CUT * run.cut if trial else run.condition
        for run, trial in ((run, study_trial(run.recording)) for run in runs)
    ]
    policies = defaultdict(set)
    for run, name in zip(runs, names, strict=True):
        policies[name].add(run.condition)
    return [
        replace(run, condition=f"{name} ({run.condition})" if len(policies[name]) > 1 else name)
        for run, name in zip(runs, names, strict=True)
    ]


def counted_runs(runs: Sequence[PastRun]) -> list[PastRun]:
    """The runs that count. Logs how many are left out."""
    kept = [run for run in runs if run.counted]
    if runs and not kept:
        raise InputError(
            "All of these runs are practice, played or taken out of their study. "
            "To use them, name each one's folder."
        )
    log = logging.getLogger(__name__)
    if cut := sum(run.cut and not run.counted for run in runs):
        log.warning("Runs that are cut off, which do not count: %d.", cut)
    if others := len(runs) - len(kept) - cut:
        log.warning("Practice and other trials that do not count: %d.", others)
    return kept


def check_not_mixed(runs: Sequence[PastRun]) -> None:
    if len({run.simulated for run in runs}) > 1:
        name = next(run.name for run in runs if run.simulated)
        raise InputError(f"{name}: this person is simulated and others are not. Leave it out.")


def find_runs(paths: Sequence[Path]) -> list[tuple[Path, str, str]]:
    """Each run's path, name and participant."""
    found: dict[Path, tuple[Path, Path]] = {}
    for path in paths:
        path = path.parent if path.name == "metadata.yaml" else path
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check the path.")
        if not (runs := list(_below(path)) if path.is_dir() else [path]):
            raise InputError(f"{path}: it holds no recording and no action log. Check the path.")
        # So `recordings/*` has the same people as `recordings`.
        one_person = len(paths) > 1 and all(run.parent == path for run in runs)
        for run in runs:
            owner = path if one_person else path.joinpath(*run.relative_to(path).parts[:1])
            if trial := trial_folder(run):
                owner = trial.parent
            found.setdefault(run.resolve(), (run, owner))
    names = _short_names([run for run, _ in found.values()], least=2)
    people = _short_names([owner for _, owner in found.values()], least=1)
    return [
        (run, people[owner] if run == owner else names[run], people[owner])
        for run, owner in found.values()
    ]


def read_run(
    past: Recording | Path, changes: Mapping[str, object] | None = None, task: Task | None = None
) -> PastRun:
    """A recording, or the path of an action log."""
    if isinstance(past, Path):
        return _past_run(past, from_action_log(past, task or load_task("sushi"), changes))
    source, recording, path = from_recording(past, changes, task), past, past.path
    run = _past_run(path, source)
    hints = source.hints
    # Her condition follows from the recorded parameters, and not from `changes`.
    recorded = recorded_parameters(head := recording.run(), path)
    wizard = recorded.speaker == WIZARD or any(hint.source == WIZARD for hint in hints)
    speaks = recorded.speaker != "nobody" and recorded.policy != UNASSISTED
    if (speaks or wizard or recorded.offers) and not _tells_hints(recording):
        raise InputError(
            f"{path}: it lacks both 'evidence' and 'hints/shown', so the hints that she saw cannot "
            "be counted. It only replays. Use the bag in the run's own folder."
        )
    spoke = any(hint.source != HELPER for hint in hints)
    policy = recorded.policy if speaks or spoke else UNASSISTED
    policy = policy if recorded.planner else "own-planner"
    marks = list(recording.read(topics.PAUSE))
    stopped = max((mark.stamp for mark in marks), default=0)
    return replace(
        run,
        condition=condition_name(WIZARD if wizard else policy, recorded) + CUT * source.cut,
        hints=hints,
        pauses=list(_spans(marks, max(stopped, run.evidence[-1].stamp))),
        stopped=stopped,
        # Runs in which a policy chose silence would be a biased sample.
        unassisted=not (hints or speaks or wizard),
        wizard=wizard,
        simulated=run.simulated or head.simulated,
        recording=str(path),
        lacks=source.lacks,
        cut=source.cut,
        stamped_steps=list(recording.read_as_stamped(topics.STEPS)) if recording.time.steps else (),
    )


def _tells_hints(recording: Recording) -> bool:
    return recording.has(topics.HINTS_SHOWN) or any(True for _ in recording.read(topics.EVIDENCE))


def condition_name(policy: str, parameters: Parameters) -> str:
    """The policy, with the settings that change what she can be told and so forbid pooling."""
    if policy == "deviation" and parameters.deviation != "dictate":
        policy += f"-{parameters.deviation}"
    if parameters.hint_channel != CARD and (policy != UNASSISTED or parameters.offers):
        policy += f"+{parameters.hint_channel}"
    return f"{policy}+offers" if parameters.offers else policy


def _past_run(path: Path, source: Source) -> PastRun:
    evidence = list(source.evidence)
    steps, last = list(source.steps), evidence[-1].step
    return PastRun(
        name=path.name,
        participant=path.name,
        task=source.task.text,
        parameters=source.parameters,
        evidence=evidence,
        steps=steps[:last],
        outcomes=source.outcomes,
        start_time=source.start_time,
        speech=source.speech,
        simulated=any(step.source.startswith(SIMULATED_SOURCE) for step in steps),
    )


def _spans(pauses: Sequence[Pause], end: int) -> Iterator[tuple[int, int]]:
    began = None
    for pause in sorted(pauses, key=lambda pause: pause.stamp):
        if pause.paused and began is None:
            began = pause.stamp
        elif not pause.paused and began is not None:
            yield began, pause.stamp
            began = None
    if began is not None and began < end:
        yield began, end


def _below(folder: Path) -> Iterator[Path]:
    if is_recording(folder):
        yield folder
        return
    if is_study(folder) and (folder / "participants").is_dir():
        folder = folder / "participants"
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue  # a system's or a spreadsheet's own file
        if (path / "report.html").exists() and not is_study(path):  # an evaluation or a fit
            if any(map(is_bag_file, path.rglob("*"))):
                logging.getLogger(__name__).warning("Left out, as it holds a report: %s", path)
        elif path.is_dir():
            yield from _below(path)
        elif path.suffix.lower() == ".csv" and not holds_labels(path):
            try:
                read_table(path, COLUMNS)
            except InputError as error:
                logging.getLogger(__name__).warning("Left out, as no action log: %s", error)
            else:
                yield path


def _short_names(paths: Sequence[Path], least: int) -> dict[Path, str]:
    """The shortest ends of the paths that tell them apart."""
    parts = {path: path.absolute().parts for path in paths}
    for count in range(least, max(map(len, parts.values()), default=0) + 1):
        names = {path: "/".join(each[-count:]) for path, each in parts.items()}
        if max(Counter(names.values()).values()) == 1:
            return names
    return {path: str(path) for path in paths}
