"""A report: one HTML file that needs nothing else, with its figures also as SVG and PDF files."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import StrictUndefined, Template
from matplotlib.figure import Figure

from tomcom_ros.core.journal import tomcom_version
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.rendering.style import rendered
from tomcom_study.analysis.rendering.table_layout import Table as Table
from tomcom_study.analysis.rendering.table_layout import fitted, is_hyphenated, is_long


@dataclass(frozen=True)
class Link:
    text: str
    target: str


@dataclass(frozen=True)
class Flagged:
    """A cell or a paragraph that asks for attention."""

    text: str


@dataclass(frozen=True)
class Code:
    """Lines to copy into a file."""

    text: str


@dataclass(frozen=True)
class Plot:
    name: str
    figure: Figure
    caption: str


Part = str | Flagged | Code | Table | Plot


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def figure_files(page: Path) -> list[Path]:
    """The SVG and PDF files that belong to a report, whether or not they exist."""
    names = re.findall(r'data-figure="(\w+)"', page.read_text("utf-8", "replace"))
    return [page.parent / "figures" / f"{name}.{kind}" for name in names for kind in ("svg", "pdf")]


def write_html(path: Path, template: Path, **values: object) -> None:
    """Fill a Jinja template, with every value escaped."""
    text = template.read_text("utf-8")
    page = Template(text, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    write_file(path, page.render(values).encode(errors="replace"))


def write_page(
    folder: Path, title: str, about: Sequence[Part], sections: Iterable[Section], simulated: bool
) -> Path:
    path, sections, pictures, kinds = folder / "report.html", list(sections), {}, {}
    for earlier in figure_files(path) if path.is_file() else ():
        earlier.unlink(missing_ok=True)
    for plot in (part for each in sections for part in each.parts if isinstance(part, Plot)):
        files = rendered(plot.figure, simulated)
        for kind, data in files.items():
            write_file(folder / "figures" / f"{plot.name}.{kind}", data)
        pictures[plot.name] = b64encode(files["svg"]).decode()
        kinds[plot.name] = list(files)
    write_html(
        path,
        Path(__file__).with_name("report.html"),
        title=title,
        about=about,
        sections=sections,
        simulated=simulated,
        pictures=pictures,
        kinds=kinds,
        fitted=fitted,
        is_long=is_long,
        is_hyphenated=is_hyphenated,
        version=tomcom_version(),
        kind=lambda part: type(part).__name__,
    )
    return path
