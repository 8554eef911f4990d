"""Two web servers on loopback. The participant's has no route to anything of the console's."""

import asyncio
import hmac
import socket
import time
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from tomcom_display.server import serving as display
from tomcom_display.server.feed import Feed, encode
from tomcom_display.server.rate_limit import ACT_SECONDS, Pace
from tomcom_display.server.serving import HEADERS, REQUEST_BYTES, application, serving
from tomcom_display.server.sockets import follow
from tomcom_ros.core.errors import InputError
from tomcom_study.session.console import requests
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.relay import Relay, for_wizard
from tomcom_study.session.console.views import View, console_view, screen_view

WEB = Path(__file__).parent / "web"
FOLDERS = {"/web": display.WEB, "/study": WEB}
TICK_SECONDS = 0.05
REPEAT_SECONDS = 1.0  # a view is also sent without news, so that a page notices a hung console


class _Side:
    """The operator's or the participant's server: a view goes out, and requests come in."""

    def __init__(
        self,
        conductor: Conductor,
        pages: dict[str, Path],
        view: Callable[[Conductor], View],
        acts: dict[str, requests.Act],
    ) -> None:
        self._conductor, self._view, self._acts = conductor, view, acts
        self._posted: View = {}
        self._posted_at = -inf
        self._pace = Pace()
        self.feed = Feed()
        self.app = application(pages, FOLDERS)
        self.app.router.add_get("/feed", partial(follow, self.feed))
        self.app.router.add_post("/do", self._do)

    def refresh(self) -> View:
        view, now = self._view(self._conductor), time.monotonic()
        if view != self._posted or now - self._posted_at > REPEAT_SECONDS:
            self._posted, self._posted_at = view, now
            self.feed.post("view", view)
        return view

    async def _do(self, request: web.Request) -> web.StreamResponse:
        status, error = await self._perform(request)
        answer = {"error": error, "view": self.refresh(), "clock": time.monotonic()}
        return web.json_response(text=encode(answer), status=status, headers=HEADERS)

    async def _perform(self, request: web.Request) -> tuple[int, str]:
        if self._pace.overrun:
            return 503, "Too many requests are waiting. Try again."
        await self._pace.spend(ACT_SECONDS)
        try:
            asked = requests.Request.model_validate_json(await request.read())
        except web.HTTPRequestEntityTooLarge:
            return 413, f"A request may have {REQUEST_BYTES // 1024} KiB."
        except (ValidationError, web.RequestPayloadError, ConnectionError):
            return 400, "That is no request."
        try:
            requests.perform(self._conductor, self._acts, asked)
        except InputError as refusal:
            return 409, str(refusal)
        except OSError as failure:
            return 507, f"It could not be saved: {failure.strerror}."
        return 200, ""


class Servers:
    def __init__(self, conductor: Conductor, token: str, screen_url: str) -> None:
        self._conductor, self._token = conductor, token
        self._wizards = Relay("/observer/feed", for_wizard)
        self._hers = Relay("/participant/feed")

        pages, view = {"/": WEB / "console.html"}, partial(console_view, screen_url=screen_url)
        self._console = _Side(conductor, pages, view, requests.OPERATOR)
        self._console.app.middlewares.append(self._check_token)
        self._console.app.router.add_get("/watch", self._watch)

        pages = {f"/{name}": display.WEB / f"{name}.html" for name in ("participant", "targets")}
        pages["/"] = WEB / "screen.html"
        self._screen = _Side(conductor, pages, screen_view, requests.PARTICIPANT)
        self._screen.app.router.add_get("/participant/feed", self._participate)

    async def serve(
        self, console: socket.socket, screen: socket.socket, stop: asyncio.Event
    ) -> None:
        conductor = self._conductor
        async with serving(self._console.app, console), serving(self._screen.app, screen):
            while not stop.is_set():
                conductor.screens, conductor.relays = self._screen.feed.readers, self._hers.pages
                if conductor.study.form.watching:  # her page itself plays the scenes
                    conductor.relays = conductor.screens
                conductor.tick()
                self._console.refresh()
                self._screen.refresh()
                await asyncio.sleep(TICK_SECONDS)
            conductor.pause()

    @web.middleware
    async def _check_token(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """No cookie: a browser would give that to every port, the participant's too."""
        given = request.query.get("token", "").encode(errors="replace")
        public = request.path.startswith(tuple(f"{route}/" for route in FOLDERS))
        if not (public or hmac.compare_digest(given, self._token.encode())):
            raise web.HTTPForbidden(text="Use the address that `tomcom study` printed.")
        return await handler(request)

    async def _watch(self, request: web.Request) -> web.StreamResponse:
        return await self._wizards.join(self._conductor.rig.status.url, request)

    async def _participate(self, request: web.Request) -> web.StreamResponse:
        conductor = self._conductor
        url = conductor.calibration.url if conductor.calibration else conductor.rig.status.url
        return await self._hers.join(url, request)
