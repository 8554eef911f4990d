"""A checkout's live graph, started and stopped as a user would."""

import os
import re
import shutil
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import STDOUT

import psutil

from tomcom_tasks import load_task

ROOT = Path(__file__).resolve().parents[1]
ROS2 = shutil.which("ros2")
WAYS = ("demo", "launch") if ROS2 else ("demo",)
NO_ROS2 = "There is no `ros2` on the PATH, so nothing is measured under `ros2 launch`."
START_SECONDS = 600
STOP_SECONDS = 60

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Graph:
    process: psutil.Popen
    began: int  # in nanoseconds since the epoch, as all stamps are
    url: str  # of the pages
    log: Path

    @property
    def observer_query(self) -> str:
        """Empty for a release whose observer needs no token."""
        found = re.search(r"/observer(\?\S+)", self.log.read_text())
        return found[1] if found else ""

    @property
    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    @property
    def domain(self) -> str:
        """As its children have inherited it. An old demo does not print it."""
        return str(self.processes[-1].environ()["ROS_DOMAIN_ID"])


class Checkout:
    """One on which `make setup` has run. It needs `folder` for files of its own."""

    def __init__(self, root: Path, folder: Path, **environment: str) -> None:
        self.root, self.python = root, root / ".venv/bin/python"
        self._lab, prefix = folder / "lab", folder / "install"
        self._lab.mkdir(parents=True)
        self._install(prefix)
        self._environment = {**os.environ, **environment, "ROS_LOG_DIR": str(folder / "log")}
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for name in ("AMENT_PREFIX_PATH", "LD_LIBRARY_PATH"):
            # This Python has put its own messages there, which another checkout must not find.
            entries = self._environment.get(name, "").split(os.pathsep)
            kept = [each for each in entries if each and not each.startswith(sys.prefix)]
            self._environment[name] = os.pathsep.join(kept)
        self._environment["AMENT_PREFIX_PATH"] = os.pathsep.join(
            [str(prefix), self._environment["AMENT_PREFIX_PATH"]]
        ).rstrip(os.pathsep)

    def _install(self, prefix: Path) -> None:
        """Lay out the launch files and executables as colcon would, but leading to the checkout."""
        index = prefix / "share/ament_index/resource_index/packages"
        index.mkdir(parents=True)
        shutil.copytree(self.root / "launch", prefix / "share/tomcom_bringup/launch")
        for setup in self.root.glob("src/*/setup.py"):
            (index / setup.parent.name).touch()
            for name, module in re.findall(r'"(\w+) = ([\w.]+):main"', setup.read_text()):
                executable = prefix / "lib" / setup.parent.name / name
                executable.parent.mkdir(parents=True, exist_ok=True)
                code = f"from {module} import main; main()"
                executable.write_text(f'#!/bin/sh\nexec "{self.python}" -c "{code}" "$@"\n')
                executable.chmod(0o755)

    def environment(self, graph: Graph) -> dict[str, str]:
        """For a node that is to join this graph."""
        return {**self._environment, "ROS_DOMAIN_ID": graph.domain}

    def _command(
        self, way: str, task: str, run: Path, settings: Settings, simulated: bool
    ) -> list[str]:
        changes = [f"{key}={value}" for key, value in settings.items()]
        if way == "demo":
            command = [str(self.root / ".venv/bin/tomcom"), "demo", "--headless", "--seconds=3600"]
            command += [f"--task={task}", f"--out={run}", *(f"--set={each}" for each in changes)]
            return command if simulated else [*command, "--play"]
        command = [str(self.python), str(ROS2), "launch", "tomcom_bringup"]
        command += ["sim.launch.py"] if simulated else ["lab.launch.py", f"lab:={self._lab}"]
        command += [f"task:={task}", f"recording:={run}"]
        command += [f"settings:={','.join(changes)}"] if changes else []
        return command if simulated else [*command, "buttons:=false"]

    @contextmanager
    def running(
        self, way: str, task: str, run: Path, settings: Settings, *, simulated: bool = True
    ) -> Iterator[Graph]:
        """A graph that serves its pages and records to `run`. It ends by Ctrl-C.

        Unless the person is `simulated`, it waits for presses and for a page to paint its hints.
        """
        command, log = self._command(way, task, run, settings, simulated), run.with_suffix(".log")
        began = time.time_ns()
        with log.open("w") as output:
            process = psutil.Popen(
                command,
                env=self._environment,
                stdout=output,
                stderr=STDOUT,
                start_new_session=True,
                # A shell's background job ignores Ctrl-C, and `ros2 launch` would inherit that.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        try:
            while not (url := re.search(r"pages are at (http://\S+)\s", log.read_text())):
                if process.poll() is not None or time.time_ns() - began > START_SECONDS * 1e9:
                    sys.exit(f"{self.root}: the {way} did not start.\n{log.read_text()}")
                time.sleep(0.05)
            yield Graph(process, began, url[1], log)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGINT)
            process.wait(STOP_SECONDS)


def endless_sushi(folder: Path) -> Path:
    file = folder / "endless.yaml"
    text = re.sub(r"(?m)^orders: \d+", "orders: 10000", load_task("sushi").text)
    file.write_text(text, encoding="utf-8")
    return file
