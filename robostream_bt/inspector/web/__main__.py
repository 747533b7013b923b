"""The child process that ``serving`` starts. It reads the token from its input, and ends when that closes."""

from __future__ import annotations

import os
import select
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path

_NICENESS = 5  # where the cores are few, the executive goes first
_ORPHAN_CHECK = 1.0  # s


def main(directory: str, host: str, descriptor: str) -> None:
    parent, token = os.getppid(), sys.stdin.readline().strip()
    os.nice(_NICENESS)
    from robostream_bt.inspector.web.server import Inspector, serve

    inspector = Inspector(Path(directory))
    threading.Thread(target=_end_with, args=(parent, inspector.bid_farewell), daemon=True).start()
    serve(inspector, socket.socket(fileno=int(descriptor)), host, token)


def _end_with(parent: int, farewell: Callable[[], None]) -> None:
    # A process that the parent forked may hold the pipe open, so the parent itself is watched too.
    while os.getppid() == parent and not select.select([sys.stdin], [], [], _ORPHAN_CHECK)[0]:
        pass
    farewell()
    os._exit(0)  # the server has nothing to save, and must not wait for a stalled viewer


if __name__ == "__main__":
    main(*sys.argv[1:])
