"""Whether this computer can speak, found out before a participant is seated."""

from shutil import which

from tomcom_display.voice import playing, sound
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import CARD


def check_voice(parameters: Parameters, *, aloud: str = "") -> None:
    """Raises `InputError` unless a run needs no voice, or has one. It is silent but for `aloud`."""
    if parameters.hint_channel == CARD:
        return
    if missing := [each for each in (sound.PROGRAM, playing.PROGRAM) if not which(each)]:
        raise InputError(
            f"With hint_channel {parameters.hint_channel}, hints are spoken, but this computer "
            f"lacks {' and '.join(missing)}. Run: sudo apt install espeak-ng alsa-utils"
        )
    spoken = sound.synthesise(aloud or "a", parameters.voice, parameters.voice_rate)
    playing.Playing(spoken if aloud else spoken._replace(samples=b"")).play()
