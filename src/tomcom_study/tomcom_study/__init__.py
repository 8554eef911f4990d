"""Recording, replay, studies, and the analysis of past runs."""

from typing import TYPE_CHECKING

from tomcom_ros.lazy import exports

__all__ = ["Estimate", "Fit", "PastRun", "fit", "read_runs"]

if TYPE_CHECKING:
    from tomcom_study.evaluation.runs import PastRun, read_runs
    from tomcom_study.fitting.estimates import Estimate, Fit
    from tomcom_study.fitting.pipeline import fit
else:
    __getattr__, __dir__ = exports(
        __name__,
        dict.fromkeys(("PastRun", "read_runs"), "evaluation.runs")
        | dict.fromkeys(("Estimate", "Fit"), "fitting.estimates")
        | {"fit": "fitting.pipeline"},
    )
