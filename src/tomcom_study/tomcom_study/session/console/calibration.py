"""The eye tracker's check, as `tomcom calibrate gaze` does it, on the participant's screen."""

import json
import shutil
import socket
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

# All that the check reads. A lab folder may also hold studies, whose data must stay there.
SETTINGS = ("gaze.yaml", "screen.yaml")


class Calibration:
    """It works on a copy of the settings, so that her result lies in her own folder alone."""

    def __init__(
        self, command: Sequence[str], lab: Path, tie: Callable[[], object] | None = None
    ) -> None:
        """`tie` runs in the new process, to make it end with this one."""
        self._copy = TemporaryDirectory()
        copy = self._copy.name
        for name in SETTINGS:
            if (lab / name).exists():
                shutil.copy(lab / name, copy)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._out, self._errors = TemporaryFile("w+"), TemporaryFile("w+")  # noqa: SIM115
        self._process = subprocess.Popen(
            [*command, "--json", "--headless", f"--lab={copy}", f"--port={port}"],
            stdin=subprocess.DEVNULL,
            stdout=self._out,
            stderr=self._errors,
            preexec_fn=tie,
        )

    def result(self) -> tuple[float | None, str] | None:
        """Once it is over: the gaze width if she passed, and how it went."""
        if self._process.poll() is None:
            return None
        self._out.seek(0)
        self._errors.seek(0)
        try:
            result = json.load(self._out)
        except ValueError:
            last = self._errors.read().strip().rpartition("\n")[2]
            return None, f"Failed. {last.rpartition('.yaml: ')[2]}"
        if not result["passed"]:
            return None, f"Failed. {result['reason']}"
        text = f"Passed, with an error of {result['error']:.3f} screen widths."
        return result["gaze_width"], text

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._out.close()
        self._errors.close()
        self._copy.cleanup()
