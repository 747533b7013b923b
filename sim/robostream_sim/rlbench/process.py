"""The executive's end of RLBench's process."""

from __future__ import annotations

import json
import os
import signal
import socket
import subprocess
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from robostream_bt.errors import ComponentError

_INSTALL = (
    "install CoppeliaSim 4.1, PyRep and RLBench as docs/rlbench.md says; "
    "if they are in another Python, name it as 'python' in the --backend-config file"
)
_LOG_TAIL = 2000  # bytes of its output in which its last words are looked for
_DYING = 2.0  # s between closing its socket and ending


class Process:
    """Runs the ``worker`` package. A terminal's Ctrl-C does not reach it. For one thread at a time."""

    def __init__(self, python: str, patience: float) -> None:
        self._python, self._patience, self._fate = python, patience, "RLBench has been closed"
        ours, theirs = socket.socketpair()
        ours.settimeout(patience)
        with ours, theirs:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115
            try:
                self._child = subprocess.Popen(
                    [python, "-m", "worker", str(theirs.fileno())],
                    cwd=Path(__file__).parent,
                    stdin=subprocess.PIPE,  # it ends when this closes
                    stdout=self._log,
                    stderr=self._log,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                self._log.close()
                raise ComponentError(f"cannot start {python}: {error.strerror}; {_INSTALL}") from None
            self._stream = ours.makefile("rwb")
        self.close = weakref.finalize(self, _release, self._child, self._stream, self._log)

    @property
    def pid(self) -> int:
        return self._child.pid

    def call(self, name: str, /, **arguments: object) -> Any:
        """What that method of the worker's Session gives. After one failure, every call fails alike."""
        if self.close.alive:
            try:
                reply = self._exchange([name, arguments])
            except BaseException:  # an interrupted call's answer would be taken for the next one's
                self._fate = "RLBench's process was ended in the middle of a call"
                self.close()
                raise
            if "value" in reply:
                return reply["value"]
            self._fate = self._explained(reply)
            self.close()
        raise ComponentError(self._fate)

    def _exchange(self, request: object) -> dict[str, Any]:
        try:
            self._stream.write(json.dumps(request, default=lambda numbers: numbers.tolist()).encode() + b"\n")
            self._stream.flush()
            if (line := self._stream.readline()).endswith(b"\n"):
                return json.loads(line)
        except TimeoutError:
            remedy = "if it is only slow, raise 'patience' in the --backend-config file"
            return {"lost": f"did not answer within {self._patience:g} s; {remedy}"}
        except OSError:
            pass
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_DYING)
        status = self._child.returncode or 0
        return {
            "lost": f"ended: {signal.strsignal(-status)}" if status < 0 else f"ended with status {status}"
        }

    def _explained(self, reply: dict[str, Any]) -> str:
        if "lost" in reply:
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL))
            lines = self._log.read().decode(errors="replace").strip().splitlines()[-3:]
            return f"RLBench's process {reply['lost']}" + "".join(f"\n  it said: {line}" for line in lines)
        cause = f"{reply['error']}: {reply['cause']}"
        if not reply["imported"]:
            return f"{self._python} cannot import RLBench ({cause}); {_INSTALL}"
        return f"RLBench raised {cause}" + f"; {_INSTALL}" * (reply["error"] == "PyRepError")


def _release(child: subprocess.Popen[bytes], stream: Any, log: IO[bytes]) -> None:
    """CoppeliaSim has nothing to save, and its own shutdown can hang."""
    with suppress(OSError), child, stream, log:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
