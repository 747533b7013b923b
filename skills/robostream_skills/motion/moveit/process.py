"""The executive's end of MoveIt's process."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import tempfile
import weakref
from multiprocessing.connection import Connection, Pipe
from typing import IO, Any

#: Each of these would overrule how ``_environment`` has it join ROS.
_NETWORK = (
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)
_LOG_TAIL = 4096  # bytes of the log that are searched for errors
_ERROR_LINE = re.compile(r"^(?:\[(?:ERROR|FATAL)\](?: \[[^]]*\]:)?| +what\(\):) (.*)$", re.MULTILINE)


class ProcessLost(Exception):
    """It crashed or hung, and is gone."""


class Process:
    """Runs worker.py with this interpreter and path. A terminal's Ctrl-C does not reach it."""

    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env=_environment(),
                start_new_session=True,
            )
        self.close = weakref.finalize(self, _release, self._child, self._connection, self._log)

    def ask(self, question: object, seconds: float) -> Any:
        """Its answer, or ProcessLost."""
        self._log.truncate(0)
        try:
            self._connection.send(question)
            if self._connection.poll(seconds):
                return self._connection.recv()
            fate = f"did not answer within {seconds:g} s"
        except (EOFError, OSError):
            self.kill()
            status = self._child.wait()
            fate = f"ended: {signal.strsignal(-status)}" if status < 0 else "ended"
            fate += f" ({errors[-1]})" if (errors := self.errors()) else ""
        self.close()
        raise ProcessLost(f"MoveIt's process {fate}")

    def kill(self) -> None:
        """Safe from any thread. It has nothing to save."""
        self._child.kill()

    def errors(self) -> list[str]:
        """Those that MoveIt has logged since it was last asked."""
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL))
        return [error.strip() for error in _ERROR_LINE.findall(self._log.read().decode(errors="replace"))]


def _environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _NETWORK}
    return inherited | {
        # It needs no other node, and none should hear it.
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF",
        # It is ended by a kill, which would leave Fast DDS's segments in shared memory for good.
        "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "RCUTILS_COLORIZED_OUTPUT": "0",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}",
    }


def _release(child: subprocess.Popen[bytes], connection: Connection[Any, Any], log: IO[bytes]) -> None:
    with child, connection, log:
        child.kill()
