"""Task families. Each folder here is one, under the folder's name, and exports it as `FAMILY`."""

from collections.abc import Callable
from typing import NamedTuple

from tomcom_ros.files.document import Section
from tomcom_tasks.format.form import Data
from tomcom_tasks.model.task import Solver, Task

# From a short file's own keys to those of the explicit form, and the solver for that.
Expand = Callable[[Data], tuple[Data, Solver]]


class Family(NamedTuple):
    keys: type[Section]  # of its short file, for the JSON Schema
    expand: Expand
    finish: Callable[[Task], Task] = Task.of  # makes the compiled task one of the family's class
