"""The four classes that a new node derives from."""

from __future__ import annotations

import abc
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status as PyStatus

from robostream_bt.engine.adapter import as_node
from robostream_bt.engine.node import Node
from robostream_bt.engine.status import FAILURE, FINISHED, RUNNING, SUCCESS, Kind, Status


class Action(Node):
    """A leaf whose work may take many ticks. None of its methods may block.

    ``on_start`` gets the first tick, and ``on_running`` each further one while the answer is RUNNING.
    ``on_halted`` is called once if the action is stopped while it runs, and never otherwise.
    """

    @abc.abstractmethod
    def on_start(self) -> Status:
        """Begin the work. Return RUNNING unless it is already over."""

    def on_running(self) -> Status:
        """Look at how the work is going."""
        raise NotImplementedError(f"{type(self).__name__} returned RUNNING, so it needs on_running()")

    def on_tick(self) -> Status:
        if self.state is RUNNING:
            return self.on_running()
        return self.state if self.state in FINISHED else self.on_start()


class Condition(Node):
    """A leaf that answers at once, and so is never RUNNING and never halted."""

    kind = Kind.CONDITION

    @abc.abstractmethod
    def check(self) -> bool:
        """Whether the condition holds now."""

    def on_tick(self) -> Status:
        answer: object = self.check()
        if answer is None or isinstance(answer, Status | PyStatus):
            raise ValueError(f"check() returned {answer}, not True or False")
        return SUCCESS if answer else FAILURE


class Control(Node):
    """A node that decides which of its children to tick. Override ``on_tick``.

    Tick a child with ``child.execute()``. Call ``halt_children()`` before returning SUCCESS or FAILURE,
    so that none is left running and all can start again.
    """

    kind = Kind.CONTROL

    def __init__(self, /, *children: Behaviour, name: str | None = None, **settings: Any) -> None:
        super().__init__(*map(as_node, children), name=name, **settings)


class Decorator(Node):
    """A node with one ``child``. Override ``on_tick``, with ``child.execute()`` and ``child.halt()``.

    After each ``on_tick``, a child that has finished is made ready to start again.
    """

    kind = Kind.DECORATOR

    def __init__(self, /, *children: Behaviour, name: str | None = None, **settings: Any) -> None:
        super().__init__(*map(as_node, children), name=name, **settings)
        self.child = self.children[0]

    def _tidy(self) -> None:
        if self.child.state in FINISHED:
            self.child.halt()
