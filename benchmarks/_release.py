"""The old release that the benchmarks compare with."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OLD_RELEASE = "2f14f6c"


def check_out_old_release() -> Path:
    folder = ROOT / "build" / f"release-{OLD_RELEASE}"
    if not folder.exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "--quiet", OLD_RELEASE], check=True)
    return folder
