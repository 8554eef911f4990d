"""Which of the open pages is the participant's screen. The others are copies."""

from collections.abc import Callable
from math import inf
from time import monotonic

COPIES = (
    "The participant's screen is open in more than one window, and hints count in only one. "
    "Close the copies; each says at its top that it is one."
)
SILENT_SECONDS = 1.0  # after which a page is taken to be frozen or cut off


class PrimaryWindow:
    """The window that was opened first is primary. `post` is told its opening time, or None."""

    def __init__(self, post: Callable[[float | None], None]) -> None:
        self._post = post
        self._holder: object = None
        self._opened: dict[object, float] = {}
        self._in_view_until: dict[object, float] = {}

    @property
    def problem(self) -> str:
        return COPIES if len(self._opened) > (self._holder is not None) else ""

    def admits(self, page: object) -> bool:
        return self._holder is None or self._holder is page

    def in_view(self, pointed_at: bool) -> bool:
        """Whether her screen shows the task. Without a primary window, her pointer decides."""
        holder = self._holder
        return pointed_at if holder is None else monotonic() < self._in_view_until.get(holder, inf)

    def cover(self, page: object, covered: bool) -> None:
        self._in_view_until[page] = -inf if covered else monotonic() + SILENT_SECONDS

    def claim(self, page: object, opened: float) -> None:
        self._opened[page] = opened
        if self._holder is None or opened <= self._opened[self._holder]:
            self._holder = page
            self._post(opened)

    def leave(self, page: object) -> None:
        """No copy becomes primary: it may be on a monitor that she cannot see."""
        self._opened.pop(page, None)
        if self._holder is page:
            self._holder = None
            self._post(None)
        self._in_view_until.pop(page, None)
