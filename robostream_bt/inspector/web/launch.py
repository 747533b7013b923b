"""Opens the inspector's port, and starts its server as a child process. It imports no server library."""

from __future__ import annotations

import errno
import ipaddress
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from robostream_bt.errors import InputError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8750
_ENDING = 3.0  # s that the server is given to end by itself


@contextmanager
def serving(directory: str | Path, host: str = LOOPBACK, port: int | None = None) -> Iterator[str]:
    """Serve the inspector of a run directory, which need not exist yet, and give the URL with its token.

    The server ends with the block, or with this process if that is killed. With no ``port`` it takes
    DEFAULT_PORT, or else any that is free.
    """
    token = new_token()
    with listen(host, port) as listener:
        url, descriptor = address(listener, token), listener.fileno()
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __package__, directory, host, str(descriptor)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            pass_fds=[descriptor],
            start_new_session=True,  # Ctrl-C is meant for the run, whose end the page should still show
        )
    assert child.stdin is not None
    try:
        child.stdin.write(f"{token}\n".encode())  # as an argument, other users could read it
        yield url
    finally:
        child.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_ENDING)
        child.kill()
        child.wait()


def new_token() -> str:
    return secrets.token_urlsafe(18)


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
