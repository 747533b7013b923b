"""The person at the terminal, as the operator of a run."""

from __future__ import annotations

import select
import sys
import termios
import threading

from robostream_bt.execution.context import Operator

_POLL = 0.1  # s between looks at whether a question has been withdrawn


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def terminal_operator() -> Operator | None:
    """None where there is no terminal, so that an unattended run never waits for an answer."""
    return _read_reply if has_terminal() else None


def _read_reply(_prompt: str, withdrawn: threading.Event) -> str | None:
    """The run's view shows the prompt. What was typed before it is no answer to it."""
    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    while not withdrawn.is_set():
        if select.select([sys.stdin], [], [], _POLL)[0] and not withdrawn.is_set():
            return sys.stdin.readline() or None
    return None
