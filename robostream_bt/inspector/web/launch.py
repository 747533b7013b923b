"""Opens the inspector's port, and starts its server as a child process. It imports no server library."""

from __future__ import annotations

import errno
import ipaddress
import json
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from robostream_bt.errors import InputError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8750
ASKED = "resume"  # the server's reply to an offer that a page has taken up
_ENDING = 3.0  # s that the server is given to end by itself


@dataclass(frozen=True)
class PageServer:
    """The server's process, and the page's ``url`` with its token."""

    url: str
    _child: subprocess.Popen[bytes]

    def await_resume(self, problem: str | None, lasting: bool) -> bool:
        """Have the page offer to resume the run, and wait. False once the offer has lapsed.

        Args:
            problem: why the last attempt failed, for the page to show.
            lasting: it stands even while no page is open.
        """
        assert self._child.stdin is not None
        assert self._child.stdout is not None
        with suppress(BrokenPipeError):
            self._child.stdin.write(f"{json.dumps({'problem': problem, 'lasting': lasting})}\n".encode())
        return self._child.stdout.readline().decode().strip() == ASKED


@contextmanager
def serving(directory: str | Path, host: str = LOOPBACK, port: int | None = None) -> Iterator[str]:
    """Serve the inspector of a run directory, which need not exist yet, and give the URL with its token.

    The server ends with the block, or with this process if that is killed. With no ``port`` it takes
    DEFAULT_PORT, or else any that is free.
    """
    with page_server(directory, host, port, offers=False) as server:
        yield server.url


@contextmanager
def page_server(
    directory: str | Path, host: str = LOOPBACK, port: int | None = None, offers: bool = True
) -> Iterator[PageServer]:
    """As ``serving``, for a caller that ``offers`` to resume the run."""
    token = secrets.token_urlsafe(18)
    with listen(host, port) as listener:
        url, descriptor = address(listener, token), listener.fileno()
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __package__, directory, host, str(descriptor), "offers" * offers],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            pass_fds=[descriptor],
            start_new_session=True,  # Ctrl-C is meant for the run, whose end the page should still show
        )
    assert child.stdin is not None
    assert child.stdout is not None
    try:
        child.stdin.write(f"{token}\n".encode())  # as an argument, other users could read it
        yield PageServer(url, child)
    finally:
        child.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_ENDING)
        child.kill()
        child.wait()
        child.stdout.close()


def listen(host: str, port: int | None) -> socket.socket:
    """A socket that holds visitors until the server is ready for them."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        if taken and port is None:
            return listen(host, 0)
        if taken:
            raise InputError(f"port {port} is in use; give another, or none to have one chosen") from None
        raise InputError(
            f"the inspector cannot listen on '{host}': {error}; "
            "give an address of this machine, and a port from 1024 to 65535"
        ) from None


def is_private(listener: socket.socket) -> bool:
    """Whether only this machine can reach it."""
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket, token: str) -> str:
    """The page's URL. The token is its fragment, which a browser sends to no one."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/#token={token}"
