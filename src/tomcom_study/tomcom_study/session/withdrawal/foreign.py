"""Looking into the researcher's own files: tables, texts, archives and office documents."""

import csv
import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from io import StringIO
from pathlib import Path
from typing import IO, NamedTuple

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.table import DELIMITERS
from tomcom_ros.files.text import read_text

BLOCK_BYTES = 2**20


class Trimmed(NamedTuple):
    text: str
    rows: int  # that are left below the header
    removed: int


def without_rows(file: Path, hers: Callable[[list[str]], bool]) -> Trimmed | None:
    """The CSV with each other line as it was. None if it cannot be told where its rows end."""
    try:
        lines = StringIO(read_text(file)).readlines()
        delimiter = max(DELIMITERS, key="".join(lines[:3]).count)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        kept, removed, start = list[str](), 0, 0
        for cells in reader:
            if kept and hers(cells):
                removed += 1
            else:
                kept.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
    except (InputError, csv.Error):
        return None
    return Trimmed("".join(kept), sum(bool(row.strip()) for row in kept[1:]), removed)


def texts(file: Path) -> Iterator[str]:
    """A text in blocks, or the names and texts in an archive. Other files give nothing."""
    try:
        if zipfile.is_zipfile(file):  # as office documents are
            with zipfile.ZipFile(file) as archive:
                for name in archive.namelist():
                    yield name
                    with archive.open(name) as member:
                        yield from _blocks(member)
            return
        if tarfile.is_tarfile(file):
            with tarfile.open(file) as tar:
                for entry in tar:
                    yield entry.name
                    if entry.isfile() and (content := tar.extractfile(entry)):
                        yield from _blocks(content)
            return
        if file.suffix == ".gz":
            with gzip.open(file) as packed:
                yield from _blocks(packed)
            return
    except (
        gzip.BadGzipFile,
        zipfile.BadZipFile,
        tarfile.TarError,
        zlib.error,
        EOFError,
        RuntimeError,
    ):
        pass  # damaged or encrypted
    with file.open("rb") as stream:
        yield from _blocks(stream)


def is_opaque(file: Path) -> bool:
    """Whether it cannot be searched as text, like a PDF, a picture or an SPSS file."""
    return file.stat().st_size > 0 and not any(texts(file))


def _blocks(stream: IO[bytes] | gzip.GzipFile) -> Iterator[str]:
    """Only ASCII is looked for, so UTF-16 is read by leaving out its zeros."""
    block = stream.read(BLOCK_BYTES)
    if b"\0" in block and not block.startswith((b"\xff\xfe", b"\xfe\xff")):
        return
    while block:
        yield (block + stream.readline(BLOCK_BYTES)).replace(b"\0", b"").decode("latin-1")
        block = stream.read(BLOCK_BYTES)
