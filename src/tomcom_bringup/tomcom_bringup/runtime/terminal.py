"""The keyboard, for questions about the arm."""

import sys


def discard_typed() -> None:
    """Call it before asking: what was typed earlier, even half a line, is no answer."""
    if sys.stdin is not None and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
