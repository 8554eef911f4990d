"""What the pages of one kind know: the latest value of each subject."""

from collections.abc import Callable, Mapping
from threading import Lock
from typing import Any

from pydantic import ConfigDict, TypeAdapter

# Browsers refuse JSON that holds NaN or Infinity.
_JSON: TypeAdapter[Any] = TypeAdapter(Any, config=ConfigDict(ser_json_inf_nan="null"))


def encode(subjects: dict[str, object]) -> str:
    return _JSON.dump_json(subjects).decode()


class Feed:
    """A page gets everything at first and then what changed. Any thread may call it.

    A slow page skips values, so it can neither hold up the node nor fill its memory.
    """

    def __init__(self) -> None:
        self._latest: dict[str, object] = {}
        self._unread: dict[Callable[[], object], set[str]] = {}
        self._lock = Lock()

    @property
    def readers(self) -> int:
        return len(self._unread)

    @property
    def taken(self) -> bool:
        """Whether every page has the latest."""
        with self._lock:
            return not any(self._unread.values())

    def post(self, subject: str, value: object) -> None:
        """The value must not change afterwards: another thread encodes it later."""
        self.post_all({subject: value})

    def post_all(self, subjects: Mapping[str, object]) -> None:
        """A page gets them in one message."""
        with self._lock:
            self._latest.update(subjects)
            for wake, unread in self._unread.items():
                if subjects and not unread:
                    wake()
                unread.update(subjects)

    def post_changed(self, **subjects: object) -> None:
        """Post only those that differ from what was posted last."""
        self.post_all({k: v for k, v in subjects.items() if v != self._latest.get(k)})

    def join(self, wake: Callable[[], object]) -> None:
        """`wake` is called when there is something to take; it also names the reader."""
        with self._lock:
            self._unread[wake] = set(self._latest)
            wake()

    def take(self, wake: Callable[[], object]) -> dict[str, object]:
        with self._lock:
            unread, self._unread[wake] = self._unread[wake], set()
            return {subject: self._latest[subject] for subject in unread}

    def leave(self, wake: Callable[[], object]) -> None:
        with self._lock:
            del self._unread[wake]
