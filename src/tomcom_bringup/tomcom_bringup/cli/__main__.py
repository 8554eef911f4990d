"""`python -m tomcom_bringup.cli` is the `tomcom` command."""

import sys

from tomcom_bringup.cli import main

sys.exit(main())
