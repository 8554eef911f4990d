"""Walks through a grid with doors."""

from tomcom_tasks.families import Family
from tomcom_tasks.families.grid.family import GridTask, expand
from tomcom_tasks.families.grid.floor import Grid

FAMILY = Family(Grid, expand, GridTask.of)
