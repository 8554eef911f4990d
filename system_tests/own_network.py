"""Tests of what announces itself to the network, which run where there is only loopback."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

INSIDE = "TOMCOM_TEST_IN_OWN_NETWORK"
ENTER = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def in_own_network(test):
    """Runs the test in another pytest, in a new network namespace."""
    if os.environ.get(INSIDE) == str(Path("/proc/self/ns/net").readlink()):
        return test

    def outside(request):
        if not all(map(shutil.which, ("unshare", "ip"))):
            pytest.skip("needs unshare and ip")
        if subprocess.run([*ENTER, "true"], capture_output=True).returncode:
            pytest.skip("needs the right to make network namespaces (unshare -rn)")
        marked = ["sh", "-c", f'{INSIDE}=$(readlink /proc/self/ns/net) exec "$@"', "sh"]
        inner = [sys.executable, "-m", "pytest", "-qs", f"{request.path}::{test.__name__}"]
        ran = subprocess.run([*ENTER, *marked, *inner], capture_output=True, text=True)
        assert not ran.returncode, ran.stdout + ran.stderr
        print(ran.stdout)
        if "1 passed" not in ran.stdout:
            pytest.skip(ran.stdout.splitlines()[-2])

    return outside
