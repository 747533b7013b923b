"""Our end of the bridge: starts a simulator's process, calls it, and sees to it that it ends."""

from __future__ import annotations

import os
import pickle
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from robostream_bt.errors import ComponentError
from robostream_sim.bridge import host

# It leads the process group, and reads a pipe that only we can write to. The pipe closes however we end.
_WARDEN = 'trap "" HUP INT TERM; read -r _; rm -rf -- "$1"; kill -s KILL 0'
_EXIT_WAIT = 5.0  # s for a process that has hung up to give its exit status
_LAST_WORDS = 3  # lines of its output that an error quotes


class SimulatorProcess:
    """For one thread at a time. After one failure, every call repeats it.

    Args:
        name: what messages call it.
        patience: the seconds without an answer after which it has hung.
        remedy: what to tell the user if it does not get through its first call.

    Attributes:
        folder: its working folder, which goes with it.
    """

    def __init__(self, name: str, patience: float, remedy: str = "") -> None:
        self._name, self.patience, self._remedy = name, patience, remedy
        self.folder = Path(tempfile.mkdtemp(prefix="robostream-simulator-"))
        self._failure: str | None = None
        self._warden = subprocess.Popen(
            ["/bin/sh", "-c", _WARDEN, "warden", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,  # so that Ctrl-C reaches the executive alone, which then stops the arm
        )
        self._processes = [self._warden]
        self._socket, self._theirs = socket.socketpair()
        self._stream = self._socket.makefile("rb")

    @property
    def pid(self) -> int:
        return self._host.pid

    def start(self, python: Sequence[str | Path], adapter: Path, environment: Mapping[str, str]) -> None:
        """Have this Python serve the adapter's ``Simulator``. Raises ComponentError."""
        self.adapter = adapter
        with self._theirs as theirs:
            command = [*python, host.__file__, str(theirs.fileno()), adapter]
            self._host = self.spawn("host", command, environment, theirs.fileno())

    def spawn(
        self, log: str, command: Sequence[str | Path], environment: Mapping[str, str], *descriptors: int
    ) -> subprocess.Popen[bytes]:
        """Start a program that ends with the simulator. Raises ComponentError."""
        try:
            with (self.folder / f"{log}.log").open("wb") as output:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    cwd=self.folder,
                    env=environment,
                    pass_fds=descriptors,
                    process_group=self._warden.pid,
                )
        except OSError as error:
            self._fail(f"cannot start {command[0]}: {error.strerror}")
            raise ComponentError(self._failure) from None
        self._processes.append(process)
        return process

    def call(self, method: str, /, *arguments: object, **keywords: object) -> Any:
        """What that method of the adapter gives. Raises ComponentError."""
        if self._failure is None:
            try:
                self._socket.settimeout(self.patience)
                self._socket.sendall(host.packed((method, arguments, keywords)), socket.MSG_NOSIGNAL)
                answer = host.unpack(self._stream)
            except TimeoutError:
                remedy = "if the machine is only slow, raise 'patience' in the --backend-config file"
                self._fail(f"{self._name} hung: it gave no answer for {self.patience:g} s; {remedy}")
            except (OSError, EOFError):
                self._fail(f"{self._name} {self._ending()}", self._last_words())
            except pickle.UnpicklingError as error:
                self._fail(f"{self._name} gave no usable answer to '{method}': {error}")
            except BaseException:  # the answer to this call would be taken for the next one's
                self._fail(f"{self._name} was interrupted in the middle of a step")
                raise
            else:
                if "value" in answer:
                    self._remedy = ""
                    return answer["value"]
                place = ":".join(str(part) for part in (self.adapter, answer["line"]) if part)
                verb = "raised" if answer["loaded"] else "cannot be loaded:"
                self._fail(f"{self._name} {verb} {answer['error']} ({place})")
        raise ComponentError(self._failure)

    def close(self) -> None:
        """Nothing in a simulator needs saving, so it is killed: that works on a hung one too."""
        self._failure = self._failure or f"{self._name} has been closed"
        if self._warden.returncode is None:
            os.killpg(self._warden.pid, signal.SIGKILL)
        for process in self._processes:
            process.communicate()
        for end in (self._stream, self._socket, self._theirs):
            end.close()
        self._processes = []
        shutil.rmtree(self.folder, ignore_errors=True)

    def _ending(self) -> str:
        try:
            status = self._host.wait(_EXIT_WAIT)
        except subprocess.TimeoutExpired:
            return "hung up"
        if status < 0:
            return f"crashed: {signal.strsignal(-status)} (signal {-status})"
        return f"ended with exit {status}"

    def _last_words(self) -> str:
        log = ""
        with suppress(OSError):
            log = (self.folder / "host.log").read_text(encoding="utf-8", errors="replace")
        lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", log).splitlines() if line.strip()]
        return f"Its last words: {' | '.join(lines[-_LAST_WORDS:])[-400:].rstrip('.')}" if lines else ""

    def _fail(self, *sentences: str) -> None:
        self._failure = ". ".join(filter(None, (*sentences, self._remedy)))
        self.close()
