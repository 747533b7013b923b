"""Nodes that wait. They read the tree's clock when ticked, and start no thread."""

from __future__ import annotations

import math
from typing import Any

from robostream_bt.engine.kinds import Action, Decorator
from robostream_bt.engine.node import Node
from robostream_bt.engine.ports import Input
from robostream_bt.engine.status import FAILURE, RUNNING, SUCCESS, Status
from robostream_bt.engine.values import to_int

_ROUNDING = 1e-9  # seconds; ten steps of 0.01 s must reach 0.1 s


def _parse_milliseconds(text: str) -> int:
    milliseconds = to_int(text)
    if milliseconds < 0:
        raise ValueError(f"expected milliseconds from 0 up, not {milliseconds}")
    return milliseconds


class _Timed(Node):
    """Has a deadline. It is saved as the time left, since the next process's clock starts elsewhere."""

    _deadline = -math.inf

    def save(self) -> dict[str, Any]:
        return {"seconds_left": max(self._deadline - self.now(), 0.0)}

    def restore(self, saved: dict[str, Any]) -> None:
        self._deadline = self.now() + saved["seconds_left"]

    def _start_timer(self, port: str) -> None:
        self._deadline = self.now() + self.read(port) / 1000

    def _expired(self) -> bool:
        return self.now() >= self._deadline - _ROUNDING


class Sleep(_Timed, Action):
    """Runs for msec milliseconds, then succeeds."""

    ports = (Input("msec", int, description="How long to wait.", parse=_parse_milliseconds),)

    def on_start(self) -> Status:
        self._start_timer("msec")
        return self.on_running()

    def on_running(self) -> Status:
        return SUCCESS if self._expired() else RUNNING


class Delay(_Timed, Decorator):
    """Waits delay_msec milliseconds, and at least one tick, before it ticks its child."""

    ports = (Input("delay_msec", int, description="How long to wait.", parse=_parse_milliseconds),)

    def on_tick(self) -> Status:
        if self.set_running():
            self._start_timer("delay_msec")
            return RUNNING
        return self.child.execute() if self._expired() else RUNNING


class Timeout(_Timed, Decorator):
    """Halts its child and fails if the child is still running after msec milliseconds."""

    ports = (Input("msec", int, description="The time allowed; 0 is no limit.", parse=_parse_milliseconds),)

    def on_tick(self) -> Status:
        if self.set_running():
            self.feedback_message = ""
            self._start_timer("msec")
        elif self.child.state is RUNNING and self.read("msec") > 0 and self._expired():
            self.child.halt()
            self.feedback_message = f"not done after {self.read('msec')} ms"
            return FAILURE
        return self.child.execute()
