"""The operator's terminal: it tells of each node's troubles, and confirms the arm."""

import os
import select
import sys
from collections.abc import Callable
from typing import Any

from std_srvs.srv import Trigger

from tomcom_ros.node import BaseNode


class OperatorNode(BaseNode):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__("operator")
        self._say = say
        self.problems: dict[str, str] = {}  # by node; empty text for one that is well
        self.confirming = False
        self._confirm = self.create_client(Trigger, "robot/confirm")
        self.watch_health(self._on_report)

    def _on_report(self, name: str, problem: str) -> None:
        if problem != self.problems.get(name, ""):
            self._say(f"{name}: {problem or 'OK'}")
        self.problems[name] = problem

    def confirm_on_enter(self) -> None:
        """Only at a terminal: lines from a pipe are nobody's look at the arm."""
        if sys.stdin is not None and sys.stdin.isatty():
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # what was typed earlier is no answer
            self._say("When the arm's workspace is clear, press Enter to let it move.")
            self.create_timer(0.1, self._read_keyboard)

    def _read_keyboard(self) -> None:
        if select.select([sys.stdin], [], [], 0)[0] and b"\n" in os.read(sys.stdin.fileno(), 1024):
            self.confirm()

    def reaches_arm(self) -> bool:
        return bool(self._confirm.service_is_ready())

    def confirm(self) -> None:
        # Never queued: a go-ahead must not reach an arm that comes up later.
        if not self.reaches_arm():
            self._say("The arm's node does not answer, so nothing was confirmed.")
            return
        self.confirming = True
        self._confirm.call_async(Trigger.Request()).add_done_callback(self._on_answer)

    def _on_answer(self, future: Any) -> None:
        self.confirming, answer = False, future.result()
        self._say(answer.message if answer.success else f"Not confirmed: {answer.message}")
