"""Checks a parameter that names a plug-in or a file, while an error can still name its place."""

from pathlib import Path

from tomcom_inference.action_states.model import parse_model
from tomcom_inference.filters import FILTERS
from tomcom_planner.planner import POLICIES
from tomcom_planner.policies.learning.features import FEATURES
from tomcom_planner.policies.learning.table_file import parse_table
from tomcom_ros.core.parameters import Parameters, names_file
from tomcom_ros.files.text import named_path
from tomcom_ros.plugins.registry import find_plugin


def check_parameter(key: str, value: object, folder: Path = Path()) -> None:
    """Raises `InputError` as `Parameters.changed` does, and for a bad plug-in name or file."""
    changed = Parameters().changed({key: value}, folder)
    source = str(named_path(folder, str(value))) if names_file(key, value) else key
    if key == "filter":
        find_plugin(key, changed.filter, FILTERS)
    elif key == "policy":
        find_plugin(key, changed.policy, POLICIES)
    elif changed.offer_model:
        parse_model(changed.offer_model, source)
    elif changed.learned_table:
        parse_table(changed.learned_table, source, FEATURES)
