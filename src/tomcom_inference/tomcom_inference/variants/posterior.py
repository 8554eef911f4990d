"""The filter's posterior, with the variants that are being followed mixed in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tomcom_inference.filters.interface import Factors, Latents, Posterior
from tomcom_inference.variants.search import VariantSearch
from tomcom_tasks.model.arrays import Bools, Floats, States


@dataclass(frozen=True)
class _Mixed:
    listed: Latents
    held: Floats  # [aspect]: the chance that she holds a variant of it
    mix: Callable[..., Floats]

    @property
    def unlisted(self) -> Floats:
        return self.held + (1 - self.held) * self.listed.unlisted

    @property
    def unsure(self) -> Floats:
        return (1 - self.held) * self.listed.unsure

    @property
    def rationality(self) -> float:
        return self.listed.rationality

    @property
    def factors(self) -> Factors | None:
        return self.listed.factors

    def uptake(self, reliabilities: Floats, about: Bools) -> Floats:
        return self.listed.uptake(reliabilities, about)

    def predict(self, previous: int) -> Floats:
        return self.mix(self.listed.predict(previous), previous=previous)


def without_variants(posterior: Posterior) -> Latents | None:
    """The filter's own latents."""
    latents = posterior.latents
    return latents.listed if isinstance(latents, _Mixed) else latents


def with_variants(posterior: Posterior, search: VariantSearch, truth: States) -> Posterior:
    """A variant counts as "something else" for its aspect. The surprise stays the filter's own."""
    if not (search.awake and (suspicion := search.suspicion) and posterior.latents):
        return posterior
    held = suspicion.held
    mean = posterior.mean * np.repeat(1 - held, np.diff(suspicion.task.offsets))
    mix = partial(search.mixed, suspicion, truth=truth)
    latents = _Mixed(posterior.latents, held, mix)
    return replace(posterior, mean=mean, latents=latents, suspected=held)
