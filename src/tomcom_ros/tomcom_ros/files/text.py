"""Read a text file however an editor or a spreadsheet saved it."""

import re
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from tomcom_ros.core.errors import InputError

MAX_BYTES = 50_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, with plain line ends, composed accents and no byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", "Not a usable path")
        raise InputError(f"{path}: {reason}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: the file is over {MAX_BYTES // 10**6} MB. Check the path.")
    # With an empty sample, the library guesses nothing and takes the first encoding that fits.
    text = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path}: this is not plain text. Save it as UTF-8, and a table as CSV.")
    return normalize("NFC", re.sub(r"\r\n?", "\n", str(text).replace("\ufeff", "")))


def named_path(folder: Path, name: str) -> Path:
    """The file that a file in `folder` names, whichever system either was written on."""
    path = Path(name.replace("\\", "/"))
    with suppress(OSError, RuntimeError):  # reading will say what is wrong with it
        path = path.expanduser()
        if (decomposed := folder / normalize("NFD", str(path))).exists():  # as macOS spells accents
            return decomposed
    return folder / path
