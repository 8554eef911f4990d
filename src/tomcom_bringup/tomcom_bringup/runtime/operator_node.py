"""The operator's terminal: it tells of each node's troubles, and confirms the arm."""

import os
import select
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from std_srvs.srv import Trigger

from tomcom_bringup.runtime.terminal import discard_typed
from tomcom_hw.robot.confirmation import CALL_AGAIN, READING_SECONDS
from tomcom_ros.core import topics
from tomcom_ros.core.records import RobotProposal, RobotStatus
from tomcom_ros.node.base import BaseNode

WORD = "move"
# For another lab's driver, which may describe nothing.
UNDESCRIBED = "Once confirmed, the arm will press the robot's buttons, perhaps at once."


class OperatorNode(BaseNode):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__("operator")
        self._say = say
        self.problems: dict[str, str] = {}  # by node; empty text for one that is well
        self.proposal = ""  # what the arm would do if it were confirmed now
        self.confirming = False
        self._confirm = self.create_client(Trigger, "robot/confirm")
        self._reading = self.create_timer(1.1 * READING_SECONDS, self._call_again)
        self._reading.cancel()
        self._arm: RobotStatus | None = None
        self._at_terminal = False
        self._asking = False  # whether the terminal's last question still holds
        self.watch_health(self._on_report)
        self.listen(topics.ROBOT_PROPOSAL, self._on_proposal)

    def _on_report(self, name: str, problem: str) -> None:
        if problem != self.problems.get(name, ""):
            self._say(f"{name}: {problem or 'OK'}")
        self.problems[name] = problem

    def confirm_at_terminal(self) -> None:
        """Only at a terminal: lines from a pipe are nobody's look at the arm."""
        if sys.stdin is not None and sys.stdin.isatty():
            self._at_terminal = True
            self._say("The arm waits for you. Press Enter to see what it would do.")
            self.listen(topics.ROBOT_STATUS, self._on_arm)
            self.create_timer(0.1, self._read_keyboard)

    def _on_proposal(self, proposal: RobotProposal) -> None:
        self.proposal, self._asking = proposal.text, False
        if self.proposal and self._at_terminal:
            self._ask()

    def _on_arm(self, arm: RobotStatus) -> None:
        before, self._arm = self._arm, arm
        changed = before is None or (before.ready, before.safety) != (arm.ready, arm.safety)
        # A question about a proposal lapses with that proposal.
        if changed and not self.proposal:
            self._asking = False

    def _ask(self) -> None:
        arm, move = self._arm, self.proposal
        if not move:
            if arm is None or arm.ready:
                self._say("The arm is ready." if arm else "The arm has not reported yet.")
                return
            move = f"{arm.reason} {UNDESCRIBED}"
        discard_typed()
        self._asking = True
        self._say(
            f"{move}\n"
            f"If nobody is in the arm's reach and its way is clear, type '{WORD}' and press Enter."
        )

    def _read_keyboard(self) -> None:
        if not select.select([sys.stdin], [], [], 0)[0]:
            return
        line = os.read(sys.stdin.fileno(), 1024).decode(errors="replace")
        if not line:
            return
        if self._asking and line.strip().strip("'").lower() == WORD:
            self._asking = False
            self.confirm(self.proposal)
        else:
            self._ask()

    def reaches_arm(self) -> bool:
        return bool(self._confirm.service_is_ready())

    def confirm(self, shown: str | None = None) -> None:
        """Agree to the proposal that a person was `shown`. None takes any, and is for stand-ins."""
        self._reading.cancel()
        self._call(partial(self._on_first_answer, shown))

    def _call(self, callback: Callable[[Any], None]) -> None:
        # Never queued: a go-ahead must not reach an arm that comes up later.
        self.confirming = self.reaches_arm()
        if self.confirming:
            call = self._confirm.call_async(Trigger.Request())
            call.add_done_callback(lambda done: callback(done.result()))
        else:
            self._say("The arm's node does not answer, so nothing was confirmed.")

    def _on_first_answer(self, shown: str | None, answer: Any) -> None:
        described = answer.message.removesuffix(f" {CALL_AGAIN}")
        if described == answer.message or shown not in (None, described):
            self._on_answer(answer)
        else:
            self._reading.reset()

    def _call_again(self) -> None:
        self._reading.cancel()
        self._call(self._on_answer)

    def _on_answer(self, answer: Any) -> None:
        self.confirming = False
        if answer.success:
            self._say(answer.message)
        elif answer.message.endswith(CALL_AGAIN):
            self._say("Not confirmed: the move has changed since it was described to you.")
        else:
            self._say(f"Not confirmed: {answer.message}")
