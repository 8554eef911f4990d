"""The one error that users can mend themselves."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cure."""


@contextmanager
def os_errors(place: object, cure: str = "Check the path.") -> Iterator[None]:
    """Turn an `OSError` into an `InputError` that names the place, the reason and the cure."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}. {cure}") from None


def explain(error: OSError) -> str:
    """What the system refused, and the cure."""
    place = "" if error.filename is None else f"{error.filename}: "
    cure = " Check the path." if place else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cure = " Free some space, or write to another disk."
    elif error.errno == errno.EROFS:
        cure = " Choose a writable folder."
    return f"{place}{error.strerror or error}.{cure}"


def suggest(name: str, known: Iterable[str]) -> str:
    """Say what to write instead of an unknown name."""
    names = list(known)
    spellings = {each.casefold(): each for each in names}
    if spellings.get(name.casefold(), name) != name:
        return f"Did you mean '{spellings[name.casefold()]}'? Letter case matters here."
    if near := get_close_matches(name.casefold(), spellings, n=1):
        return f"Did you mean '{spellings[near[0]]}'?"
    if not names:
        return "None is declared."
    more = ", ..." if len(names) > 12 else "."
    return f"Use one of: {', '.join(names[:12])}{more}"
