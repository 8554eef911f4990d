"""A forked process that answers calls, and can be killed whatever it is doing."""

import io
import os
import pickle
import signal
import stat
import sys
import warnings
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from tomcom_ros.core.signals import ignore_ending
from tomcom_ros.plugins.registry import cause_of

# A wait is cut into slices, so that the time of a suspended program does not count in full.
SLICES = 10
STOP_SECONDS = 1.0


class CallError(Exception):
    """The call gave no result. The message is a sentence that begins with "It"."""


class WorkerLostError(CallError):
    """The process has ended, or was killed for taking too long."""


class Worker:
    """`start` runs in the new process, and gives the function that answers each call.

    Arguments and results are pickled, but for the `shared` objects, of which the process has
    inherited copies. It ends when this object is dropped, or this process ends.
    """

    def __init__(self, start: Callable[[], Callable[..., Any]], shared: Sequence[object]) -> None:
        self.owner = os.getpid()
        ours, theirs = Pipe()
        _flush()  # or both processes would print what is buffered
        with warnings.catch_warnings():
            # Python warns of locks that other threads hold. One of those would count as a hang.
            warnings.simplefilter("ignore", DeprecationWarning)
            self._pid = os.fork()
        if not self._pid:
            try:
                _detach(keep=theirs.fileno())
                _serve(_Channel(theirs, shared), start)
            finally:
                _flush()
                os._exit(0)
        theirs.close()
        self._channel = _Channel(ours, shared)
        self._stop = weakref.finalize(self, _stop, self._channel, self._pid, self.owner)

    def call(self, seconds: float, *arguments: object) -> Any:
        try:
            self._channel.send((seconds, arguments))
            if not any(self._channel.pipe.poll(seconds / SLICES) for _ in range(SLICES)):
                self._kill()
                raise WorkerLostError(
                    f"It gave no answer within {seconds:g} s. If it is only slow, "
                    "raise the parameter plugin_seconds."
                )
            cause, result = self._channel.receive()
        except (EOFError, OSError):
            code = self._kill()
            how = f"exit code {code}" if code >= 0 else str(signal.strsignal(-code)).lower()
            raise WorkerLostError(f"It ended its process ({how}).") from None
        if cause:
            raise CallError(cause)
        return result

    def _kill(self) -> int:
        self._stop.detach()
        return _kill(self._channel, self._pid)


class _Pickler(pickle.Pickler):
    numbers: dict[int, int]  # of the shared objects, by their id

    def persistent_id(self, each: object) -> int | None:
        return self.numbers.get(id(each))


class _Unpickler(pickle.Unpickler):
    shared: Sequence[object]

    def persistent_load(self, number: int) -> object:
        return self.shared[number]


class _Channel:
    def __init__(self, pipe: Connection, shared: Sequence[object]) -> None:
        self.pipe, self._shared = pipe, shared

    def send(self, message: object) -> None:
        pickler = _Pickler(data := io.BytesIO())
        pickler.numbers = {id(each): number for number, each in enumerate(self._shared)}
        pickler.dump(message)
        self.pipe.send_bytes(data.getvalue())

    def receive(self) -> Any:
        unpickler = _Unpickler(io.BytesIO(self.pipe.recv_bytes()))
        unpickler.shared = self._shared
        return unpickler.load()


def _serve(channel: _Channel, start: Callable[[], Callable[..., Any]]) -> None:
    answer = None
    while request := channel.receive():
        seconds, arguments = request
        signal.alarm(round(SLICES * seconds) + 1)  # ends a hang that outlives the caller
        try:
            answer = answer or start()
            reply = "", answer(*arguments)
        except BaseException as error:
            reply = cause_of(error), None
        signal.alarm(0)
        _flush()
        channel.send(reply)


def _detach(keep: int) -> None:
    """Leave signals to the parent, and hold none of its ports and connections open."""
    ignore_ending()
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    for descriptor in [int(each.name) for each in Path("/dev/fd").iterdir()]:
        with suppress(OSError):  # that of the listing itself is closed by now
            if 2 < descriptor != keep and stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                os.dup2(nothing, descriptor)


def _flush() -> None:
    with suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()


def _stop(channel: _Channel, pid: int, owner: int) -> None:
    """First let it drop its objects, which may hold files that are not yet written."""
    if os.getpid() == owner:
        with suppress(OSError):
            channel.send(None)
            channel.pipe.poll(STOP_SECONDS)
        _kill(channel, pid)


def _kill(channel: _Channel, pid: int) -> int:
    channel.pipe.close()
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
