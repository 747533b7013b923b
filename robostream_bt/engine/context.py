"""What all the nodes of one tree share."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.status import Status
from robostream_bt.errors import RobostreamError

Subscriber = Callable[[str, Status, str], None]

MAX_PATH_STEP = 64  # characters of a node's name that go into its path


class NodeError(RobostreamError):
    """A node raised an exception, which is this one's ``__cause__``."""

    def __init__(self, path: str, cause: BaseException) -> None:
        super().__init__(path, cause)
        self.path = path
        explains_itself = isinstance(cause, RobostreamError | ValueError) and str(cause)
        self.cause = str(cause) if explains_itself else f"{type(cause).__name__}: {cause}"
        if isinstance(cause, RobostreamError) and cause.exit_status == 3:
            self.exit_status = cause.exit_status  # a component is missing, whichever node found out

    def __str__(self) -> str:
        return f"node {self.path}: {self.cause}"


@dataclass(eq=False)
class Context:
    """The services, clock, main blackboard and subscribers of one tree."""

    services: Any = None
    clock: Callable[[], float] = time.monotonic
    blackboard: Blackboard = field(default_factory=Blackboard)
    subscribers: tuple[Subscriber, ...] = ()
    interceptor: Callable[[Any], None] | None = None  # called with each node before it starts
    visited: list[Behaviour] | None = None  # filled only while py_trees drives the tick
    _paths: Counter[str] = field(default_factory=Counter)

    def new_path(self, parent_path: str, name: str) -> str:
        """``parent/name``; later siblings of the same name get ``name#2``, ``name#3`` and so on."""
        step = name[:MAX_PATH_STEP].replace("/", "_").replace("#", "_")
        path = f"{parent_path}/{step}" if parent_path else step
        self._paths[path] += 1
        return path if self._paths[path] == 1 else f"{path}#{self._paths[path]}"
