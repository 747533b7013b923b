"""The first thing that went wrong with a robot."""

from __future__ import annotations

import threading
from collections.abc import Callable

from robostream_bt.errors import ComponentError, RobostreamError

_ANSWER = 0.5  # s, while the arm is braking already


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

    def explain(self, ask: Callable[[], str | None]) -> None:
        """Put the cause in the place of its first effect, if ``ask`` gives one at once.

        A driver that has died never answers, and whoever ticks the tree must not wait for it.
        """
        answers: list[str | None] = []
        asking = threading.Thread(target=lambda: answers.append(ask()), name="cause", daemon=True)
        asking.start()
        asking.join(_ANSWER)
        if answers and answers[0]:
            with self._lock:
                self.error = ComponentError(answers[0])

    def clear(self) -> None:
        with self._lock:
            self.error, self._reported = None, False
