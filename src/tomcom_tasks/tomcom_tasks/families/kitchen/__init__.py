"""Cooking to order, as in the sushi task."""

from tomcom_tasks.families import Family
from tomcom_tasks.families.kitchen.family import expand
from tomcom_tasks.families.kitchen.menu import Menu
from tomcom_tasks.families.kitchen.task import KitchenTask

FAMILY = Family(Menu, expand, KitchenTask.of)
