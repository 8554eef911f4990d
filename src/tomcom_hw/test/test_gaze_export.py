"""A Pupil export, played in place of a device."""

import csv

import pytest
from gaze_rig import Listener, write_lab

from tomcom_bringup.runtime.graph import Graph
from tomcom_hw.gaze.best_eye import BestEye
from tomcom_hw.gaze.doctor import check
from tomcom_hw.gaze.export import Export
from tomcom_hw.gaze.feed import Feed
from tomcom_hw.gaze.node import GazeNode
from tomcom_hw.gaze.settings import GazeSettings
from tomcom_ros.core.errors import InputError

HEADER = "timestamp [ns],gaze x [px],gaze y [px],worn\n"
START = 1_700_000_000_000_000_000
STEP = 10**7


@pytest.fixture
def tiny(tmp_path):
    """x counts the samples. 10 to 19 are a blink, 25 has the glasses off, 27 has no numbers."""
    rows = [f"{START + i * STEP},{i if i != 27 else ''},7,{int(i != 25)}\n" for i in range(30)]
    (tmp_path / "gaze.csv").write_text("\ufeff" + HEADER + "".join(rows))
    blink = f"{START + 10 * STEP},{START + 20 * STEP}"
    (tmp_path / "blinks.csv").write_text(f"start timestamp [ns],end timestamp [ns]\n{blink}\n")
    return tmp_path


def test_a_tiny_export_plays_with_its_own_timing(tiny):
    expected = [None if 10 <= i < 20 or i in (25, 27) else i for i in range(30)]
    with Graph() as graph:
        live = Listener(graph)
        graph.add(GazeNode(write_lab(tiny, {"model": "export", "folder": ".", "repeat": True})))
        live.wait(lambda: [s.x if s.known else None for s in live.camera[-30:]] == expected)
        assert live.camera[-1].stamp - live.camera[-30].stamp == 29 * STEP
        assert not any(sample.known for sample in live.screen)


def test_the_end_of_an_export_is_said(tiny):
    with Graph() as graph:
        live = Listener(graph)
        graph.add(GazeNode(write_lab(tiny, {"model": "export", "folder": str(tiny)})))
        live.hears("the export has ended")
        live.loses(live.screen)
    assert not check(tiny)[0].cure


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "No such file"),
        (HEADER, "no samples"),
        ("time,x,y\n1,2,3\n", r"line 1: the column 'timestamp \[ns\]' is missing"),
        (HEADER + "1.7E+18,1,2,1\n", "line 2: a number cannot be read"),
        (HEADER + "17,1\n", "line 2: a number cannot be read"),
    ],
)
def test_a_bad_export_is_refused_at_the_start(tmp_path, text, words):
    if text is not None:
        (tmp_path / "gaze.csv").write_text(text)
    lab = write_lab(tmp_path, {"model": "export", "folder": "."})
    with Graph(), pytest.raises(InputError, match=words):
        GazeNode(lab)
    assert "gaze.csv" in check(lab)[0].cure


def played(folder):
    """Each sample's milliseconds, and its pixel if it is known."""
    heard, now = [], 0
    feed = Feed(lambda: now, heard.append)
    feed.use(BestEye())
    for sample in Export(GazeSettings(model="export", folder=folder)):
        now = sample.stamp
        feed.gaze(sample)
    feed.use(BestEye())
    return [
        (round((s.stamp - heard[0].stamp) / 1e6), (s.x, s.y) if s.known else None) for s in heard
    ]


