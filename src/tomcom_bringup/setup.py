"""The colcon build of this package. pip builds from the repository's pyproject.toml."""

from pathlib import Path

from setuptools import find_namespace_packages, setup

NAME = "tomcom_bringup"

setup(
    name=NAME,
    version="0.2.0",
    license="Apache-2.0",
    # Folders of data count as packages, so that their files are installed too.
    packages=find_namespace_packages(include=[NAME, f"{NAME}.*"], exclude=["*.__pycache__"]),
    package_data={"": ["*.*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        # Links to the repository's own folders, as colcon takes no path outside the package.
        *(
            (f"share/{NAME}/{folder}", [str(f) for f in Path(folder).iterdir() if f.is_file()])
            for folder in ("launch", "config", "config/lab")
        ),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": ["tomcom = tomcom_bringup.cli:main", "chain = tomcom_bringup.chain:main"]
    },
)
