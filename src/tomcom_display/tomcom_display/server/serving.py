"""Serving files on loopback, and to nobody else. The display and a study's console both do."""

import re
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from tomcom_display.server.sockets import allow_sockets
from tomcom_ros.core.errors import InputError

WEB = Path(__file__).parents[1] / "web"
# Room for the longest typed text, even if each letter is escaped.
REQUEST_BYTES = 256 * 1024
# Not left to the system's table of types, which may be wrong about scripts.
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
HEADERS = {
    # A task's pictures come as data. In a foreign frame, a click could be steered onto a button.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Any port, so that an SSH tunnel works.
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


def listen(port: int) -> socket.socket:
    cure = "Choose another port, or 0 for any free one."
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. {cure}")
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise InputError(f"The pages cannot be served on port {port}: {reason}. {cure}") from None


def application(pages: Mapping[str, Path], folders: Mapping[str, Path]) -> web.Application:
    """Both are by route. Of a folder, all is served but its pages."""
    app = web.Application(middlewares=[_guard], client_max_size=REQUEST_BYTES)
    parts = {
        f"{route}/{path.relative_to(folder).as_posix()}": path
        for route, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in TYPES and path.suffix != ".html"
    }
    for route, path in {**pages, **parts}.items():
        app.router.add_get(route, partial(_file, path))
    allow_sockets(app)
    return app


@asynccontextmanager
async def serving(app: web.Application, listening: socket.socket) -> AsyncIterator[None]:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        await web.SockSite(runner, listening).start()
        yield
    finally:
        await runner.cleanup()


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuses other sites' pages by their Origin, and DNS rebinding by the Host."""
    host = request.headers.get("Host", "")
    own = f"http://{host}"
    if not LOOPBACK.fullmatch(host) or request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(text="Only tomcom's own pages may connect, through 127.0.0.1.")
    return await handler(request)


async def _file(path: Path, _: web.Request) -> web.StreamResponse:
    kind = TYPES[path.suffix]
    return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8", headers=HEADERS)
