"""Whatever happens to a cached file, the answer stays right."""

import importlib.util
import resource
import sys

import numpy as np
import pytest

from tomcom_ros.core.errors import InputError
from tomcom_tasks.solvers.cache import cached

KERNELS = """
from tomcom_tasks.model.arrays import compiled

@compiled
def double(x):
    return 2 * x
"""
DAMAGES = {
    "half zeroed": lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
    "one bit": lambda data: data[:-40] + bytes([data[-40] ^ 1]) + data[-39:],
    "cut": lambda data: data[: len(data) // 2],
    "empty": lambda data: b"",
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOMCOM_CACHE", str(tmp_path))


def table(key=b"key", size=1000):
    return cached("test1", key, lambda: np.arange(size) + len(key))


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_table_is_built_again(tmp_path, damage):
    right = table().tolist()
    (file,) = tmp_path.glob("*.npy")
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    assert table().tolist() == right


def test_another_tasks_table_is_not_taken_for_this_one(tmp_path):
    table(b"other")
    (other,) = tmp_path.glob("*.npy")
    table()
    (own,) = set(tmp_path.glob("*.npy")) - {other}
    other.replace(own)
    assert table()[0] == 3


def test_a_table_is_mapped_once_however_many_tasks_use_it():
    assert len({each.ctypes.data for each in [table() for _ in range(60)]}) == 1


def test_a_table_that_does_not_fit_names_the_cause_and_takes_no_room(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limits[1]))
    try:
        with pytest.raises(InputError, match=r"File too large\. Set TOMCOM_CACHE"):
            table(size=2**20)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not sum(file.stat().st_size for file in tmp_path.iterdir())


@pytest.fixture
def new_process(tmp_path, monkeypatch):
    """Gives the compiled function as a new process would find it."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "code"))
    (tmp_path / "kernels.py").write_text(KERNELS)

    def load():
        spec = importlib.util.spec_from_file_location("kernels", tmp_path / "kernels.py")
        monkeypatch.setitem(sys.modules, "kernels", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.double

    return load


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_machine_code_is_compiled_again(tmp_path, new_process, damage, files):
    new_process()(1)
    (file,) = tmp_path.rglob(files)
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    for hits in (0, 1):
        double = new_process()
        assert (double(21), len(double.stats.cache_hits)) == (42, hits)


def test_code_for_other_types_is_never_run(tmp_path, new_process):
    new_process()(1)
    (index,), (code,) = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    for_integers = code.read_bytes()
    index.unlink()
    new_process()(1.0)
    code.write_bytes(for_integers)  # as when the disk filled up between index and code
    assert new_process()(0.25) == 0.5
