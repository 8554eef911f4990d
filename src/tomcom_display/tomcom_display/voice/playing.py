"""Playing a sound on the computer's default output, with aplay.

espeak-ng could play by itself, but it reports success where there is no sound card.
"""

import fcntl
import subprocess
from collections.abc import Callable
from contextlib import suppress
from threading import Timer

from tomcom_display.voice.sound import Sound, last_line
from tomcom_inference.evidence.speech import LATE_SECONDS
from tomcom_ros.core.errors import InputError

PROGRAM = "aplay"
# Only the pipe and this buffer are ever ahead of the ear. So if this process is killed or
# suspended, the sound stops within their time.
BUFFER_MICROSECONDS = 100_000
PIPE_BYTES = 4096


class Playing:
    """One sound. `play` blocks, and any other thread may `stop` it."""

    def __init__(self, sound: Sound) -> None:
        self._sound = sound
        form = ["--file-type=raw", "--format=S16_LE", "--channels=1", f"--rate={sound.rate}"]
        self._player = subprocess.Popen(
            [PROGRAM, "--quiet", *form, f"--buffer-time={BUFFER_MICROSECONDS}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the run, which records the cut
        )

    def play(self, began: Callable[[], None] = lambda: None) -> None:
        """Raises `InputError` unless all of it has sounded."""
        player, samples = self._player, self._sound.samples
        assert player.stdin
        assert player.stderr
        watchdog = Timer(self._sound.seconds + LATE_SECONDS, self.stop)
        watchdog.daemon = True
        watchdog.start()
        with suppress(BrokenPipeError), player.stdin as pipe:
            head = fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES) + 1
            pipe.write(samples[:head].ljust(head, b"\0"))
            pipe.flush()  # more than the pipe holds, so the output is open and has taken some
            began()
            pipe.write(samples[head:] or b"\0")
        with player.stderr as errors:
            why = last_line(errors.read())
        status = player.wait()
        watchdog.cancel()
        if status:
            raise InputError(
                f"The sound output does not work ({'it is stuck' if status < 0 else why}). "
                "Connect a loudspeaker, and make it the computer's default output."
            )

    def stop(self) -> None:
        self._player.kill()
