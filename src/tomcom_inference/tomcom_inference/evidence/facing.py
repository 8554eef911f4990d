"""Whether she faces her screen, where a card would appear."""

from math import exp

from tomcom_ros.core.records import ScreenGaze

MEMORY_SECONDS = 0.5  # long enough to bridge a blink


class Facing:
    """The share of her gaze that was on the screen, as an exponential moving average.

    Unknown gaze counts as elsewhere: a worn tracker loses the screen when she looks at her hands.
    """

    def __init__(self, share: float = 0.0) -> None:
        self.share = share

    def look(self, gaze: ScreenGaze | None, seconds: float) -> None:
        """Her looks in their order. None is a time without gaze."""
        there = bool(gaze and not gaze.board and 0 <= gaze.x <= 1 and 0 <= gaze.y <= 1)
        self.share = there + (self.share - there) * exp(-seconds / MEMORY_SECONDS)
