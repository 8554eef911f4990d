"""The processes of a soak, each with a log."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import Popen

import psutil

from tomcom_bringup.runtime.processes import Process, stop_all

# The recorder may have a long bag to close.
STOP_SECONDS = 120


class Nodes:
    def __init__(
        self, processes: Iterable[Process], logs: Path, environment: Mapping[str, str]
    ) -> None:
        self._processes = {each.name: each for each in processes}
        self._logs, self._environment = logs, {**os.environ, **environment}
        self._running: dict[str, Popen[bytes]] = {}
        self.names = list(self._processes)
        self.node_names = [name for each in self._processes.values() for name in each.nodes]

    def log(self, name: str) -> Path:
        return self._logs / f"{name}.log"

    def start(self, name: str) -> None:
        with self.log(name).open("ab") as log:
            self._running[name] = self._processes[name].start(self._environment, log)

    def kill(self, name: str) -> None:
        process = self._running.pop(name)
        process.kill()
        process.wait()

    def stop(self, *names: str) -> None:
        """Those that are named, or all, as Ctrl-C would."""
        stopping = [name for name in self._running if name in names or not names]
        stop_all([self._running.pop(name) for name in stopping], STOP_SECONDS)

    def crashed(self) -> list[str]:
        return [name for name, process in self._running.items() if process.poll() is not None]

    def megabytes(self) -> dict[str, float]:
        """Of each node with its children. Mapped files come and go, and are left out."""
        sizes = {}
        for name, process in self._running.items():
            with suppress(psutil.NoSuchProcess):
                node = psutil.Process(process.pid)
                used = [each.memory_info() for each in (node, *node.children())]
                sizes[name] = sum(each.rss - each.shared for each in used) / 1e6
        return sizes
