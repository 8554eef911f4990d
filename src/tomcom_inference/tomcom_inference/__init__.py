"""What the person believes: the human model, the filters and awareness."""

from tomcom_inference.belief.situation import Situation
from tomcom_inference.belief.tracker import Tracker
from tomcom_inference.evidence.maker import evidence_of
from tomcom_inference.filters.bank.hindsight import look_back
from tomcom_inference.filters.interface import BeliefFilter, Observation, Posterior
from tomcom_inference.human.model import HumanModel
from tomcom_inference.legibility.public_self import Motion, PublicSelf, Sight

__all__ = [
    "BeliefFilter",
    "HumanModel",
    "Motion",
    "Observation",
    "Posterior",
    "PublicSelf",
    "Sight",
    "Situation",
    "Tracker",
    "evidence_of",
    "look_back",
]
