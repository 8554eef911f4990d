"""A task's appearance: its labels, words, pictures and the boxes of its regions."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from math import ceil

from tomcom_ros.files.document import MistakeError, Place
from tomcom_tasks.format.cases import number, numbered
from tomcom_tasks.format.form import TaskForm
from tomcom_tasks.screen.wording import own_words

Box = tuple[float, float, float, float]

# Below the title, and above the hints and the buttons.
TOP, BOTTOM = 0.075, 0.675
GAP = 0.012
UNPLACED = 0.17  # the height of the cards that are in no region

# A browser's names for the keys that type no letter.
NAMED_KEYS = {
    "space": " ",
    **{name.lower(): name for name in ("Enter", "Backspace", "Delete", "PageUp", "PageDown")},
    **{f"arrow{way.lower()}": f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
}


def keyboard_key(key: str, place: Place) -> str:
    if len(key) <= 1:
        return key
    if key.lower() not in NAMED_KEYS:
        cure = f"Write one character, or one of: {', '.join(NAMED_KEYS)}."
        raise MistakeError(place, f"A keyboard has no key '{key}'. {cure}")
    return NAMED_KEYS[key.lower()]


@dataclass(frozen=True)
class Pictures:
    """`addresses` has each file's data; the rest name files."""

    addresses: Mapping[str, str]
    background: str
    of_names: Mapping[str, str]  # of any value, action or hint
    of_values: Mapping[str, Mapping[str, str]]  # by aspect; these come first


class Appearance:
    """The file's `labels` hold for all things of that name, also for those that a family made."""

    def __init__(self, form: TaskForm, addresses: Mapping[str, str]) -> None:
        self._form = form
        values = [value for aspect in form.aspects.values() for value in aspect.values]
        readings = [each.reading for sense in form.senses.values() for each in sense.readings]
        cases = [c for own in form.actions.values() for a in own for c in (a, *a.cases)]
        outcomes = [each.name for case in cases for each in case.outcomes if each.name]
        parts = (form.aspects, values, form.actions, outcomes, form.regions, form.senses, readings)
        labelled = numbered(chain(*parts, form.clock))
        for name in form.labels:
            number(name, labelled, "a name in this task", ("labels", name))
        pictured = numbered([*values, *form.actions, *form.hints])
        for name in form.pictures:
            number(name, pictured, "a value, action or hint", ("pictures", name))
        for name, aspect in form.aspects.items():
            own = numbered(aspect.values)
            for part, keys in (("labels", aspect.labels), ("pictures", aspect.pictures)):
                for value in keys:
                    number(value, own, f"a value of {name}", ("aspects", name, part, value))
        self.words = own_words(form.words)
        of_values = {name: a.pictures for name, a in form.aspects.items() if a.pictures}
        self.pictures = Pictures(addresses, form.background, form.pictures, of_values)

    def label(self, name: str, own: str = "") -> str:
        return self._form.labels.get(name) or own or name.replace("_", " ")

    def value_labels(self, name: str) -> tuple[str, ...]:
        aspect = self._form.aspects[name]
        return tuple(aspect.labels.get(value) or self.label(value) for value in aspect.values)

    def boxes(self) -> list[Box]:
        regions = self._form.regions
        if not any(region.box for region in regions.values()):
            return self._laid_out()
        boxes = []
        for name, region in regions.items():
            if not region.box:
                raise MistakeError(("regions", name), "Give every region a box, or none of them.")
            left, top, width, height = region.box
            if not (width and height) or max(left + width, top + height) > 1.001:
                raise MistakeError(
                    ("regions", name, "box"),
                    "This is empty or reaches off the screen. Write [left, top, width, height], "
                    "so that left + width and top + height are at most 1.",
                )
            boxes.append(region.box)
        return boxes

    def _laid_out(self) -> list[Box]:
        """Rows in the file's order, in which a region's width follows from what it shows."""
        regions = list(self._form.regions.values())
        if not regions:
            return []
        shown = {name for region in regions for name in region.shows}
        gauges = any(sense.readings for sense in self._form.senses.values())
        height = BOTTOM - TOP - UNPLACED * bool(self._form.aspects.keys() - shown or gauges)
        weights = [max(1, len(region.shows)) for region in regions]
        count = min(len(regions), ceil((sum(weights) / 5) ** 0.6))
        rows: list[list[int]] = [[] for _ in range(count)]
        for i, weight in enumerate(weights):
            rows[int(count * (sum(weights[:i]) + weight / 2) / sum(weights))].append(weight)
        rows = [row for row in rows if row]
        boxes, pitch = [], (height + 16 / 9 * GAP) / len(rows)
        for r, row in enumerate(rows):
            unit = (1 - GAP) / sum(row)
            for i, weight in enumerate(row):
                left, top = GAP + unit * sum(row[:i]), TOP + r * pitch
                boxes.append((left, top, unit * weight - GAP, pitch - 16 / 9 * GAP))
        return boxes
