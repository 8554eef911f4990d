"""Each kind of file, saved with each habit, reads like the clean one or names the ambiguity."""

import re
from unicodedata import normalize

import pytest
from command_line import tomcom
from users_files import READERS, STORED, read_as, stored_text

from tomcom_ros.core.errors import InputError
from tomcom_study.session.protocol.study import Study
from tomcom_tasks import Task

OWN_WORDS = re.compile(
    r"\b(format|name|family|values|prior|when|cases|about|stack|storage|cell|policy|lapse|seconds"
    r"|model|speed|width|identity|silent|accepted|discount|states|turn_cost|score(?=: P))(?=:)"
    r"|(?<=[a-z]: )(kitchen|grid|buttons|human|flash|compass|bank|particle|published|neon|none"
    r"|yes_no|threshold(?=,)|cost$)|(?<=  pot: {)text|uniform",
    re.MULTILINE,
)

ANY_FILE = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n \n{text}\n\n",
    "no last line end": str.rstrip,
    "decomposed accents": lambda text: normalize("NFD", text),
}
KEYED = {
    "a title": lambda text: f"# Séance 3\n\n{text}",
    "capitals": lambda text: OWN_WORDS.sub(lambda word: word[0].upper(), text),
    "no-break spaces": lambda text: text.replace(": ", ":\u00a0"),
}
TABLE = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "title rows": lambda text: f'Séance 3,,\n"Lab; room 2"\n,,\n{text}',
    "blank rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "header in capitals": lambda text: re.sub(".+", lambda line: line[0].upper(), text, count=1),
    "quotes": lambda text: re.sub("[^,\n]+", r'"\g<0>"', text),
    "spaces": lambda text: text.replace(",", " , "),
    "another column": lambda text: re.sub("(?m)^(?=.)", "note,", text),
    "remarks without a heading": lambda text: text.replace("\n", ",ok\n").replace(",ok", ",", 1),
    "grouped digits": lambda text: text.replace("1250.", "1'250."),
}
HABITS = ANY_FILE | KEYED | TABLE


def meaning(read):
    """All that was read, without the text that it was read from."""
    if isinstance(read, Study):
        return read.form, read.settled, [meaning(read.task_of(name)) for name in read.settled]
    if isinstance(read, Task):
        names = read.__dataclass_fields__.keys() - {"text", "solve", "pomdp"}
        return type(read), {name: repr(getattr(read, name)) for name in names}
    return repr(read)


@pytest.mark.parametrize("name", READERS)
def test_a_file_reads_alike_however_it_was_saved(name, tmp_path):
    clean = meaning(READERS[name](STORED / name))
    for habit in ANY_FILE | (TABLE if name.endswith(".csv") else KEYED):
        assert meaning(read_as(name, HABITS[habit](stored_text(name)), tmp_path)) == clean, habit


@pytest.mark.parametrize("spell", [str.lower, str.upper])
@pytest.mark.parametrize("name", [name for name in READERS if not name.endswith(".csv")])
def test_a_key_that_stands_twice_is_named(name, spell, tmp_path):
    text = stored_text(name)
    key, value = re.search(r"(?m)^(\w+)(: .*\n)", text).groups()
    with pytest.raises(InputError, match=rf"{name}, line {text.count(chr(10)) + 1}\b.*Remove one"):
        read_as(name, text + spell(key) + value, tmp_path)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "task.yaml",
            "drift: 1e-3",
            "drift: 0, Drift: 1",
            r"10 \(.*Drift\): This key stands twice",
        ),
        ("task.yaml", "lapse: 0.1", "lapse: 0, LAPSE: 1", "stands twice"),
        ("task.yaml", "start: shut", "start: Shut", r"12.*'shut'\? Letter case matters"),
        ("task.yaml", "turn_cost: 2", "turn_cost: 2,5", "7.*decimal point.*not '2,5'"),
        ("task.yaml", "yes: 0.75", "yes: 0,75", "10.*quote what holds a comma"),
        ("task.yaml", "format: 1", "My task\nformat: 1", "2.*begin a title or a remark with '#'"),
        ("study.yaml", "participants: 4", "participants: 1e3", "4.*whole number in plain digits"),
        ("study.yaml", "hint_cost: 2", "filter: bnak", r"6 \(parameters > filter\).*'bank'"),
        ("parameters.yaml", "legible: no", "Lapse: 0", "6.*stands twice"),
        ("parameters.yaml", "particle", "partcle", "1.*Did you mean 'particle'"),
        ("parameters.yaml", "leaf: published", "policy: nne", "2.*Did you mean 'none'"),
        ("parameters.yaml", "leaf: published", "offer_model: task.yaml", r"2.*task\.yaml, line 2"),
        ("lab/screen.yaml", "[400, 550]", "[400,5, 550]", "7.*2 items here.*decimal point"),
        ("tiger.pomdp", "0.8 0.2", "0,8 0,2", "10: '0,8' is no number"),
        ("actions.csv", "actor,", "actor,Time,", "1: 'time' stands twice"),
        ("actions.csv", "1250.75", '"1,250"', "4: '1,250' can be read in two ways"),
        ("markers.csv", "1250.5,0\n3,0,700.25", '1.250,0\n3,0,"7,5"', "3: '1.250' can be read"),
        ("markers.csv", "y\n1,0,0", "y,\n1,0,5,0", "2: a number stands in a column without a name"),
        ("labels.csv", ",clé", ',"clé', '3: a " is never closed'),
    ],
)
def test_what_is_in_doubt_is_named_with_its_line(name, old, new, message, tmp_path):
    assert old in stored_text(name)
    with pytest.raises(InputError, match=f"{name}, line .*{message}"):
        read_as(name, stored_text(name).replace(old, new), tmp_path)


def test_times_with_three_places_after_a_comma_are_seconds(tmp_path):
    text = "time;actor;action\n1,250;human;ÉCOUTER\n2,750;Robot;Flip\n"
    assert [step.stamp / 1e9 for step in read_as("actions.csv", text, tmp_path)] == [0, 1.5]


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC"), ("NFD", "NFD")])
def test_a_named_file_is_found_however_its_accents_are_spelt(typed, stored, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / normalize(stored, "lab/tâche.yaml")).write_bytes(stored_text("task.yaml").encode())
    text = stored_text("study.yaml").replace("task.yaml", normalize(typed, "lab\\tâche.yaml"))
    assert read_as("study.yaml", text, tmp_path).task.name == "Café"


@pytest.mark.parametrize("name", READERS)
def test_a_spreadsheet_s_own_format_is_refused(name, tmp_path):
    with pytest.raises(InputError, match=f"{name}: this is not plain text.*CSV"):
        read_as(name, b"PK\x03\x04\x14\x00\x00\x00\x08\x00[Content_Types].xml\n", tmp_path)


@pytest.mark.parametrize("key", ["offer_model", "learned_table"])
def test_a_mistake_in_a_file_that_a_setting_names_gives_its_path(key, tmp_path):
    (path := tmp_path / "mine.yaml").write_text("format: 1\nrows: 3\n")
    finished = tomcom("task", "check", "blind_spot", "--set", f"{key}={path}")
    assert finished.returncode == 2
    assert f"{path}, line" in finished.stderr
