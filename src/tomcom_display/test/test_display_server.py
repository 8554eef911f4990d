import asyncio
import json
import math
from http.client import HTTPConnection

import aiohttp
import pytest

from tomcom_display.server.feed import Feed, encode
from tomcom_display.server.inputs import Left, Pressed
from tomcom_display.server.pages import Server
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Option

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture
def heard():
    return []


@pytest.fixture
def server(heard):
    server = Server(0, Feed(), Feed(), lambda _, said: heard.append(said))
    yield server
    server.close()


def port_of(server):
    return int(server.url.rpartition(":")[2])


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", port_of(server), timeout=20)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()
    finally:
        connection.close()


def say(server, path, *messages):
    async def talk():
        async with aiohttp.ClientSession() as client, client.ws_connect(server.url + path) as page:
            for message in messages:
                await (page.send_bytes if isinstance(message, bytes) else page.send_str)(message)

    asyncio.run(talk())


@pytest.mark.parametrize("route", ["/", "/participant", "/observer"])
def test_pages_refuse_foreign_frames_and_outside_content(server, route):
    response = get(server, f"{route}?token={server.token}")
    assert response.status == 200
    policy = response.headers["Content-Security-Policy"]
    assert policy == "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'"


@pytest.mark.parametrize("route", ["/", "/observer", "/observer/feed", "/%6fbserver/feed"])
def test_all_that_shows_the_answer_needs_the_token(server, route):
    for query in ("", "?token=", "?token=%ff", f"?token={server.token[:-1]}"):
        assert get(server, route + query, **UPGRADE).status == 403
    assert get(server, "/participant").status == 200
    assert get(server, "/web/observer.html").status == 404


def test_only_the_web_files_are_served(server):
    assert get(server, "/web/main.js").status == 200
    assert get(server, "/web/../server.py").status == 404


@pytest.mark.parametrize("feed", ["/participant/feed", "/observer/feed"])
def test_only_own_pages_may_connect(server, feed):
    feed += f"?token={server.token}"
    assert get(server, feed, Origin=server.url, **UPGRADE).status == 101
    tunnel = {"Host": "localhost:9", "Origin": "http://localhost:9"}
    assert get(server, feed, **tunnel, **UPGRADE).status == 101
    for origin in ("http://foreign.example", "null", "http://127.0.0.1:9", ""):
        assert get(server, feed, Origin=origin, **UPGRADE).status == 403
    for host in ("foreign.example", "127.0.0.1.foreign.example"):
        assert get(server, feed, Host=host, Origin=f"http://{host}", **UPGRADE).status == 403
        assert get(server, "/participant", Host=host).status == 403


def test_malformed_messages_are_ignored(server, heard):
    junk = [
        "", "{", "[]", "null", "[" * 5000, b"\xff", '{"action": "cook"}', '{"type": "quit"}',
        '{"type": "press"}', '{"type": "press", "action": 3}', '{"type": "painted", "id": []}',
        '{"type": "pointer", "at": [NaN, 0]}', '{"type": "pointer", "at": [2, 0]}',
        '{"type": "pointer", "at": [0]}', '{"type": "press", "action": "\\ud800"}',
    ]  # fmt: skip
    say(server, "/participant/feed", *junk, '{"type": "press", "action": "cook"}')
    server.close()
    assert heard == [Pressed(action="cook"), Left()]


def test_the_observer_cannot_press(server, heard):
    say(server, f"/observer/feed?token={server.token}", '{"type": "press", "action": "cook"}')
    server.close()
    assert heard == []


def test_a_busy_port_names_the_cure_and_is_free_again_after_close(server):
    for port in (port_of(server), 70000):
        with pytest.raises(InputError, match=f"port {port}.*0 for any free one"):
            Server(port, Feed(), Feed(), print)
    server.close()
    again = Server(port_of(server), Feed(), Feed(), print)
    again.close()
    assert again.url == server.url


def test_a_slow_reader_gets_the_latest_of_each_subject_and_is_woken_once():
    feed, wakes = Feed(), []

    def wake():
        wakes.append(True)

    feed.post("scene", "kitchen")
    feed.join(wake)
    assert feed.take(wake) == {"scene": "kitchen"}
    for sample in range(100):
        feed.post("gaze", sample)
    assert feed.take(wake) == {"gaze": 99}
    assert len(wakes) == 2


def test_numbers_that_a_browser_cannot_parse_become_null():
    text = encode({"a": Option(name="silence", value=-math.inf), "b": [math.nan]})
    assert json.loads(text) == {"a": {"name": "silence", "value": None}, "b": [None]}
