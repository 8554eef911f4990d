"""The belief filters, by name."""

from collections.abc import Callable

from tomcom_inference.filters.bank.filter import Bank
from tomcom_inference.filters.interface import BeliefFilter
from tomcom_inference.filters.published.linearised import Linearised
from tomcom_inference.filters.published.particle import Dirichlet, Particle
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import States

FilterMaker = Callable[[HumanModel, States], BeliefFilter]

FILTERS: dict[str, FilterMaker] = {
    "bank": Bank,
    "linearised": Linearised,
    "particle": Particle,
    "dirichlet": Dirichlet,
}
