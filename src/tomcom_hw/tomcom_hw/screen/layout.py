"""Where the markers are: round the participant's stage, and round each button board."""

from dataclasses import dataclass, field
from math import dist
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tomcom_hw.lab import settings_in
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.records import BOARDS
from tomcom_ros.files.document import MistakeError, Place, Section, at, validate

FILE = "screen.yaml"
# OpenCV's dictionaries, and how many markers each has.
DICTIONARIES = {
    **{f"DICT_{n}X{n}_{count}": count for n in (4, 5, 6, 7) for count in (50, 100, 250, 1000)},
    "DICT_APRILTAG_16h5": 30,
    "DICT_APRILTAG_25h9": 35,
    "DICT_APRILTAG_36h10": 2320,
    "DICT_APRILTAG_36h11": 587,
    "DICT_ARUCO_MIP_36h12": 250,
    "DICT_ARUCO_ORIGINAL": 1024,
}
# In the stage's own pixels. With its markers, the page is 1920 by 1080 of them.
STAGE = (1600.0, 900.0)
PAGE = (1920.0, 1080.0)
FEWEST_ON_SCREEN = 3
# A hand or the arm often covers a board's markers, and a board needs little precision.
FEWEST_ON_BOARD = 2
# Of measured corners: the shortest side in millimetres, and how far a tape measure may be off.
SHORTEST_SIDE, CROOKED_DEGREES, WIDTH_TOLERANCE = 20.0, 10.0, 0.05

Corners = tuple[tuple[float, ...], ...]  # top left, top right and bottom left


@dataclass(frozen=True)
class Marker:
    """An upright square, by its centre and the side of its black part; y runs down."""

    id: int
    x: float
    y: float
    side: float

    @property
    def corners(self) -> NDArray[np.float64]:
        """Clockwise from the top left, as OpenCV gives them."""
        square = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
        return np.asarray(square * (self.side / 2) + (self.x, self.y), float)


PAGE_MARKERS = tuple(
    Marker(4 * column + row, x, y, 120.0)
    for column, x in enumerate((-80.0, 1680.0))
    for row, y in enumerate((-5.0, 298.0, 602.0, 905.0))
)


@dataclass(frozen=True)
class Surface:
    """A flat rectangle from (0, 0) to (width, height), with markers in its plane."""

    width: float
    height: float
    markers: tuple[Marker, ...]
    fewest: int = FEWEST_ON_SCREEN
    margin: float = 0.0  # how far beside it a look still counts
    metres: float = 0.0  # in one of its units, if that is known


@dataclass(frozen=True)
class Layout:
    dictionary: str
    screen: Surface  # the stage, in its own pixels
    drawn: tuple[Marker, ...]  # those of the screen's markers that the page draws
    boards: dict[str, Surface] = field(default_factory=dict)  # in millimetres
    # In metres in the arm's frame, by board, and for the screen under no name.
    corners: dict[str, Corners] = field(default_factory=dict)


Length = Annotated[float, Field(gt=0, lt=1e5)]
Position = Annotated[float, Field(gt=-1e5, lt=1e5)]
Point = tuple[Position, Position, Position]


class Printed(Section):
    """In millimetres."""

    width: Length
    marker_size: Length
    markers: dict[str, tuple[Position, Position]]


class PrintedBoard(Printed):
    height: Length
    margin: float = Field(50.0, ge=0)


class ScreenSettings(Section):
    dictionary: str = "DICT_4X4_50"
    page_markers: bool = True
    screen: Printed | None = None
    boards: dict[str, PrintedBoard] = {}
    stage_width: float | None = Field(default=None, ge=SHORTEST_SIDE, lt=1e5)
    corners: dict[str, tuple[Point, Point, Point]] = {}


def dictionary_name(typed: str) -> str:
    """OpenCV's spelling of a dictionary that is named in any letter case."""
    names = {name.lower(): name for name in DICTIONARIES}
    for spelling in (typed.strip().lower(), f"dict_{typed.strip().lower()}"):
        if spelling in names:
            return names[spelling]
    raise InputError(
        f"There is no dictionary '{typed}'. Use DICT_4X4_50 or another from 4X4 to 7X7 with 50, "
        f"100, 250 or 1000 markers, or one of: {', '.join(list(DICTIONARIES)[16:])}."
    )


def marker_id(typed: str, dictionary: str) -> int:
    count = DICTIONARIES[dictionary]
    if not (typed.isdecimal() and len(typed) < 10 and int(typed) < count):
        raise InputError(
            f"{dictionary} has no marker '{typed}'. "
            f"Use an id from 0 to {count - 1}, or a larger dictionary."
        )
    return int(typed)


