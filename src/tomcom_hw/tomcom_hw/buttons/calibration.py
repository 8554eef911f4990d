"""Find out which board is which and how it is wired, from someone who presses each button."""

import secrets
from collections import deque
from collections.abc import Callable, Mapping
from time import monotonic

from tomcom_hw.buttons import protocol
from tomcom_hw.buttons.ports import Ports
from tomcom_hw.buttons.protocol import DARK, Event, Lamp
from tomcom_hw.buttons.settings import Board, Role, identity_text
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import BUTTONS_PER_BOARD

WHITE, GREEN = 0xFFFFFF, 0x00FF00
NAMING_SECONDS = 5.0


class Calibration:
    """A button that is still to be pressed is white, one that is done is green."""

    def __init__(self, ports: Ports, seconds: float, say: Callable[[str], None]) -> None:
        self._ports = ports
        self._seconds = seconds
        self._say = say
        self._lamps: dict[int, tuple[Lamp, ...]] = {}  # by identity
        self._counted: set[tuple[int, int, int]] = set()
        self._downs: deque[Event] = deque()

    def name_boards(self) -> set[int]:
        """Give an identity to each board that has none or a duplicate. Returns all identities."""
        self._ports.settle()
        names = {}
        taken = {protocol.NO_IDENTITY}
        for link, status in self._ports.answering.items():
            identity = status.identity
            while identity in taken:
                identity = secrets.randbits(32)
            taken.add(identity)
            names[link] = identity
        end = monotonic() + NAMING_SECONDS
        while late := [k for k in names if not k.status or k.status.identity != names[k]]:
            if monotonic() > end:
                raise InputError(f"{late[0].path}: the board takes no identity. Flash it again.")
            for link in late:
                link.name(names[link])
            self._ports.wait(0.1)
            self._ports.poll()
        return set(names.values())

    def map_board(self, role: Role, candidates: set[int]) -> Board:
        """The first press picks the board. The order of all nine is its wiring."""
        # A fresh tag, so that no press from before this moment counts.
        tag = 1 + secrets.randbits(31)
        self._lamps = dict.fromkeys(candidates, (Lamp(WHITE, tag),) * BUTTONS_PER_BOARD)
        self._say(f"On the {role} board, press each button, row by row from the top left.")
        wiring: list[int] = []
        while len(wiring) < BUTTONS_PER_BOARD:
            event = self._next_press(tag, f"button {len(wiring)} of the {role} board")
            if event.identity not in self._lamps or event.input in wiring:
                continue
            wiring.append(event.input)
            lamps = (Lamp(GREEN if i in wiring else WHITE, tag) for i in range(BUTTONS_PER_BOARD))
            self._lamps = {event.identity: tuple(lamps)}
            self._say(f"  button {len(wiring) - 1} is input {event.input}")
        return Board(identity=identity_text(event.identity), wiring=tuple(wiring))

    def _next_press(self, tag: int, wanted: str) -> Event:
        end = monotonic() + self._seconds
        while monotonic() < end:
            while self._downs:
                if (event := self._downs.popleft()).tag == tag:
                    return event
            self._show(self._lamps)
            self._ports.wait(0.05)
            for link, kind, event in self._ports.poll():
                link.acknowledge(event.boot, event.sequence)
                key = event.identity, event.boot, event.sequence
                if kind == protocol.DOWN and key not in self._counted:
                    self._counted.add(key)
                    self._downs.append(event)
        raise InputError(
            f"No press of {wanted} came in {self._seconds:g} s, and nothing was saved. "
            "Check that button's wires, or name the boards that you have with --board."
        )

    def _show(self, lamps: Mapping[int, tuple[Lamp, ...]]) -> None:
        for link, status in self._ports.answering.items():
            link.show(lamps.get(status.identity, DARK))

    def close(self) -> None:
        self._show({})
        self._ports.close()
