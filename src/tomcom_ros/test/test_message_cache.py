import pytest

from tomcom_ros.install import message_build, message_cache


@pytest.mark.parametrize("damaged", [b"", b"\0\0\0\0", None])
def test_damaged_messages_are_built_again(tmp_path, monkeypatch, damaged):
    builds = []

    def colcon(workspace, *_):
        builds.append(workspace)
        (workspace / "install/lib").mkdir(parents=True)
        (workspace / "install/lib/messages.so").write_bytes(b"code")

    monkeypatch.setenv("TOMCOM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(message_build, "_colcon_build", colcon)
    monkeypatch.setattr(message_build, "missing_tools", lambda _: [])
    monkeypatch.setattr(message_build, "repair_include_folders", lambda _: None)
    monkeypatch.setattr(message_cache, "fingerprint", lambda _: "1")
    (package := tmp_path / "package").mkdir()
    library = message_cache.built(package) / "lib/messages.so"
    (library.parent / "__pycache__").mkdir()
    (library.parent / "__pycache__/added_by_python.pyc").touch()
    message_cache.built(package)
    assert len(builds) == 1
    library.unlink()
    if damaged is not None:
        library.write_bytes(damaged)
    message_cache.built(package)
    assert (len(builds), library.read_bytes()) == (2, b"code")
