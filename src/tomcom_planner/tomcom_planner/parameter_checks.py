"""Parameters that name a plug-in or a file, checked while it is still known where they stood."""

from pathlib import Path

from tomcom_inference.action_states.model import parse_model
from tomcom_inference.filters import FILTERS
from tomcom_planner.assistant import POLICIES
from tomcom_planner.learning.features import FEATURES
from tomcom_planner.learning.table_file import parse_table
from tomcom_ros import plugins
from tomcom_ros.parameters import Parameters, names_file
from tomcom_ros.text import named_path


def check_parameter(key: str, value: object, folder: Path = Path()) -> None:
    """Raises `InputError` for all that `Parameters.changed` refuses, and for what it cannot see."""
    changed = Parameters().changed({key: value}, folder)
    source = str(named_path(folder, str(value))) if names_file(key, value) else key
    if key == "filter":
        plugins.find(key, changed.filter, FILTERS)
    elif key == "policy":
        plugins.find(key, changed.policy, POLICIES)
    elif changed.offer_model:
        parse_model(changed.offer_model, source)
    elif changed.learned_table:
        parse_table(changed.learned_table, source, FEATURES)
