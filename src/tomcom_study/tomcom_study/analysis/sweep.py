"""Many independent jobs: on all cores or on a Dask cluster, with progress, and resumable."""

import hashlib
import inspect
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from pydantic import BaseModel, TypeAdapter
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.signals import holding_hang_up
from tomcom_ros.files.writing import write_atomically
from tomcom_ros.plugins.guard import failures_so_far

J = TypeVar("J")
R = TypeVar("R")

# A change in one of these, in a plug-in or in the work's own package makes kept results stale.
PACKAGES = ("tomcom_ros", "tomcom_tasks", "tomcom_inference", "tomcom_planner", "tomcom_sim")
CONNECT_SECONDS = 10


def sweep(
    work: Callable[[J], R],
    jobs: Sequence[J],
    keep: Path | Sequence[Path] | None = None,
    *,
    title: str = "Working",
    cores: int | None = None,
    cluster: str | None = None,
) -> list[R]:
    """`work(job)` for each job, in their order.

    `work` is a module's function with an annotated result. Jobs and results are plain data:
    numbers, text, lists, dataclasses, `Parameters`. A job holds all of its inputs, not their paths.

    Each result is written to the folder `keep`, or to its job's folder, as soon as it is there.
    It is used again while the job and the code are the same. A result during which a plug-in
    failed is not kept, since a hang may not recur. `cluster` is a scheduler's address.
    """
    kind: TypeAdapter[R] = TypeAdapter(get_type_hints(work)["return"])
    code = _code(work)
    folders = [keep] * len(jobs) if isinstance(keep, Path) else keep or []
    files = [each / f"{_digest(code, job)}.json" for each, job in zip(folders, jobs, strict=False)]
    results: dict[int, R] = {}
    for i, file in enumerate(files):
        with suppress(OSError, ValueError):  # missing or damaged
            results[i] = kind.validate_python(json.loads(_load(file)))
    if todo := [i for i in range(len(jobs)) if i not in results]:
        expected = _imported_code(work) if cluster else None
        calls = (delayed(_run)(work, i, jobs[i], expected) for i in todo)
        with (
            _workers(cluster, min(cores or cpu_count(), len(todo))),
            tqdm(desc=title, total=len(jobs), initial=len(results), unit="job", delay=1) as bar,
        ):
            for i, text, no_plugin_failed in _as_completed(calls):
                if files and no_plugin_failed:
                    _save(files[i], text)
                results[i] = kind.validate_python(json.loads(text))
                bar.update()
    return [results[i] for i in range(len(jobs))]


def _as_completed(calls: Iterable[object]) -> Iterator[tuple[int, str, bool]]:
    try:
        # A closed terminal would kill joblib's own processes before this one can end them in order.
        with holding_hang_up():
            results = Parallel(return_as="generator_unordered", batch_size=1)(calls)
        yield from results
    except BrokenExecutor:
        raise InputError(
            "A worker process was killed, perhaps for lack of memory. Try fewer --cores."
        ) from None


def _run(work: Callable[[J], object], i: int, job: J, code: str | None) -> tuple[int, str, bool]:
    if code and code != _imported_code(work):
        raise InputError("A worker of the cluster has other code. Install this tomcom on each.")
    failures = failures_so_far()
    # More threads would be slower on matrices this small, and would sum in an unforeseen order.
    with threadpool_limits(1, "blas"):
        text = json.dumps(work(job), default=_to_json)
    return i, text, failures_so_far() == failures


@contextmanager
def _workers(cluster: str | None, cores: int) -> Iterator[None]:
    if not cluster:
        with parallel_config("loky", n_jobs=cores):
            yield
        return
    from distributed import Client  # of the extra `cluster`

    try:
        client = Client(cluster, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at '{cluster}'. Give its address as tcp://HOST:PORT."
        ) from None
    with client, parallel_config("dask", n_jobs=-1):
        yield


def _to_json(value: Any) -> object:
    """The `default` of `json.dumps`. JSON, unlike a pickle, is safe to read from anyone."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"A sweep's jobs and results are plain data, and {type(value)} is not.")


def _digest(code: str, job: object) -> str:
    return hashlib.sha256(json.dumps([code, job], default=_to_json).encode()).hexdigest()[:32]


def _imported_code(work: Callable[..., object]) -> str:
    """What a worker imports. A script's function is sent to it, and has no file there."""
    return _code(work, own_file=work.__module__ != "__main__")


@cache
def _code(work: Callable[..., object], own_file: bool = True) -> str:
    installed = entry_points()
    groups = [group for group in installed.groups if group.startswith("tomcom.")]
    plugins = {each.module for group in groups for each in installed.select(group=group)}
    own = {work.__module__} if "." in work.__module__ else set()
    files = [Path(inspect.getfile(work))] if own_file else []
    for name in [*PACKAGES, *sorted({each.partition(".")[0] for each in plugins | own})]:
        if (spec := find_spec(name)) and spec.origin:
            origin = Path(spec.origin)
            files += sorted(origin.parent.rglob("*.py")) if origin.stem == "__init__" else [origin]
    digest = hashlib.sha256(work.__qualname__.encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _with_checksum(text: str) -> str:
    return f"[{zlib.crc32(text.encode())}, {text}]"


def _load(file: Path) -> str:
    stored = file.read_text()
    text = stored.partition(" ")[2][:-1]
    if stored != _with_checksum(text):
        raise ValueError(f"{file} is damaged")
    return text


def _save(file: Path, text: str) -> None:
    partial = file.with_suffix(f".{os.getpid()}.partial")  # two sweeps may share the folder
    with os_errors(file.parent, "Choose a writable folder with room."):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, _with_checksum(text).encode(), partial)
