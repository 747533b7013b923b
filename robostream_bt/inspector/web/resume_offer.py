"""The server's end of an offer, by the process that started it, to resume the run when a page asks."""

from __future__ import annotations

import threading
from collections.abc import Callable

from robostream_bt.inspector.web.launch import ASKED

_GONE = 5.0  # s without a request, after which no page is taken to be open


class ResumeOffer:
    """Each offer gets one reply, so a second click starts nothing.

    Attributes:
        state: "open"; "taken" or "coming" until the next is made; or "none" if none will be.
        problem: why the last one that was taken came to nothing, if it did.
    """

    def __init__(self, reply: Callable[[str], None], coming: bool) -> None:
        self._reply, self._lock, self._lasting = reply, threading.Lock(), False
        self.state = "coming" if coming else "none"
        self.problem: str | None = None

    def make(self, problem: str | None, lasting: bool) -> None:
        with self._lock:
            self.state, self.problem, self._lasting = "open", problem, lasting

    def take(self) -> bool:
        return self._close("taken", ASKED)

    def lapse_unless_watched(self, unwatched_for: float) -> None:
        if not self._lasting and unwatched_for > _GONE:
            self._close("none", "no page is open")

    def _close(self, state: str, reply: str) -> bool:
        with self._lock:
            if was_open := self.state == "open":
                self.state, self.problem = state, None
                self._reply(reply)
            return was_open
