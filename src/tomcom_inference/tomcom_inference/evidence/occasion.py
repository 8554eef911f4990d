"""What calls for an evidence."""

from typing import NamedTuple


class Occasion(NamedTuple):
    """A step, an idle tick or a glance. The fields are those of `Evidence`."""

    stamp: int
    step: int
    state: tuple[str, ...]
    actor: str = ""
    action: str = ""
    glance: bool = False
