import re

from validate import FOLDERS, ROOT, SUFFIXES, arguments, main, validate

WITH_DATA = """
import argparse, pathlib
parser = argparse.ArgumentParser()
parser.add_argument("folder")
parser.add_argument("--out")
given = parser.parse_args()
pathlib.Path(given.out).write_text(given.folder)
"""


def test_each_check_gets_its_data_and_a_failure_hides_no_other(tmp_path):
    scripts = {"broken": "exit(1)", "plain": "", "food_trucks": WITH_DATA, "pomdp_files": WITH_DATA}
    for name, text in scripts.items():
        (tmp_path / f"{name}.py").write_text(text)
    (tmp_path / "data/food_trucks").mkdir(parents=True)
    checks = [tmp_path / f"{name}.py" for name in scripts]
    verdicts = validate(checks, str(tmp_path / "data"), tmp_path / "build")
    assert [each.split(":")[0] for each in verdicts.values()] == [
        *("FAILED", "passed", "passed", "skipped")
    ]
    assert (tmp_path / "build/food_trucks.csv").read_text() == str(tmp_path / "data/food_trucks")


def test_a_picture_keeps_its_name(tmp_path):
    assert arguments("blind_spot", "", tmp_path) == ["--out", str(tmp_path / "blind_spot.png")]


def test_the_tables_name_the_checks_that_take_data_or_write_a_file():
    sources = {path.stem: path.read_text() for path in ROOT.glob("validation/*.py")}

    def having(pattern):
        return {name for name, source in sources.items() if re.search(pattern, source)}

    assert having(r'add_argument\(\s*"\w') == FOLDERS.keys()
    assert having(r'add_argument\(\s*"--out"') == SUFFIXES.keys()


def test_a_misspelt_check_is_refused(capsys):
    assert main(["closed_lop"]) == 2
    assert "closed_loop" in capsys.readouterr().err
