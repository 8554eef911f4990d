"""The display's server against pages that talk nonsense, talk too much, or stop listening."""

import asyncio
import json
import socket
import time
from contextlib import closing, suppress
from random import Random
from types import SimpleNamespace

import aiohttp
import pytest
from web_fuzz import SEEDS, damage, spoil

from tomcom_display.server import rate_limit as pace
from tomcom_display.server.feed import Feed
from tomcom_display.server.inputs import Pressed
from tomcom_display.server.pages import Server
from tomcom_display.server.sockets import MESSAGE_BYTES, MOST_PAGES

PRESS = {"type": "press", "action": "cook"}
MESSAGES = [
    PRESS,
    {"type": "pointer", "at": [0.25, 1]},
    {"type": "pointer", "at": None},
    {"type": "painted", "id": "planner-7"},
    {"type": "hint_level", "level": 4},
]
HANDSHAKE = (
    b"GET /participant/feed HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Display:
    def __init__(self):
        self.feed, self.heard = Feed(), []
        self.server = Server(0, self.feed, Feed(), lambda _, said: self.heard.append(said))

    def talk(self, conversation):
        async def run():
            async with aiohttp.ClientSession(self.server.url) as client:
                await conversation(lambda: client.ws_connect("/participant/feed"))

        asyncio.run(run())

    def say(self, texts):
        async def conversation(connect):
            async with await connect() as page:
                for text in texts:
                    await page.send_str(text)
                await page.send_str(json.dumps(PRESS | {"action": "the last"}))
                await asyncio.to_thread(until, lambda: "the last" in self.actions())

        self.talk(conversation)

    def plug(self):
        return socket.create_connection(("127.0.0.1", int(self.server.url.rpartition(":")[2])), 60)

    def actions(self):
        return [said.action for said in list(self.heard) if isinstance(said, Pressed)]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


@pytest.fixture
def display():
    display = Display()
    with closing(display.server):
        yield display


def meant(text):
    """What a text says by the standard library's reading, or None if that is no message."""
    with suppress(ValueError, RecursionError):
        match said := json.loads(text):
            case {"type": "press", "action": str(word)} | {"type": "painted", "id": str(word)}:
                sound = word.encode() is not None  # half a surrogate pair raises
            case {"type": "pointer", "at": None}:
                sound = True
            case {"type": "pointer", "at": [_, _] as at}:
                sound = all(type(share) in (int, float) and 0 <= share <= 1 for share in at)
            case {"type": "hint_level", "level": level}:
                sound = type(level) is int and 0 <= level < 5
            case _:
                sound = False
        return said if sound and len(said) == 2 else None


@pytest.mark.parametrize("seed", SEEDS)
def test_among_spoilt_messages_exactly_the_sound_ones_count(display, seed, caplog, monkeypatch):
    monkeypatch.setattr(pace, "BURST_SECONDS", 1000)
    random = Random(seed)
    spoilt = (spoil(random, random.choice(MESSAGES)) for _ in range(2000))
    texts = [data.decode(errors="replace") for data in spoilt if len(data) < MESSAGE_BYTES / 3]
    display.say(texts)
    display.server.close()
    heard = [said.model_dump(mode="json") for said in display.heard[:-2]]
    assert heard == [said for text in texts if (said := meant(text))]
    assert 0.2 < len(heard) / len(texts) < 0.8
    assert caplog.text == ""


@pytest.mark.parametrize("seed", SEEDS)
def test_spoilt_bytes_cost_only_their_own_connection(display, seed):
    random, text = Random(seed), json.dumps(PRESS).encode()
    frame = bytes([0x81, 0x80 + len(text), 0, 0, 0, 0]) + text
    for _ in range(50):
        with display.plug() as plug, suppress(ConnectionError):
            plug.sendall(damage(random, HANDSHAKE) + damage(random, frame * 2))
            plug.shutdown(socket.SHUT_WR)
            while plug.recv(65536):
                pass
    display.say([])
    until(lambda: not display.feed.readers)


def test_a_flood_is_slowed_and_loses_no_press(display, monkeypatch):
    monkeypatch.setattr(pace, "BURST_SECONDS", 0.05)
    names, began = [str(i) for i in range(30)], time.monotonic()
    pointers = [json.dumps(MESSAGES[1])] * 30
    display.say([text for n in names for text in (json.dumps(PRESS | {"action": n}), *pointers)])
    assert display.actions() == [*names, "the last"]
    assert time.monotonic() - began > 900 * pace.MESSAGE_SECONDS - 0.05


def test_real_use_never_waits(monkeypatch):
    """Not even a pointer at 1,000 Hz or a key's repetition, after a second's stall."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(pace, "monotonic", lambda: clock.now)
    monkeypatch.setattr(pace, "asyncio", None)

    async def use(rate, seconds):
        limit = pace.Pace()
        for i in range(20 * rate):
            clock.now = i // rate
            await limit.spend(seconds)
        assert not limit.overrun

    asyncio.run(use(1000, pace.MESSAGE_SECONDS))
    asyncio.run(use(50, pace.ACT_SECONDS))


def test_too_long_a_message_and_too_many_pages_are_refused_and_harm_no_other(display):
    async def conversation(connect):
        first, *others = [await connect() for _ in range(MOST_PAGES)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await connect()
        await first.send_str(json.dumps(PRESS | {"action": "x" * MESSAGE_BYTES}))
        async for _ in first:
            pass
        assert first.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
        await others[0].send_str(json.dumps(PRESS))
        await asyncio.to_thread(until, display.actions)

    display.talk(conversation)
    assert display.actions() == ["cook"]


def test_a_frozen_page_is_cut_off_with_all_that_waited_for_it(display, monkeypatch):
    monkeypatch.setattr("tomcom_display.server.sockets.HEARTBEAT_SECONDS", 0.4)
    display.feed.post("scene", "x" * 20_000_000)  # more than the system's buffers take
    with display.plug() as plug:
        plug.sendall(HANDSHAKE)
        until(lambda: display.heard)  # its pointer is lost as it goes
        assert not display.feed.readers
        assert sum(map(len, iter(lambda: plug.recv(2**20), b""))) < 20_000_000
