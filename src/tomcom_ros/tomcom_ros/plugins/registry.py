"""Find a task family, filter, policy or participant by name, also in users' packages."""

import logging
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from threading import Timer
from types import FrameType
from typing import TypeVar, cast

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.files.document import MistakeError

T = TypeVar("T")

PATIENT_SECONDS = 20
LONGEST_CAUSE = 300  # characters


class ContractError(Exception):
    """A plug-in's answer breaks its contract. The message completes "It gave ..."."""


def find_plugin(kind: str, name: str, built_in: Mapping[str, T]) -> T:
    """In any letter case: among the built-in ones, then in the entry points `tomcom.<kind>`."""
    if name.lower() in built_in:
        return built_in[name.lower()]
    installed = {each.name.lower(): each for each in entry_points(group=f"tomcom.{kind}")}
    if name.lower() not in installed:
        cure = suggest(name, [*built_in, *sorted(installed)])
        raise InputError(f"There is no {kind} '{name}'. {cure}")
    with loading(f"The {kind} '{name}'"):
        return cast(T, installed[name.lower()].load())


def check_maker(argument: str, make: object) -> None:
    """Each run needs an object of its own, so one that is made already will not do."""
    if not callable(make):
        raise InputError(
            f"{argument} cannot be an object of the class {type(make).__name__}. "
            "Give your class itself, without brackets, or a function that makes its object."
        )


@contextmanager
def loading(title: str) -> Iterator[None]:
    """Wraps a plug-in's start: warns if it takes long, and turns a failure into `InputError`."""
    warn = logging.getLogger(__name__).warning
    reminder = Timer(PATIENT_SECONDS, warn, ["%s is still loading. Ctrl-C gives up.", title])
    reminder.start()
    try:
        yield
    except (InputError, MistakeError):
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{title} cannot be loaded. {cause_of(error)}") from error
    finally:
        reminder.cancel()


def cause_of(error: BaseException) -> str:
    """One sentence on what a plug-in did wrong, with the line that raised."""
    if isinstance(error, ContractError):
        return f"It gave {printable(str(error))[:LONGEST_CAUSE]}."
    what = " ".join(traceback.format_exception_only(error)[-1].split())[:LONGEST_CAUSE]
    places = list(traceback.walk_tb(error.__traceback__))
    frame, line = ([each for each in places if _is_foreign(each[0])] or places)[-1]
    return printable(f"It raised {what} ({Path(frame.f_code.co_filename).name}, line {line}).")


def _is_foreign(frame: FrameType) -> bool:
    """If tomcom or Python refuses a plug-in's call, the line to mend is that of the call."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return not (package.startswith("tomcom_") or package in sys.stdlib_module_names)


def printable(text: str) -> str:
    """As plain text that a journal and a ROS message can hold."""
    return text.encode(errors="replace").decode().replace("\0", "")
