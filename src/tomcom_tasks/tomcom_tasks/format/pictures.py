"""A task's own pictures. They are copied into its text, so that a recording needs no other file.

Each becomes a comment line at the end, which leaves the file's own line numbers as they are.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from tomcom_ros.core.errors import suggest
from tomcom_ros.files.document import MistakeError, Place
from tomcom_ros.files.text import named_path
from tomcom_tasks.format.form import TaskForm

MAX_BYTES = 4_000_000  # of all together: they go to every node and page
KINDS = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "svg+xml": rb"(\xef\xbb\xbf)?\s*(<[?!].*)?<svg\b",
}
# Pages show a data address only as an image, in which a browser runs no script and loads nothing.
COPY = re.compile(r"\n#picture (\S+) (data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+)$", re.MULTILINE)


def split(text: str) -> tuple[str, dict[str, str]]:
    """The text without its copies, and the data address of each file that was copied."""
    return COPY.sub("", text), {unquote(file): data for file, data in COPY.findall(text)}


def copies_in(text: str) -> str:
    """The lines with the copies. A task that is rewritten from its keys needs them added again."""
    return "".join(copy[0] for copy in COPY.finditer(text))


def named(form: TaskForm) -> dict[str, Place]:
    """Each picture file that a task names, and where."""
    files: dict[str, Place] = {form.background: ("background",)} if form.background else {}
    files |= {file: ("pictures", name) for name, file in form.pictures.items()}
    for name, aspect in form.aspects.items():
        files |= {file: ("aspects", name, "pictures", v) for v, file in aspect.pictures.items()}
    return files


def copies(files: Mapping[str, Place], folder: Path) -> str:
    """The lines to add to a task's text."""
    lines, room = [], MAX_BYTES
    for file, place in files.items():
        data = _read(file, folder.resolve(), room + 1, place)
        if (room := room - len(data)) < 0:
            limit = MAX_BYTES // 10**6
            raise MistakeError(place, f"With this the pictures pass {limit} MB. Make them smaller.")
        kinds = [kind for kind, start in KINDS.items() if re.match(start, data, re.DOTALL)]
        if not kinds:
            raise MistakeError(place, f"'{file}' is no picture. Use PNG, JPEG, GIF, WebP or SVG.")
        if kinds[0] == "svg+xml" and b"http://www.w3.org/2000/svg" not in data:
            cure = 'Add xmlns="http://www.w3.org/2000/svg" to its <svg>.'
            raise MistakeError(place, f"A browser would not draw '{file}'. {cure}")
        lines.append(
            f"\n#picture {quote(file)} data:image/{kinds[0]};base64,{b64encode(data).decode()}"
        )
    return "".join(lines)


def _read(file: str, folder: Path, most: int, place: Place) -> bytes:
    try:
        path = named_path(folder, file).resolve()
        if not path.is_relative_to(folder):
            raise MistakeError(place, f"'{file}' lies outside the task's folder. Copy it there.")
        if not path.is_file():
            beside = sorted(str(each.relative_to(folder)) for each in path.parent.glob("*.*"))
            cure = suggest(file, beside) if beside else "Give its path from the task's folder."
            raise MistakeError(place, f"There is no file '{file}'. {cure}")
        with path.open("rb") as opened:
            return opened.read(most)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "Not a usable path"
        raise MistakeError(place, f"'{file}': {reason}. Check the path.") from None
