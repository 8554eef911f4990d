"""Write the parameters' definitions into the manual's table and the example files."""

from itertools import dropwhile, takewhile
from pathlib import Path

from tomcom_ros.core.parameters import CHANGEABLE, Definition, definitions

ROOT = Path(__file__).resolve().parents[1]
PLACEHOLDER = (
    "# Only here because ROS refuses a file that sets nothing. The launch's argument decides.",
    "use_sim_time: false",
)


def texts() -> dict[Path, str]:
    """Each file as it should be. What stands before and after the parameters is kept."""
    manual, launch, lab = (
        ROOT / name
        for name in ("docs/parameters.md", "config/parameters.yaml", "config/lab/parameters.yaml")
    )
    lines = manual.read_text("utf-8").splitlines()
    head = list(takewhile(lambda line: not line.startswith("| `"), lines))
    tail = dropwhile(lambda line: line.startswith("| `"), lines[len(head) :])
    nested = [line and f"    {line}" for line in [*PLACEHOLDER, *example_lines()]]
    files = {
        manual: [*head, *table_rows(), *tail],
        launch: [*_comment(launch), "/**:", "  ros__parameters:", *nested],
        lab: [*_comment(lab), *example_lines()],
    }
    return {path: "\n".join(lines) + "\n" for path, lines in files.items()}


def _range(definition: Definition) -> str:
    return " to ".join(str(int(n) if n == int(n) else n) for n in definition.limits or ())


def example_lines() -> list[str]:
    """Each parameter with its default, commented out so that the task file's value stands."""
    lines = []
    for each in definitions():
        facts = ", ".join(filter(None, [_range(each), each.unit and f"in {each.unit}"]))
        about = f"# {each.description} {facts and f'({facts})'}".rstrip()
        lines += ["", about, f"# {each.name}: {each.default}"]
    return lines


def table_rows() -> list[str]:
    return [
        f"| `{each.name}` | {each.default} | {each.unit} | {_range(each)} "
        f"| {'yes' * (each.name in CHANGEABLE)} | {each.description} |"
        for each in definitions()
    ]


def _comment(path: Path) -> list[str]:
    return list(takewhile(lambda line: line.startswith("#"), path.read_text("utf-8").splitlines()))


if __name__ == "__main__":
    for path, text in texts().items():
        path.write_text(text, "utf-8")
