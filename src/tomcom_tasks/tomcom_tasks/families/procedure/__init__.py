"""Steps in a partial order, with shared tools, choices and mistakes."""

from tomcom_tasks.families import Family
from tomcom_tasks.families.procedure.family import expand
from tomcom_tasks.families.procedure.form import ProcedureForm
from tomcom_tasks.families.procedure.task import procedure_task

FAMILY = Family(ProcedureForm, expand, procedure_task)
