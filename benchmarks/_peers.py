"""Other programs that tomcom is timed against, each in an environment of its own."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "scripts"))
from bootstrap.packages import uv_environment  # noqa: E402


def peer_python(name: str, python: str) -> Path | None:
    """Makes build/NAME from requirements/NAME.txt, or brings it up to date."""
    uv, venv = Path(sys.executable).with_name("uv"), ROOT / "build" / name
    # pyenv's python3.12 runs only if that version is selected.
    environment = uv_environment(sys.executable) | {"PYENV_VERSION": "3.12"}
    if not (venv / "bin/python").exists():
        make = [str(uv), "venv", "--quiet", "--no-python-downloads", "--python", python, str(venv)]
        if subprocess.run(make, env=environment).returncode:
            return None
    locked = ROOT / f"requirements/{name}.txt"
    subprocess.run(
        [uv, "pip", "sync", "--quiet", "--python", venv, locked], env=environment, check=True
    )
    return venv / "bin/python"
