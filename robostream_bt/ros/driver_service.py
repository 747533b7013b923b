"""A service of a robot's driver."""

from __future__ import annotations

import time
from typing import Any, TypeVar

from robostream_bt.errors import ComponentError
from robostream_bt.ros.connection import Connection
from robostream_bt.runs.inbox import Waiting

T = TypeVar("T")
_PATIENCE = 4.0  # s for an answer
_POLL = 0.005  # s


class DriverService:
    """``key`` is the config key that names it."""

    def __init__(self, connection: Connection, kind: Any, name: str, key: str) -> None:
        self._connection, self.kind, self._key = connection, kind, key
        self._client = connection.node.create_client(kind, name)
        self.name: str = connection.node.resolve_service_name(name)

    def problem(self) -> str | None:
        if self._client.service_is_ready():
            return None
        return f"nothing serves {self.name}; start its driver, or name the right service as '{self._key}'"

    def call(self, request: Any, purpose: str) -> Waiting[Any]:
        """Yields until it has the answer. Raises ComponentError if that is a refusal, or there is none."""
        futures: list[Any] = []
        deadline = time.monotonic() + _PATIENCE
        while problem := self.problem():
            if time.monotonic() > deadline:
                raise ComponentError(f"could not {purpose}: {problem}")
            yield
        self._connection.soon(lambda: futures.append(self._client.call_async(request)))
        deadline = time.monotonic() + _PATIENCE
        while not (futures and futures[0].done()):
            if time.monotonic() > deadline:
                raise ComponentError(f"could not {purpose}: {self.name} has not answered in {_PATIENCE:g} s")
            yield
        answer = futures[0].result()
        if not getattr(answer, "success", getattr(answer, "ok", True)):
            said = getattr(answer, "error", "") or getattr(answer, "message", "") or "no reason given"
            raise ComponentError(f"could not {purpose}: {self.name} refused ({said})")
        return answer


def finished(work: Waiting[T]) -> T:
    """Wait for its end."""
    try:
        while True:
            next(work)
            time.sleep(_POLL)
    except StopIteration as end:
        return end.value
