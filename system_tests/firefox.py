"""The system's own Firefox, driven by WebDriver BiDi. Playwright drives only a patched one."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from command_line import wait_for

# No name resolves, so that the browser's own services stay on this machine.
PREFERENCES = {"network.dns.disabled": True, "network.trr.mode": 5, "dom.ipc.processCount": 1}


class Firefox:
    def __init__(self, socket):
        self.socket, self.faults, self._open = socket, [], []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(120)))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        if message["type"] == "error":
            raise LookupError(message["message"])
        return message["result"]

    def open(self, url):
        """In a window of its own, since a tab behind another is not drawn."""
        context = self.ask("browsingContext.create", type="window")["context"]
        self.ask("browsingContext.navigate", context=context, url=url, wait="complete")
        self._open.append(context)
        return Page(self, context)

    def close_pages(self, cut_off=0):
        """No script may have raised an error, and at most `cut_off` sockets failed to open."""
        while self._open:
            self.ask("browsingContext.close", context=self._open.pop())
        faults, self.faults = self.faults, []
        assert all("ws://" in each for each in faults) and len(faults) <= cut_off, faults


class Page:
    def __init__(self, firefox, context):
        self.ask, self.context = firefox.ask, context

    def _look(self, css, text):
        """A drawn element with this text, in the page or in a frame of it."""
        expression = (
            f"[...document.querySelectorAll({json.dumps(css)})].find("
            f"each => each.checkVisibility() && each.textContent.includes({json.dumps(text)}))"
        )
        (top,) = self.ask("browsingContext.getTree", root=self.context)["contexts"]
        for each in (top, *top["children"]):
            target = {"context": each["context"]}
            with suppress(LookupError):  # a frame may go at any time
                answer = self.ask(
                    "script.evaluate", expression=expression, target=target, awaitPromise=False
                )
                if node := answer["result"].get("sharedId"):
                    return target, {"sharedId": node}
        return None

    def find(self, css, text=""):
        wait_for(lambda: self._look(css, text), f"{css} with '{text}'")

    def click(self, css, text="", *, until):
        """Again each second, since a redrawing may take the button from under the mouse."""
        last = 0.0

        def done():
            nonlocal last
            if until():
                return True
            usable = f"{css}:enabled:not([aria-disabled=true])"
            if time.monotonic() > last + 1 and (found := self._look(usable, text)):
                target, element = found
                origin = {"type": "element", "element": element}
                moves = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
                moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
                mouse = {"type": "pointer", "id": "mouse", "actions": moves}
                with suppress(LookupError):
                    self.ask("input.performActions", **target, actions=[mouse])
                last = time.monotonic()
            return False

        wait_for(done, f"the effect of {css} with '{text}'")

    def shows(self, css, text=""):
        return lambda: self._look(css, text)


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs firefox on the PATH")
    client = pytest.importorskip("websockets.sync.client", reason="needs websockets")
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen([*command, "--remote-debugging-port=0"]) as process:
        try:
            file = profile / "WebDriverBiDiServer.json"
            wait_for(lambda: file.exists() and file.read_text().endswith("}"), "Firefox")
            url = f"ws://127.0.0.1:{json.loads(file.read_text())['ws_port']}/session"
            with client.connect(url, proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
