"""Make .venv ready: locked dependencies, tomcom itself, and its messages.

Runs on a bare Python. Each step is repeated only when its inputs have changed.
"""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

from bootstrap import messages, packages, prerequisites
from bootstrap.ros import find_sourced
from bootstrap.steps import SetupError, Steps
from tomcom_ros.install.message_build import is_intact, sources

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def set_up() -> None:
    """Run the steps that are out of date."""
    ros = find_sourced(os.environ)
    python = ros.python if ros else sys.executable
    lock = ROOT / "requirements" / (ros.lock_name if ros else "wheels.txt")
    installer = ROOT / "requirements/installer.txt"
    interfaces = ROOT / "src/tomcom_msgs"
    steps = Steps(VENV / "stamps")

    def create() -> None:
        prerequisites.check(python, wheels=ros is None)
        packages.create(VENV, python, system_packages=ros is not None)

    def build() -> None:
        prerequisites.check(python, wheels=ros is None)
        messages.build(interfaces, VENV, ros)

    # A virtual environment survives neither a move nor the loss of its Python.
    if not (VENV / "bin/python").exists():
        steps.forget()
    base = steps.run("venv", [str(ROOT), packages.identity(python), repr(ros)], create)
    locked = steps.run(
        "dependencies", [base, installer, lock], lambda: packages.install(VENV, installer, lock)
    )
    steps.run(
        "tomcom", [base, ROOT / "pyproject.toml"], lambda: packages.install_project(VENV, ROOT)
    )
    if not is_intact(VENV / "messages"):
        steps.repeat("messages")
    steps.run("messages", [base, *packages.ros_versions(VENV), *sources(interfaces)], build)
    steps.run("paths", [locked, messages.HOOK], lambda: messages.install_hook(VENV, ros))
    packages.compile_bytecode(VENV, VENV / "messages/lib", *ROOT.glob("src/*/tomcom_*"))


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
        set_up()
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
