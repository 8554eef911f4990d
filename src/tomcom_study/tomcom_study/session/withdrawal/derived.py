"""Recognising tomcom's results by their contents, whatever they are called."""

import re
from pathlib import Path

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.table import read_table
from tomcom_study.analysis.fitting.parameter_file import MARK as FITTED
from tomcom_study.analysis.rendering.page import figure_files
from tomcom_study.analysis.training.curve import curve_files

HEAD_BYTES = 4096
LEARNT_OFFERS = "# Written by `tomcom offers learn`."
_MODELS = (FITTED, "# When to speak, as learnt by tomcom.", LEARNT_OFFERS)
_KEPT = ("Kept results.", "Kept passes of the filter.")


def head(file: Path) -> str:
    with file.open("rb") as stream:
        return stream.read(HEAD_BYTES).decode("utf-8-sig", "replace")


def is_timeline(file: Path) -> bool:
    return head(file).startswith("<!doctype html>") and b'id="playlist"' in file.read_bytes()


def title(page: Path) -> str:
    return head(page).partition("<title>")[2].partition("</title>")[0]


def is_model(file: Path) -> bool:
    """Parameters that were fitted or learnt from runs. Only simulated training draws a curve."""
    return head(file).startswith(_MODELS) and not any(each.exists() for each in curve_files(file))


def may_be_model(file: Path) -> bool:
    """A model of offers without a mark, which may have been learnt or written by hand."""
    return bool(re.match(r"format: \d+\n\n# .*\nstart: \[", head(file)))


def pooled_results(file: Path) -> list[Path]:
    """If this is a report, a set of tables, kept results or a summary: all files that make it up.

    The README of kept results stays, since the folder of an evaluation's labels is known by it.
    """
    start, folder, parts = head(file), file.parent, list[Path]()
    if start.startswith("<!doctype html>"):
        if b"<footer>Written by tomcom" in file.read_bytes():
            parts = [file, *figure_files(file)]
    elif start.startswith(_KEPT):
        parts = [each for each in folder.iterdir() if re.match(r"[0-9a-f]{32}\.", each.name)]
    elif re.match(r"file\W+column\W+meaning", start.lstrip('"')):
        parts = [file, *_tables(file)]
    elif start.startswith(('{"report": ', '{"file": ')) and '"simulated": ' in start:
        parts = [file]  # what --json printed
    return [each for each in parts if each.is_file()]


def _tables(dictionary: Path) -> set[Path]:
    try:
        names = {cells[0] for _, cells in read_table(dictionary, ["file"])}
    except InputError:
        return set()
    return {dictionary.with_name(name) for name in names if re.fullmatch(r"\w+\.csv", name)}
