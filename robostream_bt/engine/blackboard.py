"""The blackboard: one scope of keys for the main tree and one for each subtree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any


class Blackboard(MutableMapping[str, Any]):
    """A mapping whose keys may lead to the blackboard of a calling tree.

    ``@key`` is a key of the main tree. A key in ``remapping`` is the parent's key of that other name.
    With ``autoremap`` every further key is the parent's too, except ``_private`` ones and those in
    ``entries``. ``defaults`` stand in for keys that nothing has written. Iterating gives only the
    entries that are stored here.

    Attributes:
        scope: the path of the node that it belongs to, or nothing for the main tree's.
        watchers: the main tree's are called with the scope, key and value of each write, in any scope.
    """

    def __init__(
        self,
        entries: Mapping[str, Any] | None = None,
        *,
        parent: Blackboard | None = None,
        remapping: Mapping[str, str] | None = None,
        autoremap: bool = False,
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        self.entries = dict(entries or {})
        self.revisions = dict.fromkeys(self.entries, 1)
        self.scope = ""
        self.watchers: list[Callable[[str, str, Any], None]] = []
        self._local = frozenset(self.entries)
        self._parent = parent
        self._root: Blackboard = self if parent is None else parent._root
        self._remapping = dict(remapping or {})
        self._autoremap = autoremap
        self._defaults = dict(defaults or {})

    def locate(self, key: str) -> tuple[Blackboard, str]:
        """The blackboard that stores ``key``, and the name that it has there."""
        board = self
        while not key.startswith("@"):
            if board._parent is None:
                return board, key
            if key in board._remapping:
                key = board._remapping[key]
            elif not board._autoremap or key in board._local or key.startswith("_"):
                return board, key
            board = board._parent
        return self._root, key[1:]

    def giver(self, key: str) -> Blackboard | None:
        """The blackboard of the caller that gave ``key`` as a literal, unless it has been written since."""
        board, name = self.locate(key)
        return board._parent if name in board._local and board.revisions[name] == 1 else None

    def declare(self, key: str) -> None:
        """Note that a port is wired to ``key``, which lets a script assign to it with a plain ``=``."""
        board, name = self.locate(key)
        board.revisions.setdefault(name, 0)

    def is_declared(self, key: str) -> bool:
        board, name = self.locate(key)
        return name in board.revisions or key in self

    def revision(self, key: str) -> int:
        """How often ``key`` has been written; 0 while it has no value."""
        board, name = self.locate(key)
        return board.revisions[name] if name in board.entries else 0

    def __getitem__(self, key: str) -> Any:
        board, name = self.locate(key)
        if name in board.entries:
            return board.entries[name]
        scope = self
        while scope is not board and scope._parent is not None and not key.startswith("@"):
            if key in scope._defaults:
                return scope._defaults[key]
            scope, key = scope._parent, scope._remapping.get(key, key)
        raise KeyError(name)

    def __setitem__(self, key: str, value: Any) -> None:
        board, name = self.locate(key)
        board.entries[name] = value
        board.revisions[name] = board.revisions.get(name, 0) + 1
        for watcher in self._root.watchers:
            watcher(board.scope, name, value)

    def __delitem__(self, key: str) -> None:
        board, name = self.locate(key)
        del board.entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"Blackboard({self.entries!r})"
