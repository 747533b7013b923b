"""Answers the executive's calls, one line of JSON each way, on the socket whose number it is given."""

from __future__ import annotations

import fcntl
import json
import os
import socket
import sys
import traceback
from typing import Any


def main() -> None:
    _die_with_parent()
    stream, session = socket.socket(fileno=int(sys.argv[1])).makefile("rwb"), None
    for line in stream:
        name, arguments = json.loads(line)
        reply: dict[str, Any]
        try:
            if session is None:
                from .session import Session  # here, so that a missing package is an answer too

                session = Session()
            reply = {"value": getattr(session, name)(**arguments)}
        except Exception as error:
            traceback.print_exc()
            reply = {"error": type(error).__name__, "cause": str(error), "imported": session is not None}
        stream.write(json.dumps(reply, default=lambda numbers: numbers.tolist()).encode() + b"\n")
        stream.flush()
    os._exit(0)  # CoppeliaSim's threads would keep the process


def _die_with_parent() -> None:
    """The kernel ends this process with SIGIO when its input closes, even if CoppeliaSim has hung."""
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)


if __name__ == "__main__":
    main()
