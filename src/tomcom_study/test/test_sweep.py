import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sweep_work import calls, die, square

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis import sweep as module
from tomcom_study.analysis.sweep import sweep

JOBS = [(number, "") for number in range(4)]
HUNG_UP = """
import signal, sys
from sweep_work import hang_up
from tomcom_study.analysis.sweep import sweep

def end(*_):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    sys.exit(3)

signal.signal(signal.SIGHUP, end)
sweep(hang_up, [1, 2], cores=2)
"""


@pytest.fixture(autouse=True)
def no_calls_yet():
    calls.clear()


def values(results):
    return [result.value for result in results]


def test_an_interrupted_sweep_goes_on_where_it_stopped(tmp_path):
    stop = tmp_path / "stop"
    jobs = [(1, ""), (2, ""), (3, str(stop)), (4, "")]
    stop.touch()
    with pytest.raises(KeyboardInterrupt):
        sweep(square, jobs, tmp_path, cores=1)
    stop.unlink()
    results = sweep(square, jobs, tmp_path, cores=1)
    assert values(results) == [1, 4, 9, 16]
    assert calls == [1, 2, 3, 4]
    assert math.isnan(results[0].ratio)


def test_a_changed_job_a_damaged_result_and_new_code_are_worked_again(tmp_path, monkeypatch):
    sweep(square, JOBS[:1], tmp_path, cores=1)
    next(tmp_path.glob("*.json")).write_text('{"value": 0, "rat')
    assert values(sweep(square, [(0, ""), (5, "")], tmp_path, cores=1)) == [0, 25]
    monkeypatch.setattr(module, "_code", lambda work, **_: "newer")
    sweep(square, [(5, "")], tmp_path, cores=1)
    assert calls == [0, 0, 5, 5]


def test_each_result_can_be_kept_in_a_folder_of_its_own(tmp_path):
    sweep(square, JOBS[:2], [tmp_path / "a", tmp_path / "b"], cores=1)
    assert sorted(file.parent.name for file in tmp_path.rglob("*.json")) == ["a", "b"]


def test_other_processes_do_the_work_and_the_order_stays():
    results = sweep(square, JOBS, cores=2)
    assert values(results) == [0, 1, 4, 9]
    assert os.getpid() not in {result.process for result in results}


def test_a_dask_cluster_does_the_work_unless_its_code_differs(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="needs the extra 'cluster'")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,  # with a single thread, joblib would work in this process
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path / "dask",
    ) as cluster:
        results = sweep(square, JOBS, tmp_path, cluster=cluster.scheduler_address)
        assert values(results) == [0, 1, 4, 9]
        assert {result.process for result in results} == {cluster.workers[0].pid}
        monkeypatch.setattr(module, "_code", lambda work, **_: "newer")
        with pytest.raises(InputError, match="has other code"):
            sweep(square, JOBS[:1], cluster=cluster.scheduler_address)


def test_a_scripts_own_function_runs_on_several_cores(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from tomcom_study.analysis.sweep import sweep\n"
        "def double(number: int) -> int: return 2 * number\n"
        "print(sweep(double, [1, 2], cores=2))\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "[2, 4]\n"


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"file.*Choose a writable folder"):
        sweep(square, JOBS, tmp_path / "file", cores=1)


def test_a_kept_result_with_one_wrong_digit_is_worked_again(tmp_path):
    sweep(square, [(3, "")], tmp_path, cores=1)
    (kept,) = tmp_path.glob("*.json")
    kept.write_text(kept.read_text().replace('"value": 9', '"value": 8'))
    assert values(sweep(square, [(3, "")], tmp_path, cores=1)) == [9]
    assert calls == [3, 3]


def test_a_killed_worker_gives_a_message():
    with pytest.raises(InputError, match="A worker process was killed"):
        sweep(die, [1, 2], cores=2)


def test_a_closed_terminal_ends_a_sweep_without_a_traceback(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    command = [sys.executable, "-c", HUNG_UP]
    ended = subprocess.run(command, capture_output=True, start_new_session=True, timeout=300)
    assert (ended.returncode, ended.stderr.decode()) == (3, "")
