from tomcom_ros.files.parameter_files import read_parameter_file
from write_parameters import ROOT, texts


def test_the_manual_and_the_example_files_match_the_definitions():
    for path, text in texts().items():
        assert path.read_text("utf-8") == text, "Run .venv/bin/python scripts/write_parameters.py"


def test_the_example_file_overrides_nothing():
    assert read_parameter_file(ROOT / "config/parameters.yaml") == {}
