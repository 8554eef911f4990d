"""Making a study's folder, and changing its settings before and after they are frozen."""

import shlex
import time
from dataclasses import replace
from pathlib import Path

from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.journal import tomcom_version
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.text import read_text
from tomcom_study.analysis.study_results.files import POOLED
from tomcom_study.session.protocol.form import StudyForm
from tomcom_study.session.protocol.order import assign
from tomcom_study.session.protocol.study import BUNDLED, frozen_form, load_study, study_path
from tomcom_study.session.store.entries import Settings, journal, record
from tomcom_study.session.store.folder import StudyFolder, console_lock, is_study, real_study

RIG_LOCK = "rig.lock"
COPY = "study.yaml"  # of a bundled study, for the user to edit


def draft(name_or_path: str | Path, participants: int | None, seed: int | None) -> Settings:
    path, study = study_path(name_or_path).resolve(), load_study(name_or_path)
    seed = study.form.seed if seed is None else seed
    form = study.form
    slots = assign([*form.groups], [*form.conditions], participants or form.participants, seed)
    return Settings(
        stamp=time.time_ns(),
        version=tomcom_version(),
        source=COPY if path.parent == BUNDLED.resolve() else str(path),
        study=study.text,
        task=study.task_text,
        parameters=dict(study.settled),
        seed=seed,
        orders=tuple(each.order for each in slots),
        groups=tuple(each.group for each in slots if each.group),
        carries=True,
    )


def create(path: Path, settings: Settings) -> StudyFolder:
    """The study's own files may lie in the folder already, but nothing of another run."""
    with os_errors(path, "Choose a writable folder."):
        for name in ("journal/settings.jsonl", "journal/run.jsonl", "participants"):
            if (path / name).exists():
                raise InputError(f"{path}: it holds a study or a run already. Choose a new folder.")
        for name in POOLED:
            if (path / name).exists():
                raise InputError(
                    f"{path / name}: the study's results take this name, and a withdrawal "
                    "deletes them. Rename it, or choose a new folder."
                )
        _copy_bundled(path, settings)
        (path / "journal").mkdir(parents=True, exist_ok=True)
        record(path, settings)
    return StudyFolder(path)


def _copy_bundled(path: Path, settings: Settings) -> None:
    if settings.source != COPY:
        return
    if (path / COPY).exists() and read_text(path / COPY) != settings.study:
        raise InputError(f"{path / COPY}: it would be replaced. Name it, or choose a new folder.")
    path.mkdir(parents=True, exist_ok=True)
    (path / COPY).write_text(settings.study, encoding="utf-8")


def plan(
    name_or_path: str | Path,
    path: Path,
    participants: int | None = None,
    seed: int | None = None,
    reason: str = "",
) -> StudyFolder:
    """Make the folder, or plan it anew. Once it is frozen, a change needs a `reason`."""
    if not is_study(path):
        return create(path, draft(name_or_path, participants, seed))
    folder = real_study(path)
    # What the command line set earlier holds until the command line or the file says otherwise.
    old, before, now = folder.settings, folder.study.form, load_study(name_or_path).form
    if participants is None and now.participants == before.participants:
        participants = len(old.orders)
    if seed is None and now.seed == before.seed:
        seed = old.seed
    new = draft(name_or_path, participants, seed)
    with console_lock(path) as held, os_errors(path, "Nothing was changed."):
        if not held:
            raise InputError(f"{path}: its console is running. End that with Ctrl-C first.")
        if not folder.frozen:
            _copy_bundled(path, new)
            _replace(path, new)
        elif changed := differences(old, new):
            _check_amendment(folder, new, changed, reason)
            _copy_bundled(path, new)
            record(path, replace(new, reason=reason.strip(), carries=old.carries))
    return folder


def _replace(path: Path, settings: Settings) -> None:
    partial = journal(path, Settings)
    final, partial.path = partial.path, partial.path.with_suffix(".partial")
    partial.append(settings, durable=True)
    partial.path.replace(final)


