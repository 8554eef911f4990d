"""The past runs that `evaluate`, `fit` and `offers learn` are given."""

from argparse import Namespace

from tomcom_bringup.cli.common import changes
from tomcom_study.analysis.evaluation.runs import PastRun, read_runs
from tomcom_tasks import load_task


def given_runs(options: Namespace) -> list[PastRun]:
    task = load_task(options.task) if options.task else None
    return read_runs(options.sources, changes=changes(options), task=task)
