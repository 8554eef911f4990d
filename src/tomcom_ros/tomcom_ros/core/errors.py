"""The one error that users can mend themselves."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cure."""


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
