"""The process in which a launch composes the chain: `chain NODE... --ros-args -p run:=DIR`."""

import sys
from itertools import takewhile

from tomcom_bringup.runtime.run_nodes import LINKS, linked_nodes
from tomcom_ros.node.process import run_process

COMPOSABLE = (*LINKS, "robot")


def main() -> None:
    named = set(takewhile(lambda word: word != "--ros-args", sys.argv[1:]))
    if not named or not named <= set(COMPOSABLE):
        sys.exit(f"Name the nodes to run, from: {', '.join(COMPOSABLE)}.")
    run_process(lambda: linked_nodes([name for name in COMPOSABLE if name in named], None))


if __name__ == "__main__":
    main()
