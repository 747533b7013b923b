"""The ``executive`` node's process, and what it shares with any other node's."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from robostream_bt.errors import RobostreamError
from robostream_bt.ros.packages import require

if TYPE_CHECKING:
    from robostream_bt.ros.connection import Connection

_FAREWELL = 0.3  # s for a last result to leave the process


def main() -> None:
    with node_process("robostream", "robostream_interfaces.action") as connection:
        from robostream_bt.ros.node import ExecutiveNode

        node = ExecutiveNode(connection)
        with closing(node.backend):
            on_signals(node.interrupt)
            node.serve()
            time.sleep(_FAREWELL)


@contextmanager
def node_process(name: str, *modules: str) -> Iterator[Connection]:
    """A node with the command line's ROS arguments. An error ends the process as it would ``robostream``."""
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # before NumPy is imported; its threads would only spin
    try:
        for module in ("rclpy", *modules):
            require(module)
        from robostream_bt.ros.connection import Connection

        with closing(Connection(name, sys.argv)) as connection:
            yield connection
    except RobostreamError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)


def on_signals(end: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: end())
