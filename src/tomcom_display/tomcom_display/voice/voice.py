"""The voice. It says one hint at a time, and reports each one's start and end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import RLock, Thread
from time import monotonic

from tomcom_display.voice.playing import Playing
from tomcom_display.voice.sound import Sound
from tomcom_planner.gate.sentences import REPLACED, cut_off, said_whole, speech_of
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Hint, Speech


@dataclass
class _Sentence:
    hint: Hint
    playing: Playing | None = None
    start: Speech | None = None
    began: float = 0.0  # on the monotonic clock


class Voice:
    """Any thread may call it, and none waits for sound. Each hint's end is reported once.

    `report` is given the hint too. `failure` says why the last sentence failed, or is empty.
    """

    def __init__(
        self,
        synthesise: Callable[[str], Sound],
        now: Callable[[], int],
        report: Callable[[Hint, Speech], None],
    ) -> None:
        self.failure = ""
        self._synthesise, self._now, self._report = synthesise, now, report
        self._sentence: _Sentence | None = None
        self._lock = RLock()

    def say(self, hint: Hint, refusal: str = "") -> None:
        """With a `refusal`, it is reported as cut off before it began."""
        with self._lock:
            if refusal:
                self._report_cut(_Sentence(hint), refusal)
                return
            self.cut(lambda _: REPLACED)
            self._sentence = sentence = _Sentence(hint)
        Thread(target=self._speak, args=(sentence,), name="voice", daemon=True).start()

    def cut(self, why: Callable[[Hint], str]) -> None:
        """If `why` gives a reason, the hint under way is silenced and reported on return."""
        with self._lock:
            if (sentence := self._sentence) and (reason := why(sentence.hint)):
                self._sentence = None
                if sentence.playing:
                    sentence.playing.stop()
                self._report_cut(sentence, reason)

    def _report_cut(self, sentence: _Sentence, reason: str) -> None:
        start = sentence.start or speech_of(sentence.hint, 0)
        seconds = monotonic() - sentence.began
        self._report(sentence.hint, cut_off(start, self._now(), seconds, reason))

    def _speak(self, sentence: _Sentence) -> None:
        failure = ""
        try:
            sound = self._synthesise(sentence.hint.text)
            with self._lock:
                if sentence is not self._sentence:
                    return
                sentence.playing = playing = Playing(sound)
            playing.play(partial(self._begin, sentence, sound.seconds))
        except (InputError, OSError) as error:
            failure = f"The voice failed. {error}"
        with self._lock:
            if sentence is not self._sentence:
                return
            self.failure = failure
            if failure or not sentence.start:
                self.cut(lambda _: failure or "The voice made no sound.")
            else:
                self._sentence = None
                self._report(sentence.hint, said_whole(sentence.start, self._now()))

    def _begin(self, sentence: _Sentence, length: float) -> None:
        with self._lock:
            if sentence is self._sentence:
                sentence.began = monotonic()
                sentence.start = speech_of(sentence.hint, self._now(), length)
                self._report(sentence.hint, sentence.start)
