"""A small stored file of each kind that users write, and the way in which tomcom reads it."""

from dataclasses import replace
from pathlib import Path

from tomcom_hw.buttons import settings as buttons
from tomcom_hw.gaze import settings as gaze
from tomcom_hw.robot.settings import read_robot
from tomcom_hw.screen.layout import load_layout
from tomcom_hw.screen.marker_table import read_markers
from tomcom_inference.action_states.model import parse_model
from tomcom_planner.policies.learning.features import FEATURES
from tomcom_planner.policies.learning.table_file import parse_table
from tomcom_planner.policies.parameter_checks import check_parameter
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_ros.files.text import read_text
from tomcom_study.analysis.evaluation.label_file import LabelFile
from tomcom_study.recording.action_log import read_action_log
from tomcom_study.session.protocol.study import load_study
from tomcom_tasks import load_task

STORED = Path(__file__).with_name("format_1")

READERS = {
    "task.yaml": load_task,
    "kitchen.yaml": load_task,
    "grid.yaml": load_task,
    "buttons.yaml": load_task,
    "tiger.pomdp": load_task,
    "study.yaml": load_study,
    "parameters.yaml": lambda path: read_parameter_file(path, check_parameter),
    "offer_model.yaml": lambda path: parse_model(read_text(path), str(path)),
    "learned.yaml": lambda path: parse_table(read_text(path), str(path), FEATURES),
    "lab/buttons.yaml": lambda path: buttons.load(path.parent),
    "lab/gaze.yaml": lambda path: gaze.load_settings(path.parent),
    "lab/robot.yaml": lambda path: read_robot(path.parent),
    "lab/screen.yaml": lambda path: load_layout(path.parent),
    "actions.csv": lambda path: list(read_action_log(path, load_task(STORED / "task.yaml"), 0)),
    "markers.csv": lambda path: read_markers(path, 50, "DICT_4X4_50"),
    "labels.csv": lambda path: {
        step: replace(row, place="") for step, row in LabelFile(path).entries("ab").items()
    },
}


def stored_text(name):
    return (STORED / name).read_text(encoding="utf-8")


def read_as(name, data, folder):
    """Read these bytes, or this text, as the file of that name."""
    (folder / "lab").mkdir(exist_ok=True)
    (folder / "task.yaml").write_bytes((STORED / "task.yaml").read_bytes())
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return READERS[name](folder / name)
