"""Make .venv ready: locked dependencies, tomcom itself, and its messages.

Runs on a bare Python. Each step is repeated only when its inputs have changed.
With the argument `kilted`, it makes build/kilted instead, on the wheels of that distribution.
"""

from __future__ import annotations

import fcntl
import os
import subprocess
import sys
from pathlib import Path

from bootstrap import messages, packages, prerequisites
from bootstrap.ros import SourcedRos, find_sourced
from bootstrap.steps import SetupError, Steps
from tomcom_ros.install.message_build import is_intact, sources

ROOT = Path(__file__).resolve().parent.parent


def set_up(venv: Path, ros: SourcedRos | None, *lock_names: str) -> None:
    """Run the steps that are out of date. Without `ros`, the locks hold its wheels."""
    python = ros.python if ros else sys.executable
    locks = [ROOT / "requirements" / name for name in lock_names]
    installer = ROOT / "requirements/installer.txt"
    interfaces = ROOT / "src/tomcom_msgs"
    steps = Steps(venv / "stamps")

    def create() -> None:
        prerequisites.check(python, wheels=ros is None)
        packages.create(venv, python, system_packages=ros is not None)

    def build() -> None:
        prerequisites.check(python, wheels=ros is None)
        messages.build(interfaces, venv, ros)

    # A virtual environment survives neither a move nor the loss of its Python.
    if not (venv / "bin/python").exists():
        steps.forget()
    base = steps.run("venv", [str(ROOT), packages.identity(python), repr(ros)], create)
    locked = steps.run(
        "dependencies", [base, installer, *locks], lambda: packages.install(venv, installer, *locks)
    )
    steps.run(
        "tomcom", [base, ROOT / "pyproject.toml"], lambda: packages.install_project(venv, ROOT)
    )
    if not is_intact(venv / "messages"):
        steps.repeat("messages")
    steps.run("messages", [base, *packages.ros_versions(venv), *sources(interfaces)], build)
    steps.run("paths", [locked, messages.HOOK], lambda: messages.install_hook(venv, ros))
    packages.compile_bytecode(venv, venv / "messages/lib", *ROOT.glob("src/*/tomcom_*"))


def main() -> int:
    """Set up, one process at a time, and report a failure without a traceback."""
    # The checkout's own folder is the lock, since .venv may be replaced meanwhile.
    checkout = os.open(ROOT, os.O_RDONLY)
    try:
        try:
            fcntl.flock(checkout, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another set-up in this checkout", file=sys.stderr)
            fcntl.flock(checkout, fcntl.LOCK_EX)
        if sys.argv[1:] == ["kilted"]:
            set_up(ROOT / "build/kilted", None, "sourced-numpy2.txt", "kilted.txt")
        else:
            ros = find_sourced(os.environ)
            set_up(ROOT / ".venv", ros, ros.lock_name if ros else "wheels.txt")
    except SetupError as error:
        print(error, file=sys.stderr)
        return 2
    except subprocess.CalledProcessError:
        print("Set-up failed, as shown above. `make setup` resumes at this step.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. `make setup` resumes at this step.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
