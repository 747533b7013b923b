"""Finds the methods of a tree that run a user's code, which may command devices of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.engine import Node, Tree
from robostream_bt.engine.adapter import Adapter

_OURS = ("robostream_bt", "robostream_skills", "py_trees", "abc", "builtins", "typing")
_OF_A_NODE = ("on_tick", "on_halted", "setup", "shutdown")
_OF_A_BEHAVIOUR = ("initialise", "update", "terminate", "setup", "shutdown")


@dataclass(frozen=True, eq=False)
class UserMethod:
    """A method of ``owner``, which is the node itself or the py_trees behaviour that it stands for."""

    node: Node
    owner: Behaviour
    name: str

    def intercept(self, around: Callable[..., Any]) -> None:
        """From now on a call of it is one of ``around(this, the call)``."""
        original = getattr(self.owner, self.name)
        setattr(self.owner, self.name, lambda *args, **keys: around(self, partial(original, *args, **keys)))


def user_methods(tree: Tree) -> Iterator[UserMethod]:
    """All of a user's leaf, and of any py_trees leaf, as those take functions and read the wall clock.

    Of a node with children, only those that the user has overridden.
    """
    for node in tree.nodes:
        owner = node.behaviour if isinstance(node, Adapter) else node
        whole = not node.children and (owner is not node or any(map(_adds_code, type(node).__mro__)))
        for name in _OF_A_NODE if owner is node else _OF_A_BEHAVIOUR:
            if whole or _is_foreign(next(kind for kind in type(owner).__mro__ if name in vars(kind))):
                yield UserMethod(node, owner, name)


def _is_foreign(kind: type) -> bool:
    return kind.__module__.partition(".")[0] not in _OURS


def _adds_code(kind: type) -> bool:
    return _is_foreign(kind) and any(callable(member) for member in vars(kind).values())
