"""A text's sound, from espeak-ng."""

import io
import re
import subprocess
import unicodedata
import wave
from typing import NamedTuple

from tomcom_ros.core.errors import InputError

PROGRAM = "espeak-ng"
SAMPLE_BYTES = 2
PATIENCE_SECONDS = 10


class Sound(NamedTuple):
    """Mono, signed 16 bit, little-endian."""

    samples: bytes
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_BYTES / self.rate


def plain(text: str) -> str:
    """espeak-ng takes control characters for commands, and [[this]] for phonemes.

    Each line ends a clause, as it does on a card.
    """
    lines = []
    for line in text.splitlines():
        line = "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Co") else c for c in line)
        if line := line.replace("[", "(").replace("]", ")").strip():
            lines.append(line)
    return re.sub(r"(?<![.!?:;,])\n", ".\n", "\n".join(lines))


def synthesise(text: str, voice: str, words_per_minute: int) -> Sound:
    """The text goes by standard input, so none of it can become an option."""
    command = [PROGRAM, "--stdin", "--stdout", "-z", "-b1", f"-v{voice}", f"-s{words_per_minute}"]
    try:
        made = subprocess.run(
            command,
            input=f"{plain(text)}\n".encode(),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
            check=False,
            start_new_session=True,  # Ctrl-C is for the run
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{PROGRAM} gave no sound within {PATIENCE_SECONDS} s.") from None
    if made.returncode or not made.stdout:
        raise InputError(
            f"{PROGRAM} cannot speak with the voice '{voice}' ({last_line(made.stderr)}). "
            f"Set the parameter voice to a language from `{PROGRAM} --voices`."
        )
    with wave.open(io.BytesIO(made.stdout)) as file:
        return Sound(file.readframes(len(made.stdout)), file.getframerate())


def last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2].rstrip(".") or "no message"
