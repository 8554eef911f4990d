"""From a device's clock to ours."""

from tomcom_ros.core.conversion import NANOSECONDS

DRIFT = 1e-4  # how fast two quartz clocks may part


class DeviceClock:
    """Keeps the most certain estimate of the offset. All times are in nanoseconds."""

    def __init__(self) -> None:
        self.offset: int | None = None  # ours minus the device's
        self._uncertainty = 0.0
        self._since = 0

    def measure(self, offset: int, round_trip: int, now: int) -> None:
        """Adopt a measurement that is more certain than the last, or shows a step of a clock."""
        if round_trip < 0:
            return
        uncertainty = round_trip / 2
        earlier = self._uncertainty + DRIFT * abs(now - self._since)
        if (
            self.offset is None
            or uncertainty <= earlier
            or abs(offset - self.offset) > uncertainty + earlier
        ):
            self.offset, self._uncertainty, self._since = offset, uncertainty, now

    def stamp(self, seconds: float) -> int | None:
        """None until the offset is known."""
        return None if self.offset is None else round(seconds * NANOSECONDS) + self.offset
