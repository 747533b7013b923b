"""The first thing that went wrong with a robot."""

from __future__ import annotations

import threading

from robostream_bt.errors import RobostreamError


class Alarm:
    """While it is on, the arm brakes, and neither the arm nor the gripper takes a command."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reported = False
        self.error: RobostreamError | None = None

    def trip(self, error: RobostreamError) -> None:
        with self._lock:
            self.error = self.error or error

    def check(self) -> None:
        if self.error is not None:
            self._reported = True
            raise self.error

    @property
    def unreported(self) -> bool:
        """Whoever has heard of it may go on to wait for the arm to rest."""
        return self.error is not None and not self._reported

    def explain(self, cause: RobostreamError) -> None:
        """Put the cause in the place of its first effect."""
        with self._lock:
            self.error = cause

    def clear(self) -> None:
        with self._lock:
            self.error, self._reported = None, False
