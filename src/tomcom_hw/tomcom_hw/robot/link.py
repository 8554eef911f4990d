"""The connections to the controller. Each has a deadline, and fails with `LinkError`."""

import json
import os
import selectors
import socket
import subprocess
import sys
from contextlib import closing, suppress
from time import monotonic
from typing import Any

START_SECONDS = 7.0
DASHBOARD_PORT, SCRIPT_PORT, RTDE_PORT = 29999, 30003, 30004
# As in Universal Robots' client library.
GREETING_SECONDS, DASHBOARD_SECONDS = 10.0, 1.0


class LinkError(Exception):
    """The message is a clause, such as "no answer for 1 s"."""


class WorkerProcess:
    """A process of `worker`. It dies with the thread that made it."""

    def __init__(self, job: str, address: str, *options: str) -> None:
        module = "tomcom_hw.robot.worker"
        try:
            # In a session of its own, Ctrl-C does not reach it before the arm has been stopped.
            self._process = subprocess.Popen(
                [sys.executable, "-m", module, str(os.getpid()), job, address, *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            raise LinkError(f"no process could be started: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._readable = selectors.DefaultSelector()
        self._readable.register(self._output, selectors.EVENT_READ)
        self._unread = b""

    def receive(self, seconds: float) -> Any:
        end = monotonic() + seconds
        while b"\n" not in self._unread:
            if not self._readable.select(end - monotonic()):
                raise LinkError(f"no answer for {seconds:g} s")
            if not (data := self._output.read(65536)):
                raise LinkError("ur_rtde's process ended")
            self._unread += data
        line, self._unread = self._unread.split(b"\n", 1)
        answer = json.loads(line)
        if "error" in answer:
            raise LinkError(" ".join(answer["error"].split()).rstrip(".!"))
        return answer["value"]

    def call(self, seconds: float, method: str, *arguments: object) -> Any:
        # If the child is gone, its last message says more than a broken pipe.
        with suppress(OSError):
            self._input.write(json.dumps([method, *arguments]).encode() + b"\n")
        return self.receive(seconds)

    def kill(self) -> None:
        """Any thread may call this; it ends a `receive` that waits."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._readable.close()
        self._input.close()
        self._output.close()


class Dashboard:
    """A connection to the dashboard server, which works whatever state the control link is in.

    ur_rtde's own client would need a third child, whose start would delay a stop.
    """

    def __init__(self, address: str) -> None:
        try:
            self._socket = socket.create_connection((address, DASHBOARD_PORT), DASHBOARD_SECONDS)
        except (OSError, UnicodeError) as error:
            raise LinkError(f"the dashboard server does not answer: {error}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = b""
        self._greeted = False

    def send(self, order: str) -> None:
        """Any thread may call this. It does not wait, and a lost link shows in the next `ask`."""
        with suppress(OSError):
            self._socket.sendall(order.encode() + b"\n")

    def ask(self, question: str) -> str:
        self.send(question)
        if not self._greeted:
            self._line(GREETING_SECONDS)
            self._greeted = True
        return self._line(DASHBOARD_SECONDS)

    def close(self) -> None:
        self._socket.close()

    def _line(self, seconds: float) -> str:
        end = monotonic() + seconds
        try:
            while b"\n" not in self._unread:
                self._socket.settimeout(max(end - monotonic(), 0.001))
                if monotonic() > end or not (data := self._socket.recv(1024)):
                    raise TimeoutError("no answer")
                self._unread += data
        except OSError as error:
            raise LinkError(f"the dashboard server does not answer: {error}") from None
        line, self._unread = self._unread.split(b"\n", 1)
        return line.decode(errors="replace").strip()


def ask_dashboard(address: str, question: str) -> str:
    with closing(Dashboard(address)) as dashboard:
        return dashboard.ask(question)
