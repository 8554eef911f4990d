"""What the tests of all packages share."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tomcom_ros.install.environment import isolate

# colcon shows a package only those below it, but some tests use the simulated people above.
sys.path += [str(init.parents[1]) for init in Path(__file__).parent.glob("src/*/*/__init__.py")]


def pytest_configure() -> None:
    """Keep each pytest process, workers included, away from a lab's robot and from the others."""
    isolate()
    # Humble always checks the type of what a message is given. Later distributions only on request.
    os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
    # Solved tasks last from run to run, but not in the user's own cache. `make clean` removes them.
    os.environ.setdefault("TOMCOM_CACHE", str(Path(__file__).resolve().parent / "build/cache"))


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    playwright.expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        # No name resolves, so that the browser's own services stay on this machine too.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=program, args=[offline])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """The folder of outside data sets, which the repository does not hold."""
    folder = os.environ.get("TOMCOM_DATA")
    if not folder:
        pytest.skip("needs outside data: set TOMCOM_DATA to its folder")
    if not Path(folder).is_dir():
        pytest.skip(f"needs outside data: TOMCOM_DATA is {folder}, which is not a folder")
    return Path(folder).resolve()
