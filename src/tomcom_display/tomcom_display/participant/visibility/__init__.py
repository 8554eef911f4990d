"""Which part of the true state may reach the participant's page, for each kind of screen."""

from collections.abc import Callable

from tomcom_display.participant.visibility.cards import Visibility
from tomcom_display.participant.visibility.grid import GridVisibility
from tomcom_display.participant.visibility.kitchen import KitchenVisibility
from tomcom_display.participant.visibility.procedure import ProcedureVisibility
from tomcom_display.participant.visibility.sequence import SequenceVisibility

# By `Task.screen`. The page has a painter of the same name in `web/screen/screen.js`.
SCREENS: dict[str, Callable[..., Visibility]] = {
    "cards": Visibility,
    "kitchen": KitchenVisibility,
    "grid": GridVisibility,
    "sequence": SequenceVisibility,
    "procedure": ProcedureVisibility,
}
