"""How long she takes to read a hint."""

NOTICING_SECONDS = 1.0
CHARACTERS_PER_SECOND = 15  # about 160 words a minute


def reading_time(text: str, seconds_shown: float) -> float:
    return min(seconds_shown, NOTICING_SECONDS + len(text) / CHARACTERS_PER_SECOND)
