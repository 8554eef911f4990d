"""What the console and its rig tell each other. The rig is the process with the nodes."""

import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

# A go-ahead that waited for longer is not what the operator means now.
FRESH_SECONDS = 3.0
LONGEST_PACKET = 200_000
SUSPENDED = "suspended"  # the reason for a pause when the console or the rig stood still

Fate = Literal["waiting", "shown", "speaking", "said", "dropped"]


class Setup(BaseModel):
    """The lab as the operator described it to `study run`."""

    lab: Path | None = None  # None for mouse and keys
    motion: bool = False
    tracker: bool = False
    mouse: bool = False  # real participants use the mouse and keys
    stand_ins: bool = False  # a live rehearsal: a simulated person works at a bench of them
    person: str = ""  # who that is, unless the study decides
    lsl: bool = False  # markers go out to other instruments
    domain: int | None = None  # of ROS, shared with the lab's own nodes; None for a free one

    @property
    def played(self) -> bool:
        return self.lab is None and not (self.mouse or self.stand_ins)


class Command(BaseModel):
    """`awake` only answers a status. The rig pauses its trial when those answers stop.

    `open` without a stage only closes a trial. Its text is why one found running had stopped.
    """

    kind: Literal["open", "go", "pause", "hint", "confirm", "awake"]
    stage: str = ""
    text: str = ""  # the hint's name, the pause's reason, the shown proposal, or the probe's number
    sent: float = Field(default_factory=time.monotonic)


class SentHint(BaseModel):
    name: str
    fate: Fate = "waiting"
    why: str = ""


class Status(BaseModel):
    problems: dict[str, str] = {}  # by node; empty text for one that is well
    arm_ready: bool = False
    arm_proposal: str = ""  # what it would do if it were confirmed now
    arm_answer: str = ""
    stage: str = ""  # of the open trial
    url: str = ""  # of its display
    started: bool = False
    running: bool = False
    reason: str = ""  # why it is not running
    seconds: int = 0  # whole, so that the console's page is redrawn only once in each
    texts: dict[str, str] = {}  # what each hint would say now
    sent: list[SentHint] = []  # the wizard's latest
    ended: str = ""  # the last trial that came to its end, and whose recording is closed


M = TypeVar("M", bound=BaseModel)


class Wire(Generic[M]):
    """One end of a socket pair. Neither end ever waits for the other."""

    def __init__(self, end: socket.socket, heard: type[M]) -> None:
        end.setblocking(False)
        self.broken = False
        self._end, self._heard = end, heard

    def send(self, message: BaseModel) -> None:
        with suppress(OSError):
            self._end.send(message.model_dump_json().encode())

    def receive(self) -> list[M]:
        messages = []
        while not self.broken:
            try:
                packet = self._end.recv(LONGEST_PACKET)
            except BlockingIOError:
                break
            except OSError:
                packet = b""
            self.broken = not packet
            messages += [self._heard.model_validate_json(packet)] if packet else []
        return messages

    def close(self) -> None:
        self._end.close()
