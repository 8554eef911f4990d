"""buttons.yaml: which ports to open, which board is which, and how each is wired."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator
from pydantic_core import PydanticCustomError

from tomcom_hw.lab import read_settings
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import BUTTONS_PER_BOARD
from tomcom_ros.files.document import Section

FILE = "buttons.yaml"
CALIBRATE = "tomcom calibrate buttons"

Role = Literal["person", "shared", "robot"]


def identity_text(identity: int) -> str:
    return f"{identity:08X}"


class Board(Section):
    identity: str
    # The input that each button is wired to, row by row from the top left.
    wiring: tuple[int, ...] = tuple(range(BUTTONS_PER_BOARD))

    @field_validator("identity")
    @classmethod
    def _hexadecimal(cls, identity: str) -> str:
        identity = identity.upper()
        if len(identity) != 8 or set(identity) - set("0123456789ABCDEF") or not int(identity, 16):
            raise PydanticCustomError(
                "identity", "Write the 8 hexadecimal digits that `tomcom doctor` shows"
            )
        return identity

    @field_validator("wiring")
    @classmethod
    def _each_once(cls, wiring: tuple[int, ...]) -> tuple[int, ...]:
        if sorted(wiring) != list(range(BUTTONS_PER_BOARD)):
            raise PydanticCustomError("wiring", "List each of the inputs 0 to 8 once")
        return wiring

    def buttons_in(self, inputs: int) -> list[int]:
        """The buttons whose inputs are set in this bit mask."""
        return [button for button, wire in enumerate(self.wiring) if inputs >> wire & 1]


class Settings(Section):
    ports: list[str] = Field(min_length=1)
    boards: dict[Role, Board] = {}

    @field_validator("ports")
    @classmethod
    def _absolute(cls, ports: list[str]) -> list[str]:
        if not all(port.startswith("/") and port.isprintable() for port in ports):
            raise PydanticCustomError("ports", "Write whole paths, such as /dev/tomcom/board-*")
        return ports

    @field_validator("boards")
    @classmethod
    def _distinct(cls, boards: dict[Role, Board]) -> dict[Role, Board]:
        if len({board.identity for board in boards.values()}) < len(boards):
            raise PydanticCustomError("boards", f"Two boards have one identity. Run `{CALIBRATE}`")
        return boards

    def role_of(self, identity: int) -> Role | None:
        text = identity_text(identity)
        return next((role for role, board in self.boards.items() if board.identity == text), None)


def load(lab: Path) -> Settings:
    if not (lab / FILE).exists():
        raise InputError(
            f"{lab / FILE}: the button boards are not configured. Run: {CALIBRATE} --port PORT"
        )
    return read_settings(lab / FILE, Settings)
