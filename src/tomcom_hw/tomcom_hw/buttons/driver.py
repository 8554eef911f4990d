"""Lights out to the boards, and their presses in, each exactly once. Needs no ROS."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from re import fullmatch
from time import monotonic

from tomcom_hw.buttons import memory, protocol
from tomcom_hw.buttons.attribution import WHOSE_PRESS, Attribution, Down, UncountedError
from tomcom_hw.buttons.link import Link
from tomcom_hw.buttons.ports import Ports
from tomcom_hw.buttons.protocol import DARK, Event, Lamp, Status, source_of
from tomcom_hw.buttons.settings import CALIBRATE, Role, Settings, identity_text
from tomcom_hw.robot.settings import FILE as ROBOT_FILE
from tomcom_ros.core.records import BUTTONS_PER_BOARD, ROBOT, Light, Press

# A passing fault stays on show for long enough to be in several reports.
NOTICE_SECONDS = 2.0
LIGHTS_SECONDS = 1.2


class Driver:
    """Not thread-safe. `memory.waiting` holds presses for the task until `answer` or `decline`."""

    def __init__(
        self, settings: Settings, lab: Path, now: Callable[[], int], log: Callable[[str], None]
    ) -> None:
        self.ports = Ports(settings.ports)
        self.memory = memory.Memory(lab / memory.FILE)
        self.attribution = Attribution(has_arm=(lab / ROBOT_FILE).exists())
        self._settings = settings
        self._now, self._log = now, log
        self._links: dict[Role, Link] = {}
        self._seen: dict[Role, Status] = {}
        # Until the task speaks, boards keep their lights, so that a restart does not show.
        self._lamps: dict[Role, tuple[Lamp, ...]] = {}
        self._unlit: list[str] = []
        self._downs: dict[tuple[str, int], Down] = {}
        self._notices: dict[str, float] = {}

    def show(self, lights: Iterable[Light]) -> None:
        self.attribution.listening(self._now())
        buttons: dict[tuple[str, int], list[Light]] = {}
        self._unlit = []
        for light in lights:
            placed = light.board in self._settings.boards and light.button < BUTTONS_PER_BOARD
            if placed and fullmatch("#[0-9a-fA-F]{6}", light.colour):
                buttons.setdefault((light.board, light.button), []).append(light)
            else:
                self._unlit.append(light.action)
        for role, board in self._settings.boards.items():
            lamps = list(DARK)
            for button, wire in enumerate(board.wiring):
                if lit := buttons.get((role, button)):
                    tag = self.memory.tag({light.actor: light.action for light in lit})
                    lamps[wire] = Lamp(int(lit[0].colour[1:], 16), tag)
            self._lamps[role] = tuple(lamps)
        self._light()

    def _light(self) -> None:
        for role, link in self._links.items():
            if role in self._lamps:
                link.show(self._lamps[role])

    def poll(self) -> None:
        events = self.ports.poll()
        now = self._now()
        if self._lamps:  # the first lights show that ROS has connected
            self.attribution.listening(now)
        self._identify()
        self._light()
        for link, kind, event in events:
            role = self._settings.role_of(event.identity)
            if role and self._links.get(role) is link:
                self._on_event(role, kind, event, max(1, now - event.age * 1_000_000))
        self._attribute(now)

    def _identify(self) -> None:
        before, self._links = self._links, {}
        for link, status in self.ports.answering.items():
            role = self._settings.role_of(status.identity)
            if role is None:
                continue
            if role in self._links:
                self._notice(f"Two boards claim to be the {role} board. Run: {CALIBRATE}")
                continue
            self._links[role] = link
            seen = self._seen.get(role)
            if seen and seen.boot != status.boot:
                self._notice(f"The {role} board has restarted.")
            elif seen and seen.lost != status.lost:
                self._notice(f"The {role} board's queue is full, and it has dropped presses.")
            self._seen[role] = status
        for role in before.keys() - self._links.keys():
            self._notice(f"The link to the {role} board was lost.")

    def _on_event(self, role: Role, kind: str, event: Event, stamp: int) -> None:
        key = source_of(event.identity, event.boot), event.sequence
        if key in self._downs or self.memory.is_waiting(*key):
            return
        if kind != protocol.DOWN or not event.tag or self.memory.is_answered(*key):
            self._acknowledge(*key)
        elif meaning := self.memory.meaning(event.tag):
            button = self._settings.boards[role].wiring.index(event.input)
            self._downs[key] = Down(role, button, stamp, meaning)
        else:
            reason = f"A press on the {role} board was dropped: another program had lit it."
            self._notice(reason)
            self.decline(*key, reason)

    def _attribute(self, now: int) -> None:
        for key, down in sorted(self._downs.items(), key=lambda item: item[1].stamp):
            try:
                if (actor := self.attribution.actor(down, now)) is None:
                    return  # later presses wait too, and so keep their order
                press = Press(stamp=down.stamp, actor=actor, action=down.meaning[actor])
                self.memory.keep(replace(press, source=key[0], sequence=key[1]))
            except UncountedError as reason:
                if str(reason) == WHOSE_PRESS:
                    self._notice(WHOSE_PRESS)
                self.decline(*key, str(reason))
            del self._downs[key]

    @property
    def undecided(self) -> bool:
        """Whether a press waits for the arm's status, so that `poll` is due soon."""
        return bool(self._downs)

    def answer(self, source: str, sequence: int) -> None:
        press = self.memory.answer(source, sequence)
        if press and press.actor == ROBOT:
            self.attribution.robot_answered_at = self._now()
        self._acknowledge(source, sequence)

    def _acknowledge(self, source: str, sequence: int) -> None:
        """Let the board forget an event. If it misses this, it asks again."""
        for link in self._links.values():
            if link.status and source_of(link.status.identity, link.status.boot) == source:
                link.acknowledge(link.status.boot, sequence)

    def decline(self, source: str, sequence: int, reason: str) -> None:
        """Drop a press. It is logged first, so that none vanishes without a trace."""
        self._log(f"Press {sequence} of {source} does not count. {reason}")
        self.answer(source, sequence)

    def _notice(self, text: str) -> None:
        self._notices[text] = monotonic() + NOTICE_SECONDS

    def problems(self) -> list[str]:
        problems = []
        if not self._settings.boards:
            problems.append(f"No board has a role. Run: {CALIBRATE}")
        if missing := [role for role in self._settings.boards if role not in self._links]:
            problems += [f"The {role} board does not answer." for role in missing]
            problems += [f"{path}: {why}" for path, why in self.ports.troubles().items()]
            problems += [
                f"{link.path}: unknown board {identity_text(status.identity)}. Run: {CALIBRATE}"
                for link, status in self.ports.answering.items()
                if not self._settings.role_of(status.identity)
            ]
        for role, link in self._links.items():
            if monotonic() - link.junk_at < NOTICE_SECONDS:
                problems.append(f"The {role} board sends junk. Check its cable and power supply.")
            if monotonic() - link.shown_at > LIGHTS_SECONDS:
                problems.append(f"The {role} board does not confirm its lights.")
        if self._unlit:
            problems.append(f"These actions have no button: {', '.join(self._unlit)}.")
        if self.memory.trouble:
            problems.append(self.memory.trouble)
        self._notices = {text: end for text, end in self._notices.items() if end > monotonic()}
        return [*problems, *self._notices]

    def details(self) -> dict[str, object]:
        details: dict[str, object] = {"presses waiting": len(self.memory.waiting)}
        for role, board in self._settings.boards.items():
            link = self._links.get(role)
            held = link.status.held if link and link.status else 0
            details[f"{role} port"] = link.path if link else ""
            details[f"{role} held"] = board.buttons_in(held)
            details[f"{role} junk bytes"] = link.junk if link else 0
        return details

    def close(self) -> None:
        """Darken the boards, as nobody listens to them any more."""
        for link in self._links.values():
            link.show(DARK)
        self._links = {}
        self.ports.close()
        self.memory.close()
