"""Tries things in a process of their own, since an import may hang or crash."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from tempfile import TemporaryFile

from robostream_bt.settings import API_KEY_VARIABLE

TIME_LIMIT = 120.0  # s; torch can take a minute to import from a cold disk
_OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class ProbeError(Exception):
    """Its text says how the probe ended."""


def run_python(code: str, *arguments: str) -> str:
    """As ``run_program``. The current folder is not searched for modules."""
    return run_program([sys.executable, "-P", "-c", code, *arguments])


def run_program(command: Sequence[str]) -> str:
    """What it printed. Raises ProbeError."""
    environment = {name: value for name, value in os.environ.items() if name != API_KEY_VARIABLE} | _OFFLINE
    # Files, since a process that the probe started could hold a pipe open past the time limit.
    with TemporaryFile("w+", errors="replace") as out, TemporaryFile("w+", errors="replace") as err:
        try:
            status = subprocess.call(
                command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=environment, timeout=TIME_LIMIT
            )
        except subprocess.TimeoutExpired:
            raise ProbeError(f"it did not finish within {TIME_LIMIT:g} s") from None
        except OSError as error:
            raise ProbeError(error.strerror) from None
        for stream in (out, err):
            stream.seek(0)
        if status < 0:
            raise ProbeError(f"it crashed ({signal.strsignal(-status)})")
        if status:
            raise ProbeError(last_line(err.read() or out.read()) or f"it exited with {status}")
        return out.read()


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:300]
