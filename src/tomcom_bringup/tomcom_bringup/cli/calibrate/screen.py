"""`tomcom calibrate screen`: register one picture by its markers, and place a point of it."""

from argparse import ArgumentParser, Namespace
from math import isfinite, isnan
from pathlib import Path

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import lab
from tomcom_hw.screen.layout import FEWEST_ON_SCREEN, dictionary_name, load_layout
from tomcom_hw.screen.marker_table import read_markers
from tomcom_ros.core.errors import InputError
from tomcom_ros.install.extras import require


def add_screen(parser: ArgumentParser) -> None:
    lab(parser)
    add = parser.add_argument
    add("--image", type=Path, required=True, metavar="IMG", help="a picture of the markers")
    add("--markers", type=Path, required=True, metavar="CSV", help="id,x,y of centres, y down")
    add("--marker-size", type=float, required=True, metavar="S", help="side, in the CSV's unit")
    add("--dictionary", help="such as DICT_4X4_250 (default: the lab's)")
    add("--point", type=float, nargs=2, metavar=("X", "Y"), help="a pixel (default: the middle)")


def do_screen(options: Namespace) -> Result:
    require("gaze", "cv2")
    from tomcom_hw.screen.fit import NoFitError
    from tomcom_hw.screen.picture import detect_markers, likely_dictionary, read_pictures
    from tomcom_hw.screen.still import Still

    if not 0 < options.marker_size < 1e9:
        raise InputError("--marker-size: give the side of a marker's black square, above 0.")
    if options.point and not all(map(isfinite, options.point)):
        raise InputError("--point: give two finite numbers, in pixels from the top left.")
    dictionary = dictionary_name(options.dictionary or load_layout(options.lab).dictionary)
    markers = read_markers(options.markers, options.marker_size, dictionary)
    pictures = read_pictures(options.image)
    seen, appearance = detect_markers(pictures, markers, dictionary)
    height, width = pictures[0].shape
    pixel = options.point or [(width - 1) / 2, (height - 1) / 2]
    try:
        still = Still(markers, seen, (width, height))
        fit, (x, y) = still.fit, still.place(pixel)
    except NoFitError as error:
        if len(seen) < FEWEST_ON_SCREEN and (other := likely_dictionary(pictures, markers)):
            raise InputError(
                f"{options.image}: {error}. Its markers seem to be of {other}, not {dictionary}. "
                f"Add --dictionary {other}."
            ) from None
        raise InputError(
            f"{options.image}: {error}. Check that the picture is sharp, that its markers are "
            f"of {dictionary}, and that {options.markers} has their centres, with y down and in "
            "the unit of --marker-size."
        ) from None
    if isnan(x):
        raise InputError("--point: this pixel misses the markers' plane. Choose one nearer them.")
    misplaced = sorted(set(seen) - set(fit.ids))
    say(f"Pixel ({pixel[0]:g}, {pixel[1]:g}) lies at ({x:.3f}, {y:.3f}).")
    say(f"{len(fit.ids)} of {len(markers)} markers fit, with a residual of {fit.residual:.3g}.")
    if altered := [name for name, holds in appearance._asdict().items() if holds]:
        say(f"The picture is {' and '.join(altered)}. That was allowed for.")
    if still.undistorted:
        say("The lens bends the picture. That was estimated from the markers, and undone.")
    if misplaced:
        say(f"Left out, as they do not lie where the CSV says: {str(misplaced)[1:-1]}.")
    return {
        "point": [x, y],
        "ids": sorted(seen),
        "residual": fit.residual,
        "misplaced": misplaced,
        "undistorted": still.undistorted,
        **appearance._asdict(),
    }
