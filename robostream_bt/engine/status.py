"""What a node answers to a tick, and what sort of node it is."""

from __future__ import annotations

import enum


class Status(enum.Enum):
    """A node's state. A tick returns any of these but IDLE."""

    IDLE = "IDLE"
    RUNNING = "RUNNING"
    SUCCESS = "SUCCESS"
    FAILURE = "FAILURE"
    SKIPPED = "SKIPPED"

    def __str__(self) -> str:
        return self.name


IDLE, RUNNING, SKIPPED = Status.IDLE, Status.RUNNING, Status.SKIPPED
SUCCESS, FAILURE = Status.SUCCESS, Status.FAILURE

FINISHED = (SUCCESS, FAILURE)
UNSTARTED = (IDLE, SKIPPED)


class Kind(enum.StrEnum):
    """The five sorts of node, spelled as their XML tags."""

    ACTION = "Action"
    CONDITION = "Condition"
    CONTROL = "Control"
    DECORATOR = "Decorator"
    SUBTREE = "SubTree"