def overlapping(marker: Marker, others: list[Marker]) -> Marker | None:
    for other in others:
        apart = max(abs(marker.x - other.x), abs(marker.y - other.y))
        if apart < (marker.side + other.side) / 2:
            return other
    return None


def load_layout(lab: Path) -> Layout:
    """The page's own markers if the lab has no screen.yaml. Raises `InputError`."""
    path = lab / FILE
    if not path.exists():
        return layout_from({})
    with settings_in(path, ScreenSettings) as settings:
        return layout_from(settings)


def layout_from(data: object) -> Layout:
    """From the content of a screen.yaml. Raises `MistakeError`."""
    settings = validate(ScreenSettings, data)
    with at("dictionary"):
        dictionary = dictionary_name(settings.dictionary)
    drawn = PAGE_MARKERS if settings.page_markers else ()
    owners = {marker.id: "the page" for marker in drawn}

    def read(printed: Printed, place: Place, scale: float, markers: list[Marker]) -> list[Marker]:
        for key, (x, y) in printed.markers.items():
            here = (*place, "markers", key)
            with at(*here):
                number = marker_id(key, dictionary)
            if number in owners:
                raise MistakeError(here, f"This id is used by {owners[number]}. Choose another.")
            owners[number] = f"'{place[-1]}'"
            marker = Marker(number, x * scale, y * scale, printed.marker_size * scale)
            if other := overlapping(marker, markers):
                cure = "Give its centre and marker_size in millimetres."
                raise MistakeError(here, f"This marker overlaps marker {other.id}. {cure}")
            markers.append(marker)
        return markers

    markers = list(drawn)
    if settings.screen:
        read(settings.screen, ("screen",), STAGE[0] / settings.screen.width, markers)
    if len(markers) < FEWEST_ON_SCREEN:
        raise MistakeError(
            ("screen", "markers") if settings.screen else ("page_markers",),
            f"The screen needs {FEWEST_ON_SCREEN} markers or more, and 8 are better. "
            "List printed ones under 'screen', or set page_markers to true.",
        )
    boards = {}
    for name, board in settings.boards.items():
        if name not in BOARDS:
            raise MistakeError(("boards", name), f"There is no such board. {suggest(name, BOARDS)}")
        around = tuple(read(board, ("boards", name), 1.0, []))
        if len(around) < FEWEST_ON_BOARD:
            raise MistakeError(
                ("boards", name, "markers"),
                f"A board needs {FEWEST_ON_BOARD} markers or more. Put one at each corner.",
            )
        size = board.width, board.height
        boards[name] = Surface(*size, around, FEWEST_ON_BOARD, board.margin, metres=0.001)
    corners = dict(_corners(name, three) for name, three in settings.corners.items())
    screen = Surface(*STAGE, tuple(markers), metres=_stage_width(settings) / 1000 / STAGE[0])
    return Layout(dictionary, screen, drawn, boards, corners)


def _corners(name: str, three: Corners) -> tuple[str, Corners]:
    place, names = ("corners", name), ("screen", *BOARDS)
    if name not in names:
        raise MistakeError(place, f"There is no such surface. {suggest(name, names)}")
    right, down = sides = np.subtract(three[1:], three[0])
    lengths = np.linalg.norm(sides, axis=1)
    if lengths.min() < SHORTEST_SIDE:
        raise MistakeError(place, "Two corners are at the same place. Write millimetres.")
    if abs(right @ down) > np.sin(np.radians(CROOKED_DEGREES)) * lengths.prod():
        raise MistakeError(
            place, "These make no right angle. Write top left, top right and bottom left."
        )
    if name == "screen" and lengths[0] < lengths[1]:
        raise MistakeError(place, "The stage is wider than high. Write top right second.")
    return name.removeprefix("screen"), tuple(tuple(x / 1000 for x in point) for point in three)


def _stage_width(settings: ScreenSettings) -> float:
    """In millimetres, or 0 if no key gives it."""
    corners = settings.corners.get("screen")
    given = {
        ("screen", "width"): settings.screen.width if settings.screen else None,
        ("stage_width",): settings.stage_width,
        ("corners", "screen"): dist(*corners[:2]) if corners else None,
    }
    first = next(filter(None, given.values()), 0.0)
    for place, width in given.items():
        if width and abs(width - first) > WIDTH_TOLERANCE * first:
            raise MistakeError(
                place,
                f"Here the stage is {width:.0f} mm wide, but {first:.0f} mm by another key. "
                "Measure it without the page's markers.",
            )
    return first
