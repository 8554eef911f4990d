"""Read a text file however an editor or a spreadsheet saved it."""

import re
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from tomcom_ros.errors import InputError

MAX_BYTES = 50_000_000
# Only UTF-16 has zeros among its bytes.
NARROW = ["utf_8", "cp1252"]
WIDE = ["utf_16", "utf_16_le", "utf_16_be"]
# Any bytes pass for Windows-1252, so these signs of another encoding are looked for.
NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}"  # another alphabet
    rb"|[\xc2\xc3][\x80-\xbf]|\xe2[\x80\x82]|\xef\xbb\xbf"  # part of the file is UTF-8
    rb"|[\x86-\x8a\x8e\x9a\x9e\x9f]"  # the Mac's accents, and Central European ones
    rb"|[\xd0\xdd\xde\xf0\xfd\xfe]"  # Turkish and Baltic letters
    rb"|(?<=[A-Za-z])[\xb3\xb9\xbf]"  # Polish letters, which would be signs within a word
)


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
    text = _decoded(data, path)
    return normalize("NFC", text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))


def _decoded(data: bytes, path: Path) -> str:
    wide = b"\0" in data
    matches = from_bytes(data, cp_isolation=WIDE if wide else NARROW, threshold=1.0)
    # The library ranks by looks, and would often take the UTF-8 of ° or € for Windows letters.
    match = next((each for each in matches if each.encoding == "utf_8"), matches.best())
    # Other files may pass for UTF-16 too, but hardly with a space or a line's end and no zero.
    if match is None or (wide and ("\0" in str(match) or not re.search(r"[ \r\n]", str(match)))):
        raise InputError(f"{path}: this is not plain text. Save it as UTF-8, and a table as CSV.")
    if match.encoding == "cp1252" and (odd := NOT_WESTERN.search(data)):
        line = 1 + data.count(b"\n", 0, odd.start())
        raise InputError(f"{path}, line {line}: the encoding is in doubt. Save the file as UTF-8.")
    return str(match)


def named_path(folder: Path, name: str) -> Path:
    """The file that a file in `folder` names, whichever system either was written on."""
    path = Path(name.replace("\\", "/"))
    with suppress(OSError, RuntimeError):  # reading will say what is wrong with it
        path = path.expanduser()
        if (decomposed := folder / normalize("NFD", str(path))).exists():  # as macOS spells accents
            return decomposed
    return folder / path
