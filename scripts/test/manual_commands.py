"""The shell commands that the manual prints, and a reader who types them."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import dedent

from validate import FOLDERS

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = r"(?s)```(\w*)\n(.*?)```"
PATIENCE = 1800
# What is not run, and why. Any other command must run.
NOT_RUN = {
    r"sudo ": "changes the system",
    r"(ros2|rviz2|rosdep|source \S*setup\.bash|make workspace|export ROS_)": "needs ROS installed",
    r"docker ": "needs Docker and its images",
    r"(make -C firmware flash|tomcom calibrate (buttons|robot|gaze))": "needs a real device",
    r"tomcom (run|doctor)\b": "needs a lab's devices",
    r"tomcom train first ": "needs the recording of a run with a lab's devices",
    r"my_tracker ": "needs the reader's own tracker",
    r"tomcom demo .*hint_channel=": "needs a sound output",
    r"\S+ python examples/inference_node": "needs a run beside it, which test_own_nodes.py gives",
    r"python validation/\S+ DATA$": "is a check of make validate, with a verdict of its own",
    r"make (test|validate)\b": "would run this test again",
    r"make soak SECONDS=3600": "takes an hour",
}
# These go on for a minute or until Ctrl-C, and print their page's address once they have started.
LIVE = r"make demo|tomcom (demo|study (run|resume)|(replay|study rehearse) .*--live)"
LIVE_SECONDS = 15


def blocks(page):
    """The language and the text of each code block."""
    return re.findall(BLOCK, page.read_text("utf-8"))


def mentions(page):
    """What the page sets as code within its sentences and tables."""
    prose = re.sub(BLOCK, "", page.read_text("utf-8"))
    return [" ".join(text.split()) for text in re.findall(r"`([^`]+)`", prose)]


def commands(page):
    """Each command of the page's shell blocks, in order, without its comment."""
    shell = (text for language, text in blocks(page) if language == "sh")
    lines = (line for text in shell for line in re.sub(r"\\\n\s*", "", text).splitlines())
    return list(filter(None, (re.sub(r"(^|\s)# .*", "", line).strip() for line in lines)))


def reason_not_to_run(command):
    return next((why for pattern, why in NOT_RUN.items() if re.match(pattern, command)), None)


def copy_checkout(folder):
    """Make `folder` a repository of the checkout as it is now, with what is not yet committed."""
    git = ["git", f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, *author, "commit", "-qm", "Copy", "--no-gpg-sign"], check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)
    return folder


class Reader:
    """Types one page's commands into a shell, in a clone of her own, with no desktop and no lab."""

    def __init__(self, page, folder):
        self._clone = copy_checkout(folder / "tomcom")
        self.venv = folder / "venv"  # where her pip installs
        saved = r"(?s)Save this as `([^`]+)`:\s*```\w*\n(.*?)```"
        for name, text in re.findall(saved, page.read_text("utf-8")):
            (self._clone / name).write_text(dedent(text), "utf-8")
        desktop = ("DISPLAY", "WAYLAND_DISPLAY")
        self._variables = {k: v for k, v in os.environ.items() if k not in desktop} | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "TOMCOM_LAB": str(folder / "lab"),
        }

    def type(self, command):
        """Returns what it prints, and fails unless it succeeds. Only placeholders are changed."""
        self._provide(command)
        command = command.replace("/path/to/tomcom", str(self._clone))
        if "DATA" in command.split():
            data = Path(os.environ["TOMCOM_DATA"], FOLDERS[Path(command.split()[1]).stem])
            command = command.replace("DATA", shlex.quote(str(data)))
        variables = self._variables
        if command.startswith("pip "):
            variables = variables | self._own_pip()
        with TemporaryFile() as output:
            shell = subprocess.Popen(
                ["bash", "-c", command],
                cwd=self._clone,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

            def said():
                return os.pread(output.fileno(), 10**7, 0).decode(errors="replace")

            try:
                if re.match(LIVE, command):
                    _watch_and_interrupt(shell, said)
                status = shell.wait(PATIENCE)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
            # make passes Ctrl-C on to its own parent.
            allowed = (0, -signal.SIGINT) if command.startswith("make demo") else (0,)
            assert status in allowed, f"{command}\n{said()}"
            assert "Traceback" not in said(), f"{command}\n{said()}"
            return said()

    def _own_pip(self):
        """The pip that this Python brings, in a new environment that later commands can import."""
        if not self.venv.exists():
            subprocess.run([sys.executable, "-m", "venv", self.venv], check=True)
            [site] = self.venv.glob("lib/*/site-packages")
            inherited = self._variables.get("PYTHONPATH", "")
            self._variables["PYTHONPATH"] = f"{site}{os.pathsep}{inherited}".rstrip(os.pathsep)
        return {"PATH": f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def _provide(self, command):
        """Make what the manual takes the reader to have made herself."""
        words, clone = shlex.split(command), self._clone
        if "my.yaml" in words:
            shutil.copy(ROOT / "examples/kit_assembly/task.yaml", clone / "my.yaml")
            pictures = ROOT / "examples/kit_assembly/pictures"
            shutil.copytree(pictures, clone / "pictures", dirs_exist_ok=True)
        runs = {"recordings", "recordings/", "recordings/RUN"} & {*words}
        if words[0] == "tomcom" and runs and not (clone / "recordings/RUN").exists():
            self.type(
                "tomcom demo --set person_seconds=0.2 --set offers=true --out ./recordings/RUN"
            )
        if "frame.png" in words:
            _photograph_markers(clone, words)
        after_sessions = re.match(r"tomcom study (?!rehearse|plan|run|resume)", command)
        if after_sessions and (clone / "rehearsal").exists():
            # The rehearsal stands in for the sessions that she has run.
            shutil.rmtree(clone / words[3])
            (clone / "rehearsal").rename(clone / words[3])


def _watch_and_interrupt(shell, said):
    deadline = time.monotonic() + PATIENCE
    while shell.poll() is None and "http://127.0.0.1" not in said():
        assert time.monotonic() < deadline, said()
        time.sleep(0.2)
    try:
        shell.wait(LIVE_SECONDS)
    except subprocess.TimeoutExpired:
        os.killpg(shell.pid, signal.SIGINT)


def _photograph_markers(folder, words):
    """frame.png and markers.csv, with the dictionary and the size that the command names."""
    import cv2
    import numpy as np

    from tomcom_hw.screen.markers import cells

    dictionary, side = (words[words.index(name) + 1] for name in ("--dictionary", "--marker-size"))
    picture, rows = np.full((720, 1280), 255, np.uint8), ["id,x,y"]
    for marker, (x, y) in enumerate([(100, 100), (1000, 100), (1000, 500), (100, 500)]):
        square = (255 * ~cells(dictionary, marker)).astype(np.uint8)
        picture[y : y + 120, x : x + 120] = cv2.resize(square, (120, 120), interpolation=0)
        rows.append(f"{marker},{x * float(side) / 120:.2f},{y * float(side) / 120:.2f}")
    cv2.imwrite(str(folder / "frame.png"), picture)
    (folder / "markers.csv").write_text("\n".join(rows))
