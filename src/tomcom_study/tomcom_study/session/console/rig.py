"""The console's end of the rig: it starts that process, and starts it again if it dies."""

import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tomcom_study.session.console.wire import Command, Status, Wire

RESTART_SECONDS = 3.0  # between starts, so that one that cannot start does not hog the machine
SILENT_SECONDS = 5.0
STOP_SECONDS = 30


class Rig:
    """`arguments` start the process; the session's folder and the socket's number are added."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.status = Status()
        self.died = False  # and nobody has started a trial since
        self._arguments = arguments
        self._process: subprocess.Popen[bytes] | None = None
        self._wire: Wire[Status] | None = None
        self._leaving: list[subprocess.Popen[bytes]] = []
        self._opened: str | None = None
        self._started_at = -RESTART_SECONDS
        self._heard_at: float | None = None

    @property
    def alive(self) -> bool:
        return self._process is not None

    @property
    def silent(self) -> bool:
        """Whether it seems hung. Silence while it opens a trial is normal: it may be compiling."""
        at_work = self._heard_at is not None and self._opened == self.status.stage
        return at_work and time.monotonic() - (self._heard_at or 0) > SILENT_SECONDS

    def start(self, session: Path) -> None:
        if self.alive or time.monotonic() - self._started_at < RESTART_SECONDS:
            return
        self._started_at = time.monotonic()
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [*self._arguments, str(session), str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=2,
                start_new_session=True,  # it ends with the socket, and not in a race at Ctrl-C
            )
        self._wire = Wire(ours, Status)

    def poll(self) -> None:
        self._leaving = [each for each in self._leaving if each.poll() is None]
        if self._wire is None:
            return
        for status in self._wire.receive()[-1:]:
            self.status, self._heard_at = status, time.monotonic()
            self._wire.send(Command(kind="awake"))
        if self._wire.broken:
            self.stop()
            self.died = True

    def open(self, stage: str, outage: str) -> None:
        """Ask for this trial, unless that was done already."""
        if self.alive and self._opened != stage:
            self._opened = stage
            self.send(Command(kind="open", stage=stage, text=outage))

    def send(self, command: Command) -> None:
        if self._wire:
            self._wire.send(command)

    def stop(self) -> None:
        """Return at once. The process closes its recording, and the next rig waits for that."""
        if self._wire and self._process:
            self._wire.close()
            self._leaving.append(self._process)
        self._process = self._wire = self._opened = self._heard_at = None
        self.status = Status()

    def restart(self) -> None:
        hung = self.silent
        self.stop()
        for process in self._leaving if hung else []:
            process.kill()

    def close(self) -> None:
        self.stop()
        for process in self._leaving:
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()
            process.wait()
