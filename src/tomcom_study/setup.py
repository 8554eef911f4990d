"""The colcon build of this package. pip builds from the repository's pyproject.toml."""

from setuptools import find_namespace_packages, setup

NAME = "tomcom_study"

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
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "lsl = tomcom_study.lsl_node:main",
            "recorder = tomcom_study.recorder_node:main",
            "replay = tomcom_study.replay_node:main",
        ]
    },
)
