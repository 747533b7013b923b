"""The node that calls another tree."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.kinds import Decorator
from robostream_bt.engine.model import AUTOREMAP, NodeModel
from robostream_bt.engine.ports import key_in
from robostream_bt.engine.status import Kind, Status
from robostream_bt.engine.values import CONVERTERS, number_or_text


class SubTree(Decorator):
    """Runs another tree on a blackboard of its own, and returns that tree's result.

    ``inner="{outer}"`` joins a key of the subtree to one of the caller, and ``inner="text"`` gives it a
    value. ``_autoremap="true"`` joins all other keys by name, except those that start with '_'.
    """

    kind = Kind.SUBTREE
    child_count = (1, 1)

    def __init__(
        self,
        child: Behaviour,
        declared: NodeModel | None = None,
        /,
        *,
        name: str | None = None,
        **settings: Any,
    ) -> None:
        """``declared`` is the called tree's ID and ports, if it declares them."""
        if declared is not None:
            self.node_id = declared.node_id
        conditions = {key: settings[key] for key in settings if key.startswith("_") and key != AUTOREMAP.name}
        super().__init__(child, name=name, **conditions)
        self.settings = settings
        self._declared = declared

    def on_tick(self) -> Status:
        self.set_running()
        return self.child.execute()

    def _blackboard_of_children(self) -> Blackboard:
        return subtree_blackboard(self.blackboard, self.settings, self._declared)


def subtree_blackboard(
    parent: Blackboard, settings: Mapping[str, Any], declared: NodeModel | None
) -> Blackboard:
    """The blackboard of a subtree that is called with ``settings``."""
    ports = declared.ports if declared else {}
    autoremap = AUTOREMAP.convert(settings.get(AUTOREMAP.name, False))
    given = {name: value for name, value in settings.items() if not name.startswith("_")}
    entries: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    remapping: dict[str, str] = {}
    declared_defaults = {name: port.default for name, port in ports.items() if isinstance(port.default, str)}
    for name, value in (declared_defaults | given).items():
        gives_way = autoremap and name not in given
        if (key := key_in(value, name)) is not None:
            if not gives_way:
                remapping[name] = key
            continue
        if isinstance(value, str) and value:
            value = CONVERTERS.get(ports[name].type if name in ports else object, number_or_text)(value)
        (defaults if gives_way else entries)[name] = value
    return Blackboard(entries, parent=parent, remapping=remapping, autoremap=autoremap, defaults=defaults)
