"""What a device's doctor reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """One line of `tomcom doctor`. It failed if it has a cure."""

    subject: str
    seen: str
    cure: str = ""
