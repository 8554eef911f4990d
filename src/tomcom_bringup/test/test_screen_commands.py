"""`tomcom calibrate markers` and `tomcom calibrate screen`."""

import json
import shutil

import numpy as np
import pytest
import yaml
from PIL import ExifTags, Image

cv2 = pytest.importorskip("cv2", reason="needs OpenCV")

from tomcom_bringup.cli import main  # noqa: E402
from tomcom_hw.screen.layout import PAGE_MARKERS, layout_from, load_layout  # noqa: E402
from tomcom_hw.screen.markers import MarkerDetector, cells  # noqa: E402
from tomcom_sim.stand_ins.scene import Scene, demo_layout, demo_settings, neon_lens  # noqa: E402


@pytest.fixture
def calibrate(tmp_path, capsys, monkeypatch):
    """Gives the result, or the message about bad input."""
    monkeypatch.chdir(tmp_path)

    def calibrate(*arguments):
        status = main(["calibrate", *map(str, arguments), "--lab", str(tmp_path), "--json"])
        out, err = capsys.readouterr()
        assert status in (0, 2)
        return err if status else json.loads(out)

    return calibrate


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    """The arguments for a picture through a lens without distortion, and its scene."""
    folder, lens = tmp_path_factory.mktemp("photo"), neon_lens()
    lens.distortion[:] = 0
    scene = Scene(layout_from({}), lens, hidden=[5])
    cv2.imwrite(str(folder / "scene.png"), scene.render(0))
    rows = [f"{m.id};{m.x + 5000};{m.y + (40 if m.id == 1 else 0)}" for m in PAGE_MARKERS]
    (folder / "markers.csv").write_text("\n".join(["ID;X;Y", *rows]))
    files = ["--image", folder / "scene.png", "--markers", folder / "markers.csv"]
    return ["screen", *files, "--marker-size", 120], scene


def test_a_point_of_a_picture_is_placed_in_the_layout(calibrate, photo):
    arguments, scene = photo
    result = calibrate(*arguments, "--point", *scene.to_camera(0, 0.25, 0.5))
    assert result["point"] == pytest.approx([5400, 450], abs=1)
    assert (result["ids"], result["misplaced"]) == ([0, 1, 2, 3, 4, 6, 7], [1])
    assert 0 < result["residual"] < 2
    assert not result["undistorted"]


def with_page_markers(folder, picture):
    cv2.imwrite(str(folder / "scene.bmp"), picture)
    rows = [f"{m.id},{m.x},{m.y}" for m in PAGE_MARKERS]
    (folder / "page.csv").write_text("\n".join(["id,x,y", *rows]))
    return "screen", "--image", "scene.bmp", "--markers", "page.csv", "--marker-size", 120


def test_a_wide_lens_is_estimated_from_the_markers(calibrate, tmp_path):
    scene = Scene(layout_from({}), neon_lens(), distance=1.0, hidden=[1, 6])
    arguments = with_page_markers(tmp_path, scene.render(0))
    result = calibrate(*arguments, "--point", *scene.to_camera(0, 0.25, 0.1))
    assert result["point"] == pytest.approx([400, 90], abs=2)
    assert (result["undistorted"], result["misplaced"]) == (True, [])


def drawn(margin=30):
    """The page's markers, black on white, and the pixel at which (400, 90) lies."""
    side = 42
    corners = {m.id: np.rint(np.array([m.x, m.y]) * side / 120).astype(int) for m in PAGE_MARKERS}
    origin = np.min(list(corners.values()), axis=0) - margin
    width, height = np.max(list(corners.values()), axis=0) - origin + side + margin
    picture = np.full((height, width), 255, np.uint8)
    for marker, (x, y) in zip(corners, np.array(list(corners.values())) - origin, strict=True):
        black = np.kron(cells("DICT_4X4_50", marker), np.ones((7, 7), bool))
        picture[y : y + side, x : x + side] = 255 * ~black
    return picture, np.array([400, 90]) * side / 120 - origin + (side - 1) / 2


def ink(picture, colour):
    """One colour throughout, and opaque only where the picture is dark."""
    return np.dstack([*[np.full_like(picture, colour)] * 3, ~picture])


EXPORTS = {
    "inverted": lambda picture: ~picture,
    "black on nothing": lambda picture: ink(picture, 0),
    "white on nothing": lambda picture: ink(picture, 255),
    "black cut out": lambda picture: ink(~picture, 255),
    "16 bits on nothing": lambda picture: ink(picture, 0).astype(np.uint16) * 257,
    "10 bits in 16": lambda picture: picture.astype(np.uint16) * 4,
    "faint": lambda picture: 250 + picture // 51,
}


@pytest.mark.parametrize("flipped", [None, 0, 1])
@pytest.mark.parametrize("export", EXPORTS)
def test_a_picture_registers_however_it_was_exported(calibrate, tmp_path, export, flipped):
    picture, pixel = drawn()
    if flipped is not None:
        picture = np.flip(picture, flipped)
        pixel[1 - flipped] = picture.shape[flipped] - 1 - pixel[1 - flipped]
    cv2.imwrite(str(tmp_path / "export.png"), EXPORTS[export](picture))
    arguments = with_page_markers(tmp_path, picture)
    result = calibrate(*arguments, "--image", "export.png", "--point", *pixel)
    assert result["point"] == pytest.approx([400, 90], abs=3)
    assert (len(result["ids"]), result["mirrored"]) == (8, flipped is not None)


