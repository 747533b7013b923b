"""The child process that ``serving`` starts. It reads the token from its input, and ends when that closes.

Each further line of input is an offer to resume the run, and each line of output the page's reply to one.
"""

from __future__ import annotations

import json
import os
import select
import socket
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from robostream_bt.inspector.web.server import Inspector

_NICENESS = 5  # where the cores are few, the executive goes first
_ORPHAN_CHECK = 0.5  # s


def main(directory: str, host: str, descriptor: str, offers: str) -> None:
    parent, pipe = os.getppid(), os.fdopen(0, "rb", buffering=0)
    token = pipe.readline().decode().strip()
    os.nice(_NICENESS)
    from robostream_bt.inspector.web.resume_offer import ResumeOffer
    from robostream_bt.inspector.web.server import Inspector, serve

    inspector = Inspector(Path(directory), ResumeOffer(lambda reply: print(reply, flush=True), bool(offers)))
    threading.Thread(target=_attend, args=(inspector, _lines(parent, pipe)), daemon=True).start()
    serve(inspector, socket.socket(fileno=int(descriptor)), host, token)


def _lines(parent: int, pipe: BinaryIO) -> Iterator[bytes | None]:
    """None while there is none. A process that the parent forked may hold the pipe, so it is watched too."""
    while os.getppid() == parent:
        line = pipe.readline() if select.select([pipe], [], [], _ORPHAN_CHECK)[0] else None
        if line == b"":
            return
        yield line


def _attend(inspector: Inspector, lines: Iterator[bytes | None]) -> None:
    try:
        for line in lines:
            if line is not None:
                inspector.offer.make(**json.loads(line))
            inspector.offer.lapse_unless_watched(inspector.unwatched_for)
        inspector.bid_farewell()
    finally:
        os._exit(0)  # the server has nothing to save, and must not wait for a stalled viewer


if __name__ == "__main__":
    main(*sys.argv[1:])
