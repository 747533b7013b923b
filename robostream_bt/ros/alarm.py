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

    def check_once(self) -> None:
        """As ``check``, but not twice: whoever has heard of it may now wait for the arm to rest."""
        if not self._reported:
            self.check()

    def clear(self) -> None:
        with self._lock:
            self.error, self._reported = None, False
