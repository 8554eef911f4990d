"""From a study's name, path or text to the checked study."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import yaml

from tomcom_planner import Assistant
from tomcom_planner.chain import warm_up_assistant
from tomcom_planner.policies.learning.task_table import with_table
from tomcom_planner.policies.parameter_checks import check_parameter
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.parameters import Parameters, check_own_chain
from tomcom_ros.core.records import WIZARD
from tomcom_ros.files.document import Document, MistakeError, Place, at, check_format, validate
from tomcom_ros.files.text import named_path, read_text
from tomcom_study.session.protocol.belief_checks import check_beliefs
from tomcom_study.session.protocol.checks import check_conditions, check_questions, place_of
from tomcom_study.session.protocol.form import (
    NO_HINTS,
    PRACTICE,
    STUDY_FORMAT,
    Condition,
    StudyForm,
)
from tomcom_study.session.protocol.scene_checks import check_scenes
from tomcom_study.session.protocol.scenes import films_text
from tomcom_tasks import Task, load_task, parse_task
from tomcom_tasks.format.pictures import copies_in

BUNDLED = Path(__file__).parent / "bundled"


def cell_name(group: str, condition: str) -> str:
    return f"{group}/{condition}" if group else condition


@dataclass(frozen=True)
class Study:
    form: StudyForm
    text: str
    task_text: str  # in a study of FetchFruit, its films
    # By `cell_name`, as JSON: every parameter, with the text of each file that one names.
    settled: Mapping[str, str]

    @property
    def task(self) -> Task:
        return parse_task(self.task_text)

    @property
    def by_group(self) -> dict[str, "Study"]:
        """The study as each group meets it. Without groups, everybody's is under ""."""
        return {name: self.in_group(name) for name in self.form.groups or [""]}

    def in_group(self, name: str) -> "Study":
        conditions = {} if self.form.watching else self.form.with_practice
        settled = {each: self.settled[cell_name(name, each)] for each in conditions}
        return replace(self, form=self.form.in_group(name), settled=settled)

    def task_of(self, condition: str) -> Task:
        """That of the practice, or else of the trials. `Session.task` adds her plants."""
        block = self.form.practice if condition == PRACTICE else self.form.trials
        if block and block.task_keys:
            return _changed_task(self.task_text, tuple(block.task_keys.items()))
        return self.task

    def condition(self, name: str) -> Condition:
        return self.form.with_practice[name]

    def parameters(self, condition: str) -> Parameters:
        """In a study with groups, ask that of `in_group`."""
        return Parameters.model_validate_json(self.settled[condition])

    def settings_of(self, parameter: str) -> list[object]:
        """Its value in each condition of each group."""
        studies = () if self.form.watching else self.by_group.values()
        return [
            getattr(s.parameters(name), parameter) for s in studies for name in s.form.conditions
        ]

    def warm_up(self) -> None:
        """Solve and compile now, so that no participant waits for it."""
        for study in self.by_group.values():
            for name in study.settled:
                warm_up_assistant(study.task_of(name), study.parameters(name))


@lru_cache(maxsize=8)
def _changed_task(text: str, keys: tuple[tuple[str, str], ...]) -> Task:
    data = Document(text, "the task file").data
    if not isinstance(data, dict):
        raise InputError("This task's file has no keys. Remove these.")
    data |= keys
    changed = yaml.safe_dump(data, sort_keys=False, allow_unicode=True)
    return parse_task(changed + copies_in(text), "the changed task")


def study_path(name_or_path: str | Path) -> Path:
    path = Path(name_or_path)
    bundled = {file.stem: file for file in sorted(BUNDLED.glob("*.yaml"))}
    if not path.is_file() and str(name_or_path) in bundled:
        return bundled[str(name_or_path)]
    if not path.exists() and not path.suffix:
        raise InputError(f"'{path}' is no file and no bundled study. {suggest(str(path), bundled)}")
    return path


def load_study(name_or_path: str | Path) -> Study:
    """Load a study file, or a bundled study by its name. Raises `InputError` if it is wrong."""
    path = study_path(name_or_path)
    text = read_text(path)
    document = Document(text, str(path))
    with document.locating():
        form = _form(document.data)
        check_conditions(form)
        check_questions(form)
        check_scenes(form)
        if form.watching:
            return Study(form, text, films_text(form.scenes), {})
        with at("task"):
            beside = named_path(path.parent, form.task)
            task = load_task(beside if beside.suffix else form.task)
        study = Study(form, text, task.text, {})
        for name in form.with_practice:
            with at(PRACTICE if name == PRACTICE else "trials", "task_keys"):
                study.task_of(name)
        check_beliefs(form, study.task_of(""), study.task_of(PRACTICE))
        settled = {
            cell_name(group, name): _resolve_parameters(study, group, name, path.parent)
            for group in form.by_group
            for name in form.with_practice
        }
    return replace(study, settled=settled)


def _resolve_parameters(study: Study, group: str, name: str, folder: Path) -> str:
    """The parameters of the task file, study, group and condition, each over the one before."""
    form, task, own = study.form, study.task_of(name), study.condition(name)
    condition = form.in_group(group).with_practice[name]
    blamed = ("groups", group) if group and not own.model_fields_set else place_of(name)
    layers: dict[Place, dict[str, str]] = {
        (): form.parameters,
        ("groups", group): form.groups[group].parameters if group else {},
        place_of(name): own.parameters,
    }
    parameters = task.parameters
    for place, changes in layers.items():
        for key, value in changes.items():
            with at(*place, "parameters", key):
                check_parameter(key, value, folder)
                parameters = parameters.changed({key: value}, folder)
    if condition.hints == WIZARD and not task.hints:
        raise MistakeError((*blamed, "hints"), "The task has no hints. Declare some in it.")
    speech = {NO_HINTS: {"speaker": "nobody"}, WIZARD: {"speaker": WIZARD}}
    parameters = parameters.changed(
        speech.get(condition.hints, {"speaker": "policy", "policy": condition.hints})
    )
    with at(*blamed):
        check_own_chain(parameters, "A study")
        Assistant(task, parameters)  # refuses a filter that does not fit the task
        parameters = with_table(task, parameters)
    return parameters.model_dump_json()


@lru_cache(maxsize=8)
def frozen_form(text: str, source: str) -> StudyForm:
    """Parse a study file that was checked when planned, without loading its plug-ins."""
    document = Document(text, source)
    with document.locating():
        return _form(document.data)


def _form(data: object) -> StudyForm:
    check_format(data, "study", STUDY_FORMAT)
    return validate(StudyForm, data)
