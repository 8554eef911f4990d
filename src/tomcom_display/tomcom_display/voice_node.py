"""The display node's part in hints that are spoken."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import nan
from threading import Lock

from tomcom_display.voice.sound import synthesise
from tomcom_display.voice.voice import Voice
from tomcom_planner.gate.sentences import ANSWERED, ENDED, cut_off, why_stale
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import (
    SPEECH_CUT,
    SPEECH_SAID,
    SPEECH_START,
    VOICE,
    Answer,
    Hint,
    Pause,
    Speech,
    Step,
)
from tomcom_ros.node.run import RunNode
from tomcom_tasks import Task, World
from tomcom_tasks.model.arrays import States

RECENT_STEPS = 5
PAUSED = "The run was paused."
CRASHED = "The display crashed."


class SpokenHints:
    """A hint without a card is `shown` once it is said to its end, and else `dropped`."""

    def __init__(
        self,
        node: RunNode,
        task: Task,
        shown: Callable[[Hint], None],
        dropped: Callable[[Hint], None],
    ) -> None:
        settings = node.settings
        self._node, self._task, self._shown, self._dropped = node, task, shown, dropped
        self._state = World(task, settings.seed).state
        self._steps: deque[tuple[States, Step]] = deque(maxlen=RECENT_STEPS)  # and the state before
        self._ended = False
        self._lock = Lock()  # a painted card is reported in the server's thread
        self._send, self._journal = node.sender(topics.SPEECH), Journal(node.folder, topics.SPEECH)
        earlier = self._journal.read_new()
        self._seen = {each.id for each in earlier}
        for start in {each.id: each for each in earlier}.values():
            if start.phase == SPEECH_START:
                self._record(cut_off(start, node.now(), nan, CRASHED))
        sound = partial(synthesise, voice=settings.voice, words_per_minute=settings.voice_rate)
        self._voice = Voice(sound, node.now, self._report)

    @property
    def failure(self) -> str:
        return self._voice.failure

    def say(self, hint: Hint) -> None:
        with self._lock:
            if hint.id not in self._seen:
                self._seen.add(hint.id)
                self._voice.say(hint, self._refusal(hint))

    def _refusal(self, hint: Hint) -> str:
        """The steps since the hint was chosen may have made it stale already."""
        if self._ended or self._node.paused:
            return ENDED if self._ended else PAUSED
        if self._steps and hint.step < self._steps[0][1].step - 1:
            return f"It was meant for step {hint.step}, which is long past."
        reasons = (why_stale(self._task, hint, *each) for each in self._steps)
        return next(filter(None, reasons), "")

    def step(self, step: Step) -> None:
        with self._lock:
            before, self._state = self._state, self._task.encode(step.state)
            self._steps.append((before, step))
            self._voice.cut(lambda hint: why_stale(self._task, hint, before, step))

    def answer(self, answer: Answer) -> None:
        self._voice.cut(lambda hint: ANSWERED * (hint.id == answer.offer))

    def pause(self, pause: Pause) -> None:
        """Also a freeze, in which a hint would give away the answers."""
        with self._lock:
            self._voice.cut(lambda _: PAUSED * pause.paused)

    def end(self) -> None:
        with self._lock:
            self._ended = True
            self._voice.cut(lambda _: ENDED)

    def _report(self, hint: Hint, speech: Speech) -> None:
        self._record(speech)
        if hint.channel == VOICE and self._node.context.ok():
            if speech.phase == SPEECH_SAID:
                self._shown(hint)
            elif speech.phase == SPEECH_CUT:
                self._dropped(replace(hint, reason=f"Not said to its end. {speech.reason}"))

    def _record(self, speech: Speech) -> None:
        with suppress(OSError):  # the gate reports a full disk
            self._journal.append(speech)
        if self._node.context.ok():
            self._send(speech)
