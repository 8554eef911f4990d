"""Recording, replay, studies, and the analysis of past runs."""

from typing import TYPE_CHECKING

from tomcom_ros.core.lazy import exports

__all__ = ["Estimate", "Fit", "LearnedProcedure", "PastRun", "fit", "learn_procedure", "read_runs"]

if TYPE_CHECKING:
    from tomcom_study.analysis.evaluation.runs import PastRun, read_runs
    from tomcom_study.analysis.fitting.estimates import Estimate, Fit
    from tomcom_study.analysis.fitting.pipeline import fit
    from tomcom_study.demonstrations.procedure import LearnedProcedure, learn_procedure
else:
    __getattr__, __dir__ = exports(__name__, __file__)