def differences(old: Settings, new: Settings) -> list[str]:
    names = {
        "study": "the study file",
        "task": "the task file",
        "seed": "the seed",
        "orders": "the orders",
        "version": "tomcom's version",
    }
    changed = [name for field, name in names.items() if getattr(old, field) != getattr(new, field)]
    if (old.study, old.task) == (new.study, new.task):  # a file that one names, or a default
        before, now = _parameters(old), _parameters(new)
        keys = dict.fromkeys(key for name, key in now if before[name, key] != now[name, key])
        changed += [f"the content of parameter '{key}'" for key in keys]
    return changed


def _parameters(settings: Settings) -> dict[tuple[str, str], object]:
    return {
        (condition, key): value
        for condition, text in settings.parameters.items()
        for key, value in Parameters.model_validate_json(text)
    }


def _check_amendment(folder: StudyFolder, new: Settings, changed: list[str], reason: str) -> None:
    old = folder.settings
    frozen = f"{folder.path}: the settings were frozen with the first participant"
    form = frozen_form(new.study, new.source)
    kept = new.seed == old.seed and list(form.groups) == list(folder.study.form.groups)
    if not kept or new.slots[: len(old.orders)] != old.slots:
        raise InputError(
            f"{frozen}. The {'groups, the ' * bool(old.groups or new.groups)}conditions and the "
            "seed must stay, and people can only be added. "
            "Undo that change, or plan a new study in a new folder."
        )
    for amendment in sorted({session.consent.amendment for session in folder.sessions}):
        if clash := _clash(frozen_form(folder.history[amendment].study, old.source), form):
            raise InputError(f"{frozen}. {clash}")
    if not reason.strip():
        raise InputError(
            f"{frozen}, and this changes {' and '.join(changed)}. "
            'Undo it, or record it with --amend "REASON".'
        )


def _clash(old: StudyForm, new: StudyForm) -> str:
    """Why the report could not pool sessions under these two forms; "" if it can."""
    if old.watching != new.watching:
        return f"The study must keep 'task: {old.task}'. Undo that change."
    for name, scene in old.scenes.items():
        if new.scenes.get(name, scene) != scene:
            return f"The scene '{name}' was shown otherwise. Give the new one a new name."
    for group, met in old.by_group.items():
        for name, condition in met.conditions.items():
            key = "motion" if old.watching else "hints"
            if getattr(new.in_group(group).conditions[name], key) != (
                kept := getattr(condition, key)
            ):
                what = f"The condition '{name}'"
                if group:
                    what = f"The group '{group}'" + f" in '{name}'" * (len(met.conditions) > 1)
                return f"{what} must keep '{key}: {kept}'. Undo that change."
    turned = {name for scale in new.scales.values() for name in scale.reversed}
    for name, item in old.items.items():
        now = new.items.get(name, item)
        moved = name in turned and now.ends != item.ends
        if moved or (now.scale, now.unit, [*now.choices]) != (
            item.scale,
            item.unit,
            [*item.choices],
        ):
            return f"The item '{name}' was asked on another scale. Give the new one a new id."
    return ""


def check_unchanged(folder: StudyFolder) -> None:
    """Refuse to run if the study's files were edited after the plan, which would ignore that."""
    old, source = folder.settings, folder.path / folder.settings.source
    now = replace(old, version=tomcom_version())
    if source.is_file():
        study = load_study(source)
        now = replace(now, study=study.text, task=study.task_text, parameters=dict(study.settled))
    if changed := differences(old, now):
        amend = ' --amend "REASON"' * folder.frozen
        command = shlex.join(["tomcom", "study", "plan", str(source), "--out", str(folder.path)])
        raise InputError(
            f"{folder.path}: since it was planned, {' and '.join(changed)} changed. Undo that, "
            f"or run `{command}{amend}`."
        )
