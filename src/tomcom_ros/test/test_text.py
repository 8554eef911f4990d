import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["°", "€5", "\N{MULTIPLICATION SIGN}", "Größe"])
def test_a_lone_sign_is_not_garbled(tmp_path, encoding, word):
    text = f"# {word}\nseed: 3\n"
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["°", "±1 µm²\n", "Þórður Šimek\n", "ÄÖÜß\n", "# coding: cp1252 é\n"]
)
def test_text_is_not_judged_by_its_looks(tmp_path, encoding, text):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize(
    "data", ["seed: 3".encode("utf-16-le"), "seed: 3".encode("utf-32"), b"\x81"]
)
def test_other_bytes_are_refused(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_text(tmp_path / "file")


@pytest.mark.parametrize("words", ["¿Qué año?", "« Cœur d'été »", "„Schön“, süß…", "Blåbær, não"])
def test_western_text_is_read_as_windows_saved_it(tmp_path, words):
    (tmp_path / "file").write_bytes(f"name: {words}\n".encode("cp1252"))
    assert read_text(tmp_path / "file") == f"name: {words}\n"
