"""The signals that ask a process to end, and the terminal that may be gone by then."""

import os
import select
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def on_ending(end: Callable[[int], object]) -> Iterator[None]:
    """Pass the number of each such signal to `end`. Under `nohup`, SIGHUP stays ignored."""

    def handle(number: int, _: object) -> None:
        drop_lost_output()
        end(number)

    def keep_interrupt(lost: "sys.UnraisableHookArgs") -> None:
        # Python drops what is raised in a callback from C, such as the compiler makes.
        if lost.exc_type is KeyboardInterrupt:
            sys.setprofile(_interrupt_next_call)
        else:
            report(lost)

    with ExitStack() as stack:
        report, sys.unraisablehook = sys.unraisablehook, keep_interrupt
        stack.callback(setattr, sys, "unraisablehook", report)
        for number in ENDING:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, handle))
        yield


def _interrupt_next_call(_frame: object, event: str, _argument: object) -> None:
    if event == "call":
        raise KeyboardInterrupt  # which also removes this function


@contextmanager
def holding_hang_up() -> Iterator[None]:
    """Block SIGHUP for now. Processes that start meanwhile inherit the block for good."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def ignore_ending() -> None:
    for number in ENDING:
        signal.signal(number, signal.SIG_IGN)


def drop_lost_output() -> None:
    """From now on, discard what is printed to a terminal or a pipe that has been closed."""
    poll = select.poll()
    for descriptor in (1, 2):
        poll.register(descriptor, select.POLLHUP | select.POLLERR)
    for descriptor, _ in poll.poll(0):
        discard_output(descriptor)


def discard_output(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
