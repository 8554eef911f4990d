"""Sending presses so that each counts exactly once, even across a restart of the task node."""

import uuid
from collections import deque
from collections.abc import Callable
from threading import RLock

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Press, PressAck
from tomcom_ros.node.base import BaseNode

RESEND_SECONDS = 0.5


class PressSender:
    """Sends one press at a time, and repeats it until the task answers. Thread-safe."""

    def __init__(
        self, node: BaseNode, answered: Callable[[Press, PressAck], None] = lambda *_: None
    ) -> None:
        self._node = node
        self._answered = answered
        self._source = f"{node.get_name()}-{uuid.uuid4().hex[:8]}"
        self._sequence = 0
        self._waiting: deque[Press] = deque()
        self._sent_at = 0
        self._lock = RLock()
        self._send = node.sender(topics.PRESSES)
        node.listen(topics.ACKS, self._on_ack)
        node.create_timer(RESEND_SECONDS, self._resend)

    @property
    def busy(self) -> bool:
        """Whether a press still waits for its answer."""
        return bool(self._waiting)

    def press(self, actor: str, action: str, stamp: int | None = None) -> None:
        with self._lock:
            self._sequence += 1
            self.send(
                Press(
                    stamp=self._node.now() if stamp is None else stamp,
                    source=self._source,
                    sequence=self._sequence,
                    actor=actor,
                    action=action,
                )
            )

    def send(self, press: Press) -> None:
        """Send a press that has its source and sequence from elsewhere, such as a board."""
        with self._lock:
            self._waiting.append(press)
            if len(self._waiting) == 1:
                self._send_first()

    def _send_first(self) -> None:
        if self._waiting:
            self._sent_at = self._node.now()
            self._send(self._waiting[0])

    def _resend(self) -> None:
        with self._lock:
            if abs(self._node.now() - self._sent_at) >= RESEND_SECONDS * NANOSECONDS:
                self._send_first()

    def _on_ack(self, ack: PressAck) -> None:
        with self._lock:
            first = self._waiting[0] if self._waiting else None
            if first is None or (ack.source, ack.sequence) != (first.source, first.sequence):
                return
            self._waiting.popleft()
            self._send_first()
        self._answered(first, ack)
