"""Run the checks in validation/: those named, or all. One failure does not hide the others.

Outside data comes from TOMCOM_DATA, and what the checks write goes to build/.
"""

import os
import subprocess
import sys
from pathlib import Path

from tomcom_ros.core.errors import suggest

ROOT = Path(__file__).resolve().parent.parent
# For the checks that need outside data: its folder in TOMCOM_DATA.
FOLDERS = {
    "eye_tracking": "eyeplan",
    "food_trucks": "food_trucks",
    "maze_navigation": "maze_navigation",
    "pomdp_files": "pomdp_files",
    "questionnaire": "study",
    "recipes": "captaincook4d",
    "screen_registration": "markers",
}
# Only these get --out, for their picture. With it, a check on outside data would give no verdict.
PICTURES = {"blind_spot"}


def arguments(name: str, data: str, out: Path) -> list[str] | None:
    """What the check is given. None if it needs data that is not there."""
    if name not in FOLDERS:
        return ["--out", str(out / f"{name}.png")] if name in PICTURES else []
    folder = Path(data, FOLDERS[name])
    return [str(folder)] if data and folder.is_dir() else None


def validate(checks: list[Path], data: str, out: Path) -> dict[str, str]:
    out.mkdir(exist_ok=True)
    verdicts = {}
    for check in checks:
        if (given := arguments(check.stem, data, out)) is None:
            needed = FOLDERS[check.stem]
            verdicts[check.stem] = f"skipped: set TOMCOM_DATA to the folder that holds {needed}"
            continue
        print(f"\n{check.stem}", flush=True)
        status = subprocess.run([sys.executable, check, *given]).returncode
        verdicts[check.stem] = "FAILED" if status else "passed"
    return verdicts


def main(names: list[str]) -> int:
    known = {path.stem: path for path in sorted(ROOT.glob("validation/[!_]*.py"))}
    for name in names:
        if name not in known:
            print(f"There is no check '{name}'. {suggest(name, known)}", file=sys.stderr)
            return 2
    checks = [known[name] for name in names or known]
    verdicts = validate(checks, os.environ.get("TOMCOM_DATA", ""), ROOT / "build")
    print("", *(f"{name:24}{verdict}" for name, verdict in verdicts.items()), sep="\n")
    return int("FAILED" in verdicts.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
