import pytest

from tomcom_ros.errors import InputError
from tomcom_ros.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["°", "€5", "\N{MULTIPLICATION SIGN}", "Größe"])
def test_a_lone_sign_is_not_garbled(tmp_path, encoding, word):
    text = f"# {word}\nseed: 3\n"
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("word", ["Задача".encode("cp1251"), "Größe ".encode() + b"\xe9"])
def test_another_or_a_mixed_encoding_is_not_taken_for_a_western_one(tmp_path, word):
    (tmp_path / "file").write_bytes(b"format: 1\nname: " + word)
    with pytest.raises(InputError, match="line 2: the encoding is in doubt"):
        read_text(tmp_path / "file")


@pytest.mark.parametrize(
    "words",
    [
        "Dziękuję za udział".encode("cp1250"),
        "Stiskněte žluté tlačítko".encode("cp1250"),
        "Teşekkürler".encode("cp1254"),
        "Café".encode("mac_roman"),
        "Größe".encode("mac_roman"),
        "20 °C ".encode() + b"\xe9",
        "5 € ".encode() + b"\xe9",
    ],
)
def test_another_latin_code_page_is_not_garbled(tmp_path, words):
    (tmp_path / "file").write_bytes(b"format: 1\nname: " + words)
    with pytest.raises(InputError, match="line 2: the encoding is in doubt"):
        read_text(tmp_path / "file")


@pytest.mark.parametrize("words", ["¿Qué año?", "« Cœur d'été »", "„Schön“, süß…", "Blåbær, não"])
def test_western_text_is_read_as_windows_saved_it(tmp_path, words):
    (tmp_path / "file").write_bytes(f"name: {words}\n".encode("cp1252"))
    assert read_text(tmp_path / "file") == f"name: {words}\n"
