import sys
from pathlib import Path

import pytest

from tomcom_hw.screen import doctor
from tomcom_hw.screen.layout import DICTIONARIES, PAGE_MARKERS, Marker, load_layout
from tomcom_hw.screen.marker_table import read_markers
from tomcom_ros.core.errors import InputError
from tomcom_ros.install.extras import how_to_install

EXAMPLE = Path(__file__).resolve().parents[3] / "config" / "lab"
BOARD = "boards:\n  {}:\n    width: 200\n    height: 200\n    marker_size: 60\n    markers: {}\n"
PRINTED = "page_markers: no\nscreen:\n  width: 800\n  marker_size: 50\n  markers: {}\n"


def layout_of(lab, text):
    (lab / "screen.yaml").write_text(text)
    return load_layout(lab)


def test_a_lab_without_settings_has_the_markers_of_the_page(tmp_path):
    layout = load_layout(tmp_path)
    assert layout.screen.markers == layout.drawn == PAGE_MARKERS
    assert layout == layout_of(tmp_path, "# nothing yet\n")
    assert list(load_layout(EXAMPLE).boards) == ["robot", "shared"]


def test_printed_markers_go_from_millimetres_to_the_pixels_of_the_stage(tmp_path):
    text = PRINTED.format("{0: [-40, 0], 1: [840, 0], 500: [400, 500]}")
    layout = layout_of(tmp_path, text + "dictionary: apriltag_36H11")
    assert (layout.dictionary, layout.drawn) == ("DICT_APRILTAG_36h11", ())
    assert layout.screen.markers[2] == Marker(500, 800, 1000, 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dictionary: DICT_9X9", r"line 1 \(dictionary\).*Use DICT_4X4_50"),
        ("page_marker: no", "Did you mean 'page_markers'"),
        ("page_markers: no", "line 1.*needs 3 markers"),
        ("[1]", "key: value"),
        (BOARD.format("robt", "{}"), "line 2.*Did you mean 'robot'"),
        (BOARD.format("robot", "{20: [0, 0]}"), "line 6.*needs 2 markers"),
        (BOARD.format("robot", "{3: [0, 0]}"), "line 6.*used by the page"),
        (BOARD.format("robot", "{50: [0, 0]}"), "from 0 to 49"),
        (BOARD.format("robot", "{20: [0, 0], 020: [99, 0]}"), "used by 'robot'"),
        (BOARD.format("robot", "{20: [0]}"), "too short"),
        (BOARD.format("robot", "{20: [0, 0], 21: [0.2, 0]}"), "overlaps marker 20.*millimetres"),
    ],
)
def test_a_mistake_in_the_settings_names_its_line_and_cure(tmp_path, text, message):
    with pytest.raises(InputError, match=f"screen.yaml.*{message}"):
        layout_of(tmp_path, text)


@pytest.mark.parametrize(
    "data",
    [
        b"id,x,y\n1,-2.5,0\n2,10,0\n3,10,12.125\n",
        "Poster\r\n\r\nY;Note;ID;X\r\n0;;1;\u22122,5\r\n;;;\r\n0;;2,0;10\r\n12,125;;3;10".encode(
            "utf-16"
        ),
        b"\xef\xbb\xbf Id \tx\ty\n1.0\t-2.5\t0\n2\t1e1\t0\n03\t10\t12.125\n\n",
    ],
)
def test_a_marker_table_reads_alike_however_it_was_saved(tmp_path, data):
    (tmp_path / "m.csv").write_bytes(data)
    markers = read_markers(tmp_path / "m.csv", 4, "DICT_4X4_50")
    assert markers == [Marker(1, -2.5, 0, 4), Marker(2, 10, 0, 4), Marker(3, 10, 12.125, 4)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("", "3 markers or more"),
        ("1,50,50", "stands twice"),
        ("3,1,1", "overlaps marker 1"),
        ("50,50,50", "from 0 to 49"),
        ("3.5,50,50", "no marker '3.5'"),
        ("3,nan,50", "no position"),
        ("3,50", "y is missing"),
        ('3,"1,200",50', "Write 1200 or 1.200"),
        ('3,"1,200","1,250.5"', "Write 1200 or 1.200"),
    ],
)
def test_a_mistake_in_a_marker_table_names_its_line(tmp_path, row, message):
    (tmp_path / "m.csv").write_text(f"id,x,y\n1,0,0\n2,10,0\n{row}")
    with pytest.raises(InputError, match=f"m.csv, line 4: .*{message}"):
        read_markers(tmp_path / "m.csv", 4, "DICT_4X4_50")


def test_the_dictionaries_are_those_of_opencv():
    aruco = pytest.importorskip("cv2", reason="needs OpenCV").aruco
    books = {name: aruco.getPredefinedDictionary(getattr(aruco, name)) for name in DICTIONARIES}
    assert {name: len(book.bytesList) for name, book in books.items()} == DICTIONARIES


def test_the_doctor_passes_the_example_and_has_a_cure_for_each_fault(tmp_path, monkeypatch):
    pytest.importorskip("cv2", reason="needs OpenCV")
    assert [finding.cure for finding in doctor.check(EXAMPLE)] == ["", ""]
    layout_of(tmp_path, PRINTED.format("{0: [-40, 0], 1: [-40, 70], 2: [-40, 140]}"))
    assert "Spread them" in doctor.check(tmp_path)[1].cure
    (tmp_path / "screen.yaml").write_text("dictionary: x")
    monkeypatch.setitem(sys.modules, "cv2", None)
    opencv, markers = doctor.check(tmp_path)
    assert opencv.cure.endswith(how_to_install("gaze"))
    assert "line 1" in markers.cure
