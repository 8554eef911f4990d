"""Labels and pictures for only some of a task's names, since the rest could reveal the truth."""

from collections.abc import Collection, Iterable, Mapping

from tomcom_tasks.model.task import Task
from tomcom_tasks.screen.appearance import Pictures


def glossary(
    task: Task, values: Mapping[str, Collection[str]], names: Iterable[str] = ()
) -> dict[str, object]:
    """For these values, by aspect, and for the actions or hints with these names."""
    aspects = [
        {
            "name": aspect.name,
            "label": aspect.label,
            "labels": {
                value: label
                for value, label in zip(aspect.values, aspect.value_labels, strict=True)
                if label != value and value in values[aspect.name]
            },
        }
        for aspect in task.aspects
        if aspect.name in values
    ]
    return {"aspects": aspects, "pictures": _pictures(task.pictures, values, names)}


def _pictures(
    every: Pictures, values: Mapping[str, Collection[str]], names: Iterable[str]
) -> dict[str, object]:
    """Files are numbered, since their names could reveal something."""
    numbers: dict[str, int] = {}

    def chosen(files: Mapping[str, str], wanted: Collection[str]) -> dict[str, int]:
        found = sorted(name for name in files if name in wanted)
        return {name: numbers.setdefault(files[name], len(numbers)) for name in found}

    of_names = chosen(every.of_names, set(names).union(*values.values()))
    of_values = {a: chosen(own, values[a]) for a, own in every.of_values.items() if a in values}
    addresses = [every.addresses[file] for file in numbers]
    return {"addresses": addresses, "of_names": of_names, "of_values": of_values}
