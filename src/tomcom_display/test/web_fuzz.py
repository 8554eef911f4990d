"""Spoilt web messages. TOMCOM_FUZZ=N makes the tests that use them run with N seeds."""

import json
import os

SEEDS = range(int(os.environ.get("TOMCOM_FUZZ", "1")))
ODD = [
    None, True, False, 0, 1, -1, 2, 5, 0.5, -0.0, 1e-320, 1e308, 2**64, -(10**400), float("nan"),
    float("inf"), "", " ", "1", "\0", "\n", "\ud800", "\u2028\u202e", "\U0001f363" * 300, "=1+1",
    "../..", "__proto__", "x" * 10_001, [], [0.5], [0.5, 0.5], [[]], [None, 1], {}, {"type": {}},
]  # fmt: skip
SCRAPS = [b"[" * 3000, b'{"a":' * 3000, b"9" * 5000, b"e999", b"\\u", b"\xef\xbb\xbf", b"\xff"]


def spoil(random, message):
    """A message as bytes, with odd, missing or further fields, or with damage to its text."""
    message = dict(message)
    while random.random() < 0.5:
        key = random.choice([*message, "other"])
        message[key] = random.choice(ODD)
        if random.random() < 0.2:
            del message[key]
    return damage(random, json.dumps(message).encode())


def damage(random, data):
    while random.random() < 0.3:
        start = random.randrange(len(data) + 1)
        scrap = random.choice([b"", random.randbytes(2), data[:start], random.choice(SCRAPS)])
        data = data[:start] + scrap + data[start + random.choice([0, 1, 5, len(data)]) :]
    return data
