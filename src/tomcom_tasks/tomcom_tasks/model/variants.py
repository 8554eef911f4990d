"""Near variants of a task's rules: false beliefs that its file does not list."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import yaml

from tomcom_tasks.model.arrays import Bools, Floats, Ints, States

LISTED_PRIOR = 0.1  # what an addition to the task file gives a variant


class Description(NamedTuple):
    name: str  # short, and unique among its rule's variants
    words: str  # a sentence that begins "She believes that"
    addition: str  # YAML that lists it in the task file, under a comment that says where


class NearVariants:
    """A task's near variants, numbered from 0. This base class has none.

    No method may wait for a solver, since they are called between her press and the decision.
    """

    # [variant]: the aspect that she has wrong. If the task has none, any name for the rule.
    rules: Sequence[str] = ()

    def describe(self, number: int) -> Description:
        raise IndexError(number)

    def bearing(self, state: States) -> Bools:
        """[variant]: whether it can bear on her choice in this true state."""
        return np.zeros(len(self.rules), np.bool_)

    def may_explain(self, state: States, error: int) -> Ints:
        """The variants by which this action of hers is best, and perhaps other `bearing` ones."""
        return np.flatnonzero(self.bearing(state))

    def q_values(self, state: States, numbers: Ints) -> Floats:
        """[i, her action]: its worth in this true state, if she holds the variant `numbers[i]`.

        Each row may be off by a constant. Ask only about variants that are `bearing`.
        """
        raise NotImplementedError

    def q_table(self, states: States, numbers: Ints) -> Floats:
        """[state, i, her action]: `q_values`, of which only the `bearing` rows have a meaning."""
        masks = np.array([self.bearing(state)[numbers] for state in states])
        pairs = zip(states, masks, strict=True)
        rows = np.concatenate([self.q_values(s, numbers[mask]) for s, mask in pairs if mask.any()])
        table = np.zeros((*masks.shape, rows.shape[1]))
        table[masks] = rows
        return table


def as_yaml(comment: str, keys: Mapping[str, Any]) -> str:
    """An addition to a task file. As in such a file, all its scalars are text."""
    body = yaml.dump(
        keys, Dumper=_Plain, default_flow_style=None, sort_keys=False, allow_unicode=True, width=999
    )
    return f"# {' '.join(comment.split())}\n{body}"


class _Plain(yaml.SafeDumper):
    """It quotes no number, and sets no anchor, since the file may have one of that name."""

    yaml_implicit_resolvers = {}

    def ignore_aliases(self, data: object) -> bool:
        return True
