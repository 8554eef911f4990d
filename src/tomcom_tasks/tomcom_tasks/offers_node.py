"""The task node's part in an offer of help: it lights two buttons, and journals how it ends."""

from collections.abc import Callable
from contextlib import suppress

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import (
    ACCEPT,
    DECLINE,
    HUMAN,
    Answer,
    Hint,
    Light,
    Press,
    Reaction,
    Step,
)
from tomcom_ros.node.run import RunNode
from tomcom_tasks.model.offers import AcceptedHelp, OpenOffer, answer_lights
from tomcom_tasks.model.world import World

TICK_SECONDS = 0.1
# After an offer its buttons and keys stay dark so long, or a late answer would hit the task.
DARK_SECONDS = 1.0


class Offers:
    """`relight` is called when `lights` would give others than before."""

    def __init__(
        self, node: RunNode, world: Callable[[], World], relight: Callable[[int], None]
    ) -> None:
        self._node, self._world, self._relight = node, world, relight
        self._open, self._help = OpenOffer(), AcceptedHelp()
        self._ended_at = 0
        self._dark = self._helping = False
        self._journal = Journal(node.folder, topics.ANSWERS)
        self.answers = self._journal.read_new()
        for answer in self.answers:
            self._open.close(answer)
        self._shown = Journal(node.folder, topics.HINTS_SHOWN)
        if node.settings.offers:
            self._send = node.sender(topics.ANSWERS)
            node.listen(topics.HINTS_SHOWN, self._on_shown)
            node.listen(topics.REACTIONS, self._on_reaction)
            node.create_timer(TICK_SECONDS, self._tick)

    def lights(self, lit: tuple[Light, ...]) -> tuple[Light, ...]:
        """The task's lights with those of an open offer, which take the place of any others.

        Hers are dark while help is under way, since a press would call it off.
        """
        if self._helping:
            return tuple(light for light in lit if light.actor != HUMAN)
        asking = self._open.hint is not None and not self._node.paused
        if not (asking or self._dark):
            return lit
        own = answer_lights(self._world().task)
        places, keys = {(it.board, it.button) for it in own}, {it.key for it in own}
        rest = (it for it in lit if (it.board, it.button) not in places and it.key not in keys)
        return (*own, *rest) if asking else tuple(rest)

    def check(self, press: Press) -> None:
        """Raises `InputError` for a press of the task's buttons that must wait."""
        if press.actor == HUMAN and self._helping:
            raise InputError("The help that she has accepted is under way.")

    def press(self, press: Press) -> None:
        self._end(self._open.press(press, self._world().step))

    def overtake(self, stamp: int) -> None:
        """A press begins to wait for its outcome, and no offer can be answered meanwhile."""
        self._end(self._open.overtake(stamp, self._world().step))

    def before(self, step: Step) -> None:
        """Call it before the step is journalled, so that whoever reads that finds the answer."""
        self._end(self._open.watch(step, self._world().done))
        self._help.step(step)
        self._helping = self._help.under_way(self._node.now())

    def _on_shown(self, hint: Hint) -> None:
        before = self._open.hint
        self._open.shown(hint)
        self._help.shown(hint)
        self._update(changed=self._open.hint != before)

    def _update(self, *, changed: bool = False) -> None:
        now, before = self._node.now(), (self._dark, self._helping)
        self._dark = abs(now - self._ended_at) < DARK_SECONDS * NANOSECONDS
        self._helping = self._help.under_way(now)
        if changed or before != (self._dark, self._helping):
            self._relight(now)

    def _on_reaction(self, reaction: Reaction) -> None:
        if reaction.value and not self._node.paused:
            action = ACCEPT if reaction.value > 0 else DECLINE
            now = self._node.now()
            stamp = min(reaction.stamp or now, now)  # the sensor's clock may be ahead
            # It may have no offer to answer. A full disk is reported at the next press.
            with suppress(InputError, OSError):
                self.press(Press(stamp=stamp, actor=HUMAN, action=action))

    def _tick(self) -> None:
        for hint in self._shown.read_new():  # also those that this node missed
            self._on_shown(hint)
        world, now = self._world(), self._node.now()
        end = self._open.overtake if self._node.paused or world.done else self._open.lapse
        with suppress(OSError):  # the next tick tries again
            self._end(end(now, world.step))
        if self._node.paused:
            self._help.end()
        self._update()

    def _end(self, answer: Answer | None) -> None:
        if answer is not None:
            self._journal.append(answer, durable=True)
            self.answers.append(answer)
            self._open.close(answer)
            self._send(answer)
            self._help.answered(answer)
            self._ended_at = answer.stamp
            self._update(changed=True)
