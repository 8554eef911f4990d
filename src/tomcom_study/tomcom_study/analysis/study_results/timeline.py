"""A page that scrubs through a past run. It is the observer's page, fed from the file itself."""

import gzip
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tomcom_display.server.serving import WEB
from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.corrections import find_entries
from tomcom_study.analysis.evaluation.labels import as_errors, settle
from tomcom_study.analysis.evaluation.runs import PastRun, read_run
from tomcom_study.analysis.evaluation.trial_folder import study_trial
from tomcom_study.analysis.rendering.page import write_html
from tomcom_study.analysis.study_results.playlist import playlist
from tomcom_study.recording.bag_reader import is_recording
from tomcom_study.recording.reader import Recording

OWN = Path(__file__).parent / "web"
_IMPORT = re.compile(r'(from |import\()"(\.[^"]+)"')
_SHEET = re.compile(r'@import "([^"]+)";')


def write_timeline(source: Path, page: Path, labels: Sequence[Path] = ()) -> Path:
    """`source` is a recording. The page needs no other file and no server.

    A study's corrections are found in its folder, and those of other runs in the files `labels`.
    """
    if not is_recording(source):
        raise InputError(f"{source}: this is no recording. Name a run's folder, or a study's.")
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page}: the timeline is a web page. End its name with .html.")
    recording = Recording(source)
    run = read_run(recording)
    ((_, entries),) = find_entries([run], labels)
    errors = as_errors(settle(analyse(replace(run, counted=False)), entries))
    about = ["/".join(source.resolve().parts[-2:]), *_standing(run)]
    if corrected := sum(error.corrected for error in errors):
        about.append(f"corrected labels: {corrected}")
    about += run.lacks
    played = playlist(run, recording, errors).encode()
    modules = dict(_modules("timeline.js", set()))
    write_html(
        page,
        OWN / "timeline.html",
        title=" \N{MIDDLE DOT} ".join(about),
        styles=_url("text/css", _sheet("timeline.css")),
        imports=json.dumps({"imports": modules}),
        playlist=b64encode(gzip.compress(played, 6, mtime=0)).decode(),
    )
    return page


def _standing(run: PastRun) -> list[str]:
    """Its condition, and how it ended, as the report names them."""
    if not (trial := study_trial(run.recording)):
        return [f"condition: {run.condition}"]
    why = trial.standing.left_out or "its recording is cut off" * run.cut
    end = f"does not count: {why}" if why else trial.status
    return [f"condition: {trial.cell}", end]


def _text(name: str) -> str:
    return (OWN / name if (OWN / name).exists() else WEB / name).read_text("utf-8")


def _url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(text.encode()).decode()}"


def _beside(name: str, other: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), other))


def _sheet(name: str) -> str:
    """A style sheet with all that it imports in it."""
    return _SHEET.sub(lambda found: _sheet(_beside(name, found[1])), _text(name))


def _modules(name: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    """A module and all that it imports. A data URL has no folder, so each goes by its full name."""

    def full(found: re.Match[str]) -> str:
        return _beside(name, found[2])

    seen.add(name)
    text = _text(name)
    yield name, _url("text/javascript", _IMPORT.sub(lambda m: f'{m[1]}"{full(m)}"', text))
    for imported in map(full, _IMPORT.finditer(text)):
        if imported not in seen:
            yield from _modules(imported, seen)
