"""A fit as the parameter file that `--params` takes."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.fitting.estimates import Fit
from tomcom_study.analysis.fitting.unknowns import PRIORS, as_changes

MARK = "# Written by `tomcom fit`."


def write_parameter_file(path: Path, fit: Fit, about: str, given: Mapping[str, object]) -> None:
    """`given` are the settings under which the fit was made. They are written too."""
    settings = Parameters().changed(given)
    kept = {key: settings.by_key()[key] for key in given if key != "seed"}
    values = {name: float(f"{value:.4g}") for name, value in fit.values.items()}
    changes = kept | as_changes(values, settings.habit_weights)
    learnt = fit.population.chances
    replaced = {key.partition("/")[2] for key in learnt}  # a plain name would win
    others = {
        key: own for key, own in parse_chances(settings.priors).items() if key not in replaced
    }
    if priors := others | learnt:
        changes[PRIORS] = priors
    comments = [about, *(f"{each.name}: {each.summary}" for each in fit.pooled)]
    comments += [f"{e.aspect} = {e.false_value}: {e.brief}" for e in fit.priors if e.surprising]
    lines = [MARK, *(f"# {' '.join(comment.split())}" for comment in comments)]
    body = yaml.safe_dump(changes, sort_keys=False, allow_unicode=True, width=10_000)
    write_file(path, "\n".join([*lines, body]).encode())
