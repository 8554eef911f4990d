"""Recording, replay, studies, and the analysis of past runs."""

from typing import TYPE_CHECKING

from tomcom_ros.lazy import exports
from tomcom_study.recording import Recording as Recording
from tomcom_study.replay import from_action_log as from_action_log
from tomcom_study.replay import from_recording as from_recording
from tomcom_study.replay import replay as replay

__all__ = ["Estimate", "Fit", "PastRun", "fit", "read_runs"]

if TYPE_CHECKING:
    from tomcom_study.evaluation.runs import PastRun, read_runs
    from tomcom_study.fitting.estimates import Estimate, Fit
    from tomcom_study.fitting.pipeline import fit
else:
    __getattr__ = exports(
        __name__,
        dict.fromkeys(("PastRun", "read_runs"), "evaluation.runs")
        | dict.fromkeys(("Estimate", "Fit"), "fitting.estimates")
        | {"fit": "fitting.pipeline"},
    )
