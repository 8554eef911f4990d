"""A learned procedure as a task file, with its evidence in comments."""

import re
from collections.abc import Iterator, Sequence
from math import inf

import yaml

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, OUTCOME, ROBOT
from tomcom_study.demonstrations.findings import LearnedStep, Ordering
from tomcom_tasks.families.procedure.form import Priors
from tomcom_tasks.model.offers import ANSWERS
from tomcom_tasks.model.parts import WAIT

DEFAULTS = Priors()
DEFAULTS_WEIGHT = 2  # in demonstrations
LEAST_PRIOR, MOST_PRIOR = 0.001, 0.95
HEADING = """\
# Learned from {runs}. Check it: a habit that most people share looks like a rule.
# "Sure" is the chance that the task demands an ordering. "Kept" counts the runs with both steps.
format: 1
name: {name}
family: procedure
priors: {{early: {early}, skip: {skip}}}  # of the mistakes that nobody made
steps:"""


def task_text(name: str, steps: Sequence[LearnedStep], demonstrations: int) -> str:
    if all(step.who == ROBOT for step in steps):
        raise InputError("The robot did every step. Add a demonstration in which she does some.")
    heading = HEADING.format(
        runs=f"{demonstrations} demonstration{'s' * (demonstrations > 1)}",
        name=_scalar(name),
        early=_prior(0, demonstrations, DEFAULTS.early),
        skip=_prior(0, demonstrations, DEFAULTS.skip),
    )
    keys = {step.name: _scalar(_free_name(step.name, steps)) for step in steps}
    lines = [heading]
    for step in steps:
        body = [f"    {line}" for line in _keys_of(step, keys)]
        empty = all(line.lstrip().startswith("#") for line in body)
        lines += [f"  {keys[step.name]}:{' {}' * empty}{_remark(step, demonstrations)}", *body]
    return "\n".join(lines) + "\n"


def _keys_of(step: LearnedStep, keys: dict[str, str]) -> Iterator[str]:
    if keys[step.name] != _scalar(step.name):
        yield f"label: {_scalar(step.name)}"
    if step.who != HUMAN:
        yield f"who: {step.who}"
    if step.after:
        yield "after:"
    for each in step.after:
        yield f"  - {keys[each.earlier]}  # {_evidence(each)}"
    for each in step.perhaps_after:
        yield f"# Perhaps after {keys[each.earlier]}: {_evidence(each)}"
    early = [each for each in step.after if each.broken_by_her]
    skips = step.skipped and step.who != ROBOT
    if early or skips:
        yield "priors:"
    if early:
        yield "  early:"
    for each in early:
        prior = _prior(each.broken_by_her, each.hers, DEFAULTS.early)
        yield f"    {keys[each.earlier]}: {prior}  # early in {each.broken_by_her} of {each.hers}"
    if skips:
        chances = step.skipped + step.done
        prior = _prior(step.skipped, chances, DEFAULTS.skip)
        yield f"  skip: {prior}  # skipped in {step.skipped} of {chances}"


def _remark(step: LearnedStep, demonstrations: int) -> str:
    remarks = [f"only in {step.done} of {demonstrations}"] * step.rare
    remarks += [f"repeated in {step.repeated} of {step.done}"] * (step.repeated > 0)
    return f"  # {', '.join(remarks)}" if remarks else ""


def _evidence(ordering: Ordering) -> str:
    sure = min(round(100 * ordering.sure), 99)  # the model may be wrong too
    return f"{sure}% sure, kept in {ordering.kept} of {ordering.kept + ordering.broken}"


def _prior(seen: int, chances: int, default: float) -> str:
    share = (seen + DEFAULTS_WEIGHT * default) / (chances + DEFAULTS_WEIGHT)
    return f"{min(max(share, LEAST_PRIOR), MOST_PRIOR):.2g}"


def _free_name(name: str, steps: Sequence[LearnedStep]) -> str:
    """A name that tomcom has taken goes in capitals, since a log replays in any letter case."""
    others = "|".join(re.escape(step.name) for step in steps)
    derived = re.fullmatch(rf"({others})\.(fault|needed|state|after\.({others}))", name)
    taken = derived or name in (WAIT, *ANSWERS) or name.startswith(OUTCOME)
    return name.upper() if taken else name


def _scalar(text: str) -> str:
    """In quotes, unless every reader of YAML takes it for this text."""
    if re.fullmatch(r"[^\W\d][\w-]*( [\w-]+)*", text) and yaml.safe_load(text) == text:
        return text
    quoted = yaml.safe_dump(text, default_style='"', allow_unicode=True, width=inf)
    return quoted.rstrip("\n").replace("\N{NO-BREAK SPACE}", r"\_")
