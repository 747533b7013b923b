"""Holds a simulator to the wall clock."""

from __future__ import annotations

import time


class Pace:
    """Time that the simulator has lost is not made up for."""

    def __init__(self) -> None:
        self._due = time.monotonic()

    def keep(self, seconds: float) -> None:
        """Sleep until this much more time is due."""
        self._due = max(self._due + seconds, time.monotonic())
        time.sleep(max(0.0, self._due - time.monotonic()))
