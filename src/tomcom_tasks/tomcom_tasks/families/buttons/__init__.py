"""The button task, in which she learns a hidden graph."""

from tomcom_tasks.families import Family
from tomcom_tasks.families.buttons.family import Settings, expand
from tomcom_tasks.families.buttons.task import sequence_task

FAMILY = Family(Settings, expand, sequence_task)
