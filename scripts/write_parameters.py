"""Write the parameters' definitions into the manual's table and the example files."""

from itertools import dropwhile, takewhile
from pathlib import Path

from tomcom_ros.files.parameter_files import example_lines, table_rows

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


def _comment(path: Path) -> list[str]:
    return list(takewhile(lambda line: line.startswith("#"), path.read_text("utf-8").splitlines()))


if __name__ == "__main__":
    for path, text in texts().items():
        path.write_text(text, "utf-8")
