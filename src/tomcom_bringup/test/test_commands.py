"""The commands that need no ROS."""

import json
import subprocess
import sys

import pytest
from command_line import TOMCOM, result_of

from tomcom_bringup.cli import COMMANDS, main


def test_simulate_gives_totals_that_a_seed_repeats(capsys):
    arguments = ["simulate", "--task", "sushi", "--policy", "tomcom", "--participant", "mistaken"]
    arguments += ["--episodes", "2", "--seed", "5"]
    result = result_of(*arguments)
    assert {"actions", "errors", "hints", "reward"} <= result.keys()
    assert result["actions"] > 80
    assert main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == result


def test_check_and_solve_describe_a_task(capsys):
    assert main(["task", "check", "grid_world", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["states"] == 352
    assert main(["task", "solve", "grid_world", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"value": -8}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate", "--task", "sushy"], "Did you mean 'sushi'?"),
        (["simulate", "--policy", "treshold"], "Did you mean 'threshold'?"),
        (["simulate", "--participant", "nobody"], "informed, mistaken"),
        (["simulate", "--set", "filter=linearized"], "Did you mean 'linearised'?"),
        (["simulate", "--seed", "-1"], "'seed' cannot be '-1'"),
        (["demo", "--policy", "oracle", "--out", "run"], "Use it with `simulate`"),
        (["demo", "--participant", "nobody", "--out", "run"], "no participant 'nobody'"),
        (["replay", "missing.csv"], "missing.csv: No such file"),
        (["replay", "."], "no MCAP file"),
        (["replay", ".", "--rate", "2"], "Add --live"),
        (["task", "check", "bad.yaml"], "bad.yaml, line 3"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.yaml").write_text("format: 1\nname: bad\nfamily: kitchn\n")
    assert main([*arguments, "--json"]) == 2
    out, error = capsys.readouterr()
    assert out == ""
    assert message in error
    assert len(error.splitlines()) == 1
    assert not (tmp_path / "run").exists()


def test_a_missing_dask_is_named_before_any_work(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    out = tmp_path / "rehearsal"
    assert main(["study", "rehearse", "sushi", f"--out={out}", "--cluster=tcp://127.0.0.1:1"]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert "The library distributed cannot be loaded" in message
    assert not out.exists()


def test_simulation_and_replay_need_no_ros_and_a_live_run_says_that_it_does(tmp_path):
    (tmp_path / "walk.csv").write_text("time,actor,action\n1,human,left\n")
    script = (
        "import sys; sys.modules.update(rclpy=None, tomcom_msgs=None)\n"
        "from tomcom_bringup.cli import main\n"
        "print([main([*command.split(), '--task', 'grid_world']) for command in"
        " ('simulate --episodes 1', 'replay walk.csv', 'demo')])"
    )
    finished = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert finished.stdout.splitlines()[-1] == "[0, 0, 2]"
    assert "Live runs need ROS 2" in finished.stderr


@pytest.mark.parametrize(
    ("task", "name"), [("sushi", "bank"), ("sushi", "linearised"), ("gearbox", "bank")]
)
def test_nothing_is_left_to_compile_after_the_warm_up(task, name):
    script = f"""
import sys
from tomcom_inference.belief.warm_up import warm_up
from tomcom_planner import Assistant
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task

def signatures():
    modules = [m for name, m in sys.modules.items() if name.startswith("tomcom_")]
    functions = [f for m in modules for f in vars(m).values() if hasattr(f, "py_func")]
    return sum(len(f.signatures) for f in functions)

task = load_task("{task}")
parameters = task.parameters.changed({{"filter": "{name}"}})
warm_up(task, parameters, lambda *run: Assistant(*run).update)
before = signatures()
Episode(task, parameters, "muddled").run()
print(before > 0, signatures() - before)
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert finished.stdout.split() == ["True", "0"], finished.stderr


def test_a_closed_pipe_gives_no_traceback():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TOMCOM, "task", "check", "fetch"], **pipes) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141


def test_listing_the_commands_loads_no_slow_library():
    script = "import sys; from tomcom_bringup.cli import _parser; _parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tomcom_bringup.cli" in loaded
    assert not {"aiohttp", "matplotlib", "numba", "numpy", "pandas", "rclpy", "scipy"} & {*loaded}


def test_every_command_gives_its_help_without_ros_and_the_libraries_of_devices():
    script = """
import contextlib, sys
missing = "rclpy tomcom_msgs cv2 serial zmq msgpack rtde_receive rtde_control dask distributed"
sys.modules.update(dict.fromkeys(missing.split()))
from tomcom_bringup.cli import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([*command.split(), "--help"])
"""
    text = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert [command for command in COMMANDS if f"usage: tomcom {command} " not in text] == []


def test_a_warm_launch_checks_its_arguments_without_the_slow_libraries(tmp_path):
    script = (
        "import sys; from tomcom_bringup.launch.plan import make_plan\n"
        "make_plan('sim', {}, {}); print(*sys.modules)"
    )
    for _ in ("compiling", "warm"):
        loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path)
    slow = {"aiohttp", "matplotlib", "pandas", "rosbags", "scipy.sparse", "scipy.special"}
    assert not slow & {*loaded.split()}
