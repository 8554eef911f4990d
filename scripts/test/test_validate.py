import re

from validate import FOLDERS, PICTURES, ROOT, arguments, main, validate

WITH_DATA = """
import pathlib, sys
(folder,) = sys.argv[1:]  # with --out, there would be no verdict
pathlib.Path(folder, "read").touch()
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
    assert (tmp_path / "data/food_trucks/read").exists()


def test_a_picture_keeps_its_name(tmp_path):
    assert arguments("blind_spot", "", tmp_path) == ["--out", str(tmp_path / "blind_spot.png")]


def test_the_tables_name_the_checks_that_take_data_or_write_a_file():
    sources = {path.stem: path.read_text() for path in ROOT.glob("validation/*.py")}

    def having(pattern):
        return {name for name, source in sources.items() if re.search(pattern, source)}

    assert having(r'add_argument\(\s*"\w') == FOLDERS.keys()
    assert having(r'add_argument\(\s*"--out"') - FOLDERS.keys() == PICTURES


def test_a_misspelt_check_is_refused(capsys):
    assert main(["closed_lop"]) == 2
    assert "closed_loop" in capsys.readouterr().err