@pytest.mark.parametrize("name", ["turned.png", "turned.tif"])
def test_a_transparent_picture_is_read_upright_as_a_viewer_shows_it(calibrate, tmp_path, name):
    picture, pixel = drawn()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # to be turned clockwise
    Image.fromarray(np.rot90(ink(picture, 0))).convert("LA").save(tmp_path / name, exif=exif)
    result = calibrate(*with_page_markers(tmp_path, picture), "--image", name, "--point", *pixel)
    assert result["point"] == pytest.approx([400, 90], abs=3)


def test_a_picture_may_be_cropped_to_its_markers(calibrate, tmp_path):
    picture, pixel = drawn(margin=0)
    result = calibrate(*with_page_markers(tmp_path, picture), "--point", *pixel)
    assert result["point"] == pytest.approx([400, 90], abs=3)


def test_markers_on_one_side_place_only_the_points_near_them(calibrate, photo, tmp_path):
    scene = photo[1]
    picture = scene.render(0)
    picture[:, 800:] = 0
    arguments = with_page_markers(tmp_path, picture)
    near = calibrate(*arguments, "--point", *scene.to_camera(0, 0, 0.5))
    assert near["point"] == pytest.approx([0, 450], abs=2)
    assert "one side" in calibrate(*arguments, "--point", *scene.to_camera(0, 1, 0))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("--image", "gone.png"), "gone.png: No such file"),
        (("--image", __file__), "no picture"),
        (("--image", "empty.png"), "no picture"),
        (("--markers", "empty.png"), "header is missing"),
        (("--dictionary", "DICT_6X6_250"), "0 of 8 markers are in view"),
        (("--dictionary", "DICT_5X5_50"), "Add --dictionary DICT_4X4_50"),
        (("--dictionary", "aruco"), "no dictionary 'aruco'"),
        (("--marker-size", 12), "do not lie where"),
        (("--marker-size", "nan"), "--marker-size"),
        (("--point", "inf", 0), "--point"),
        (("--point", 800, 1e6), "misses the markers' plane"),
    ],
)
def test_bad_input_is_explained(calibrate, photo, tmp_path, change, message):
    (tmp_path / "empty.png").touch()
    assert message in calibrate(*photo[0], *change)


def test_a_real_frame_places_a_marker_that_the_table_lacks(calibrate, shared_data, tmp_path):
    folder = shared_data / "markers" / "screen_scene"
    image = folder / "episode_coder_initial_2.png"
    rows = (folder / "markerPositions.csv").read_text().splitlines()
    (tmp_path / "m.csv").write_text("\n".join(row for row in rows if not row.startswith("14,")))
    centre = MarkerDetector("DICT_4X4_250", [14]).find(cv2.imread(str(image), 0))[14].mean(axis=0)
    result = calibrate(
        *("screen", "--image", image, "--markers", "m.csv", "--marker-size", 4.18945),
        *("--dictionary", "DICT_4X4_250", "--point", *centre),
    )
    assert result["point"] == pytest.approx([17.80512, 19.76892], abs=0.1)
    assert result["ids"] == [number for number in range(25) if number != 14]


def test_the_proposed_positions_are_settings_that_keep_what_the_lab_has(calibrate, tmp_path):
    assert set(calibrate("markers")["settings"]["boards"]) == {"person", "shared", "robot"}
    (tmp_path / "screen.yaml").write_text(yaml.safe_dump(demo_settings()))
    assert [m["id"] for m in calibrate("markers")["markers"]] == list(range(20, 28))
    calibrate("markers", "--screen-width", 1000, "--board", "person")
    printed = (tmp_path / "markers.html").read_text().partition("<pre>")[2].partition("</pre>")[0]
    (tmp_path / "screen.yaml").write_text(printed)
    layout = load_layout(tmp_path)
    assert (len(layout.screen.markers), len(layout.boards)) == (16, 3)
    assert layout.boards["robot"] == demo_layout().boards["robot"]
    assert "smaller --marker-size" in calibrate("markers", "--screen-width", 200)
    assert ".html" in calibrate("markers", "--out", "sheet.pdf")
    assert "another --out" in calibrate("markers", "--out", "gone/sheet.html")


def test_a_browser_lays_the_sheet_out_at_true_size(calibrate, tmp_path):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    calibrate("markers", "--board", "robot", "--marker-size", 50.8)
    with playwright.sync_playwright() as driver:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        page = driver.chromium.launch(executable_path=program, args=[offline]).new_page()
        page.emulate_media(media="print")
        page.set_content((tmp_path / "markers.html").read_text())
        picture = cv2.imdecode(np.frombuffer(page.screenshot(full_page=True), np.uint8), 0)
    found = MarkerDetector("DICT_4X4_50", range(50), thorough=True).find(picture)
    assert sorted(found) == [20, 21, 22, 23]
    for corners in found.values():
        assert corners[2] - corners[0] == pytest.approx([192, 192], abs=1)  # two inches, upright
