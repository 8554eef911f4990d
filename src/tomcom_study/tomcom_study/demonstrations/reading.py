"""Action logs, recordings and lists of presses, each as the steps that were tried in it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.records import HUMAN, ROBOT, WORLD, Press
from tomcom_study.analysis.evaluation.runs import find_runs
from tomcom_study.analysis.evaluation.trial_folder import left_out
from tomcom_study.recording.action_log import read_rows
from tomcom_study.recording.bag_reader import is_recording
from tomcom_study.replay.source import from_recording
from tomcom_tasks.families.procedure.form import MAX_STEPS
from tomcom_tasks.families.procedure.structure import FINISH

MAX_DEMONSTRATIONS = 1000
MAX_TRIES = 1000  # in one demonstration
MAX_LETTERS = 300  # of a step's name

Given = str | Path | Iterable[Press]
_Rows = Iterable[tuple[str, str, str]]  # each with its place for messages, its actor and its action


class Try(NamedTuple):
    actor: str
    step: str


Demonstration = list[Try]


def read_demonstrations(given: Sequence[Given]) -> list[Demonstration]:
    """Those that hold a step. Raises `InputError`."""
    paths = [Path(each) for each in given if isinstance(each, str | Path)]
    sources = [_rows_of(path) for path in _counted(paths)]
    sources += [
        _rows_in_memory(number, each)
        for number, each in enumerate(given, 1)
        if not isinstance(each, str | Path)
    ]
    if len(sources) > MAX_DEMONSTRATIONS:
        raise InputError(
            f"There are {len(sources):,} demonstrations; the limit is {MAX_DEMONSTRATIONS:,}. "
            "Give a sample of them."
        )
    seen: set[str] = set()
    demonstrations = [_tries(rows, seen) for rows in sources]
    if not any(demonstrations):
        raise InputError("No demonstration holds a step. Give logs with a row for each step.")
    demonstrations = _in_one_spelling([each for each in demonstrations if each])
    if (count := len({step for each in demonstrations for _, step in each})) > MAX_STEPS:
        raise InputError(f"There are {count} steps; the limit is {MAX_STEPS}. Merge some.")
    return demonstrations


def _counted(paths: Sequence[Path]) -> Iterator[Path]:
    for path, name, _ in find_runs(paths):
        if path not in paths and (why := left_out(path)):
            logging.getLogger(__name__).warning("%s does not count: %s.", name, why)
        else:
            yield path


def _rows_of(path: Path) -> _Rows:
    if not is_recording(path):
        yield from ((f"{path}, line {row.line}", row.actor, row.action) for row in read_rows(path))
        return
    source = from_recording(path)
    for sentence in source.lacks:
        logging.getLogger(__name__).warning("%s: %s", path, sentence)
    # If its task has steps, a variant stands for its step, and tools and repairs for none.
    steps = sorted((step.name for step in source.task.ordered_steps()), key=len, reverse=True)
    for press in source.steps:
        named = (step for step in steps if f"{press.action} ".startswith(f"{step} "))
        if action := next(named, "") if steps else press.action:
            yield f"{path}, step {press.step}", press.actor, action


def _rows_in_memory(number: int, presses: Iterable[Press]) -> _Rows:
    for i, press in enumerate(presses, 1):
        yield f"Demonstration {number}, press {i}", press.actor, normalize("NFC", press.action)


def _tries(rows: _Rows, seen: set[str]) -> Demonstration:
    """`seen` collects the steps of all demonstrations, so that a wrong file is refused early."""
    tries: Demonstration = []
    for place, actor, action in rows:
        if actor == WORLD or action.casefold() == FINISH:
            continue
        if actor not in (HUMAN, ROBOT):
            raise InputError(f"{place}: '{actor}' is no actor. {suggest(actor, (HUMAN, ROBOT))}")
        if not 0 < len(action.strip()) <= MAX_LETTERS:
            raise InputError(f"{place}: name the step with 1 to {MAX_LETTERS} characters.")
        seen.add(action.casefold())
        if len(seen) > MAX_STEPS:
            raise InputError(
                f"{place}: with '{action}' the steps pass the limit of {MAX_STEPS}. "
                "Give each step the same name in every log, and leave out the logs of other tasks."
            )
        if len(tries) == MAX_TRIES:
            raise InputError(
                f"{place}: a demonstration has at most {MAX_TRIES:,} actions. "
                "Put each run of the task in a file of its own."
            )
        tries.append(Try(actor, action))
    return tries


def _in_one_spelling(demonstrations: list[Demonstration]) -> list[Demonstration]:
    """`Boil` and `boil` are one step, unless most demonstrations with either of them have both."""
    uses = Counter(step for each in demonstrations for _, step in each)
    spellings = defaultdict(list)
    for step in sorted(uses, key=lambda step: (-uses[step], step)):
        spellings[step.casefold()].append(step)
    held = [{step for _, step in each} for each in demonstrations]
    usual: dict[str, str] = {}
    for alike in spellings.values():
        counts = Counter(min(2, len(steps.intersection(alike))) for steps in held)
        usual |= {step: step if counts[2] > counts[1] else alike[0] for step in alike}
    return [[Try(actor, usual[step]) for actor, step in each] for each in demonstrations]
