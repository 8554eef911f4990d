"""Card or voice: which one a hint takes, what that costs, and how surely it reaches her."""

from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import BOTH, CARD, VOICE

SPOKEN = (VOICE, BOTH)


def choose_channel(parameters: Parameters, facing: float) -> str:
    """By gaze, the one that costs less for each hint that reaches her. Ties go to the card.

    It is empty in a run that has only cards.
    """
    if parameters.hint_channel != "gaze":
        return "" if parameters.hint_channel == CARD else parameters.hint_channel
    cheaper = parameters.voice_cost * _seen(parameters, facing) < parameters.voice_reliability
    return VOICE if cheaper else CARD


def with_card(channel: str) -> str:
    """For an offer, whose card holds her answers, and for the help that she then works from."""
    return BOTH if channel == VOICE else channel


def cost_factor(channel: str, parameters: Parameters) -> float:
    """Card and voice together are one interruption."""
    if channel not in SPOKEN:
        return 1.0
    return parameters.voice_cost if channel == VOICE else max(1.0, parameters.voice_cost)


def reach(channel: str, parameters: Parameters, facing: float) -> tuple[float, ...]:
    """As `Situation.reach`."""
    heard = parameters.voice_reliability
    return {VOICE: (heard,), BOTH: (1.0, heard), CARD: (_seen(parameters, facing),)}[channel]


def _seen(parameters: Parameters, facing: float) -> float:
    return facing + (1 - facing) * parameters.card_notice
