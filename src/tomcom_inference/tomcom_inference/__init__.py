"""What the person believes: the human model, the filters and awareness."""

from tomcom_inference.hindsight import look_back
from tomcom_inference.human_model import HumanModel
from tomcom_inference.interface import BeliefFilter, Observation, Posterior
from tomcom_inference.presses import evidence_of
from tomcom_inference.public_self import Motion, PublicSelf, Sight
from tomcom_inference.situation import Situation
from tomcom_inference.tracker import Tracker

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
