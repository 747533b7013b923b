"""Starts a Gazebo server, talks to it, and sees to it that it ends."""

from __future__ import annotations

import os
import pickle
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from robostream_bt.errors import ComponentError
from robostream_sim.gazebo import bridge

# It leads the process group, and reads a pipe that only we can write to. The pipe closes however we end.
_WARDEN = 'trap "" HUP INT TERM; read -r _; rm -rf -- "$1"; kill -s KILL 0'
_EXIT_WAIT = 5.0  # s for a server that has hung up to give its exit status
_LAST_WORDS = 2  # lines of its log that an error quotes
_FOREIGN = ("GZ_", "IGN_", "SDF_", "OGRE", "PYTHON", "QT_", "QML", "LD_LIBRARY_PATH")
_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY")
_MESA = "It needs OpenGL through EGL; on Debian or Ubuntu: sudo apt install libegl-mesa0 libgl1-mesa-dri"


class Server:
    """A server in a transport partition of its own, on loopback. After one failure every call repeats it.

    Attributes:
        folder: for its world and its logs; it goes with the server.
        pid: of the server's process.
    """

    def __init__(self, installation: Path) -> None:
        self._installation = installation
        self.folder = Path(tempfile.mkdtemp(prefix="robostream-gazebo-"))
        self._environment = _environment(installation, self.folder)
        self._failure: str | None = None
        self._warden = subprocess.Popen(
            ["/bin/sh", "-c", _WARDEN, "warden", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,  # so that Ctrl-C reaches the executive alone, which then stops the arm
        )
        self._processes = [self._warden]
        self._socket, theirs = socket.socketpair()
        self._stream = self._socket.makefile("rb")
        headless = {key: value for key, value in self._environment.items() if key not in _SCREEN}
        with theirs:
            command = ["bin/python", "-I", bridge.__file__, str(theirs.fileno())]
            self._process = self._start("server", command, headless, theirs.fileno())
        self.pid = self._process.pid

    def show(self) -> None:
        """Open Gazebo's window on the world. Closing it does not end the run."""
        layout = Path(__file__).with_name("window.xml")
        self._start(
            "window", ["libexec/gz/sim10/gz-sim-gui-client", "--gui-config", str(layout)], self._environment
        )

    def call(self, patience: float, method: str, *arguments: object) -> Any:
        """One of Bridge's methods, for one thread at a time. Raises ComponentError."""
        if self._failure is None:
            try:
                self._socket.settimeout(patience)
                self._socket.sendall(pickle.dumps((method, arguments), protocol=5), socket.MSG_NOSIGNAL)
                return pickle.load(self._stream)
            except TimeoutError:
                remedy = "if the machine is only slow, raise 'patience' in the --backend-config file"
                self._fail(f"hung: it gave no answer for {patience:g} s; {remedy}", method)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._fail(self._ending(), method)
            except BaseException:
                self._fail("was interrupted in the middle of a step", method)
                raise
        raise ComponentError(self._failure)

    def close(self) -> None:
        """Nothing in the server needs saving, so it is killed: that works on a hung one too."""
        self._failure = self._failure or "the Gazebo server has been closed"
        if self._warden.returncode is None:
            os.killpg(self._warden.pid, signal.SIGKILL)
        for process in self._processes:
            process.communicate()
        self._stream.close()
        self._socket.close()
        self._processes = []
        shutil.rmtree(self.folder, ignore_errors=True)

    def _start(
        self, name: str, command: list[str], environment: dict[str, str], *descriptors: int
    ) -> subprocess.Popen[bytes]:
        try:
            with (self.folder / f"{name}.log").open("wb") as log:
                process = subprocess.Popen(
                    [self._installation / command[0], *command[1:]],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=self.folder,
                    env=environment,
                    pass_fds=descriptors,
                    process_group=self._warden.pid,
                )
        except OSError as error:
            self.close()
            remedy = f"delete {self._installation}, and run 'robostream install-gazebo'"
            raise ComponentError(f"the Gazebo {name} cannot be started: {error.strerror}; {remedy}") from None
        self._processes.append(process)
        return process

    def _ending(self) -> str:
        try:
            status = self._process.wait(_EXIT_WAIT)
        except subprocess.TimeoutExpired:
            return "hung up"
        return (
            f"crashed: {signal.strsignal(-status)} (signal {-status})"
            if status < 0
            else f"ended with exit {status}"
        )

    def _fail(self, cause: str, method: str) -> None:
        log = ""
        with suppress(OSError):
            log = (self.folder / "server.log").read_text(encoding="utf-8", errors="replace")
        lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", log).splitlines() if line.strip()]
        sentences = [f"the Gazebo server {cause}"]
        if lines:
            sentences.append(f"Its last words: {' | '.join(lines[-_LAST_WORDS:])[-400:].rstrip('.')}")
        if method == "load":
            sentences.append(_MESA)
        self._failure = ". ".join(sentences)
        self.close()


def _environment(installation: Path, folder: Path) -> dict[str, str]:
    """The user's, without what would lead to another Gazebo: its libraries, plugins, relays or partition."""
    return {key: value for key, value in os.environ.items() if not key.startswith(_FOREIGN)} | {
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": f"robostream-{uuid.uuid4().hex}",
        "HOME": str(folder),  # where Gazebo keeps its logs and settings
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),  # Mesa's shaders
        "XAUTHORITY": os.environ.get("XAUTHORITY") or str(Path.home() / ".Xauthority"),
        "OGRE2_RESOURCE_PATH": str(installation / "lib" / "OGRE-Next"),
    }