NEON = "timestamp [ns],gaze x [px],gaze y [px]"
STAMPS = [START + 123 + i * STEP for i in range(3)]
# Three samples at (640, 180), the second of them in a blink.
EXPORTS = {
    "Neon Player, without worn or blinks.csv": {
        "gaze.csv": f"{NEON},blink id\n{STAMPS[0]},640,180,\n{STAMPS[1]},640,180,1\n"
        f"{STAMPS[2]},640,180,\n",
    },
    "Cloud's whole download, with empty blinks": {
        "pilot-1a2b/gaze.csv": f"{NEON},worn,blink id\n{STAMPS[0]},640,180,1.0,\n"
        f"{STAMPS[1]},640,180,1.0,7.0\n{STAMPS[2]},640,180,True,\n",
        "pilot-1a2b/blinks.csv": "\n",
    },
    "through pandas and a German spreadsheet": {
        "gaze.csv": f"{NEON},blink id\r\n".replace(",", ";")
        + "".join(f"{t:.15e};640,0;180;{i % 2 or ''}\r\n" for i, t in enumerate(STAMPS))
        + ";;;\r\n",
    },
    "Neon Player 4": {
        "neon_player/exports/000/gaze_positions.csv": "timestamp [s],gaze x [px],gaze y [px]\n"
        "1.0,640,180\n1.01,640,180\n1.02,640,180\n",
        "neon_player/exports/000/blinks.csv": "id,start_timestamp,end_timestamp\n1,1.005,1.015\n",
    },
    "Pupil Player, with a poor eye between the good one's samples": {
        "exports/000/gaze_positions.csv": "gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n"
        "5.0,0.9,0.5,0.75\n5.005,0.2,0.9,0.9\n5.01,0.9,0.5,0.75\n5.02,0.9,0.5,0.75\n",
        "exports/000/blinks.csv": "id,start_timestamp,end_timestamp\n1,5.008,5.012\n",
    },
    "an older Pupil Player, with eyes that were lost for a minute": {
        "gaze_positions.csv": "world_timestamp,confidence,norm_pos_x,norm_pos_y\n"
        "5.0,0.9,0.5,0.75\n5.01,0.9,0.5,0.75\n5.02,0.9,0.5,0.75\n",
        "blinks.csv": "id,start_timestamp,end_timestamp,base_data\n1,5.008,5.012,\n"
        f"2,6.0,66.0,{'6.123456789012 ' * 24_000}\n",
    },
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("program", EXPORTS)
def test_each_program_s_export_plays(tmp_path, program):
    folder = write_files(tmp_path, EXPORTS[program])
    assert played(folder) == [(0, (640, 180)), (10, None), (20, (640, 180))]
    assert not check(write_lab(folder, {"model": "export", "folder": "."}))[0].cure


def test_a_core_s_export_is_scaled_by_the_lens_and_may_start_before_time_zero(tmp_path):
    text = "gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n-2.5,0.9,0.5,0.75\n-2.4,0.5,0,0\n"
    lens = {"size": (1920, 1080), "matrix": [(1, 0, 0), (0, 1, 0), (0, 0, 1)], "distortion": []}
    settings = GazeSettings(model="export", folder=tmp_path, lens=lens)
    write_files(tmp_path, {"gaze_positions.csv": text})
    assert [sample[:5] for sample in Export(settings)] == [
        (-2_500_000_000, 960, 270, 0.9, ""),
        (-2_400_000_000, 0, 1080, 0.5, "low confidence"),
    ]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["gaze.pldata"], "has not been exported"),
        (["exports/000/gaze_positions.csv", "exports/001/gaze_positions.csv"], "2 exports.*001"),
    ],
)
def test_a_folder_without_just_one_export_is_told_what_it_holds(tmp_path, names, words):
    with pytest.raises(InputError, match=words):
        played(write_files(tmp_path, dict.fromkeys(names, "")))


@pytest.fixture
def real(shared_data):
    folder = shared_data / "markers/invisible_gaze"
    with (folder / "gaze.csv").open() as file:
        return folder, list(csv.DictReader(file))


def test_exactly_the_blinks_of_the_real_invisible_are_unknown(real):
    folder, rows = real
    heard = []
    feed = Feed(lambda: sample.stamp, heard.append)
    for sample in Export(GazeSettings(model="export", folder=folder)):
        feed.gaze(sample)
    assert len(heard) == 3385
    assert [not sample.known for sample in heard] == [bool(row["blink id"]) for row in rows]
    assert {row["worn"] for row in rows} == {"1.0"}


def test_the_real_invisible_replays_through_the_node(real, tmp_path):
    folder, rows = real
    last = max(i for i, row in enumerate(rows) if row["blink id"])
    stretch = rows[last - 150 : last + 20]
    expected = [None if row["blink id"] else float(row["gaze x [px]"]) for row in stretch]
    with Graph() as graph:
        live = Listener(graph)
        settings = {"model": "export", "folder": str(folder), "repeat": True}
        graph.add(GazeNode(write_lab(tmp_path, settings)))

        def latest():
            return [s.x if s.known else None for s in live.camera[-len(stretch) :]]

        live.wait(lambda: latest() == expected)
    assert expected.count(None) > 100
